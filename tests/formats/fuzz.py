"""Fuzz one parser with atheris. Anything but a CorefscopeError is a finding.

pip install atheris
PYTHONPATH=tests python tests/formats/fuzz.py conll -max_total_time=60
"""

import json
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import atheris

from support.answer_samples import ANSWERS
from support.format_samples import CONLL, IN_TWO_FILES, LABEL_STUDIO, RECORDS, SAMPLES, ZEROS

with atheris.instrument_imports(include=["corefscope"]):
    from corefscope.formats import ReadOptions, Upload, read_corpus, read_run, text_document
    from corefscope.formats.columns.ptb import parse_trees
    from corefscope.formats.table import WRITABLE
    from corefscope.formats.writing import corpus_text
    from corefscope.options import DEFAULT_READING
    from corefscope.problems import CorefscopeError

GOLD = read_corpus(Upload("gold", CONLL.encode()))
EXACT = [format for format in WRITABLE if format not in ANSWERS]
FOLDER = Path(tempfile.mkdtemp())
STANZA = json.loads(SAMPLES["stanza-json"])
BATCH = [
    '{"custom_id": "nw_ferry_0", "result": {"type": "succeeded", "message": {"content": [{"type": '
    '"tool_use", "input": {"x": [["her", "She"]]}}], "stop_reason": "max_tokens"}}}',
    '{"key": "nw/ferry", "response": {"candidates": [{"content": {"parts": [{"functionCall": '
    '{"args": {"x": "[Zoë](#cluster_0) Lindqvist"}}}]}, "finishReason": "STOP"}]}}',
    '{"custom_id": "a", "response": {"status_code": 500, "body": {"error": {"code": "x"}}}}',
    '{"key": "nw/ferry", "response": [{"type": "tool_use", "input": {"x": [{"text": "her", '
    '"cluster": 1}]}}, {"type": "tool_use", "input": {"x": ["She"], "y": [["it"]]}}]}',
    '{"doc_key": "a", "error": "x"}\n{"doc_key": "nw/ferry", "predicted_clusters": null}',
]
TRIPLES = [
    '{"sentences": [["a"], ["b"]], "clusters": [[{"sent_id": 1, "pos": [0, 1]}]]}',
    '{"tokens": ["a", "b"], "clusters": {"x": [[0, 1, 1], [1, 1, 1]]}}',
]
SGML = [
    '<DOC>\n<DOCNO> a </DOCNO>\n<s><COREF ID="1">Zoë</COREF> sold\n'
    '<COREF ID="2" TYPE="IDENT" REF="1">her</COREF></s>\n</DOC>\n',
    '<mention id="m1" cluster="1">\nZoë\n</mention>\nsold\n',
]
IN_TOKENS = [
    "#FORMAT=WebAnno TSV 3.3\n#T_CH=a|b\n\n1-1\t0-4\tabcd\t_\n1-1.1\t1-2\tb\t*->1-1\n"
    "1-1.2\t0-0\t\tana->1-2\n",
    "#FORMAT=WebAnno TSV 3.3\n#T_SP=Mention|entity\n\n1-1\t0-1\ta\te1[1]|e2[2]\n"
    "1-2\t2-3\tb\te1[1]\n",
]
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    3,
    99,
    1.5,
    "",
    " ",
    "\ud800",
    "[CLS]",
    "(",
    [],
    [[]],
    {},
    [0, 0],
]


def check_spans(entities, document):
    spans = [span for entity in entities for span in entity]
    assert len(set(spans)) == len(spans)
    assert all(0 <= start <= end < len(document.words) for start, end in spans)


def has_empty_nodes(document):
    return any(getattr(span, "nodes", ()) for entity in document.entities for span in entity)


