"""The findings of Pani (2021, chapter 5), tested on a BERT run and a SpanBERT run."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.errors.filters import TYPES_BEHIND, ErrorFilter, filter_errors
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.metrics.counts import CONLL
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import Difference, corrected

if TYPE_CHECKING:
    import pandas as pd

Verdict = Literal["holds", "does not hold", "too close to tell"]
Both = tuple[float, float]
"""BERT's figure, and SpanBERT's."""

RULE = (
    "A finding holds when the difference is significant (p < 0.05) in the thesis's direction, and"
    " does not hold when it is significant in the opposite direction. A finding about both models"
    " must hold in each run, and the kind of error that it names must outnumber every other kind."
)


class Claim(NamedTuple):
    """One finding of the thesis, with its published figure and the one measured here."""

    key: str
    text: str
    unit: Literal["score", "count", "share"]
    published: Both
    """NaN where the thesis's figure is not known."""
    here: Both
    p_value: float
    """The one that decides the verdict, with Holm's correction where there are several."""
    verdict: Verdict
    errors: ErrorFilter
    """The errors behind either run's figure."""


class _Pattern(NamedTuple):
    """Among some errors, one kind is commoner than each of the others."""

    key: str
    text: str
    among: ErrorFilter
    kind: ErrorFilter
    others: Sequence[ErrorFilter]
    table: str = ""
    rows: str = ""
    """How the kind's rows begin in that published table."""


def _of(*mention_types: str, match: Sequence[str] = ()) -> ErrorFilter:
    return {"mention_type": mention_types, **({"match": match} if match else {})}


_TYPES = ("name", "nominal", "pronoun")
_SAME_HEAD = ("text", "head")
_ENTITIES = ("extra_entity", "missing_entity")
_SINGLE_TYPE = r"\w+ / (Same head|Neither)"
_PATTERNS = (
    _Pattern(
        "long_spans",
        "More spans are too long than too short",
        {"type": ["span_error"]},
        {"span_text": ["extra"]},
        [{"span_text": ["missing"]}],
    ),
    _Pattern(
        "nominal_mentions",
        "Nominals lead the extra and missing mentions",
        {"type": ["extra_mention", "missing_mention"]},
        _of("nominal"),
        [_of("name"), _of("pronoun")],
        "4.5",
        "Type / Nominal",
    ),
    _Pattern(
        "single_type_entities",
        "Most extra and missing entities have one type of mention",
        {"type": _ENTITIES},
        _of(*_TYPES),
        [_of("mixed")],
        "4.9",
        _SINGLE_TYPE,
    ),
    _Pattern(
        "nominal_heads",
        "Nominals that share a head lead those of one type",
        {"type": _ENTITIES, **_of(*_TYPES)},
        _of("nominal", match=_SAME_HEAD),
        [
            *(_of(kind, match=["neither"]) for kind in _TYPES),
            *(_of(kind, match=_SAME_HEAD) for kind in ("name", "pronoun")),
        ],
        "4.9",
        "Nominal / Same head",
    ),
    _Pattern(
        "pronoun_pieces",
        "Pronouns lead the conflated and divided pieces",
        {"type": ["conflated_entities", "divided_entity"]},
        _of("pronoun"),
        [_of("name"), _of("nominal"), _of("mixed")],
        "4.12",
        "Pronouns /",
    ),
)


def roles(comparison: Comparison) -> tuple[Evaluation, Evaluation] | None:
    """The BERT run and the SpanBERT run, if their encoders or else their names say so."""
    a, b = comparison.a, comparison.b
    families = {}
    for each in (a, b):
        name = (each.run.provenance.encoder or each.run.name).lower().rpartition("/")[2]
        found = re.search(r"(?<![a-z])(span.?)?bert(?![a-z])", name)
        families[found and bool(found[1])] = each
    if families.keys() != {False, True} or comparison.verdict.withheld:
        return None
    return families[False], families[True]


def claims(comparison: Comparison) -> list[Claim]:
    """Test the thesis's claims on a BERT run and a SpanBERT run.

    Any other pair gives none. Those about mention types need the types to be known.
    """
    if (pair := roles(comparison)) is None:
        return []
    found = list(_between(comparison, 1 if pair[0] is comparison.a else -1))
    tables = [each.errors(entity_types=False) for each in pair]
    typed = not comparison.a.syntax.caveat
    patterns = (p for p in _PATTERNS if typed or "mention_type" not in p.kind)
    return found + [_in_both(comparison, tables, pattern) for pattern in patterns]


