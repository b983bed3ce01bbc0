"""The findings of Wu and Gardner (2021), each as a rule that can be checked on any study."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from corefscope.analysis.compare.verdicts import signed
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.lab.measures.conflations import PRONOUN_KINDS
from corefscope.lab.measures.confusion import WIDTHS, pooled
from corefscope.lab.study.results import Parameter, Study, by_name

Outcome = Literal["holds", "does not hold", "within noise"]
_PRECISION, _RECALL = "re-trained-anaphoric-precision", "re-trained-anaphoric-recall"
_POST_HOC, _PERFECT = "post-hoc-anaphoric-precision", "re-trained-anaphoric-both"
_GAIN = "+.1f"
_NEAR_PERFECT = 0.95
_SHORT, _LONG = 2, 5


class Replication(NamedTuple):
    """Whether a finding of the paper holds in a study, with the figures that show it."""

    outcome: Outcome
    figures: str


class PaperFinding(NamedTuple):
    claim: str
    compares: str
    """What the verdict's figures are, in their order."""
    rule: Callable[[Study], Replication]

    def verdict(self, study: Study) -> Replication | None:
        """Say whether a study replicates this finding, or give None if it lacks a needed figure."""
        try:
            return self.rule(study)
        except LookupError:
            return None


def _known(value: float | None) -> float:
    if value is None:
        raise LookupError
    return value


def _above(a: float, b: float, form: str, noise: float = 0, *, factor: float = 1) -> Replication:
    """The claim that `a` is more than `factor` times `b`."""
    lead = a - factor * b
    outcome: Outcome = "holds" if lead > 0 else "does not hold"
    shown = [signed(x, 1) if form == _GAIN else format(x, form) for x in (a, b)]
    return Replication("within noise" if abs(lead) < noise else outcome, " vs ".join(shown))


def _gain(study: Study, arm: str) -> float:
    return 100 * _known(by_name(study.oracles)[arm].gain)


def _gains_more(first: str, second: str, factor: float = 1) -> Callable[[Study], Replication]:
    def rule(study: Study) -> Replication:
        # Two post-hoc arms share one trained model, so the seed is no part of their difference.
        noise = 100 * study.noise * ("re-trained" in first + second)
        return _above(_gain(study, first), _gain(study, second), _GAIN, noise, factor=factor)

    return rule


def _favours_recall(study: Study) -> Replication:
    found = study.detector[0].anaphoric
    return _above(100 * _known(found.recall), 100 * _known(found.precision), ".1f", factor=2)


def _noise_makes_extras(study: Study) -> Replication:
    impact = by_name(study.impact)["original"].impact
    extras = 100 * (impact[ErrorType.EXTRA_MENTION] + impact[ErrorType.EXTRA_ENTITY])
    return _above(extras, _gain(study, _POST_HOC), _GAIN, factor=0.5)


def _higher_without_noise(measure: str, form: str) -> Callable[[Study], Replication]:
    def rule(study: Study) -> Replication:
        rows = by_name(study.oracles)
        precise, full = (_known(getattr(rows[arm], measure)) for arm in (_PRECISION, _RECALL))
        return _above(precise, full, form)

    return rule


def _fewer_missing_entities(study: Study) -> Replication:
    rows = by_name(study.impact)
    full, precise = (rows[arm].impact[ErrorType.MISSING_ENTITY] for arm in (_RECALL, _PRECISION))
    return _above(100 * full, 100 * precise, ".1f")


def _recall_per_operation(study: Study) -> Replication:
    rows = by_name(study.operations)
    added, removed = (100 * _known(rows[arm].effect) for arm in (_RECALL, _PRECISION))
    return _above(added, removed, ".3f", 100 * study.noise / rows[_RECALL].per_document)


def _more_spans_do_not_help(parameter: Parameter) -> Callable[[Study], Replication]:
    def rule(study: Study) -> Replication:
        rows = [row for row in study.sweeps if row.parameter == parameter and row.retrained]
        own = {row.original: row for row in rows}[True]
        larger = max((row.conll_f1 for row in rows if row.value > own.value), default=None)
        return _above(100 * own.conll_f1, 100 * _known(larger), ".1f", 100 * study.noise)

    return rule


def _anaphoricity_is_harder(study: Study) -> Replication:
    rows = by_name(study.classifiers)
    return _above(100 * rows["all"].f1, 100 * rows["anaphoric"].f1, ".1f")


def _nearer_chance(study: Study) -> Replication:
    index = _known(by_name(study.confusion_index)["classifier"].overall.index)
    return _above(index, 0.5, ".2f")._replace(figures=f"{index:.2f}")


def _worse_on_shared_text(study: Study) -> Replication:
    row = by_name(study.confusion_index)["classifier"]
    return _above(_known(row.shared_text.index), _known(row.overall.index), ".3g")


def _worse_on_short_spans(study: Study) -> Replication:
    bands = by_name(study.confusion_index)["classifier"].by_width
    short = pooled(bands[band] for band, least in WIDTHS.items() if least <= _SHORT)
    long = pooled(bands[band] for band, least in WIDTHS.items() if least >= _LONG)
    return _above(_known(short), _known(long), ".2f")


