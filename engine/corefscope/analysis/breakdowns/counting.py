"""The thesis's tables for any runs, side by side. `thesis_tables` says what each cell counts."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, get_args

import numpy as np
import pandas as pd

from corefscope.analysis.breakdowns import thesis_tables
from corefscope.analysis.breakdowns.thesis_tables import TOTAL, Scheme
from corefscope.analysis.errors.filters import ErrorFilter, matching
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Corpus, Document, Provenance, Span
from corefscope.documents.mentions import zero_of
from corefscope.metrics import METRICS
from corefscope.metrics.counts import CONLL
from corefscope.problems import CorefscopeError

Measure = Literal["count", "share", "rate"]

_COMMONEST_WORDS, _COMMONEST_PRONOUNS, _MORE_PATTERNS = 8, 6, 3


@dataclass(frozen=True, eq=False)
class Breakdown:
    """One of the thesis's tables of errors, counted for some runs."""

    scheme: Scheme
    runs: Mapping[str, Provenance]
    counts: pd.DataFrame
    """The scheme's rows, by run and the scheme's columns."""
    type_totals: pd.Series
    """For each column, the errors of its type in Table 4.1: what a share is of."""
    gold_mentions: int
    note: str = ""
    """Where heads, phrases and entity types came from."""
    occurrences: Mapping[str, int] = field(default_factory=dict)
    """How often each word of Table 4.5 is in the corpus."""

    def table(self, measure: Measure = "count") -> pd.DataFrame:
        """Counts, shares of each error type (fractions of 1), or rates per 1,000 gold mentions."""
        if measure not in get_args(Measure):
            choices = ", ".join(get_args(Measure))
            raise CorefscopeError(f"Unknown measure {measure!r}. Choose from: {choices}.")
        if measure == "share" or self.scheme.shares_only:
            return self.counts / self.type_totals.replace(0, np.nan)
        return self.counts * 1000 / self.gold_mentions if measure == "rate" else self.counts.copy()

    def conditions(self, row: str | tuple[str, ...], column: str = "") -> ErrorFilter:
        """The filter that lists a cell's errors: `evaluation.errors(**conditions)`."""
        label = row if isinstance(row, tuple) else (row,)
        rows = {row.label: row.conditions for row in self.scheme.rows}
        return {**self.scheme.columns[column], **rows[label]}


def _table_4_3(evaluations: Sequence[Evaluation]) -> Scheme:
    scheme = thesis_tables.table_4_3()
    shown = {"extra", "missing", *_errors(evaluations)["span_text"]}
    return replace(scheme, columns={k: v for k, v in scheme.columns.items() if k.lower() in shown})


def _more_types(evaluations: Sequence[Evaluation]) -> list[str]:
    """Those of `zero` and `unknown` that the gold or an error has."""
    first = evaluations[0]

    def of_errors(evaluation: Evaluation) -> set[str]:
        return set(evaluation.errors(entity_types=False)["mention_type"])

    found = {
        kind for e in evaluations for kind in e.remember("mention types", partial(of_errors, e))
    }
    if first.syntax.caveat:
        found.add("unknown")
    if first.remember("zeros", lambda: any(map(_zeros, first.gold.documents))):
        found.add("zero")
    return [kind for kind in ("zero", "unknown") if kind in found]


def _zeros(document: Document) -> int:
    return sum(zero_of(span) is not None for entity in document.entities for span in entity)


def _with_singletons(evaluations: Sequence[Evaluation]) -> bool:
    return evaluations[0].singletons == "keep"


def _table_4_5(evaluations: Sequence[Evaluation]) -> Scheme:
    errors = _errors(evaluations, type=["extra_mention", "missing_mention"])
    plain = [type(spans[0]) is Span and spans[0].width == 1 for spans in errors["spans"]]
    words = _commonest(map(str.lower, errors.loc[plain, "text"]), _COMMONEST_WORDS)
    return thesis_tables.table_4_5(words, _more_types(evaluations))


def _table_4_10(evaluations: Sequence[Evaluation]) -> Scheme:
    pronouns = filter(None, _errors(evaluations)["pronoun"])
    return thesis_tables.table_4_10(_commonest(pronouns, _COMMONEST_PRONOUNS))


def _table_4_12(evaluations: Sequence[Evaluation]) -> Scheme:
    kinds = ["conflated_entities", "divided_entity"]
    others = _errors(evaluations, type=kinds, not_pattern=thesis_tables.PATTERNS)["pattern"]
    return thesis_tables.table_4_12(_commonest(others, _MORE_PATTERNS))


_SCHEMES: dict[str, Callable[[Sequence[Evaluation]], Scheme]] = {
    "4.1": lambda _: thesis_tables.table_4_1(),
    "4.3": _table_4_3,
    "4.5": _table_4_5,
    "4.6": lambda runs: thesis_tables.table_4_6(_more_types(runs)),
    "4.8": lambda runs: thesis_tables.table_4_8(
        _more_types(runs), singletons=_with_singletons(runs)
    ),
    "single-type": lambda runs: thesis_tables.single_type_entities(_more_types(runs)),
    "4.9": lambda runs: thesis_tables.table_4_9(
        _more_types(runs), singletons=_with_singletons(runs)
    ),
    "4.10": _table_4_10,
    "4.12": _table_4_12,
    "pronoun-pieces": lambda _: thesis_tables.pronoun_pieces(),
}
BREAKDOWNS = tuple(_SCHEMES)


