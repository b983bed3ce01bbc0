"""The confusion index: singleton recall over anaphoric recall (Wu and Gardner, section 5.1).

It is 0 for a system that tells the two apart, and near 1 for one that cannot.
"""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from corefscope.analysis.defaults import annotates_singletons
from corefscope.documents import Corpus, Document, Run, Span
from corefscope.lab.study.mentions import GoldMentions, gold_mentions
from corefscope.lab.study.results import Confusion, ConfusionRow
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import score_interval
from corefscope.problems import CorefscopeError


class Recaller(NamedTuple):
    """A part of a system whose recall of mentions the confusion index can measure."""

    label: str
    recalled: str
    """What it means for a mention to be recalled."""


WIDTHS = {"1": 1, "2": 2, "3": 3, "4": 4, "5": 5, "6–7": 6, "8–11": 8, "12+": 12}
"""Each band's label, and its least width in words."""
THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
DECISION = 0.5
SOURCES = {
    "classifier": Recaller("Classifier", "it is accepted by the anaphoric-mention classifier"),
    "detector": Recaller("Detector", "it is kept as a candidate by the original system's detector"),
    "linker": Recaller("Linker", "it is linked to another mention by the system"),
}

_Mentions = Mapping[str, GoldMentions]
_Recalled = Mapping[str, Set[Span]]


def run_confusion(*, gold: Corpus, run: Run) -> ConfusionRow:
    """Compute any run's confusion index.

    A mention counts as recalled if the run links it to another.
    """
    if not annotates_singletons(gold):
        raise CorefscopeError(
            f"{gold.label} does not annotate singletons, and the confusion index needs them."
            " GUM, LitBank and PreCo do."
        )
    return confusion_row(run.name, gold, gold_mentions(gold, "annotated"), linked(gold, run))


def linked(gold: Corpus, run: Run) -> _Recalled:
    """Give the mentions that a run links to another, by document."""
    return {
        key: {span for entity in run.entities(key) if len(entity) > 1 for span in entity}
        for key in gold.by_key
    }


def accepted(probabilities: Mapping[str, Mapping[Span, float]], threshold: float) -> _Recalled:
    """Give the spans whose probability is above a threshold, by document."""
    return {
        key: {span for span, probability in spans.items() if probability > threshold}
        for key, spans in probabilities.items()
    }


def classifier_confusion(
    gold: Corpus, mentions: _Mentions, probabilities: Mapping[str, Mapping[Span, float]]
) -> ConfusionRow:
    row = confusion_row("classifier", gold, mentions, accepted(probabilities, DECISION))
    curve = {f"{t:g}": confusion(mentions, accepted(probabilities, t)) for t in THRESHOLDS}
    return replace(row, by_threshold=curve)


def confusion_row(
    name: str, gold: Corpus, mentions: _Mentions, recalled: _Recalled
) -> ConfusionRow:
    shared = {key: shared_text(gold.by_key[key], own) for key, own in mentions.items()}
    return ConfusionRow(
        name,
        confusion(mentions, recalled),
        confusion(shared, recalled),
        {band: confusion(_of_width(mentions, band), recalled) for band in WIDTHS},
        examples={key: tuple(sorted(m.singletons & recalled[key])) for key, m in mentions.items()},
    )


def confusion(mentions: _Mentions, recalled: _Recalled) -> Confusion:
    """Compute the confusion index with its interval.

    There is no interval if some half of the documents leaves the index undefined.
    """
    counts = np.array(
        [
            [(len(spans), len(spans & recalled[key])) for spans in (own.singletons, own.anaphoric)]
            for key, own in mentions.items()
        ],
        dtype=float,
    ).reshape(-1, 4)
    totals = counts.sum(axis=0)
    index = float(_index(totals))
    interval = None
    if index > 0:  # Resamples of nothing but zeros would claim a certainty that is not there.
        low, high = map(float, score_interval(counts, _index))
        interval = None if np.isnan(low + high) else (low, high)
    return Confusion(None if np.isnan(index) else index, interval, *map(int, totals))


def pooled(parts: Iterable[Confusion]) -> float | None:
    """The index of several groups of mentions taken together."""
    counts = [
        (p.singletons, p.singletons_recalled, p.anaphoric, p.anaphoric_recalled) for p in parts
    ]
    index = float(_index(np.array(counts, dtype=float).sum(axis=0)))
    return None if np.isnan(index) else index


def shared_text(document: Document, mentions: GoldMentions) -> GoldMentions:
    """The mentions whose text, case aside, is both a singleton and anaphoric in the document."""
    text = {span: document.text(span).lower() for span in mentions.all}
    both = {text[span] for span in mentions.singletons} & {text[s] for s in mentions.anaphoric}
    return mentions.only(lambda span: text[span] in both)


def width_band(span: Span) -> str:
    return next(band for band, least in reversed(WIDTHS.items()) if span.width >= least)


def _of_width(mentions: _Mentions, band: str) -> _Mentions:
    return {k: m.only(lambda span: width_band(span) == band) for k, m in mentions.items()}


def _index(totals: Floats) -> Floats:
    singletons, singletons_recalled, anaphoric, anaphoric_recalled = np.moveaxis(totals, -1, 0)
    above, below = singletons_recalled * anaphoric, singletons * anaphoric_recalled
    return np.asarray(np.divide(above, below, out=np.full_like(below, np.nan), where=below > 0))
