"""The choices that a user made for an export."""

from typing import NamedTuple

from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.task_fit import Weights


class Focus(NamedTuple):
    """The choices on the screen, or on the command line, that an export should follow."""

    weights: Weights = Weights()
    comparison: Comparison | None = None
    """Default: the best run against each of the others."""


NO_FOCUS = Focus()
