"""The tables of the Documents page: the documents of a corpus, and the entities of a document."""

from collections.abc import Sequence

import pandas as pd

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Table
from corefscope.report.viewer import entity_table

KEY = ("", "Document")
F1, ERRORS = "CoNLL F1", "Errors"
ORDERS = {
    "corpus": "As in the corpus",
    "worst": "Lowest F1 first",
    "best": "Highest F1 first",
    "most": "Most errors first",
    "fewest": "Fewest errors first",
    "longest": "Longest first",
}


def document_table(evaluations: Sequence[Evaluation], order: str = "corpus") -> Table:
    """A row for each document, in one of `ORDERS`. Several runs are sorted by their mean."""
    frames = {run_label(e.run): e.documents().set_index("document") for e in evaluations}
    first = next(iter(frames.values()))
    facts = ["genre", "words", "entities"] if first["genre"].any() else ["words", "entities"]
    columns = {KEY: first.index.to_series()}
    columns |= {("", name.capitalize()): first[name] for name in facts}
    for label, frame in frames.items():
        columns[label, F1] = 100 * frame["conll_f1"]
        columns[label, ERRORS] = frame["errors"]
        if len(frames) == 1:
            columns |= {(label, kind.label): frame[kind.value] for kind in ErrorType}
    table = pd.DataFrame(columns)

    def mean(name: str) -> "pd.Series[float]":
        return pd.concat([frame[name] for frame in frames.values()], axis=1).mean(axis=1)

    if order != "corpus":
        name = {"worst": "conll_f1", "best": "conll_f1", "longest": "words"}.get(order, "errors")
        ranked = mean(name).sort_values(ascending=order in ("worst", "fewest"), kind="stable")
        table = table.loc[ranked.index]
    return Table(
        "Documents",
        table.reset_index(drop=True),
        note=f"{ORDERS[order]}. Click a document to read it, or a count to list its errors.",
        explanations={
            F1: "The mean F1 of MUC, B³ and CEAF-e, for this document alone.",
            **{kind.label: kind.definition for kind in ErrorType},
        },
        missing="undefined",
    )


def entities_table(evaluations: Sequence[Evaluation], key: str) -> Table:
    frame = entity_table(evaluations, key)
    return Table(
        f"Entities of {key}",
        frame.rename(columns=lambda name: name.replace("_", " ").capitalize()),
        note="How each run handled each gold entity. A span error counts as found.",
    )
