"""Random clusterings, and small cases written as bracketed text."""

import re
from itertools import accumulate

from hypothesis import strategies as st

from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Corpus, Document, Prediction, Run, clustering
from corefscope.options import Scoring

WORDS = tuple("the old ferry 's captain , Mara , said she sold it to them .".split())
SPANS = [(start, end) for start in range(len(WORDS)) for end in range(start, start + 3)]
SPANS = [(start, end) for start, end in SPANS if end < len(WORDS)]


@st.composite
def clusterings(draw, spans=SPANS, entities=5):
    """No span twice. Half the spans are used, so two draws overlap well."""
    size = len(spans)
    numbers = draw(st.lists(st.integers(-entities, entities - 1), min_size=size, max_size=size))
    return clustering(
        [span for span, number in zip(spans, numbers, strict=True) if number == entity]
        for entity in range(entities)
    )


def bracketed(text):
    """The words and entities of "[Mara]1 lost [[her]1 hat]2 ."."""
    words, opened, entities = [], [], {}
    for token in re.findall(r"\[|\]\d+|[^\s\[\]]+", text):
        if token == "[":
            opened.append(len(words))
        elif token.startswith("]"):
            entities.setdefault(token, []).append((opened.pop(), len(words) - 1))
        else:
            words.append(token)
    return tuple(words), clustering(entities.values())


def run_of(document, entities, name="system", **fields):
    return Run(name, {document.key: Prediction(entities, document.fingerprint)}, **fields)


def document_of(text, key="doc", **layers):
    """Sentences end at " | ", or in a text without one, at each full stop."""
    words, entities = bracketed(text.replace(" | ", " "))
    ends = [at + 1 for at, word in enumerate(words[:-1]) if word == "."]
    if " | " in text:
        ends = accumulate(len(bracketed(sentence)[0]) for sentence in text.split(" | ")[:-1])
    return Document(key, words, (0, *ends), entities, **layers)


def evaluations_of(gold, *systems, singletons="keep", **layers):
    """Of runs named a, b and so on, with syntax from word lists.

    A side is a bracketed text (of "doc") or a list of them ("doc0", "doc1"). The gold may also be a
    Document or a Corpus, and a system its entities or a Run.
    """
    if isinstance(gold, list):
        gold = Corpus("gold", tuple(document_of(text, f"doc{n}") for n, text in enumerate(gold)))
    elif not isinstance(gold, Corpus):
        gold = Corpus("gold", (document_of(gold, **layers) if isinstance(gold, str) else gold,))
    runs = [_run(gold, system, name) for system, name in zip(systems, "abcdef", strict=False)]
    scoring = Scoring(singletons=singletons, syntax="words")
    return evaluate_runs(gold=gold, systems=runs, scoring=scoring)


def _run(gold, system, name):
    if isinstance(system, Run):
        return system
    texts = [system] if isinstance(system, str) else system
    if not (texts and isinstance(texts[0], str)):
        return run_of(gold.documents[0], clustering(system), name)
    predictions = {}
    for document, marked in zip(gold.documents, map(document_of, texts), strict=True):
        assert marked.words == document.words
        predictions[document.key] = Prediction(marked.entities, document.fingerprint)
    return Run(name, predictions)
