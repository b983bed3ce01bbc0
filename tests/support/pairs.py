"""Two runs to compare: written as bracketed texts, or made by damaging the gold at random."""

import random

from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Corpus, Document, Prediction, Run, Span, clustering
from corefscope.options import Scoring
from support.clusterings import bracketed


def evaluated(gold, a, b, singletons="drop"):
    """Each side is a bracketed text, or a list of them with one for each document."""
    gold, a, b = ([side] if isinstance(side, str) else side for side in (gold, a, b))
    documents = []
    for number, text in enumerate(gold):
        words, entities = bracketed(text)
        starts = (0, *(at + 1 for at, word in enumerate(words[:-1]) if word == "."))
        documents.append(Document(f"doc{number}", words, starts, entities))
    runs = []
    for name, texts in (("a", a), ("b", b)):
        predictions = {}
        for document, text in zip(documents, texts, strict=True):
            words, entities = bracketed(text)
            assert words == document.words
            predictions[document.key] = Prediction(entities, document.fingerprint)
        runs.append(Run(name, predictions))
    corpus = Corpus("gold", tuple(documents))
    return evaluate_runs(
        gold=corpus, systems=runs, scoring=Scoring(singletons=singletons, syntax="words")
    )


def damaged(gold, name, rate, seed, **fields):
    """The gold with about `rate` of its mentions dropped, moved, widened or made up."""
    chance = random.Random(seed)
    predictions = {}
    for document in gold.documents:
        size, last = len(document.entities), len(document.words) - 1
        owners = {}
        for number, entity in enumerate(document.entities):
            if chance.random() < rate / 2:
                continue
            for span in entity:
                fate = chance.randrange(5) if chance.random() < rate else None
                if fate == 0:
                    owners[span] = chance.randrange(size + 2)
                elif fate == 1:
                    start, end = span.start - chance.randint(-1, 2), span.end + chance.randint(0, 1)
                    owners[Span(min(max(start, 0), span.end), min(end, last))] = number
                elif fate != 2:
                    owners[span] = number
                if fate in (3, 4):
                    word = chance.randint(0, last)
                    owners.setdefault(Span(word, word), number if fate == 3 else -1)
        entities = [[s for s in owners if owners[s] == owner] for owner in set(owners.values())]
        predictions[document.key] = Prediction(clustering(entities), document.fingerprint)
    return Run(name, predictions, **fields)
