"""Inputs whose value lives in the address, under the parameter `name`.

Each function reads its value from the address, and describes the control to `static/controls.js`,
which draws it and patches the address. Options map the value in the address to its label.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypedDict, Unpack

from corefscope.report.elements.names import file_stem
from corefscope_dashboard import address
from corefscope_dashboard.scripts import Width, mount

Options = Mapping[str, str] | Sequence[str]
_Control = dict[str, Any]

_group: ContextVar[list[_Control] | None] = ContextVar("group", default=None)


class More(TypedDict, total=False):
    """The keywords that every control takes. Texts are plain."""

    clears: Iterable[str]
    """The parameters that a change makes stale."""
    keeps: Iterable[str]
    """If given, a change removes every other parameter."""
    also: Callable[[str], Mapping[str, str | None]]
    """Further changes that go with an option."""
    within: Iterable[str]
    """The parameters that must name one of the chosen options, and are removed otherwise."""
    help: str
    placeholder: str
    label_visibility: str
    """With "collapsed", only a screen reader gets the label."""
    width: Width
    max_selections: int


def select(
    label: str, name: str, options: Options, default: str | None = None, **more: Unpack[More]
) -> str | None:
    """Draw a drop-down list, and return the chosen option.

    With no default, it may be left empty.
    """
    labels = _labels(options)
    value = next(iter(address.read_known(name, labels, _what(label))), default)
    own = {"default": _listed(default), "optional": default is None}
    _add("list", label, name, labels, _listed(value), more, **own)
    return value


def dropdown(
    label: str,
    name: str,
    labels: Mapping[str, str],
    value: str,
    *,
    pager: bool = False,
    **more: Unpack[More],
) -> None:
    """Draw a drop-down list whose value the caller has already decided.

    A `pager` adds arrows, and n and p.
    """
    _add("list", label, name, labels, [value], more, pager=pager)


def segments(
    label: str, name: str, options: Options, default: str | None = None, **more: Unpack[More]
) -> str:
    """Draw a row of buttons, and return the chosen option. The default is the first."""
    labels = _labels(options)
    default = default or next(iter(labels))
    value = next(iter(address.read_known(name, labels, _what(label))), default)
    buttons(label, name, labels, value, default, **more)
    return value


def buttons(
    label: str, name: str, labels: Mapping[str, str], value: str, default: str, **more: Unpack[More]
) -> None:
    """Draw a row of buttons whose value the caller has already decided."""
    _add("buttons", label, name, labels, [value], more, default=[default])


def multiselect(
    label: str,
    name: str,
    options: Options,
    default: Sequence[str] = (),
    *,
    pills: bool = False,
    **more: Unpack[More],
) -> list[str]:
    """Draw a drop-down list or a row of pills, and return all the chosen options."""
    labels = _labels(options)
    values = address.read_known(name, labels, _what(label))
    # An empty parameter says "none", where its absence says "the default".
    if not values and address.read_raw(name) != [""]:
        values = list(default)
    checklist(label, name, labels, values, default, pills=pills, **more)
    return values


def checklist(
    label: str,
    name: str,
    labels: Mapping[str, str],
    values: Sequence[str],
    default: Sequence[str],
    *,
    pills: bool = False,
    **more: Unpack[More],
) -> None:
    """Draw a multiple choice whose values the caller has already decided."""
    kind = "buttons" if pills else "list"
    _add(kind, label, name, labels, values, more, default=list(default), several=True)


def toggle(label: str, name: str, default: bool = False, **more: Unpack[More]) -> bool:
    usual, answers = "yes" if default else "no", _labels(("yes", "no"))
    value = next(iter(address.read_known(name, answers, _what(label))), usual)
    _add("switch", label, name, answers, [value], more, default=[usual])
    return value == "yes"


def slider(
    label: str,
    name: str,
    low: float,
    high: float,
    default: float,
    step: float,
    **more: Unpack[More],
) -> float:
    """Draw a slider from `low` to `high`, and return its value.

    That is a whole number if `step` is.
    """
    kind = type(step)
    try:
        value = kind(address.read(name, str(default)))
    except ValueError:
        value = None
    if value is None or not low <= value <= high:
        address.reject(_what(label), address.read(name))
        value = kind(default)
    own = {"default": [f"{default:g}"], "range": {"min": low, "max": high, "step": step}}
    _add("slider", label, name, {}, [f"{value:g}"], more, **own)
    return value


def html(markup: str, *, key: str) -> None:
    """Put HTML that is already escaped among the controls of a `row` or a `menu`."""
    _place({"kind": "html", "name": key, "html": markup, "width": "content"})


@contextmanager
def row(key: str, *, width: Width = "stretch") -> Iterator[None]:
    """Show the controls of the block side by side. One row is quicker to draw than its parts."""
    with _gathered() as controls:
        yield
    mount("controls", controls, key=key, width=width)


@contextmanager
def menu(label: str) -> Iterator[None]:
    """Fold the controls of the block behind a button."""
    with _gathered() as controls:
        yield
    _place({"kind": "menu", "name": label, "controls": controls, "width": "content"})


@contextmanager
def _gathered() -> Iterator[list[_Control]]:
    controls: list[_Control] = []
    before = _group.set(controls)
    try:
        yield controls
    finally:
        _group.reset(before)


def _add(
    kind: str,
    label: str,
    name: str,
    labels: Mapping[str, str],
    values: Sequence[str],
    more: More,
    **own: object,
) -> None:
    also = more.get("also")
    control = {
        "kind": kind,
        "label": label,
        "name": name,
        "options": list(labels.items()),
        "values": list(values),
        "asked": address.read_raw(name),
        "clears": list(more.get("clears", ())),
        "keeps": list(more["keeps"]) if "keeps" in more else None,
        "also": {option: dict(also(option)) for option in labels} if also else None,
        "within": list(more.get("within", ())),
        "help": more.get("help"),
        "placeholder": more.get("placeholder", "Choose"),
        "hidesLabel": more.get("label_visibility") == "collapsed",
        "width": more.get("width", "stretch" if kind in ("list", "slider") else "content"),
        "most": more.get("max_selections"),
    }
    _place(control | own)


def _place(control: _Control) -> None:
    if (group := _group.get()) is not None:
        group.append(control)
    else:
        key = f"control-{file_stem(control['name'])}"
        mount("controls", [control], key=key, width=control["width"])


def _labels(options: Options) -> Mapping[str, str]:
    return options if isinstance(options, Mapping) else {option: option for option in options}


def _listed(value: str | None) -> list[str]:
    return [] if value is None else [value]


def _what(label: str) -> str:
    return f"“{label}”"
