"""The choices that a user made for an export."""

from collections.abc import Sequence
from typing import NamedTuple

from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.task_fit import Weights
from corefscope.downstream.results import Result


class Focus(NamedTuple):
    """The choices on the screen, or on the command line, that an export should follow."""

    weights: Weights = Weights()
    comparison: Comparison | None = None
    """Default: the best run against each of the others."""
    retrieval: Sequence[Result] = ()
    """The stored results of the downstream task. Those of the exported systems are included."""


NO_FOCUS = Focus()
