"""Random clusterings, and small cases written as bracketed text."""

import re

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


def evaluation_of(gold, system, singletons="keep", **layers):
    """Of one document, given as two bracketed texts; syntax is from word lists."""
    words, entities = bracketed(gold)
    same_words, predicted = bracketed(system)
    assert same_words == words
    document = Document("doc", words, entities=entities, **layers)
    return evaluate_runs(
        gold=Corpus("gold", (document,)),
        systems=[run_of(document, predicted)],
        scoring=Scoring(singletons=singletons, syntax="words"),
    )[0]
