"""A small corpus whose words, keys and run names look like formulas, commands and markup."""

import json

from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Corpus, Document, Prediction, Provenance, Run, clustering
from corefscope.options import Scoring

TEXTS = (
    "=1+1",
    "<b>Bo</b>",
    "\\relax{100%}",
    "$x_1^2$&#~",
    "[a](b)|*c*",
    "</script>",
    "@SUM(A1)",
    "Łódź–東京",
)
RUN_NAMES = ("=a_*b*", "<i>c&d")
KEYS = ("one_#1", "<u>two")


def awkward_inputs():
    """Each text is a name, followed by "said she left". `she` refers to it.

    In each document the first run misses one entity. The second misses four, and joins two.
    """
    words = tuple(word for text in TEXTS for word in (text, "said", "she", "left", "."))
    entities = [[(at, at), (at + 2, at + 2)] for at in range(0, len(words), 5)]
    tags = ("NNP", "VBD", "PRP", "VBD", ".") * len(TEXTS)
    starts = tuple(range(0, len(words), 5))
    documents = tuple(
        Document(key, words, starts, clustering(entities), genre=f"<b>{number}$", tags=tags)
        for number, key in enumerate(KEYS)
    )
    outputs = (
        (entities[1:], entities[:-1]),
        ([entities[0] + entities[1], *entities[2:4]], [*entities[4:6], entities[6] + entities[7]]),
    )
    provenance = Provenance(encoder="<i>tiny</i>", frozen=True, training_data="a_b")
    runs = [
        Run(
            name,
            {
                document.key: Prediction(clustering(found), document.fingerprint)
                for document, found in zip(documents, output, strict=True)
            },
            provenance=provenance,
        )
        for name, output in zip(RUN_NAMES, outputs, strict=True)
    ]
    return Corpus("<em>odd", documents), runs


def awkward_evaluations():
    gold, runs = awkward_inputs()
    return evaluate_runs(gold=gold, systems=runs, scoring=Scoring(syntax="words"))


def write_jsonlines(path, corpus, run=None):
    """The gold's entities, or the run's."""
    lines = [
        json.dumps(
            {
                "doc_key": document.key,
                "sentences": [document.words[s.start : s.end + 1] for s in document.sentences],
                "clusters": run.entities(document.key) if run else document.entities,
            }
        )
        for document in corpus.documents
    ]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
