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
