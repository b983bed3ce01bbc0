"""Links as a stored run holds them.

`spans` lists every span once. A row is a mention's index in it, and then three numbers for each
answer, the chosen one first: the antecedent's index (-1 for none), the probability and the score.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain, starmap
from operator import itemgetter
from typing import Any

from corefscope.documents import Link, Links, Span
from corefscope.store.files.envelope import Record


def encode_links(links: Links) -> Record:
    """The record's `links` field, or nothing if there are none."""
    answers = {span: (link, *link.alternatives) for span, link in links.items()}
    antecedents = (answer.antecedent for answer in chain.from_iterable(answers.values()))
    spans = sorted({*links, *filter(None, antecedents)})
    index = {span: number for number, span in enumerate([None, *spans], -1)}
    rows = [
        [index[span], *(x for a in own for x in (index[a.antecedent], a.probability, a.score))]
        for span, own in answers.items()
    ]
    return {"links": {"spans": spans, "rows": rows}} if links else {}


def decode_links(record: Record) -> Links:
    if not (stored := record.get("links")):
        return {}
    spans, rows = stored["spans"], stored["rows"]
    if {*map(len, spans)} != {2} or {size % 3 for size in {*map(len, rows)}} != {1}:
        raise ValueError(f"a link in {record['key']} is incomplete")
    indices = {*map(itemgetter(0), rows), *chain.from_iterable(row[1::3] for row in rows)}
    if not indices <= {*range(-1, len(spans))}:
        raise ValueError(f"a link in {record['key']} leads to no span")
    return _StoredLinks(spans, rows)


class _StoredLinks(Mapping[Span, Link]):
    """Builds a link when it is asked for: most commands that open a run ask for none."""

    def __init__(self, spans: list[list[int]], rows: list[list[Any]]) -> None:
        self._stored_spans, self._stored_rows = spans, rows

    @cached_property
    def _antecedents(self) -> list[Span | None]:
        return [*starmap(Span, self._stored_spans), None]

    @cached_property
    def _rows(self) -> dict[Span, list[Any]]:
        return {Span(*self._stored_spans[row[0]]): row for row in self._stored_rows}

    def __getitem__(self, span: Span) -> Link:
        row = self._rows[span]
        antecedents = map(self._antecedents.__getitem__, row[1::3])
        chosen, *others = map(Link, antecedents, row[2::3], row[3::3])
        return Link(*chosen[:3], tuple(others))

    def __contains__(self, span: object) -> bool:
        return span in self._rows

    def __iter__(self) -> Iterator[Span]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._stored_rows)
