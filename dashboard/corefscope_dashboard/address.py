"""The address holds the view. Pages read it, link to it, and change it through `controls`."""

from collections.abc import Collection, Iterable
from dataclasses import fields
from typing import NoReturn
from urllib.parse import urlencode

import streamlit as st

from corefscope.options import Scoring
from corefscope_dashboard.messages import notice

Value = str | int | float | Iterable[str] | None

WEIGHTS = ("weight", "muc", "b_cubed", "ceaf_e")
SCORING = {option.name: option.name for option in fields(Scoring)} | {"match": "matching"}
"""Each option's parameter. On the Errors page, `match` is a filter."""
CARRIED = ("corpus", "runs", "a", "b", *WEIGHTS, *SCORING.values())
"""What follows the user from page to page."""

_PAGE, _CHOICE, _LEFT = "address.page", "address.choice", "address.left"


def enter(page: str) -> None:
    """Begin a run of the script on this page."""
    st.session_state[_PAGE] = page
    st.session_state[_CHOICE] = {name: read_all(name) for name in CARRIED}


def page() -> str:
    return str(st.session_state.get(_PAGE, ""))


def go(page: str, **parameters: Value) -> NoReturn:
    """Turn to a page with just these parameters."""
    target = st.Page(lambda: None, url_path=page)  # Streamlit knows a page by its path.
    st.switch_page(target, query_params=_present(parameters))


def carry(**parameters: Value) -> None:
    """Say what the links to other pages carry."""
    st.session_state[_CHOICE] = parameters


def keep_place() -> None:
    """Keep this page's own parameters, for the way back to it."""
    own = {name: values for name, values in _current().items() if name not in CARRIED}
    st.session_state.setdefault(_LEFT, {})[page()] = (_subject(), own)


def read(name: str, default: str = "") -> str:
    return st.query_params.get(name, default)


def read_all(name: str) -> list[str]:
    return list(dict.fromkeys(filter(None, st.query_params.get_all(name))))


def read_known(name: str, options: Collection[str], what: str) -> list[str]:
    """The parameter's values that are among `options`. The others get a message."""
    values = read_all(name)
    if unknown := [value for value in values if value not in options]:
        reject(what, *unknown)
    return [value for value in values if value in options]


def reject(what: str, *values: str) -> None:
    """Say that part of the address cannot be followed."""
    shown = ", ".join(f"“{value[:80]}”" for value in values[:5])
    notice(f"The address asks for {shown} as {what}, which is not here. It is ignored.")


def update(**changes: Value) -> None:
    """Change parameters of this page's address, as one step of the history. None removes one."""
    st.query_params.from_dict(_present({**_current(), **changes}))


def url(page: str, **parameters: Value) -> str:
    """The address of a page, with the chosen corpus and runs unless `parameters` name others."""
    return _address(page, {**st.session_state[_CHOICE], **parameters})


def as_left(path: str) -> str:
    """A page as it was left under the present choice. The open page's address starts it afresh."""
    subject, own = st.session_state.get(_LEFT, {}).get(path, (None, {}))
    return url(path, **own) if path != page() and subject == _subject() else url(path)


def fresh(page: str, **parameters: Value) -> str:
    """The address of a page that carries nothing over."""
    return _address(page, parameters)


def here(**changes: Value) -> str:
    """This page's address with some parameters changed. None removes one."""
    return url(st.session_state[_PAGE], **{**_current(), **changes})


def query() -> str:
    """This page's parameters, as they stand."""
    return urlencode(_present(_current()), doseq=True)


def _subject() -> dict[str, list[str]]:
    """What a page's filters, documents and errors belong to."""
    return _present({**st.session_state[_CHOICE], **dict.fromkeys(WEIGHTS)})


def _current() -> dict[str, Value]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _present(parameters: dict[str, Value]) -> dict[str, list[str]]:
    present = {}
    for name, value in parameters.items():
        if isinstance(value, str | int | float):
            present[name] = [str(value)]
        elif value is not None:
            present[name] = [str(item) for item in value]
    return {name: values for name, values in present.items() if values}


def _address(page: str, parameters: dict[str, Value]) -> str:
    query = urlencode(_present(parameters), doseq=True, safe=":/")
    return f"./{'' if page == 'overview' else page}{'?' if query else ''}{query}"
