"""What the experiments find. Scores are fractions of 1, and None where a figure is unknown.

A result is stand-off, like a run: its examples are offsets, never words.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from corefscope.documents import Span
from corefscope.lab.study.mentions import MentionSource, Target
from corefscope.problems import CorefscopeError, Notice, choose_from

EXPERIMENTS = {
    "detector": "precision and recall of the candidates",
    "oracles": "F1 with a perfect detector or a perfect linker",
    "impact": "F1 gained per error type, under each oracle",
    "operations": "F1 per candidate added or removed",
    "sweeps": "span width L and spans per word λ",
    "classifiers": "span classifiers for all and for anaphoric mentions",
    "confusion_index": "singleton recall divided by anaphoric recall",
    "conflations": "kinds of conflation under a perfect detector",
}
AS_TRAINED = "-as-trained"
"""Ends the default name of a study whose original system the lab did not train."""
Bounds = tuple[float, float]
"""A 95% bootstrap interval over documents."""
Parameter = Literal["max_width", "spans_per_word"]


@dataclass(frozen=True)
class ResultRow:
    name: str
    """Unique within its experiment. It is an arm's name wherever the row is about an arm."""


@dataclass(frozen=True)
class Coverage:
    """How well some spans cover one set of gold mentions."""

    precision: float | None
    recall: float | None
    spans: int | None = None
    gold: int | None = None
    correct: int | None = None


@dataclass(frozen=True)
class Misses:
    """The errors that one cause accounts for."""

    errors: int
    """Missing mentions and missing entities. An entity counts under its earliest fault."""
    mentions: int


@dataclass(frozen=True)
class DetectorRow(ResultRow):
    conll_f1: float
    anaphoric: Coverage
    all: Coverage
    syntax: Coverage | None = None
    """The mentions derived from the syntax, against the anaphoric ones (appendix B)."""
    faults: dict[str, Misses] = field(default_factory=dict)


@dataclass(frozen=True)
class OracleRow(ResultRow):
    conll_f1: float
    seed: int | None = None
    gain: float | None = None
    """Over the arm's baseline."""
    gain_interval: Bounds | None = None
    mean_score: float | None = None
    """Of every pair of a candidate and an antecedent that the linker scored."""
    mean_correct_score: float | None = None
    entity_size: float | None = None
    entity_extent: float | None = None
    """Words from an entity's first mention to its last."""
    run: str = ""


@dataclass(frozen=True)
class ImpactRow(ResultRow):
    impact: dict[str, float]
    counts: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class OperationsRow(ResultRow):
    per_document: float
    """Candidates removed, or added."""
    effect: float | None
    """The gain in F1, divided by `per_document`."""


@dataclass(frozen=True)
class SweepRow(ResultRow):
    parameter: Parameter
    value: float
    retrained: bool
    conll_f1: float
    anaphoric: Coverage | None = None
    original: bool = False
    """Whether this is the value that the original system was trained with."""


@dataclass(frozen=True)
class ClassifierRow(ResultRow):
    target: Target
    f1: float
    coverage: Coverage | None = None


@dataclass(frozen=True)
class Confusion:
    """The confusion index, with its interval and the counts behind it."""

    index: float | None
    """Undefined where there is no singleton, or no anaphoric mention is recalled."""
    interval: Bounds | None = None
    singletons: int | None = None
    singletons_recalled: int | None = None
    anaphoric: int | None = None
    anaphoric_recalled: int | None = None


@dataclass(frozen=True)
class ConfusionRow(ResultRow):
    overall: Confusion
    shared_text: Confusion
    """Only text that occurs both as a singleton and as an anaphoric mention in one document."""
    by_width: dict[str, Confusion] = field(default_factory=dict)
    by_threshold: dict[str, Confusion] = field(default_factory=dict)
    examples: dict[str, tuple[Span, ...]] = field(default_factory=dict)
    """The singletons that were recalled, by document."""


@dataclass(frozen=True)
class Conflation:
    """The link that joined two entities."""

    kind: str
    document: str
    earlier: Span
    later: Span


@dataclass(frozen=True)
class ConflationsRow(ResultRow):
    counts: dict[str, int]
    vectors: bool = True
    """Without vectors, semantic proximity falls under "other"."""
    examples: tuple[Conflation, ...] = ()


