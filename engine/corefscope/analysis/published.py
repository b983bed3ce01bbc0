"""BERT-base against SpanBERT-base as Pani (2021) published them, in the shapes of our own tables.

These figures were not computed here. `pani_2021.json` holds them by table and row; a row of errors
has BERT-base's columns and then SpanBERT-base's.
"""

import json
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from corefscope.analysis.breakdowns import thesis_tables
from corefscope.analysis.breakdowns.counting import Breakdown, count_frame, score_frame
from corefscope.analysis.breakdowns.thesis_tables import TOTAL, Category, Scheme
from corefscope.analysis.compare.comparison import difference_frame
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.documents import Provenance, Run
from corefscope.metrics.counts import CONLL, PARTS
from corefscope.metrics.significance import Difference
from corefscope.problems import CorefscopeError

SOURCE = (
    "As published in Pani (2021), Coreference Resolution for Downstream NLP Tasks, MS thesis,"
    " Michigan State University: the CoNLL-2012 English test set."
)
SHORT_SOURCE = "From Pani (2021), on the CoNLL-2012 test set."
RUNS = tuple(
    Run(
        f"{encoder} (published)",
        {},
        provenance=Provenance(
            encoder=encoder, frozen=False, segment_length=128, training_data="OntoNotes 5.0"
        ),
    )
    for encoder in ("BERT-base", "SpanBERT-base")
)
BREAKDOWNS = ("4.1", "4.5", "4.6", "4.8", "single-type", "4.9", "4.10", "4.12", "pronoun-pieces")
WHY_NOT_4_3 = (
    "The published Table 4.3 is left out: it has no totals by which to check its columns, which"
    " the plain text of the thesis has out of order."
)
DISAGREEMENTS = {
    "3.1": "Section 3.2 gives the corpus 1.6M words and also about one million, and section 4.2"
    " gives it 1.3M; the table has 1.6M. The totals of documents (3,384), links (135,179) and"
    " entities (44,203) are not the sums of the splits, so only the splits are shown.",
    "3.2": "Chapter 5 credits BERT-base with the higher precision. The table bears that out for MUC"
    " and B³, but under CEAF-e SpanBERT-base is the more precise (72.57 to 71.44).",
    "4.1": "Chapter 5 says that SpanBERT-base has more conflated entities. The table gives it"
    " fewer: 1,048 to BERT-base's 1,103.",
    "4.5": "Section 4.2.2 names “you” and “we” as SpanBERT-base's commonest extra mentions. In the"
    " table they are “you” (51) and “it” (46), with “we” third (29).",
    "4.9": "Section 4.2.3 says that about half of the nominal entities share a head, whether extra"
    " or missing. The table has 54% and 53% of the missing, but 73% and 67% of the extra.",
}
"""Where the prose and a table disagree, by table. The table is followed."""

_NAMES = [run.name for run in RUNS]
_CAVEATS = {
    "4.6": "As printed, SpanBERT-base's extra nominals with and without a head match add up to 289"
    " of 290.",
    "4.12": "Which pattern each row stands for is inferred from a text whose columns are out of"
    " order, and is not certain.",
    "pronoun-pieces": "From section 4.2.4, which gives no share for pronoun link errors.",
}


@cache
def _figures() -> dict[str, Any]:
    text = (files("corefscope.analysis") / "pani_2021.json").read_text(encoding="utf-8")
    return dict(json.loads(text))


def printed(table: str) -> dict[str, list[int]]:
    """Give a published table of errors by row: BERT-base's columns, and then SpanBERT-base's."""
    return dict(_figures()[table])


def table_3_1() -> pd.DataFrame:
    """Give the thesis's table of corpus statistics, in which the word counts are rounded."""
    columns = ["Documents", "Words", "Mentions", "Links", "Entities"]
    return pd.DataFrame.from_dict(_figures()["3.1"], "index", columns=columns).rename_axis("Split")


def table_3_2() -> pd.DataFrame:
    return score_frame(_NAMES, list(_figures()["3.2"].values())) / 100


def metric_differences() -> pd.DataFrame:
    """Give the published differences in the shape of `Comparison.metric_differences`.

    Totals alone allow no interval and no test.
    """
    keys = [*((metric, part) for metric in CONLL for part in PARTS), ("conll", "f1")]
    pairs = dict(zip(keys, zip(*_figures()["3.2"].values(), strict=True), strict=True))
    pairs["mentions", "f1"] = tuple(_figures()["mention F1"].values())
    ordered = sorted(pairs.items(), key=lambda item: item[0][0] != "conll")
    found = {key: Difference(a / 100, b / 100, (b - a) / 100) for key, (a, b) in ordered}
    return difference_frame(found, ["metric", "part"])


def error_differences() -> pd.DataFrame:
    pairs = {kind.value: _figures()["4.1"][kind.label] for kind in ErrorType}
    return difference_frame({k: Difference(a, b, b - a) for k, (a, b) in pairs.items()}, ["type"])


def breakdown(table: str) -> Breakdown:
    """Give a published table of errors as a `Breakdown`.

    The errors themselves were not published, so no cell can be listed.
    """
    if table not in BREAKDOWNS:
        raise CorefscopeError(f"No published {table!r}. Choose from: {', '.join(BREAKDOWNS)}.")
    scheme = _scheme(table)
    by_type = np.array(list(_figures()["4.1"].values()))  # [n_types, n_runs]
    kinds = [column.get("type", list(ErrorType)) for column in scheme.columns.values()]
    totals = np.array([by_type[np.isin(list(ErrorType), k)].sum(axis=0) for k in kinds]).T.ravel()
    frame = count_frame(scheme, _NAMES, _counts(table, scheme, totals))
    note = " ".join(filter(None, (SHORT_SOURCE, _CAVEATS.get(table), DISAGREEMENTS.get(table))))
    return Breakdown(
        scheme,
        {run.name: run.provenance for run in RUNS},
        frame,
        pd.Series(totals, frame.columns),
        int(table_3_1()["Mentions"]["Test"]),
        note,
        _figures()["words"] if table == "4.5" else {},
    )


def _scheme(table: str) -> Scheme:
    pieces = thesis_tables.pronoun_pieces()
    return {
        "4.1": thesis_tables.table_4_1(),
        "4.5": thesis_tables.table_4_5(list(_figures()["words"])),
        "4.6": thesis_tables.table_4_6(),
        "4.8": thesis_tables.table_4_8(),
        "single-type": thesis_tables.single_type_entities(),
        "4.9": thesis_tables.table_4_9(),
        "4.10": thesis_tables.table_4_10([word for word in _figures()["4.10"] if word.islower()]),
        "4.12": thesis_tables.table_4_12(),
        "pronoun-pieces": replace(pieces, rows=pieces.rows[:1]),
    }[table]


def _counts(table: str, scheme: Scheme, totals: "np.typing.NDArray[np.int_]") -> list[Any]:
    """A total or a remainder that the thesis does not print follows from Table 4.1."""
    if table == "pronoun-pieces":
        return [totals * _figures()["single-pronoun per cent"] / 100]
    if table == "single-type":
        return [sum(np.array(row) for key, row in _figures()["4.9"].items() if "text" not in key)]
    printed = _figures()[table]

    def key(row: Category) -> str:
        return " / ".join(filter(None, row.label))

    known = sum(np.array(printed[key(r)]) for r in scheme.rows if r.adds_up and key(r) in printed)
    remainder = printed.get("Any pronoun", totals) - known
    return [printed.get(key(r), totals if TOTAL in r.label else remainder) for r in scheme.rows]
