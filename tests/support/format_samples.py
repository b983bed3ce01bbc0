"""One document in every format. The offsets are typed out, as each tool would write them."""

import json

SENTENCES = [["Zoë", "Lindqvist", "sold", "her", "ferry", "."], ["She", "misses", "it", "."]]
WORDS = [word for sentence in SENTENCES for word in sentence]
TEXTS = [["Zoë Lindqvist", "her", "She"], ["her ferry", "it"]]
CLUSTERS = [[[0, 1], [3, 3], [6, 6]], [[3, 4], [8, 8]]]
SEGMENTS = [
    ["[CLS]", "Zoë", "Lind", "##q", "##vist", "sold", "her", "ferry", ".", "[SEP]"],
    ["[CLS]", "She", "miss", "##es", "it", ".", "[SEP]"],
]
SUBTOKEN_MAP = [0, 0, 1, 1, 1, 2, 3, 4, 5, 5, 5, 6, 7, 7, 8, 9, 9]
SUBTOKEN_CLUSTERS = [[[1, 4], [6, 6], [11, 11]], [[6, 7], [14, 14]]]

CONLL = """\
#begin document (nw/ferry); part 000
nw/ferry 0 0 Zoë NNP (TOP(S(NP* - - - Ann (PERSON* (ARG0* (7
nw/ferry 0 1 Lindqvist NNP *) - - - Ann *) *) 7)
nw/ferry 0 2 sold VBD (VP* sell 01 1 Ann * (V*) -
nw/ferry 0 3 her PRP$ (NP* - - - Ann * (ARG1* (2|(7)
nw/ferry 0 4 ferry NN *)) - - - Ann * *) 2)
nw/ferry 0 5 . . *)) - - - Ann * * -

nw/ferry 0 0 She PRP (TOP(S(NP*) - - - Bo * (7)
nw/ferry 0 1 misses VBZ (VP* - - - Bo * -
nw/ferry 0 2 it PRP (NP*)) - - - Bo * (2)
nw/ferry 0 3 . . *)) - - - Bo * -

#end document
"""

