"""What the lab's tables and charts share: how a study is described, coloured and signed."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from textwrap import wrap
from typing import Any, TypedDict

import pandas as pd

from corefscope.analysis.compare.verdicts import signed
from corefscope.lab.published import CITATION
from corefscope.lab.study.mentions import SOURCES
from corefscope.lab.study.results import Bounds, Study
from corefscope.problems import counted
from corefscope.report.elements import palette
from corefscope.report.elements.charts import plotly_text

Slots = Mapping[str, int]
"""Each model's place in the palette, by `Study.model`."""

ANAPHORIC = "A mention is anaphoric if its entity has other mentions, and is a singleton otherwise."
_SYMBOLS = ("circle", "square", "triangle-up", "hexagon", "triangle-down", "pentagon")


def study_description(study: Study) -> str:
    """What a reader must know before trusting its figures."""
    setup, schedule = study.setup, study.schedule
    parts = [f"{'frozen' if setup.frozen else 'fine-tuned'} {setup.encoder} encoder"]
    if study.published:
        return f"{parts[0]}; figures from {CITATION}"
    if setup.weights:
        parts.append("the original system is the model as it was trained")
    else:
        parts.append(f"trained anew by the lab, so its scores are not those of {study.model}")
    if schedule:
        epochs = counted(schedule.recipe["training"]["epochs"], "epoch")
        arms = "every other arm" if setup.weights else "every arm"
        parts.append(f"{arms} trained for {epochs} on {schedule.data}")
    return "; ".join([*parts, f"singletons {SOURCES[setup.mention_source]}"])


class Origin(TypedDict):
    """The keywords that tell a `Table` or a `Chart` where its figures came from."""

    signature: str
    documents: str


def origin(studies: Sequence[Study]) -> Origin:
    """Give the signature and the documents of some studies, for a table or a chart."""
    sizes = (
        study.corpus + (f" ({counted(study.documents, 'document')})" if study.documents else "")
        for study in studies
    )
    own = (
        f"corefscope:{study.version}|singletons:drop|gold:{study.setup.gold_fingerprint}"
        for study in studies
        if not study.published
    )
    paper = [f"Published: {CITATION}"] if any(study.published for study in studies) else []
    signature = "; ".join([*dict.fromkeys(own), *paper])
    return {"signature": signature, "documents": " and ".join(dict.fromkeys(sizes))}


def grid(cells: Mapping[Any, Mapping[Any, object]], *row_titles: str) -> pd.DataFrame:
    """A frame from cells by row and column label, in their order. Tuples become levels."""
    columns: list[Hashable] = list(dict.fromkeys(label for row in cells.values() for label in row))
    if columns and isinstance(columns[0], tuple):  # Keeps each group of columns together.
        groups = [label[0] for label in columns if isinstance(label, tuple)]
        columns.sort(key=lambda label: groups.index(label[0]))  # type: ignore[index]
    values = [[row.get(label) for label in columns] for row in cells.values()]
    index = pd.Index(list(cells)).set_names(row_titles if len(row_titles) > 1 else row_titles[0])
    return pd.DataFrame(values, index=index, columns=pd.Index(columns), dtype=object)


def points(fraction: float | None) -> float | None:
    """Turn a fraction into points out of 100."""
    return None if fraction is None else 100 * fraction


def gain_text(fraction: float) -> str:
    return signed(100 * fraction, 1)


def interval(bounds: Bounds | None, text: Callable[[float], str]) -> str | None:
    return bounds and " to ".join(map(text, bounds))


def paper_digits(studies: Sequence[Study]) -> dict[Hashable, str]:
    """Formats that print the paper's scores as it does, so that a reader finds them there."""
    return {study.label: ".2f" for study in studies if study.published}


def colour(study: Study, slots: Slots) -> str:
    """Give a study's colour.

    The paper's is grey, so that it is never taken for one of our results.
    """
    return palette.NEUTRAL.light if study.published else palette.run_colour(slots[study.model])


def marker(study: Study, slots: Slots, *, hollow: bool = False, size: int = 9) -> dict[str, Any]:
    shape = "diamond" if study.published else _SYMBOLS[slots[study.model] % len(_SYMBOLS)]
    return {
        "color": colour(study, slots),
        "size": size,
        "symbol": f"{shape}-open" if hollow else shape,
        "line": {"width": 1.5 if hollow else 0},
    }


def trace(name: str, hover: Sequence[str], **parts: Any) -> dict[str, Any]:
    """A scatter trace unless `parts` say otherwise. `name` and `hover` are plain text."""
    texts = [
        "<br>".join([f"<b>{plotly_text(name)}</b>", *map(plotly_text, wrap(text, 60))])
        for text in hover
    ]
    shared = {"type": "scatter", "name": plotly_text(name), "hoverinfo": "text"}
    return shared | {"hovertext": texts} | parts
