"""What is replaced in a text, and how sure the system must be."""

from dataclasses import dataclass
from typing import Literal, get_args

from corefscope.problems import CorefscopeError, choose_from

Mode = Literal["pronouns", "index"]
MIN_PROBABILITY = 0.65
"""Chosen on OntoGUM dev by scripts/measure_resolving.py, for 90% of replacements to be right."""


@dataclass(frozen=True)
class Resolving:
    """The settings that say which mentions are replaced."""

    mode: Mode = "pronouns"
    """`index` also adds the entity's name, in brackets, after each mention that lacks it."""
    min_probability: float = MIN_PROBABILITY

    def __post_init__(self) -> None:
        if self.mode not in (modes := get_args(Mode)):
            raise CorefscopeError(f"Unknown mode {self.mode!r}. {choose_from(modes, self.mode)}")
        least = self.min_probability
        if not (isinstance(least, int | float) and 0 <= least <= 1):
            raise CorefscopeError(f"The minimum probability must be from 0 to 1, not {least!r}.")