def _between(comparison: Comparison, order: int) -> Iterator[Claim]:
    """`order` is 1 where SpanBERT is B, and -1 where it is A."""
    from corefscope.analysis import published

    def figures(difference: Difference) -> Both:
        return (difference.a, difference.b) if order == 1 else (difference.b, difference.a)

    scores = published.metric_differences()
    for part, text, sign in (
        ("f1", "SpanBERT has the higher CoNLL F1", 1),
        ("recall", "SpanBERT has the higher recall", 1),
        ("precision", "BERT has the higher precision", -1),
    ):
        rows = [("conll", part)] if part == "f1" else [(metric, part) for metric in CONLL]
        bert, spanbert = scores[scores.index.isin(rows)][["a", "b"]].mean().tolist()
        difference = comparison.metrics["conll", part]
        verdict, errors = _verdict([difference], sign * order), {"type": TYPES_BEHIND[part]}
        yield Claim(
            part,
            text,
            "score",
            (bert, spanbert),
            figures(difference),
            difference.p_value,
            verdict,
            errors,
        )

    counts = published.printed("4.1")
    for kind, difference in comparison.errors.items():
        bert, spanbert = counts[kind.label]
        sign = 1 if spanbert > bert else -1
        text = f"SpanBERT has {'more' if sign == 1 else 'fewer'} {kind.plural}"
        verdict, errors = _verdict([difference], sign * order), {"type": (kind.value,)}
        yield Claim(
            kind.value,
            text,
            "count",
            (bert, spanbert),
            figures(difference),
            difference.p_holm,
            verdict,
            errors,
        )


def _in_both(comparison: Comparison, tables: Sequence["pd.DataFrame"], pattern: _Pattern) -> Claim:
    keys = comparison.a.counts.keys
    among = [filter_errors(table, **pattern.among) for table in tables]

    def counts(kinds: Sequence[ErrorFilter]) -> Floats:
        """[n_documents, n_runs × n_kinds]"""
        found = (filter_errors(errors, **kind)["document"] for errors in among for kind in kinds)
        columns = [each.value_counts().reindex(keys, fill_value=0) for each in found]
        return np.array(columns, dtype=float).T

    leads = counts([pattern.kind] * len(pattern.others))
    tests = corrected(comparison.test(counts(pattern.others), leads, lambda totals: totals))
    verdict = _verdict(tests, 1)
    against = [test.p_holm for test in tests if test.difference < 0]
    p_value = min(against) if verdict == "does not hold" else max(test.p_holm for test in tests)
    bert, spanbert = (
        len(filter_errors(errors, **pattern.kind)) / len(errors) if len(errors) else np.nan
        for errors in among
    )
    here, errors = (bert, spanbert), {**pattern.among, **pattern.kind}
    return Claim(
        pattern.key, pattern.text, "share", _published(pattern), here, p_value, verdict, errors
    )


def _published(pattern: _Pattern) -> Both:
    from corefscope.analysis import published

    if not pattern.table:
        return np.nan, np.nan

    def total(start: str) -> Floats:
        rows = [row for k, row in published.printed(pattern.table).items() if re.match(start, k)]
        cells = np.reshape(rows, (-1, 2, 2))  # [n_rows, n_runs, n_types]
        return np.asarray(cells.sum(axis=(0, 2)))

    by_type = published.printed("4.1")
    whole = np.sum([by_type[ErrorType(kind).label] for kind in pattern.among["type"]], axis=0)
    if "mention_type" in pattern.among:
        whole = total(_SINGLE_TYPE)
    bert, spanbert = (total(pattern.rows) / whole).tolist()
    return bert, spanbert


def _verdict(tests: Sequence[Difference], sign: int) -> Verdict:
    """`sign` is that of each difference, if the thesis is right."""
    if any(test.significant and sign * test.difference < 0 for test in tests):
        return "does not hold"
    return "holds" if all(test.significant for test in tests) else "too close to tell"


def tally(tested: Sequence[Claim]) -> str:
    """Say in a sentence how many of the thesis's findings hold here."""
    verdicts = [claim.verdict for claim in tested]
    holds, fails = verdicts.count("holds"), verdicts.count("does not hold")
    close = len(tested) - holds - fails
    return (
        f"Of the thesis's {len(tested)} findings, {holds} {'holds' if holds == 1 else 'hold'} here,"
        f" {fails} {'does' if fails == 1 else 'do'} not, and"
        f" {close} {'is' if close == 1 else 'are'} too close to tell."
    )