_CONLLU = """\
# newdoc id = nw/ferry
# global.Entity = eid-etype-head-other
# meta::genre = memoir
# sent_id = 1
# speaker = Ann
1|Zoë|_|PROPN|NNP|_|3|nsubj|_|{}
2|Lindqvist|_|PROPN|NNP|_|1|flat|_|{}
3|sold|_|VERB|VBD|_|0|root|_|_
4|her|_|PRON|PRP$|_|5|nmod:poss|_|{}
5|ferry|_|NOUN|NN|_|3|obj|_|{}
6|.|_|PUNCT|.|_|3|punct|_|_

# sent_id = 2
1|She|_|PRON|PRP|_|2|nsubj|_|{}
2|misses|_|VERB|VBZ|_|0|root|_|_
3|it|_|PRON|PRP|_|2|obj|_|{}
4|.|_|PUNCT|.|_|2|punct|_|_

""".replace("|", "\t")
COREFUD = _CONLLU.format(
    "Entity=(e1-person-1",
    "Entity=e1)",
    "Entity=(e2-object-2(e1-person-1)",
    "Entity=e2)|SpaceAfter=No",
    "Entity=(e1-person-1)",
    "Note=x|Entity=(e2-object-1)",
)
STANZA = _CONLLU.split("\n", 3)[3].format(
    "start_char=0|end_char=3|coref_chains=start-repr-id0",
    "coref_chains=end-repr-id0",
    "coref_chains=unit-id0,start-repr-id1",
    "coref_chains=end-repr-id1",
    "coref_chains=unit-id0",
    "coref_chains=unit-id1",
)
_ZERO = "0.1\tø\t_\t_\t_\t_\t_\t_\t2:obj\t{}\n1\tShe"
ZEROS = [
    COREFUD.replace("1\tShe", _ZERO.format("Entity=(e2[1/2]--2)")).replace(
        "(e2-object-1)", "(e2[2/2]--1)"
    ),
    _CONLLU.format(*"______").replace("1\tShe", _ZERO.format("ClusterId=c1|MentionSpan=0.1,2-3")),
]
WEBANNO = """\
#FORMAT=WebAnno TSV 3.3
#T_SP=webanno.custom.Referent|entity
#T_RL=webanno.custom.Coref|type|BT_webanno.custom.Referent

#Text=Zoë Lindqvist sold her ferry.
1-1 0-3 Zoë person[1] ana 1-4[2_1]
1-2 4-13 Lindqvist person[1] _ _
1-3 14-18 sold _ _ _
1-4 19-22 her person[2]|object[3] ana|ana 2-1[0_2]|2-3[0_3]
1-5 23-28 ferry object[3] _ _
1-6 28-29 . _ _ _

#Text=She misses it.
2-1 30-33 She person _ _
2-2 34-40 misses _ _ _
2-3 41-43 it object _ _
2-4 43-44 . _ _ _
"""
WEBANNO = "".join(r if r[0] == "#" else r.replace(" ", "\t") for r in WEBANNO.splitlines(True))
CONLL_UA = _CONLLU.replace("{}", "_\t{}").format(
    "(EntityID=1|MarkableID=m1|Min=1",
    ")",
    "(EntityID=2|MarkableID=m2(EntityID=1|MarkableID=m3)",
    ")",
    "(EntityID=1|MarkableID=m4)",
    "(EntityID=2|MarkableID=m5)",
)
_FLAGS = {0: [(0, 1, 0)], 1: [(0, 0, 1)], 3: [(0, 1, 1), (1, 1, 0)], 4: [(1, 0, 1)]}
_FLAGS |= {6: [(0, 1, 1)], 8: [(1, 1, 1)]}
_TOKENS = [
    {
        "id": index % 6 + 1,
        "text": word,
        "coref_chains": [
            dict(zip(("index", "is_start", "is_end"), flags, strict=True))
            for flags in _FLAGS.get(index, [])
        ],
    }
    for index, word in enumerate(WORDS)
]
STANZA_JSON = json.dumps([_TOKENS[:6], _TOKENS[6:]], indent=2, ensure_ascii=False) + "\n"
_SPANS = [(0, 13), (19, 22), (19, 28), (30, 33), (41, 43)]
_TEXT = "Zoë Lindqvist sold her ferry.\nShe misses it."
_RESULTS = [
    *(
        {"id": str(n), "value": {"start": a, "end": b, "text": _TEXT[a:b], "labels": ["Mention"]}}
        for n, (a, b) in enumerate(_SPANS)
    ),
    *({"type": "relation", "from_id": a, "to_id": b} for a, b in ("10", "31", "42")),
]
LABEL_STUDIO = json.dumps([{"annotations": [{"result": _RESULTS}], "data": {"text": _TEXT}}]) + "\n"
IN_TWO_FILES = {
    "brat": {
        "ferry.ann": "T1\tM 0 13\tZoë Lindqvist\nT2\tM 19 22\ther\nT3\tM 19 28\ther ferry\n"
        "T4\tM 30 33\tShe\nT5\tM 41 43\tit\n*\tCoref T1 T2 T4\nR1\tCoref Arg1:T5 Arg2:T3\t\n",
        "ferry.txt": "Zoë Lindqvist sold her ferry.\nShe misses it.\n",
    },
    "booknlp": {
        "ferry.entities": "COREF\tstart_token\tend_token\ttext\n0\t0\t1\tZoë Lindqvist\n"
        "0\t3\t3\ther\n5\t3\t4\ther ferry\n0\t6\t6\tShe\n5\t8\t8\tit\n",
        "ferry.tokens": "paragraph_ID\tsentence_ID\ttoken_ID_within_document\tword\n"
        + "".join(f"0\t{i // 6}\t{i}\t{word}\n" for i, word in enumerate(WORDS)),
    },
}


