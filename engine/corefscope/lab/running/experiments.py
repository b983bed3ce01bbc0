"""Each experiment as steps. A step measures one row, and says which models it needs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, Literal

from corefscope.analysis.errors.faults import FAULTS
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Run, Span
from corefscope.lab.measures import confusion
from corefscope.lab.measures.conflations import conflations_row
from corefscope.lab.study import results, trainings
from corefscope.lab.study.arms import ARMS, FIXED_DETECTOR, ORIGINAL, Arm
from corefscope.lab.study.mentions import TARGETS, Target, syntactic_mentions
from corefscope.lab.study.results import Coverage, Misses, Parameter, Row, coverage
from corefscope.lab.study.trainings import BASELINE, Training
from corefscope.metrics import scores
from corefscope.metrics.significance import difference_interval
from corefscope.neural.settings import Recipe

if TYPE_CHECKING:
    from corefscope.lab.running.bench import Bench

SweepTraining = Literal["none", "largest", "all"]
SWEEPS: dict[Parameter, tuple[float, ...]] = {
    "max_width": (2, 5, 10, 15, 20, 25, 30, 32, 34, 36, 38, 40),
    "spans_per_word": (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65),
}
"""Table 5's values, and lower ones."""


@dataclass(frozen=True)
class Scope:
    """How much training the experiments may ask for."""

    from_scratch: bool = False
    """Whether the original system is trained like every other arm, and not taken as it is."""
    post_hoc: bool = False
    """Leaves out every step that needs another model than the original."""
    seeds: int = 3
    """Of the baseline: the original if the lab trains it, and else the fixed detector."""
    sweeps: SweepTraining = "none"


@dataclass(frozen=True)
class Step:
    experiment: str
    name: str
    needs: tuple[Training, ...]
    measure: Callable[["Bench"], Row]
    arm: Arm | None = None
    """The arm whose output the row speaks of, and which is stored as a run."""


def steps(original: Recipe, recipe: Recipe, scope: Scope) -> list[Step]:
    """Every step of every experiment, given the original system's recipe and the lab's."""
    found = [Step("detector", ORIGINAL.name, (BASELINE,), detector_row, ORIGINAL), *_arm_steps()]
    seeded = ORIGINAL if scope.from_scratch else FIXED_DETECTOR
    for seed in range(recipe.training.seed + 1, recipe.training.seed + scope.seeds):
        training = trainings.for_seed(seeded, seed)
        measure = partial(seed_row, training=training)
        found.append(Step("oracles", training.name, (BASELINE, training), measure))
    for target in TARGETS:
        needs = (trainings.for_classifier(target),)
        found.append(Step("classifiers", target, needs, partial(classifier_row, target=target)))
    for name in confusion.SOURCES:
        needs = (trainings.for_classifier("anaphoric") if name == "classifier" else BASELINE,)
        row = partial(confusion_row, name=name)
        found.append(
            Step("confusion_index", name, needs, row, ORIGINAL if name == "linker" else None)
        )
    found += _sweep_steps(original, scope)
    return [step for step in found if step.needs == (BASELINE,) or not scope.post_hoc]


def _arm_steps() -> Iterator[Step]:
    for arm in ARMS.values():
        needs = tuple(dict.fromkeys(map(trainings.for_arm, (ORIGINAL, arm.baseline, arm))))
        measures: dict[str, Callable[..., Row]] = {
            "oracles": oracle_row,
            "impact": impact_row,
        }
        if arm.fix in ("precision", "recall"):
            measures["operations"] = operations_row
        if arm.has_perfect_detector:
            measures["conflations"] = conflation_row
        for experiment, measure in measures.items():
            yield Step(experiment, arm.name, needs, partial(measure, arm=arm), arm)


def _sweep_steps(original: Recipe, scope: Scope) -> Iterator[Step]:
    for parameter, listed in SWEEPS.items():
        own = getattr(original.head, parameter)
        values = sorted({*listed, own})
        retrained = {"none": set(), "largest": {own, values[-1]}, "all": {*values}}[scope.sweeps]
        for value in values:
            row = partial(sweep_row, parameter=parameter, value=value, original=value == own)
            yield Step("sweeps", _post_hoc(parameter, value), (BASELINE,), row)
            # A re-trained value is held against the own value under the same short schedule.
            if value in retrained:
                training = trainings.for_sweep(parameter, value)
                model = BASELINE if scope.from_scratch and value == own else training
                yield Step("sweeps", training.name, (model,), partial(row, training=model))


def _post_hoc(parameter: Parameter, value: float) -> str:
    return f"post-hoc-{parameter}-{value:g}"


def candidate_spans(run: Run) -> Mapping[str, set[Span]]:
    return {
        key: {candidate.span for candidate in found.detection.candidates}
        for key, found in run.predictions.items()
        if found.detection
    }


def _coverage(bench: "Bench", spans: Mapping[str, set[Span]], target: Target) -> Coverage:
    return coverage((spans[key], gold.of(target)) for key, gold in bench.mentions.items())


