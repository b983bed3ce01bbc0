"""One colour per error type and per run, in a light and a dark theme.

Pages, charts, the document view and reports all take their colours from here. The colours of a set
stay apart under protanopia, deuteranopia and tritanopia, and always come with a name beside them.
"""

from typing import Literal, NamedTuple

Mode = Literal["light", "dark"]
MODES: tuple[Mode, ...] = ("light", "dark")

FONT = 'Inter, "Source Sans", system-ui, -apple-system, "Segoe UI", Roboto, Arial, sans-serif'


class Colour(NamedTuple):
    """A colour's value in each theme."""

    light: str
    dark: str

    def of(self, mode: Mode) -> str:
        return self.dark if mode == "dark" else self.light


BACKGROUND = Colour("#ffffff", "#0f131a")
SURFACE = Colour("#f5f6f8", "#191f2a")
BORDER = Colour("#e0e3e9", "#2b3342")
TEXT = Colour("#1b2130", "#e6e9ef")
MUTED = Colour("#5c6578", "#9aa4b6")
ACCENT = Colour("#2b55d4", "#84a5ff")
NEUTRAL = Colour("#8b93a3", "#6f7a8e")
"""For marks that belong to no run and no error type."""

# By the value of `ErrorType`. Precision errors are warm and recall errors are cool.
ERRORS = {
    "span_error": Colour("#6a7780", "#8f8eae"),
    "conflated_entities": Colour("#bf2d49", "#ff6583"),
    "extra_mention": Colour("#aa6700", "#f5cb4a"),
    "extra_entity": Colour("#8f3410", "#e2883a"),
    "divided_entity": Colour("#8857e1", "#cbb3ff"),
    "missing_mention": Colour("#0b80a6", "#5fe0d0"),
    "missing_entity": Colour("#173f9e", "#4d8df5"),
}

RUNS = (
    Colour("#3566d6", "#6f9bff"),
    Colour("#d9730d", "#f5a142"),
    Colour("#0b7a66", "#52d6b4"),
    Colour("#c4619f", "#d96fa8"),
    Colour("#3d2a78", "#dcd2ff"),
    Colour("#6e4a12", "#a98442"),
)

ALL = (BACKGROUND, SURFACE, BORDER, TEXT, MUTED, ACCENT, NEUTRAL, *ERRORS.values(), *RUNS)


def error_colour(error_type: str, mode: Mode = "light") -> str:
    return ERRORS[error_type].of(mode)


def run_colour(index: int, mode: Mode = "light") -> str:
    """The colour of the run at this position among the chosen runs."""
    return RUNS[index % len(RUNS)].of(mode)


def css_variables(mode: Mode | None = None) -> str:
    """Declarations for a CSS rule: `--cs-text`, `--cs-span-error`, `--cs-run-0` and so on.

    Without a mode, each colour follows the `color-scheme` of the element that uses it.
    """
    named = {
        "background": BACKGROUND,
        "surface": SURFACE,
        "border": BORDER,
        "text": TEXT,
        "muted": MUTED,
        "accent": ACCENT,
        "neutral": NEUTRAL,
        **{name.replace("_", "-"): colour for name, colour in ERRORS.items()},
        **{f"run-{index}": colour for index, colour in enumerate(RUNS)},
    }
    colours = "".join(
        f"--cs-{name}:{colour.of(mode) if mode else f'light-dark({colour.light},{colour.dark})'};"
        for name, colour in named.items()
    )
    return f"{colours}--cs-font:{FONT};"
