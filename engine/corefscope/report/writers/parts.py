"""What an export is made of, and what its user chose."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.task_fit import Weights
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.tables import Table
from corefscope.report.viewer import View


class Focus(NamedTuple):
    """What was on the screen, or on the command line."""

    weights: Weights = Weights()
    comparison: Comparison | None = None
    """Default: the best run against each of the others."""


NO_FOCUS = Focus()


@dataclass(frozen=True)
class Part:
    title: str = ""
    paragraphs: Sequence[str] = ()
    cautions: Sequence[str] = ()
    """The report also has them at its top, before any verdict."""
    tables: Sequence[Table] = ()
    panels: Sequence[Chart | Table] = ()
    """What the report sets side by side."""
    examples: Sequence[View] = ()
    appendix: Sequence[Table] = ()
    """Tables that the report folds away."""


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]
