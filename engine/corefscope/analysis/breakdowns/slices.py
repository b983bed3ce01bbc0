"""Scores on slices of the gold: by the distance to the previous mention, entity type and size."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from corefscope.analysis.breakdowns.counting import runs_by_name
from corefscope.analysis.errors.distances import later_mentions
from corefscope.analysis.errors.filters import TYPES_BEHIND, ErrorFilter, matching
from corefscope.analysis.errors.properties import main_type
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Entity, Provenance
from corefscope.metrics.counts import PARTS, conll_by_group
from corefscope.metrics.overlaps import overlaps

ERRORS = "Errors"
UNKNOWN = "Unknown"
_DISTANCES = (0, 10, 30, 100, 300, 1000, 3000)
_SIZES = (1, 2, 3, 6, 11, 31, 101)


@dataclass(frozen=True, eq=False)
class Slices:
    """Some runs' scores on each slice of the gold, for one way of slicing it."""

    name: str
    runs: Mapping[str, Provenance]
    scores: pd.DataFrame
    """By run, and then by `Precision`, `Recall` and `F1` as fractions of 1, and `Errors`."""
    sizes: "pd.Series[int]"
    """What the gold has in each slice."""
    conditions: Mapping[str, ErrorFilter]
    """The filter that lists each slice's errors."""
    behind: Mapping[tuple[str, str, str], int]
    """How many errors lower a figure, by its run, its slice and its part of `TYPES_BEHIND`."""
    note: str = ""

    def table(self) -> pd.DataFrame:
        frame = self.scores.copy()
        frame.insert(0, ("Gold", self.sizes.name), self.sizes)
        return frame


@dataclass(frozen=True)
class _Bands:
    """Ranges of a count, by their lower ends. The last is open."""

    condition: str
    starts: Sequence[int]

    def __call__(self, count: int) -> str:
        return self.labels[bisect_right(self.starts, count) - 1]

    @property
    def labels(self) -> list[str]:
        ranges = (f"{a:,}–{b - 1:,}" if b - a > 1 else f"{a:,}" for a, b in pairwise(self.starts))
        return [*ranges, f"{self.starts[-1]:,}+"]

    @property
    def conditions(self) -> dict[str, ErrorFilter]:
        typed = str.maketrans("–", "-", ",")
        return {label: {self.condition: [label.translate(typed)]} for label in self.labels}


def _by_distance(evaluations: Sequence[Evaluation]) -> Slices:
    bands, frames = _Bands("distance", _DISTANCES), []
    for evaluation in evaluations:
        found = [
            each
            for diagnosis in evaluation.diagnoses.values()
            for each in later_mentions(diagnosis)
        ]
        band = np.searchsorted(_DISTANCES, [each.distance for each in found], side="right") - 1
        recalled = pd.Series([each.recalled for each in found], dtype=float)
        groups = recalled.groupby(np.array(bands.labels)[band])
        frames.append(groups.mean().to_frame(PARTS["recall"]))
    sizes = groups.size().rename("Mentions").rename_axis("Words between")
    return _slices("distance", evaluations, frames, sizes, bands.conditions)


def _by_entity_size(evaluations: Sequence[Evaluation]) -> Slices:
    bands = _Bands("entity_size", _SIZES)
    band = {size: bands(size) for size in range(1, _SIZES[-1] + 1)}
    frames, sizes = _by_entity(evaluations, lambda _, entity: band[min(len(entity), _SIZES[-1])])
    return _slices(
        "entity-size", evaluations, frames, sizes.rename_axis("Mentions"), bands.conditions
    )


def _by_entity_type(evaluations: Sequence[Evaluation]) -> Slices:
    syntax = evaluations[0].syntax
    frames, sizes = _by_entity(
        evaluations, lambda key, entity: main_type(entity, syntax.entity_types(key)) or UNKNOWN
    )
    labels = {label for frame in frames for label in frame.index}
    conditions: dict[str, ErrorFilter] = {
        label: {"main_type": ["" if label == UNKNOWN else label]}
        for label in sorted(labels, key=lambda x: (x == UNKNOWN, -sizes.get(x, 0), x))
    }
    found = _slices("entity-type", evaluations, frames, sizes.rename_axis("Type"), conditions)
    return replace(found, note=syntax.entity_type_note)


SLICINGS: Mapping[str, Callable[[Sequence[Evaluation]], Slices]] = {
    "distance": _by_distance,
    "entity-type": _by_entity_type,
    "entity-size": _by_entity_size,
}


def _by_entity(
    evaluations: Sequence[Evaluation], slice_of: Callable[[str, Entity], str]
) -> tuple[list[pd.DataFrame], "pd.Series[int]"]:
    """Recall is of the gold's entities in a slice, and precision of the system's."""
    frames = []
    for evaluation in evaluations:
        diagnoses = evaluation.diagnoses
        gold = [slice_of(key, entity) for key, each in diagnoses.items() for entity in each.gold]
        system = [
            slice_of(key, entity) for key, each in diagnoses.items() for entity in each.repaired
        ]
        labels, groups = np.unique([*gold, *system], return_inverse=True)
        cells = overlaps(
            gold=(each.gold for each in diagnoses.values()),
            system=(each.system for each in diagnoses.values()),
        )
        score = conll_by_group(cells.regrouped(groups[: len(gold)], groups[len(gold) :]))
        score.f1[np.isnan(score.recall)] = np.nan
        frames.append(pd.DataFrame(dict(zip(PARTS.values(), score, strict=True)), labels.tolist()))
    return frames, pd.Series(Counter(gold), name="Entities")


def _slices(
    name: str,
    evaluations: Sequence[Evaluation],
    frames: Sequence[pd.DataFrame],
    sizes: "pd.Series[int]",
    conditions: Mapping[str, ErrorFilter],
) -> Slices:
    """A slice in which no side has anything is left out."""
    kept = {k: v for k, v in conditions.items() if any(k in frame.index for frame in frames)}
    rows = pd.Index(list(kept), name=sizes.index.name)
    runs, columns = runs_by_name(evaluations), {}
    behind: dict[tuple[str, str, str], int] = {}
    for run, evaluation, frame in zip(runs, evaluations, frames, strict=True):
        errors = evaluation.errors(entity_types=name == "entity-type")
        parts = {part: matching(errors, {"type": kinds}) for part, kinds in TYPES_BEHIND.items()}
        for label, each in kept.items():
            inside = matching(errors, each)
            behind |= {(run, label, part): int((inside & of).sum()) for part, of in parts.items()}
        counts = [behind[run, label, "f1"] for label in kept]
        columns[run] = frame.reindex(rows).assign(**{ERRORS: counts})
    scores = pd.concat(columns, axis="columns")
    return Slices(name, runs, scores, sizes.reindex(rows, fill_value=0), kept, behind)