def breakdown(evaluations: Sequence[Evaluation], table: str) -> Breakdown:
    """Count one of `BREAKDOWNS`: a table of the thesis or a share that its prose quotes."""
    if table not in _SCHEMES:
        raise CorefscopeError(f"Unknown breakdown {table!r}. Choose from: {', '.join(BREAKDOWNS)}.")
    scheme = _SCHEMES[table](evaluations)
    counts, totals = [], []
    for evaluation in evaluations:
        errors = evaluation.errors(entity_types=table == "4.6")
        in_rows = np.array([matching(errors, row.conditions) for row in scheme.rows])
        for column in scheme.columns.values():
            counts.append((in_rows & matching(errors, column)).sum(axis=1))
            totals.append(matching(errors, {"type": column.get("type")}).sum())
    runs = runs_by_name(evaluations)
    first = evaluations[0]
    if scheme.shares_only and not first.syntax.knows_types:
        totals = [0] * len(totals)  # The share of pronouns is then unknown, and not 0.
    frame = count_frame(scheme, list(runs), np.array(counts).T)
    return Breakdown(
        scheme,
        runs,
        frame,
        pd.Series(totals, frame.columns),
        sum(len(entity) for entities in first.gold_entities.values() for entity in entities),
        _sources(first, table),
        _occurrences(first.gold, scheme),
    )


def runs_by_name(evaluations: Sequence[Evaluation]) -> dict[str, Provenance]:
    runs = {evaluation.run.name: evaluation.run.provenance for evaluation in evaluations}
    if len(runs) < len(evaluations):
        raise CorefscopeError("Runs that stand side by side need different names.")
    return runs


def count_frame(scheme: Scheme, runs: Sequence[str], counts: object) -> pd.DataFrame:
    rows = pd.MultiIndex.from_tuples([row.label for row in scheme.rows], names=scheme.headings)
    columns = pd.MultiIndex.from_product([list(runs), list(scheme.columns)])
    index = rows if rows.nlevels > 1 else rows.get_level_values(0)
    return pd.DataFrame(np.asarray(counts), index, columns)


def table_3_1(corpus: Corpus) -> pd.DataFrame:
    """Count the corpus's annotation, by split or else by genre.

    An entity of n mentions has n − 1 links.
    """
    splits = {key: name for name, keys in corpus.splits.items() for key in keys}
    by_split = len(corpus.splits) > 1
    frame = pd.DataFrame(
        {
            "Documents": 1,
            "Words": len(document.words),
            "Mentions": sum(map(len, document.entities)),
            "Links": sum(len(entity) - 1 for entity in document.entities),
            "Entities": len(document.entities),
            "Singletons": sum(len(entity) == 1 for entity in document.entities),
            "Zeros": _zeros(document),
        }
        for document in corpus.documents
    )
    if not frame["Zeros"].any():
        del frame["Zeros"]
    groups = [(splits.get(d.key) if by_split else d.genre) or "unknown" for d in corpus.documents]
    table = frame.groupby(np.array(groups), sort=not by_split).sum()
    total = frame.sum().to_frame(TOTAL).T
    if len(table) == 1:
        return total.set_axis(pd.Index([corpus.label], name="Corpus"))
    return pd.concat([table, total]).rename_axis("Split" if by_split else "Genre")


def table_3_2(evaluations: Sequence[Evaluation]) -> pd.DataFrame:
    """The three CoNLL metrics and their mean, from `Evaluation.scores`, as fractions of 1."""
    rows = []
    for evaluation in evaluations:
        found = evaluation.scores().set_index("metric")
        rows.append([*found.loc[list(CONLL)].to_numpy().ravel(), evaluation.conll_f1])
    return score_frame(list(runs_by_name(evaluations)), rows)


def score_frame(runs: Sequence[str], rows: Sequence[Sequence[float]]) -> pd.DataFrame:
    columns = [(METRICS[metric], part) for metric in CONLL for part in ("P", "R", "F1")]
    return pd.DataFrame(
        rows, pd.Index(runs, name="Run"), pd.MultiIndex.from_tuples([*columns, ("CoNLL", "F1")])
    )


def _errors(evaluations: Sequence[Evaluation], **conditions: object) -> pd.DataFrame:
    return pd.concat([e.errors(entity_types=False, **conditions) for e in evaluations])


def _commonest(values: Iterable[str], number: int) -> list[str]:
    return [value for value, _ in Counter(sorted(values)).most_common(number)]


def _occurrences(corpus: Corpus, scheme: Scheme) -> dict[str, int]:
    words = [row.conditions["text"][0] for row in scheme.rows if "text" in row.conditions]
    if not words:
        return {}
    found = Counter(word.lower() for document in corpus.documents for word in document.forms)
    return {word: found[word] for word in words}


def _sources(evaluation: Evaluation, table: str) -> str:
    syntax = evaluation.syntax
    if table == "4.6":
        return f"{syntax.note} {syntax.entity_type_note}"
    if table == "4.3" and syntax.source != "trees":
        return f"{syntax.note} Without trees, a phrase is labelled by its first and last words."
    return syntax.note