def file(data, path=None, options=DEFAULT_READING):
    path = path or Upload("f", data)
    with suppress(CorefscopeError):
        for key, found in read_run(path, gold=GOLD, options=options).predictions.items():
            check_spans(found.entities, GOLD.by_key[key])
    try:
        corpus = read_corpus(path, options)
    except CorefscopeError as error:
        str(error).encode()
        return
    for document in corpus.documents:
        check_spans(document.entities, document)
        starts = document.sentence_starts
        assert starts == tuple(sorted({0, *starts})) and starts[-1] < max(1, len(document.words))
    format = EXACT[len(data) % len(EXACT)]
    text, warnings = corpus_text(corpus, format, lenient=True)
    if not warnings and "\0" not in text and not any(map(has_empty_nodes, corpus.documents)):
        again = read_corpus(Upload("f", text.encode()))
        assert [d.entities for d in again.documents] == [d.entities for d in corpus.documents]


def two_files(format, data):
    """The first form feed parts them."""
    for name, content in zip(IN_TWO_FILES[format], data.partition(b"\f")[::2], strict=True):
        (FOLDER / name).write_bytes(content)
    file(data, FOLDER)


def fields(data):
    """Valid JSON with odd values in it, which changing bytes seldom makes."""
    choices = atheris.FuzzedDataProvider(data)
    samples = [json.dumps(record) for record in RECORDS.values()]
    text = choices.PickValueInList(
        [*samples, *BATCH, *TRIPLES, LABEL_STUDIO, SAMPLES["s2e"], json.dumps(STANZA)]
    )
    records = [json.loads(line) for line in text.splitlines()]
    for _ in range(choices.ConsumeIntInRange(1, 4)):
        node, key = records, choices.ConsumeIntInRange(0, len(records) - 1)
        while isinstance(node[key], list | dict) and node[key]:
            node = node[key]
            key = choices.PickValueInList(
                list(node if isinstance(node, dict) else range(len(node)))
            )
            if choices.ConsumeIntInRange(0, 2) == 1:
                break
        if node is not records and choices.ConsumeIntInRange(0, 5) == 1:
            del node[key]
        else:
            node[key] = json.loads(json.dumps(choices.PickValueInList(ODD_VALUES)))
    data = "\n".join(map(json.dumps, records)).encode()
    file(data)
    file(data, options=ReadOptions(fields=choices.PickValueInList(["end=excluded", "unit=words"])))


def trees(data):
    with suppress(CorefscopeError):
        assert len(set(map(len, parse_trees(data.decode(errors="replace"))))) == 1


def plain(data):
    with suppress(CorefscopeError):
        assert all(text_document("d", data.decode(errors="replace")).words)


TARGETS = {
    "conll": (
        file,
        [
            CONLL,
            *(CONLL.replace(" ", mark) for mark in "\t,;"),
            "# begin document\n0\ta\t(x-1\n1\tb\tx-1)\n",
            "#begin document\n1 1 f 0 1 a\r T (1)\n1 1 f 0 2 b T -\n"
            "1 1 f 3 9 c T -\n1 1 f 3 10 d T -\n",
            "#begin document\na\t(1a)|(2\nb\t2\nc\t(1a)|2)\n",
        ],
    ),
    "conllu": (file, [SAMPLES["corefud"], SAMPLES["stanza"], *ZEROS]),
    **{name: (file, [SAMPLES[name]]) for name in ("conll-ua", "stanza-json")},
    "webanno": (file, [SAMPLES["webanno"], *IN_TOKENS]),
    "label-studio": (file, [LABEL_STUDIO]),
    **{
        name: (partial(two_files, name), ["\f".join(files.values())])
        for name, files in IN_TWO_FILES.items()
    },
    "answers": (file, [*ANSWERS.values(), *BATCH, *SGML]),
    "json": (file, [text for text in SAMPLES.values() if text.startswith("{")]),
    "fields": (fields, []),
    "trees": (trees, ["( (S (NP-SBJ (-NONE- *)) (VP (VB Go))))"]),
    "text": (plain, ["Dr. Lind didn't go. 他说：“好。”\n\nYes!"]),
}

if __name__ == "__main__":
    target, seeds = TARGETS[sys.argv.pop(1)]
    folder = Path(tempfile.mkdtemp())
    for number, seed in enumerate(seeds):
        (folder / str(number)).write_text(seed, encoding="utf-8")
    atheris.Setup([*sys.argv, str(folder)], target)
    atheris.Fuzz()
