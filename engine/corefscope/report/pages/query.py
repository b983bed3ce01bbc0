"""What a page is asked: the parameters of its address, and the controls that change them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from corefscope.report.elements.links import Value

T = TypeVar("T", covariant=True)
Options = Mapping[str, str] | Sequence[str]
"""A label for each value in the address, or values that are their own labels."""


@dataclass(frozen=True, eq=False)
class Control(Generic[T]):
    """An input, as a block. Only the screen draws it."""

    kind: Literal["tabs", "segments", "select", "several", "pills", "toggle", "slider"]
    label: str
    name: str
    """Its parameter in the address."""
    value: T
    default: T
    options: Mapping[str, str] = field(default_factory=dict)
    clears: Sequence[str] = ()
    """The parameters that a change makes stale."""
    help: str = ""
    placeholder: str = ""
    labelled: bool = False
    """Whether the label shows. A screen reader always has it."""
    scale: tuple[float, float, float] = (0, 1, 1)
    """A slider's lowest value, highest value and step."""


class Query:
    """A page's parameters. A value that makes no sense is ignored, and the page still opens."""

    def __init__(
        self, parameters: Mapping[str, Value] | None = None, *, whole: bool = False
    ) -> None:
        self.parameters = {
            name: [str(value)] if isinstance(value, str | int | float) else list(map(str, value))
            for name, value in (parameters or {}).items()
            if value is not None
        }
        self.whole = whole
        """For an export: the page gives every form and section, and not just the chosen one."""
        self.rejected: list[tuple[str, list[str]]] = []
        """What the page could not follow, and the values. A control reports its own."""

    def one(self, name: str, default: str = "") -> str:
        return (self.parameters.get(name) or [default])[-1]

    def all(self, name: str) -> list[str]:
        return list(dict.fromkeys(filter(None, self.parameters.get(name, ()))))

    def known(self, name: str, options: Collection[str], what: str) -> list[str]:
        """The parameter's values that are among `options`. The others are rejected as `what`."""
        if unknown := [value for value in self.all(name) if value not in options]:
            self.rejected.append((what, unknown))
        return self._among(name, options)

    def count(self, name: str, what: str) -> int:
        """Read a parameter as a whole number, or as 0 if there is none."""
        value = self.one(name, "0")
        if value.isascii() and value.isdigit() and len(value) < 10:
            return int(value)
        self.rejected.append((what, [value]))
        return 0

    def tabs(self, options: Options, *, clears: Iterable[str] = ()) -> Control[str]:
        """Make the control for the page's sections. It opens at the first."""
        labels = _labels(options)
        first = next(iter(labels))
        value = [*self._among("section", labels), first][0]
        return Control("tabs", "Section", "section", value, first, labels, tuple(clears))

    def choice(
        self,
        label: str,
        name: str,
        options: Options,
        default: str | None = None,
        *,
        dropdown: bool = False,
        placeholder: str = "",
        clears: Iterable[str] = (),
        labelled: bool = False,
    ) -> Control[str]:
        """Make a control for one option, by default the first.

        With a `placeholder`, it may be left empty.
        """
        labels = _labels(options)
        default = default or ("" if placeholder else next(iter(labels)))
        return Control(
            "select" if dropdown or placeholder else "segments",
            label,
            name,
            [*self._among(name, labels), default][0],
            default,
            labels,
            tuple(clears),
            placeholder=placeholder,
            labelled=labelled,
        )

    def several(
        self,
        label: str,
        name: str,
        options: Options,
        default: Sequence[str] = (),
        *,
        pills: bool = False,
        placeholder: str = "",
        clears: Iterable[str] = (),
    ) -> Control[list[str]]:
        """Make a control for any number of options.

        An empty parameter means none, and no parameter `default`.
        """
        labels = _labels(options)
        chosen = self._among(name, labels)
        if not chosen and self.parameters.get(name) != [""]:
            chosen = list(default)
        return Control(
            "pills" if pills else "several",
            label,
            name,
            chosen,
            list(default),
            labels,
            tuple(clears),
            placeholder=placeholder,
        )

    def toggle(
        self,
        label: str,
        name: str,
        default: bool = False,
        *,
        clears: Iterable[str] = (),
        help: str = "",
    ) -> Control[bool]:
        known = self._among(name, ("yes", "no"))
        value = known[0] == "yes" if known else default
        return Control("toggle", label, name, value, default, {}, tuple(clears), help)

    def slider(
        self,
        label: str,
        name: str,
        low: float,
        high: float,
        default: float,
        step: float,
        *,
        help: str = "",
    ) -> Control[float]:
        """Make a slider from `low` to `high`, for whole numbers if `step` is an int."""
        kind = type(step)
        try:
            value = kind(self.one(name, str(default)))
        except ValueError:
            value = kind(default)
        value = value if low <= value <= high else kind(default)
        return Control("slider", label, name, value, default, help=help, scale=(low, high, step))

    def _among(self, name: str, options: Collection[str]) -> list[str]:
        return [value for value in self.all(name) if value in options]


def _labels(options: Options) -> dict[str, str]:
    if isinstance(options, Mapping):
        return {str(value): label for value, label in options.items()}
    return {option: option for option in options}