def _linker_would_suffice(study: Study) -> Replication:
    f1 = by_name(study.oracles)["oracle-linker"].conll_f1
    return _above(f1, _NEAR_PERFECT, "")._replace(figures=f"{100 * f1:.1f}")


def _conflation_is_what_is_left(study: Study) -> Replication:
    others = dict(by_name(study.impact)[_PERFECT].impact)
    conflated = others.pop(ErrorType.CONFLATED_ENTITIES)
    return _above(100 * conflated, 100 * max(others.values()), ".1f")


def _pronouns_lead(study: Study) -> Replication:
    counts = by_name(study.conflations)[_PERFECT].counts
    pronouns = sum(counts[kind] for kind in PRONOUN_KINDS)
    return _above(pronouns, sum(counts.values()) - pronouns, ",.0f")


FINDINGS = (
    PaperFinding(
        "The detector's recall is over twice its precision",
        "Recall and precision of the candidates, for anaphoric mentions.",
        _favours_recall,
    ),
    PaperFinding(
        "Perfect precision gains more than perfect recall, post hoc",
        "F1 gained by each, for anaphoric mentions.",
        _gains_more(_POST_HOC, "post-hoc-anaphoric-recall"),
    ),
    PaperFinding(
        "The same holds with a re-trained linker",
        "F1 gained by perfect precision and by perfect recall, for anaphoric mentions.",
        _gains_more(_PRECISION, _RECALL),
    ),
    PaperFinding(
        "The same holds for all mentions",
        "F1 gained by perfect precision and by perfect recall, re-trained.",
        _gains_more("re-trained-all-precision", "re-trained-all-recall"),
    ),
    PaperFinding(
        "Extra mentions and entities are over half of what precision gains",
        "F1 to gain from those two errors in the original, and by perfect precision post hoc.",
        _noise_makes_extras,
    ),
    PaperFinding(
        "Re-training adds to what perfect precision gains",
        "F1 gained with a re-trained linker, and with the original one (post hoc).",
        _gains_more(_PRECISION, _POST_HOC),
    ),
    PaperFinding(
        "Without noise, the linker scores correct links higher",
        "Mean score of a correct link under perfect precision and perfect recall, re-trained.",
        _higher_without_noise("mean_correct_score", ".1f"),
    ),
    PaperFinding(
        "Without noise, entities are larger",
        "Mentions in an entity under perfect precision and perfect recall, re-trained.",
        _higher_without_noise("entity_size", ".2f"),
    ),
    PaperFinding(
        "Without noise, entities reach further",
        "Words that an entity spans under perfect precision and perfect recall, re-trained.",
        _higher_without_noise("entity_extent", ".0f"),
    ),
    PaperFinding(
        "Perfect recall loses more to missing entities than perfect precision",
        "F1 to gain from missing entities under each, re-trained.",
        _fewer_missing_entities,
    ),
    PaperFinding(
        "One added mention is worth more than one removed span",
        "F1 per operation of perfect recall and of perfect precision, re-trained.",
        _recall_per_operation,
    ),
    PaperFinding(
        "With equally many operations, recall gains more",
        "F1 gained by perfect recall and by semi-perfect precision, re-trained.",
        _gains_more(_RECALL, "re-trained-anaphoric-semi-precision"),
    ),
    PaperFinding(
        "A larger span width L lowers F1",
        "F1 at the model's own value and at the best larger one, re-trained.",
        _more_spans_do_not_help("max_width"),
    ),
    PaperFinding(
        "More spans per word λ lower F1",
        "F1 at the model's own value and at the best larger one, re-trained.",
        _more_spans_do_not_help("spans_per_word"),
    ),
    PaperFinding(
        "Removing singletons is over half of what precision gains",
        "F1 gained by perfect precision for anaphoric mentions and for all, re-trained.",
        _gains_more(_PRECISION, "re-trained-all-precision", factor=2),
    ),
    PaperFinding(
        "A span classifier finds mentions better than anaphoric mentions",
        "F1 of the classifier for all mentions, and of the one for anaphoric mentions.",
        _anaphoricity_is_harder,
    ),
    PaperFinding(
        "Its confusion index is nearer chance (1) than ideal (0)",
        "Singleton recall divided by anaphoric recall, for the anaphoric-mention classifier.",
        _nearer_chance,
    ),
    PaperFinding(
        "It is more confused on text that occurs as both",
        "The index on text that is both singleton and anaphoric in one document, and in all.",
        _worse_on_shared_text,
    ),
    PaperFinding(
        "It is more confused on short spans",
        f"The index on spans of up to {_SHORT} words, and of {_LONG} or more.",
        _worse_on_short_spans,
    ),
    PaperFinding(
        f"A perfect linker would score over {100 * _NEAR_PERFECT:.0f} on these candidates",
        "F1 of the oracle linker.",
        _linker_would_suffice,
    ),
    PaperFinding(
        "Under a perfect detector, conflation costs most",
        "F1 to gain from conflated entities, and from the costliest other type, re-trained.",
        _conflation_is_what_is_left,
    ),
    PaperFinding(
        "Most of those conflations involve a pronoun",
        "Conflations with a pronoun, and without.",
        _pronouns_lead,
    ),
)
