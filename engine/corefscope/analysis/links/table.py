"""The table of a run's links, and what kind of confidence they have."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

import pandas as pd

from corefscope.analysis.errors.diagnosis import owners
from corefscope.analysis.scored import ScoredRun
from corefscope.documents import Link, Prediction, Span

Confidence = Literal["probability", "score"]

_COLUMNS = {
    "document": str,
    "start": int,
    "end": int,
    "text": str,
    "antecedent_start": int,
    "antecedent_end": int,
    "antecedent_text": str,
    "probability": float,
    "score": float,
    "correct": bool,
}


def link_table(evaluation: ScoredRun) -> pd.DataFrame:
    """A row per link. It is `correct` if its two mentions match mentions of one gold entity."""
    return evaluation.remember("links", lambda: _link_table(evaluation))


def _link_table(evaluation: ScoredRun) -> pd.DataFrame:
    rows = []
    for key, matching in evaluation.matchings.items():
        if not (prediction := evaluation.run.predictions.get(key)):
            continue
        text, gold = evaluation.gold.by_key[key].text, owners(matching.gold)
        gold |= {written: gold.get(span, -1) for span, written in matching.written.items()}
        for span, antecedent, link in sorted(_links(prediction), key=lambda each: each[0]):
            correct = gold.get(span, -1) == gold.get(antecedent, -1) >= 0
            ends = *span, text(span), *antecedent, text(antecedent)
            rows.append((key, *ends, link.probability, link.score, correct))
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _links(prediction: Prediction) -> Iterator[tuple[Span, Span, Link]]:
    """Where a run does not say which links it chose, each mention links to the one before it."""
    if prediction.links:
        pairs = prediction.links.items()
        return ((span, link.antecedent, link) for span, link in pairs if link.antecedent)
    chains = (pair for entity in prediction.entities for pair in pairwise(entity))
    return ((span, last, Link(last)) for last, span in chains)


def confidence_of(evaluation: ScoredRun) -> Confidence | None:
    """The column of the link table that says how sure the run is, if one does."""
    return evaluation.remember("confidence", lambda: _confidence(evaluation))


def _confidence(evaluation: ScoredRun) -> Confidence | None:
    predictions = evaluation.run.predictions
    links = (
        link
        for key in evaluation.gold_entities
        if key in predictions
        for link in predictions[key].links.values()
        if link.antecedent
    )
    confidence: Confidence | None = None
    for link in links:
        if link.probability is not None:
            return "probability"
        confidence = "score" if link.score is not None else confidence
    return confidence


def confidence_note(evaluation: ScoredRun) -> str:
    """Say that a run has no probabilities, and what it has instead. Empty if it has them."""
    name = evaluation.run.name
    return {
        "probability": "",
        "score": f"{name} has no link probabilities. Its raw scores can only put its links in"
        " order.",
        None: f"{name} has no link probabilities.",
    }[confidence_of(evaluation)]


def score_rank(evaluation: ScoredRun, score: float) -> float:
    """The share of the run's links whose raw score is no higher than this."""
    scores = evaluation.remember("scores", lambda: sorted(link_table(evaluation)["score"].dropna()))
    return bisect_right(scores, score) / max(1, len(scores))