def _chain(*mentions):
    return [dict(zip(("sentNum", "startIndex", "endIndex"), m, strict=True)) for m in mentions]


RECORDS = {
    "jsonlines": {"doc_key": "nw/ferry_0", "sentences": SENTENCES, "clusters": CLUSTERS},
    "bert": {
        "doc_key": "nw/ferry_0",
        "sentences": SEGMENTS,
        "subtoken_map": SUBTOKEN_MAP,
        "sentence_map": [0] * 9 + [1] * 7 + [2],
        "clusters": SUBTOKEN_CLUSTERS,
    },
    "wl-coref": {
        "document_id": "nw/ferry",
        "part_id": 0,
        "cased_words": WORDS,
        "sent_id": [0] * 6 + [1] * 4,
        "word_clusters": [[0, 3, 6], [4, 8]],
        "span_clusters": [[[0, 2], [3, 4], [6, 7]], [[3, 5], [8, 9]]],
    },
    "fastcoref": {
        "text": "Zoë Lindqvist sold her ferry. She misses it.",
        "clusters": [[[0, 13], [19, 22], [30, 33]], [[19, 28], [41, 43]]],
        "clusters_strings": TEXTS,
    },
    "maverick": {"tokens": WORDS, "clusters_token_offsets": CLUSTERS},
    "allennlp": {"document": WORDS, "top_spans": [[0, 1]], "clusters": CLUSTERS},
    "corenlp": {
        "sentences": [{"tokens": [{"word": word} for word in words]} for words in SENTENCES],
        "corefs": {"4": _chain((1, 1, 3), (1, 4, 5), (2, 1, 2)), "5": _chain((1, 4, 6), (2, 3, 4))},
    },
    "preco": {
        "id": "dev_00001",
        "sentences": [SENTENCES[0], [" "], SENTENCES[1]],
        "mention_clusters": [[[0, 0, 2], [0, 3, 4], [2, 0, 1]], [[0, 3, 5], [2, 2, 3]]],
    },
    "huggingface": {
        "document_id": "nw/ferry",
        "sentences": [
            {"part_id": 0, "words": SENTENCES[0], "coref_spans": [[7, 0, 1], [7, 3, 3], [2, 3, 4]]},
            {"part_id": 0, "words": SENTENCES[1], "coref_spans": [[7, 0, 0], [2, 2, 2]]},
        ],
    },
}


def json_lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


WITH_TEXT = {
    "conll": CONLL,
    "corefud": COREFUD,
    "stanza": STANZA,
    "stanza-json": STANZA_JSON,
    "conll-ua": CONLL_UA,
    "webanno": WEBANNO,
    **{name: json_lines(record) for name, record in RECORDS.items()},
}
S2E = json_lines(
    {"nw/ferry_0": [[[1, 3], [5, 5], [8, 8]], [[5, 6], [10, 10]]]},
    {"nw/ferry_0": [0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9]},
)
SAMPLES = {**WITH_TEXT, "s2e": S2E}


def texts(document, entities=None):
    entities = document.entities if entities is None else entities
    return [[document.text(span) for span in entity] for entity in entities]


def columns(*rows, header="#begin document (d); part 000"):
    """A CoNLL document from "word brackets" rows. An empty row ends a sentence."""
    lines, index = [header], 0
    for row in rows:
        lines.append(row and "\t".join(["d", "0", str(index), *row.split(" ")]))
        index = index + 1 if row else 0
    return "\n".join([*lines, "#end document\n"])


def record(key, text, clusters, **fields):
    """An e2e-coref record of one sentence, without a key if `key` is None."""
    keyed = {} if key is None else {"doc_key": key}
    return {**keyed, "sentences": [text.split()], "clusters": clusters, **fields}
