"""Sum up the scores and the errors in three plain sentences."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.verdicts import Verdict
from corefscope.analysis.errors.filters import ErrorFilter
from corefscope.analysis.errors.rows import ErrorRow
from corefscope.analysis.errors.taxonomy import Error, ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.metrics import scores
from corefscope.problems import counted
from corefscope.syntax.english import THIRD_PERSON

_UNREADABLE = 10


class Finding(NamedTuple):
    """One sentence of the summary, with the evidence for it."""

    text: str
    run: str
    """The run that the evidence is about."""
    evidence: ErrorFilter | None = None
    """The errors behind the sentence, where it counts some."""
    example: ErrorRow | None = None
    verdict: Verdict | None = None
    """The verdict that the sentence words, where it compares two runs."""


def findings(evaluations: Sequence[Evaluation]) -> list[Finding]:
    """Say who is ahead, why, and what to fix first. An oracle is never ranked with real systems."""
    real = [e for e in evaluations if not e.run.provenance.oracle] or list(evaluations[:1])
    best, *others = sorted(real, key=lambda evaluation: -evaluation.conll_f1)
    if others:
        verdict = Comparison(best, others[0]).verdict
        lead = Finding(verdict.summary, best.run.name, verdict=verdict)
        # On the pair's own documents the order may differ from that of these evaluations.
        explained = not verdict.withheld and verdict.difference.difference <= 0
        cause = _cause_of_lead(best, others[0]) if explained else _balance(best)
        return _defined_once([lead, cause, _largest_gain(best)])
    if not any(best.error_counts.values()):
        return [_largest_gain(best)]
    return _defined_once([_balance(best), _largest_gain(best), _zeros(best) or _commonest(best)])


def typical_error(
    evaluation: Evaluation, kind: ErrorType, other_run: Evaluation | None = None
) -> ErrorRow | None:
    """An error that reads at a glance: two short, different mentions, near each other.

    Where it can be, it is one that shows how the runs differ: `other_run` has these mentions right.
    """

    def difficulty(key: str, error: Error) -> tuple[int, int]:
        spans = sorted({*error.spans, error.anchor})
        if len(spans) != 2:
            return _UNREADABLE, len(spans)
        first, second = map(evaluation.syntax[key].mention, spans)
        anchor = evaluation.syntax[key].mention(error.anchor)
        obstacles = [
            any(span.width > 5 for span in spans),
            first.text.lower() == second.text.lower(),
            anchor.type != "name",
            anchor.type != "name" and error.anchor.width == 1,  # Often a verb.
            not any(mention.text.lower() in THIRD_PERSON for mention in (first, second)),
        ]
        return sum(obstacles), abs(spans[1].start - spans[0].end - 10)

    ranked = []
    for key, diagnosis in evaluation.diagnoses.items():
        errors_of_other = other_run.diagnosis(key).errors if other_run else ()
        troubled = {span for error in errors_of_other for span in error.spans}
        ranked += [
            (not troubled.isdisjoint(error.spans), difficulty(key, error), key, index)
            for index, error in enumerate(diagnosis.errors)
            if error.type is kind
        ]
    if not ranked:
        return None
    *_, key, index = min(ranked)
    return evaluation.document_errors(key)[index]


def _defined_once(sentences: list[Finding]) -> list[Finding]:
    *earlier, last = sentences
    if last.example and any(other.evidence == last.evidence for other in earlier):
        kind = last.example.type
        last = last._replace(text=last.text.replace(_defined(kind), kind.plural))
    return [*earlier, last]


def _about(
    evaluation: Evaluation, kind: ErrorType, text: str, other_run: Evaluation | None = None
) -> Finding:
    example = typical_error(evaluation, kind, other_run)
    return Finding(text, evaluation.run.name, {"type": [kind.value]}, example)


def _defined(kind: ErrorType) -> str:
    return f"{kind.plural} ({kind.definition[0].lower()}{kind.definition[1:-1]})"


def _cause_of_lead(first: Evaluation, second: Evaluation) -> Finding:
    kind = max(ErrorType, key=lambda kind: second.impacts[kind] - first.impacts[kind])
    if second.impacts[kind] - first.impacts[kind] < 0.0005:
        return _balance(first)
    return _about(
        second,
        kind,
        f"{second.run.name} falls behind most on {_defined(kind)}. It has"
        f" {second.error_counts[kind]:,}, costing {100 * second.impacts[kind]:.1f} points;"
        f" {first.run.name} has {first.error_counts[kind]:,}, costing"
        f" {100 * first.impacts[kind]:.1f}.",
        other_run=first,
    )


def _largest_gain(evaluation: Evaluation) -> Finding:
    name = evaluation.run.name
    made = [kind for kind in ErrorType if evaluation.error_counts[kind]]
    if not made:
        return Finding(f"{name} makes no errors on {evaluation.gold.label}.", name)
    kind = max(made, key=lambda kind: evaluation.impacts[kind])
    return _about(
        evaluation,
        kind,
        f"{name} has most to gain from {_defined(kind)}: fixing its"
        f" {counted(evaluation.error_counts[kind], 'error')} of this type would add"
        f" {100 * evaluation.impacts[kind]:.1f} points.",
    )


def _balance(evaluation: Evaluation) -> Finding:
    precision, recall, f1 = (100 * float(x) for x in scores(evaluation.counts.totals)["conll"])
    if min(precision, recall) == 100:
        habit = "it finds every entity exactly"
    elif abs(precision - recall) < 2:
        habit = "its precision and recall are about equal"
    elif precision > recall:
        habit = "it misses more than it gets wrong"
    else:
        habit = "it gets more wrong than it misses"
    return Finding(
        f"{evaluation.run.name} scores {f1:.1f} CoNLL F1, and {habit} (precision {precision:.1f},"
        f" recall {recall:.1f}).",
        evaluation.run.name,
    )


def _zeros(evaluation: Evaluation) -> Finding | None:
    """None unless some zero is wrongly linked."""
    found = scores(evaluation.counts.totals)
    if "zeros" not in found:
        return None
    rows = (row for key in evaluation.gold_entities for row in evaluation.document_errors(key))
    kind = ErrorType.CONFLATED_ENTITIES
    wrong = [row for row in rows if row.type is kind and row.mention_type == "zero"]
    if not wrong:
        return None
    return Finding(
        f"It scores {100 * float(found['zeros'].f1):.1f} on zeros, the mentions that are understood"
        f" but not written (∅), and joins some to the wrong entity {counted(len(wrong), 'time')}.",
        evaluation.run.name,
        {"type": [kind.value], "mention_type": ["zero"]},
        min(wrong, key=lambda row: (row.size, not row.twin, abs(row.start - row.anchor.end - 8))),
    )


def _commonest(evaluation: Evaluation) -> Finding:
    kind = max(ErrorType, key=lambda kind: evaluation.error_counts[kind])
    pronouns = Counter(
        all(map(evaluation.syntax[key].is_pronoun, error.spans))
        for key, diagnosis in evaluation.diagnoses.items()
        for error in diagnosis.errors
        if error.type is kind
    )
    share = f", and {pronouns[True]:,} of them involve only pronouns" if pronouns[True] else ""
    return _about(
        evaluation,
        kind,
        f"Its commonest errors are {_defined(kind)}: {pronouns.total():,} of"
        f" {sum(evaluation.error_counts.values()):,}{share}.",
    )