@dataclass(frozen=True)
class Setup:
    """What a study's figures depend on. Results are added to a study only under the same setup."""

    encoder: str
    frozen: bool
    mention_source: MentionSource
    gold_fingerprint: str = ""
    weights: str = ""
    """Identifies the model, where the original system is that model as it was trained."""
    precision: str = ""


@dataclass(frozen=True)
class Schedule:
    """How the lab trained every model of a study."""

    data: str
    fingerprint: str
    recipe: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Study:
    """The lab's results for one model on one corpus. Each experiment holds its finished rows."""

    model: str
    corpus: str
    """The documents that were scored, as `NAME:SPLIT`."""
    setup: Setup
    schedule: Schedule | None = None
    documents: int = 0
    published: bool = False
    """Whether these are the paper's figures."""
    hardware: str = ""
    version: str = ""
    notices: tuple[Notice, ...] = ()
    detector: tuple[DetectorRow, ...] = ()
    oracles: tuple[OracleRow, ...] = ()
    impact: tuple[ImpactRow, ...] = ()
    operations: tuple[OperationsRow, ...] = ()
    sweeps: tuple[SweepRow, ...] = ()
    classifiers: tuple[ClassifierRow, ...] = ()
    confusion_index: tuple[ConfusionRow, ...] = ()
    conflations: tuple[ConflationsRow, ...] = ()

    @property
    def name(self) -> str:
        """How tables call the model. One that the lab trained is not the model of that name."""
        if self.published:
            return self.model
        if self.model.endswith(AS_TRAINED):
            return f"{self.model.removesuffix(AS_TRAINED)} (as trained)"
        return self.model if self.setup.weights else f"{self.model} (lab's copy)"

    @property
    def label(self) -> str:
        return f"{self.name} on {self.corpus}" + (" (published)" if self.published else "")

    @property
    def seed_scores(self) -> list[float]:
        """The F1 under each seed of the baseline that was trained more than once; else empty."""
        again = [row for row in self.oracles if "-seed-" in row.name]
        first = {row.name.partition("-seed-")[0] for row in again}
        return [row.conll_f1 for row in self.oracles if row.name in first or row in again]

    @property
    def noise(self) -> float:
        """The range of `seed_scores`. A smaller difference between two trainings says nothing."""
        return max(self.seed_scores, default=0) - min(self.seed_scores, default=0)

    def has(self, experiment: str, name: str) -> bool:
        return any(row.name == name for row in self.rows(experiment))

    def rows(self, experiment: str) -> tuple[ResultRow, ...]:
        rows: tuple[ResultRow, ...] = getattr(self, experiment)
        return rows

    def with_row(self, experiment: str, row: ResultRow) -> "Study":
        changed: dict[str, Any] = {experiment: (*self.rows(experiment), row)}
        return replace(self, **changed)


_R = TypeVar("_R", bound=ResultRow)


def by_name(rows: Iterable[_R]) -> dict[str, _R]:
    return {row.name: row for row in rows}


def known_experiments(keys: Iterable[str]) -> list[str]:
    """Check the keys of experiments, and put them in the lab's order.

    One entry may hold several keys, with commas between them.
    """
    asked = [key.strip().replace("-", "_") for entry in keys for key in entry.split(",")]
    for key in asked:
        if key not in EXPERIMENTS:
            raise CorefscopeError(
                f"There is no experiment {key!r}. {choose_from(EXPERIMENTS, key)}"
            )
    return [key for key in EXPERIMENTS if key in asked]


def coverage(pairs: Iterable[tuple[Iterable[Span], Iterable[Span]]]) -> Coverage:
    """Measure the coverage, from each document's spans and gold mentions."""
    n_spans = n_gold = correct = 0
    for found, wanted in pairs:
        spans, gold = set(found), set(wanted)
        n_spans, n_gold = n_spans + len(spans), n_gold + len(gold)
        correct += len(spans & gold)
    precision, recall = (correct / whole if whole else None for whole in (n_spans, n_gold))
    return Coverage(precision, recall, n_spans, n_gold, correct)
