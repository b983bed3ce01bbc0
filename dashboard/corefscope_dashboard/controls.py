"""Inputs whose value lives in the address, under the parameter `name`.

The address is the only state: a link, a reload and the Back button all show the same view. Options
map the value in the address to its label. `clears` names parameters that a change makes stale.
Other keywords go to the Streamlit widget.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import streamlit as st

from corefscope_dashboard import address
from corefscope_dashboard.messages import markdown_text

Options = Mapping[str, str] | Sequence[str]


def select(
    label: str, name: str, options: Options, default: str | None = None, **more: Any
) -> str | None:
    """One option from a drop-down list. With no default, it may be left empty."""
    labels = _labels(options)
    value = next(iter(address.read_known(name, labels, _what(label))), default)
    index = None if default is None else 0
    keywords = bound(name, value, **more)
    st.selectbox(label, list(labels), index, format_func=labels.__getitem__, **keywords)
    return value


def dropdown(label: str, name: str, labels: Mapping[str, str], value: str, **more: Any) -> None:
    """As `select`, for a value that the caller has settled."""
    options, keywords = list(labels), bound(name, value, labels=labels, **more)
    st.selectbox(label, options, options.index(value), format_func=labels.__getitem__, **keywords)


def segments(
    label: str, name: str, options: Options, default: str | None = None, **more: Any
) -> str:
    """One option from a row of buttons; by default the first."""
    labels = _labels(options)
    value = [*address.read_known(name, labels, _what(label)), default or next(iter(labels))][0]
    st.segmented_control(
        label,
        list(labels),
        required=True,
        format_func=lambda option: markdown_text(labels[option]),
        **bound(name, value, **more),
    )
    return value


def multiselect(
    label: str,
    name: str,
    options: Options,
    default: Sequence[str] = (),
    *,
    pills: bool = False,
    **more: Any,
) -> list[str]:
    """Any number of options, from a drop-down list or a row of pills."""
    labels = _labels(options)
    values = address.read_known(name, labels, _what(label))
    if not values and st.query_params.get_all(name) != [""]:
        values = list(default)
    # An empty parameter says "none", where its absence would say "the default".
    keywords = bound(name, values, lambda new: new or ("" if default else None), **more)
    if pills:
        shown = {option: markdown_text(text) for option, text in labels.items()}
        st.pills(
            label, list(shown), selection_mode="multi", format_func=shown.__getitem__, **keywords
        )
    else:
        st.multiselect(label, list(labels), format_func=labels.__getitem__, **keywords)
    return values


def toggle(label: str, name: str, default: bool = False, **more: Any) -> bool:
    known = address.read_known(name, ("yes", "no"), _what(label))
    value = known[0] == "yes" if known else default
    st.toggle(label, **bound(name, value, lambda new: "yes" if new else "no", **more))
    return value


def slider(
    label: str, name: str, low: float, high: float, default: float, step: float, **more: Any
) -> float:
    """A number from `low` to `high`; a whole one if `step` is an int."""
    kind = type(step)
    try:
        value = kind(address.read(name, str(default)))
    except ValueError:
        value = None
    if value is None or not low <= value <= high:
        address.reject(_what(label), address.read(name))
        value = kind(default)
    keywords = bound(name, value, lambda new: f"{new:g}", labels=(), **more)
    st.slider(label, kind(low), kind(high), value, step, **keywords)
    return value


def bound(
    name: str,
    value: object,
    encode: Callable[[Any], address.Value] = lambda new: new,
    *,
    clears: Iterable[str] = (),
    labels: Options | None = None,
    also: Callable[[Any], Mapping[str, address.Value]] = lambda new: {},
    **more: Any,
) -> dict[str, Any]:
    """Keywords that show `value` in a widget and write each change, and `also`, to the address.

    Every request repeats the values that the browser holds, and after a link they may be old. One
    would pass for a choice and undo the link. So a widget is replaced by a new one whenever its
    value, or its options' `labels`, change by any other way than its own use.

    Sending a value makes the browser draw the widget twice, and undoes a step not yet sent. Given
    `labels`, a widget that already holds the value is left alone. The caller must then make `value`
    its default, which the browser shows whenever it has to build the widget again.
    """
    state, memory, latest = st.session_state, f"controls.{name}", f"controls.{name}.value"
    edition, old_labels, was_used = state.get(memory, (0, labels, False))
    is_current = (state.get(f"control-{name}-{edition}"), old_labels) == (value, labels)
    edition += not (is_current or was_used)
    key, state[memory] = f"control-{name}-{edition}", (edition, labels, False)
    state[latest] = value
    if labels is None or not is_current:
        state[key] = value

    def write() -> None:
        # Streamlit also calls it for a replaced widget, and for one that is leaving the page.
        if state[memory][0] != edition or (new := state[key]) == state[latest]:
            return
        state[memory], state[latest] = (edition, labels, True), new
        address.update(**{**dict.fromkeys(clears), **also(new), name: encode(new)})

    return {"key": key, "on_change": write, **more}


def _labels(options: Options) -> Mapping[str, str]:
    return options if isinstance(options, Mapping) else {option: option for option in options}


def _what(label: str) -> str:
    return f"“{label}”"
