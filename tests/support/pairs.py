"""Runs to compare, made by damaging the gold at random."""

import random

from corefscope.documents import Prediction, Run, Span, clustering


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
