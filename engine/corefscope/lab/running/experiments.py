"""How each experiment measures the row of one step."""

from collections import Counter
from collections.abc import Callable, Mapping
from math import isnan
from statistics import fmean

from corefscope.analysis.compare.comparison import conll_difference
from corefscope.analysis.errors.faults import FAULTS
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Span
from corefscope.lab.measures import confusion
from corefscope.lab.measures.conflations import conflations_row
from corefscope.lab.running.laboratory import Laboratory, candidate_spans
from corefscope.lab.study import results, trainings
from corefscope.lab.study.arms import ARMS, ORIGINAL
from corefscope.lab.study.mentions import Target, syntactic_mentions
from corefscope.lab.study.results import Coverage, Misses, ResultRow, coverage
from corefscope.lab.study.steps import Step


def _coverage(lab: Laboratory, spans: Mapping[str, set[Span]], target: Target) -> Coverage:
    return coverage((spans[key], gold.of(target)) for key, gold in lab.mentions.items())


def fault_counts(evaluation: Evaluation) -> dict[str, Misses]:
    """Count the errors of each cause, from the error table's `fault` and `faults` columns."""
    rows = [row for key in evaluation.gold_entities for row in evaluation.document_errors(key)]
    errors = Counter(row.fault for row in rows)
    mentions = Counter(fault for row in rows for fault in row.faults)
    return {fault: Misses(errors[fault], mentions[fault]) for fault in FAULTS}


def detector_row(lab: Laboratory, step: Step) -> results.DetectorRow:
    evaluation = lab.output(ORIGINAL).evaluation
    spans = candidate_spans(evaluation.run)
    syntax = None
    if lab.source != "annotated":
        derived = {document.key: syntactic_mentions(document) for document in lab.dev.documents}
        syntax = _coverage(lab, derived, "anaphoric")
    return results.DetectorRow(
        ORIGINAL.name,
        evaluation.conll_f1,
        _coverage(lab, spans, "anaphoric"),
        _coverage(lab, spans, "all"),
        syntax,
        fault_counts(evaluation),
    )


def oracle_row(lab: Laboratory, step: Step) -> results.OracleRow:
    if (arm := step.arm) is None:  # Another seed of the baseline.
        again = lab.evaluate(lab.model(step.needs[-1]), step.needs[-1].arm or ORIGINAL)
        return results.OracleRow(step.name, again.conll_f1, again.run.provenance.seed)
    output, baseline = lab.output(arm), lab.output(arm.baseline).evaluation
    evaluation, probe = output.evaluation, output.probe
    entities = [entity for found in evaluation.system_entities.values() for entity in found]
    extents = [max(span.end for span in entity) - entity[0].start + 1 for entity in entities]
    gain = conll_difference(baseline.counts.values, evaluation.counts.values)
    compared = arm != ORIGINAL
    return results.OracleRow(
        arm.name,
        evaluation.conll_f1,
        evaluation.run.provenance.seed,
        evaluation.conll_f1 - baseline.conll_f1 if compared else None,
        (gain.low, gain.high) if compared and not isnan(gain.low) else None,
        probe.scores.value if probe else None,
        probe.correct_scores.value if probe else None,
        fmean(map(len, entities)) if entities else None,
        fmean(extents) if entities else None,
        evaluation.run.name,
    )


def impact_row(lab: Laboratory, step: Step) -> results.ImpactRow:
    evaluation = lab.output(ARMS[step.name]).evaluation
    return results.ImpactRow(
        step.name,
        {kind.value: gain for kind, gain in evaluation.impacts.items()},
        {kind.value: count for kind, count in evaluation.error_counts.items()},
    )


def operations_row(lab: Laboratory, step: Step) -> results.OperationsRow:
    arm = ARMS[step.name]
    before, after = (candidate_spans(lab.output(a).evaluation.run) for a in (ORIGINAL, arm))
    per_document = fmean(len(before[key] ^ after[key]) for key in before)
    gain = lab.output(arm).evaluation.conll_f1 - lab.output(arm.baseline).evaluation.conll_f1
    effect = gain / per_document if per_document else None
    return results.OperationsRow(arm.name, per_document, effect)


def sweep_row(lab: Laboratory, step: Step) -> results.SweepRow:
    assert step.limit is not None
    parameter, value = step.limit
    evaluation = lab.evaluate(lab.model(step.needs[-1]).adjusted(**{parameter: value}))
    found = _coverage(lab, candidate_spans(evaluation.run), "anaphoric")
    retrained = step.name == trainings.for_sweep(parameter, value).name
    own = value == getattr(lab.original.head, parameter)
    return results.SweepRow(step.name, parameter, value, retrained, evaluation.conll_f1, found, own)


def classifier_row(lab: Laboratory, step: Step) -> results.ClassifierRow:
    target = step.needs[-1].target
    assert target is not None
    accepted = confusion.accepted(lab.probabilities(target), confusion.DECISION)
    covered = _coverage(lab, {key: set(spans) for key, spans in accepted.items()}, target)
    f1 = 2 * (covered.correct or 0) / max(1, (covered.spans or 0) + (covered.gold or 0))
    return results.ClassifierRow(target, target, f1, covered)


def confusion_row(lab: Laboratory, step: Step) -> results.ConfusionRow:
    if (name := step.name) == "classifier":
        probabilities = lab.probabilities("anaphoric")
        return confusion.classifier_confusion(lab.dev, lab.mentions, probabilities)
    run = lab.output(ORIGINAL).evaluation.run
    recalled = candidate_spans(run) if name == "detector" else confusion.linked(lab.dev, run)
    return confusion.confusion_row(name, lab.dev, lab.mentions, recalled)


def conflation_row(lab: Laboratory, step: Step) -> results.ConflationsRow:
    output = lab.output(ARMS[step.name])
    vectors = output.probe.vectors if output.probe else None
    return conflations_row(step.name, output.evaluation, vectors)


MEASURES: dict[str, Callable[[Laboratory, Step], ResultRow]] = {
    "detector": detector_row,
    "oracles": oracle_row,
    "impact": impact_row,
    "operations": operations_row,
    "sweeps": sweep_row,
    "classifiers": classifier_row,
    "confusion_index": confusion_row,
    "conflations": conflation_row,
}
