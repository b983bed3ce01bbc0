"""Links as data. Only the dashboard turns one into an address; a file or a terminal drops it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from html import escape

Value = str | int | float | Iterable[str] | None


@dataclass(frozen=True)
class Link:
    """A link to a page of the dashboard, as a page and its parameters."""

    page: str
    """The page to open, under the chosen corpus and runs. Empty for the open page as it stands."""
    query: Mapping[str, Value]
    """The parameters to set. None removes one."""
    label: str = ""
    """The words of a link in a sentence. A cell or a bar needs none."""

    def named(self, label: str) -> "Link":
        return replace(self, label=label)


Href = Callable[[Link], str | None]
"""Gives a link's address, or None where there is nothing to open, as in a saved report."""


def to(page: str, /, **query: Value) -> Link:
    """Link to another page, or to this one without its parameters."""
    return Link(page, query)


def here(**changes: Value) -> Link:
    """Link to the open page, with some parameters changed."""
    return Link("", changes)


def anchor(link: Link | None, href: Href) -> str:
    """HTML for a labelled link. It is empty where the link leads nowhere."""
    address = link and href(link)
    if not (link and address):
        return ""
    return f'<a class="cs-link" href="{escape(address)}">{escape(link.label)}</a>'