def fault_counts(evaluation: Evaluation) -> dict[str, Misses]:
    """The sum of the error table's `fault` and `faults` columns."""
    rows = [row for key in evaluation.gold_entities for row in evaluation.document_errors(key)]
    errors = Counter(row.fault for row in rows)
    mentions = Counter(fault for row in rows for fault in row.faults)
    return {fault: Misses(errors[fault], mentions[fault]) for fault in FAULTS}


def detector_row(bench: "Bench") -> results.DetectorRow:
    evaluation = bench.output(ORIGINAL).evaluation
    spans = candidate_spans(evaluation.run)
    syntax = None
    if bench.source != "annotated":
        derived = {document.key: syntactic_mentions(document) for document in bench.dev.documents}
        syntax = _coverage(bench, derived, "anaphoric")
    return results.DetectorRow(
        ORIGINAL.name,
        evaluation.conll_f1,
        _coverage(bench, spans, "anaphoric"),
        _coverage(bench, spans, "all"),
        syntax,
        fault_counts(evaluation),
    )


def oracle_row(bench: "Bench", arm: Arm) -> results.OracleRow:
    output, baseline = bench.output(arm), bench.output(arm.baseline).evaluation
    evaluation, probe = output.evaluation, output.probe
    entities = [entity for found in evaluation.system_entities.values() for entity in found]
    extents = [max(span.end for span in entity) - entity[0].start + 1 for entity in entities]
    low, high = difference_interval(
        baseline.counts.values, evaluation.counts.values, lambda sums: scores(sums)["conll"].f1
    )
    compared = arm != ORIGINAL
    return results.OracleRow(
        arm.name,
        evaluation.conll_f1,
        evaluation.run.provenance.seed,
        evaluation.conll_f1 - baseline.conll_f1 if compared else None,
        (float(low), float(high)) if compared and len(bench.dev.documents) > 1 else None,
        probe.scores.value if probe else None,
        probe.correct_scores.value if probe else None,
        fmean(map(len, entities)) if entities else None,
        fmean(extents) if entities else None,
        evaluation.run.name,
    )


def seed_row(bench: "Bench", training: Training) -> results.OracleRow:
    evaluation = bench.evaluate(bench.model(training), training.arm or ORIGINAL)
    return results.OracleRow(training.name, evaluation.conll_f1, evaluation.run.provenance.seed)


def impact_row(bench: "Bench", arm: Arm) -> results.ImpactRow:
    evaluation = bench.output(arm).evaluation
    return results.ImpactRow(
        arm.name,
        {kind.value: gain for kind, gain in evaluation.impacts.items()},
        {kind.value: count for kind, count in evaluation.error_counts.items()},
    )


def operations_row(bench: "Bench", arm: Arm) -> results.OperationsRow:
    before, after = (candidate_spans(bench.output(a).evaluation.run) for a in (ORIGINAL, arm))
    per_document = fmean(len(before[key] ^ after[key]) for key in before)
    gain = bench.output(arm).evaluation.conll_f1 - bench.output(arm.baseline).evaluation.conll_f1
    effect = gain / per_document if per_document else None
    return results.OperationsRow(arm.name, per_document, effect)


def sweep_row(
    bench: "Bench",
    parameter: Parameter,
    value: float,
    original: bool,
    training: Training | None = None,
) -> results.SweepRow:
    evaluation = bench.evaluate(bench.model(training or BASELINE).adjusted(**{parameter: value}))
    return results.SweepRow(
        trainings.for_sweep(parameter, value).name if training else _post_hoc(parameter, value),
        parameter,
        value,
        training is not None,
        evaluation.conll_f1,
        _coverage(bench, candidate_spans(evaluation.run), "anaphoric"),
        original,
    )


def classifier_row(bench: "Bench", target: Target) -> results.ClassifierRow:
    accepted = confusion.accepted(bench.probabilities(target), confusion.DECISION)
    found = _coverage(bench, {key: set(spans) for key, spans in accepted.items()}, target)
    f1 = 2 * (found.correct or 0) / max(1, (found.spans or 0) + (found.gold or 0))
    return results.ClassifierRow(target, target, f1, found)


def confusion_row(bench: "Bench", name: str) -> results.ConfusionRow:
    if name == "classifier":
        probabilities = bench.probabilities("anaphoric")
        return confusion.classifier_confusion(bench.dev, bench.mentions, probabilities)
    run = bench.output(ORIGINAL).evaluation.run
    recalled = candidate_spans(run) if name == "detector" else confusion.linked(bench.dev, run)
    return confusion.confusion_row(name, bench.dev, bench.mentions, recalled)


def conflation_row(bench: "Bench", arm: Arm) -> results.ConflationsRow:
    output = bench.output(arm)
    vectors = output.probe.vectors if output.probe else None
    return conflations_row(arm.name, output.evaluation, vectors)
