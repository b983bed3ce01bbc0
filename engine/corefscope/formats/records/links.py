"""The `links` field of JSON lines: each mention's antecedent, and what else the system weighed."""

import sys
from typing import Any

from corefscope.documents import Link, Links, Span
from corefscope.formats.reading import NoticeKind, Reading
from corefscope.formats.records.fields import show, whole_numbers
from corefscope.formats.records.objects import Record

FIELD = "links"
FOREIGN = NoticeKind(
    "unread_links",
    "document",
    "“links” was not read in {}, as it is not a list of objects with a “mention” and an"
    " “antecedent”",
)


def links_field(links: Links) -> dict[str, Any]:
    """The field as it is written, or nothing if there are no links."""

    def answer(link: Link) -> dict[str, Any]:
        figures = {"probability": link.probability, "score": link.score}
        written: dict[str, Any] = {"antecedent": link.antecedent}
        written |= {name: figure for name, figure in figures.items() if figure is not None}
        others = {"alternatives": list(map(answer, link.alternatives))} if link.alternatives else {}
        return written | others

    listed = [{"mention": span, **answer(link)} for span, link in links.items()]
    return {FIELD: listed} if listed else {}


def links_of(record: Record, reading: Reading, end_excluded: bool = False) -> Links:
    """Read a system's links, in the record's own offsets.

    A `links` field that holds other data is ignored.
    """
    place, listed = record.place, record.fields.get(FIELD)
    if reading.side == "gold" or not listed:
        return {}
    if not isinstance(listed, list) or not any(map(_is_link, listed)):
        reading.count(FOREIGN, f"line {place.line}")
        return {}
    links: dict[Span, Link] = {}
    for number, item in enumerate(listed):
        try:
            link, mention = _answer(item, end_excluded), _span(item, "mention", end_excluded)
            others = item.get("alternatives") or []
            if not isinstance(others, list):
                raise ValueError(f"has {show(others)} for its “alternatives”, not a list")
            if mention in links:
                raise ValueError(
                    "is the second link of its mention; keep one, and list the others as its"
                    " “alternatives”"
                )
            alternatives = tuple(_answer(other, end_excluded) for other in others)
        except ValueError as error:
            reading.broken(place, "", f"link {number} {error}")
        else:
            links[mention] = link._replace(alternatives=alternatives)
    return links


def _is_link(item: object) -> bool:
    return isinstance(item, dict) and "antecedent" in item


def _answer(item: Any, end_excluded: bool) -> Link:
    if not _is_link(item):
        raise ValueError(f"has {show(item)} where an object with an “antecedent” should be")
    probability, score = _number(item, "probability"), _number(item, "score")
    if probability is not None and not 0 <= probability <= 1:
        raise ValueError(f"has the “probability” {probability:g}; call a raw score “score”")
    none = item["antecedent"] is None
    return Link(None if none else _span(item, "antecedent", end_excluded), probability, score)


def _span(item: dict[str, Any], name: str, end_excluded: bool) -> Span:
    numbers = whole_numbers(item.get(name), 2)
    if not numbers or not 0 <= numbers[0] <= numbers[1] - end_excluded:
        raise ValueError(f"has {show(item.get(name))} for its “{name}”, not a start and an end")
    return Span(numbers[0], numbers[1] - end_excluded)


def _number(item: dict[str, Any], name: str) -> float | None:
    if (value := item.get(name)) is None:
        return None
    if type(value) not in (int, float) or not abs(value) <= sys.float_info.max:
        raise ValueError(f"has {show(value)} for its “{name}”, not a finite number")
    return float(value)
