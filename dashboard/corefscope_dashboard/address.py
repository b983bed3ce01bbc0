"""Read the page's address, which holds the state of the view, and build links to others.

Only the browser writes the address, in `static/address.js`.

A link made by `url` or `fresh` opens just what it says.
One made by `here` is a patch: the browser applies it to the address as it stands at the click,
which may be ahead of the address that the page was drawn for.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from secrets import token_hex
from typing import NamedTuple, NoReturn
from urllib.parse import urlencode, urlsplit

import streamlit as st

from corefscope.options import Scoring
from corefscope_dashboard.messages import notice

Value = str | int | float | Iterable[str] | None
Parameters = dict[str, list[str]]

FIRST_PAGE = "overview"
WEIGHTS = ("weight", "muc", "b_cubed", "ceaf_e")
SCORING = {option.name: option.name for option in fields(Scoring)} | {"match": "matching"}
"""Each option's parameter. On the Errors page, `match` is a filter."""
CARRIED = ("corpus", "runs", "a", "b", *WEIGHTS, *SCORING.values())
"""What follows the user from page to page."""

_VISIT, _REDIRECT = "address.visit", "address.redirect"


@dataclass
class _Visit:
    """What one run of the script draws."""

    received: str
    """The address that the browser sent. The other fields differ from it after a redirect."""
    page: str
    parameters: Parameters
    choice: Parameters = field(default_factory=dict)


class Redirect(NamedTuple):
    """Asks the browser to go to another address, unless the user has moved on from `source`."""

    id: str
    source: str
    page: str
    parameters: Parameters


def enter() -> None:
    """Begin a run of the script, on the address that the browser sent."""
    path = urlsplit(st.context.url or "").path.rpartition("/")[2] or FIRST_PAGE
    parameters = {name: st.query_params.get_all(name) for name in st.query_params}
    received, asked = _address(path, parameters), redirect()
    if asked and asked.source == received:
        path, parameters = asked.page, asked.parameters
    else:
        st.session_state.pop(_REDIRECT, None)
    st.session_state[_VISIT] = _Visit(received, path, parameters)
    carry(**{name: read_all(name) for name in CARRIED})


def page() -> str:
    return _visit().page


def parameters() -> Parameters:
    """Every parameter with its values, empty ones too."""
    return dict(_visit().parameters)


def names() -> list[str]:
    return list(_visit().parameters)


def read(name: str, default: str = "") -> str:
    return _visit().parameters.get(name, [default])[-1]


def read_raw(name: str) -> list[str]:
    """Read all of a parameter's values, including the empty and repeated ones."""
    return list(_visit().parameters.get(name, ()))


def read_all(name: str) -> list[str]:
    return list(dict.fromkeys(filter(None, read_raw(name))))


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


def carry(**parameters: Value) -> None:
    """Set the parameters that links to other pages keep: the chosen corpus, runs and scoring."""
    _visit().choice = _present(parameters)


def carried() -> Parameters:
    """Give the parameters that links to other pages keep."""
    return _visit().choice


def url(page: str, **parameters: Value) -> str:
    """The address of a page, with the chosen corpus and runs unless `parameters` name others."""
    return _address(page, {**carried(), **parameters})


def fresh(page: str, **parameters: Value) -> str:
    """The address of a page that carries nothing over."""
    return _address(page, parameters)


def here(**changes: Value) -> str:
    """A link that changes some parameters of this page. None removes one.

    It is a whole address, so that it opens in a new tab too. Its fragment names the changes.
    """
    return f"{pinned(**changes)}#{urlencode({'set': ' '.join(changes)})}"


def pinned(**changes: Value) -> str:
    """This page's address with some parameters changed, to be kept and opened later."""
    return _address(page(), {**carried(), **parameters(), **changes})


def drawn() -> str:
    """The address that this run of the script draws."""
    return _address(page(), parameters())


def update(**changes: Value) -> None:
    """Ask the browser to correct this page's address, as after the removal of what it names.

    The rest of this run reads the corrected one.
    """
    _ask_for(page(), _present({**parameters(), **changes}))


def go(page: str, **parameters: Value) -> NoReturn:
    """Ask the browser to turn to a page with just these parameters."""
    _ask_for(page, _present(parameters))
    st.rerun()


def redirect() -> Redirect | None:
    """Give the redirect that `update` or `go` asked for, until the browser sends a new address."""
    asked: Redirect | None = st.session_state.get(_REDIRECT)
    return asked


def _ask_for(page: str, parameters: Parameters) -> None:
    visit = _visit()
    if (page, parameters) != (visit.page, visit.parameters):
        visit.page, visit.parameters = page, parameters
        st.session_state[_REDIRECT] = Redirect(token_hex(8), visit.received, page, parameters)


def _visit() -> _Visit:
    if _VISIT not in st.session_state:  # A widget's callback comes before the script.
        enter()
    visit: _Visit = st.session_state[_VISIT]
    return visit


def _present(parameters: Mapping[str, Value]) -> Parameters:
    present = {}
    for name, value in parameters.items():
        if isinstance(value, str | int | float):
            present[name] = [str(value)]
        elif value is not None:
            present[name] = [str(item) for item in value]
    return {name: values for name, values in present.items() if values}


def _address(page: str, parameters: Mapping[str, Value]) -> str:
    query = urlencode(_present(parameters), doseq=True, safe=":/")
    return f"./{'' if page == FIRST_PAGE else page}{'?' if query else ''}{query}"
