"""Views of single errors, each with only its own sentences."""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from corefscope.analysis.errors.properties import context, probability_text
from corefscope.analysis.errors.rows import ErrorRow
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Document, Mention, Span
from corefscope.documents.mentions import mention_id
from corefscope.notes.subjects import mistakes
from corefscope.problems import CorefscopeError
from corefscope.report.viewer.cards import ERROR_KINDS, error_card, placed
from corefscope.report.viewer.lineup import Lineup, against_gold
from corefscope.report.viewer.view import Payload, View
from corefscope.report.viewer.weighed import weighed

if TYPE_CHECKING:
    import pandas as pd

PAGE_SIZE = 25
_MOST_MENTIONS = 6
PASSAGE_KIND = {"passage": {"label": "Passage", "definition": ""}}
_KINDS = ERROR_KINDS | PASSAGE_KIND


@dataclass(frozen=True)
class Passage:
    """Evidence that is not a row of the error table: some mentions, shown in every column.

    The first is its subject. Where it has no others, it is shown with its entity's.
    """

    document: str
    spans: tuple[Span, ...]
    title: str = ""
    text: str = ""
    """One sentence in plain words."""


Item: TypeAlias = "Passage | ErrorRow | pd.Series[Any] | Mapping[str, Any]"
Items: TypeAlias = "pd.DataFrame | Sequence[Item]"


class Entry(NamedTuple):
    """The name of one item in a list. `run` is "" for a passage."""

    document: str
    id: str
    run: str

    @property
    def name(self) -> str:
        """How an address names it: an id is unique only within its run."""
        return f"{self.id}@{self.run}" if self.run else self.id


def excerpt_view(
    evaluations: Sequence[Evaluation],
    item: Item,
    *,
    slots: Sequence[int] | None = None,
    letters: Sequence[int] | None = None,
) -> View:
    """One row of the error table, or a passage, in the gold and each of the runs.

    `letters` are the runs' places among all chosen, if they are not A, B and so on.
    """
    scene = _scene(evaluations, _typed(item), slots, letters)
    runs = dict(zip(letters or range(len(evaluations)), evaluations, strict=False))
    scene |= weighed(runs, slots, scene["key"], _lit(scene), with_text=True)
    payload = {"view": "excerpt", "kinds": _KINDS, "scene": scene}
    return View(scene["cards"][0]["text"] or scene["key"], payload)


def list_view(
    evaluations: Sequence[Evaluation],
    items: Items,
    *,
    slots: Sequence[int] | None = None,
    page_of: str | None = None,
    link: Callable[[Entry], str] | None = None,
    beside: bool = True,
) -> View:
    """A concordance of the items, with an excerpt for whichever is chosen.

    With `page_of`, it holds only the page with the item of that name or id, or else the first page.
    `link` gives the address of an item's document. Without `beside`, an error is drawn in its own
    run only. A piece that is both conflated and divided has one line, if both errors are there.
    """
    lines = pieces_once(items)

    def between(first: int, last: int) -> Items:
        # Copying rows is slow, so only those of one page are taken from a table.
        places = lines[first:last]
        return [items[at] for at in places] if isinstance(items, Sequence) else items.iloc[places]

    total = len(lines)
    start, stop = 0, total
    if page_of is not None:
        start = bisect_left(lines, _listed_position(items, lines, page_of)) // PAGE_SIZE * PAGE_SIZE
        stop = min(stop, start + PAGE_SIZE)
    page = between(start, stop)
    page = page if isinstance(page, Sequence) else _rows(page)
    merged = _twins_of(items, page)
    drawn = []
    for entry, item in zip(entries_of(page), map(_typed, page), strict=True):
        shown = [i for i, e in enumerate(evaluations) if beside or entry.run in ("", e.run.name)]
        places = [slots[i] if slots else i for i in shown]
        scene = _scene([evaluations[i] for i in shown], item, places, shown)
        # Where an error is drawn in its own run only, what a second run weighed is still shown.
        pair = sorted([*shown, *(i for i in range(len(evaluations)) if i not in shown)][:2])
        runs = {i: evaluations[i] for i in (shown if beside else pair)}
        colours = [slots[i] for i in runs] if slots else None
        drawn.append(
            {
                "name": entry.name,
                "id": entry.id,
                "alsoNamed": merged.get(entry.name, []),
                "scene": scene
                | weighed(runs, colours, entry.document, _lit(scene), with_text=True),
                "kind": "passage" if isinstance(item, Passage) else str(item.type),
                "line": _line(evaluations[0], item),
                "fault": "" if isinstance(item, Passage) else _fault(item),
                "link": link(entry) if link else None,
            }
        )
    payload = {
        "view": "list",
        "kinds": _KINDS,
        "items": drawn,
        "offset": start,
        "total": total,
        "before": entries_of(between(start - 1, start))[0].name if start else None,
        "after": entries_of(between(stop, stop + 1))[0].name if stop < total else None,
        "severalRuns": len(_runs(items)) > 1,
    }
    return View(f"A list of {total:,}", payload)


def pieces_once(items: Items) -> list[int]:
    """The positions of the items, less each divided piece that is also there as a conflated one."""
    if isinstance(items, Sequence):
        return list(range(len(items)))
    is_second = items["type"].eq(ErrorType.DIVIDED_ENTITY.value) & items["twin"].ne("")
    pieces = items[["run"]].assign(piece=items["twin"].where(is_second, items["id"]))
    (positions,) = (~(is_second & pieces.duplicated(keep=False))).to_numpy().nonzero()
    return list(positions.tolist())


def _listed_position(items: Items, lines: Sequence[int], name: str) -> int:
    """The position of the item of this name, or of its twin if that has their line; else 0."""
    at = position_of(items, name) or 0
    if not name or isinstance(items, Sequence) or not lines or at in lines:
        return at
    return position_of(items, Entry("", items["twin"].iloc[at], items["run"].iloc[at]).name) or 0


def _twins_of(items: Items, page: Sequence[Item]) -> dict[str, list[str]]:
    """For each line of a page, by name: the id and name of the divided piece that it shows too."""
    if isinstance(items, Sequence):
        return {}
    columns = items[["id", "run", "twin", "type"]]
    twins = columns[items["twin"].isin([entry.id for entry in entries_of(page)])]
    return {
        Entry("", twin, run).name: [id, Entry("", id, run).name]
        for id, run, twin, kind in twins.to_numpy().tolist()
        if kind == ErrorType.DIVIDED_ENTITY
    }


def entries_of(items: Items) -> list[Entry]:
    if not isinstance(items, Sequence):
        return list(map(Entry, *(items[name].tolist() for name in Entry._fields)))
    return [
        Entry(item.document, _passage_id(item), "")
        if isinstance(item, Passage)
        else Entry(item.document, item.id, item.run)
        for item in map(_typed, items)
    ]


def position_of(items: Items, name: str) -> int | None:
    found = (i for i, e in enumerate(entries_of(items) if name else ()) if name in (e.id, e.name))
    return next(found, None)


def _runs(items: Items) -> set[str]:
    if isinstance(items, Sequence):
        return {entry.run for entry in entries_of(items)}
    return set(items["run"].unique())


def _rows(table: "pd.DataFrame") -> list[ErrorRow]:
    return list(map(ErrorRow, *(table[name].tolist() for name in ErrorRow._fields)))


def _typed(item: Item) -> Passage | ErrorRow:
    if isinstance(item, Passage | ErrorRow):
        return item
    fields = item._asdict() if isinstance(item, tuple) else item
    return ErrorRow._make(fields[name] for name in ErrorRow._fields)


def _span(pair: tuple[int, int]) -> Span:
    """A table may hold NumPy's numbers, which JSON does not take."""
    return pair if isinstance(pair, Mention) else Span(*map(int, pair))


def _passage_id(passage: Passage) -> str:
    return ":".join([passage.document, *(mention_id(_span(span)) for span in passage.spans[:2])])


def passage_named(document: Document, id: str) -> Passage | None:
    """The mentions that a passage's id names, if the document has those words."""
    ids = re.fullmatch(r"(?::\d{1,9}-\d{1,9}(?:_[\w.-]+)?)+", id.removeprefix(document.key))
    marked = {mention_id(span): span for entity in document.entities for span in entity}
    spans = [
        marked.get(name) or Span(*map(int, name.partition("_")[0].split("-")))
        for name in (ids[0].split(":")[1:] if ids else ())
    ]
    if not (spans and all(start <= end < len(document.words) for start, end in spans)):
        return None
    text = " and ".join(f"“{document.text(span)}”" for span in spans)
    return Passage(document.key, tuple(spans), "From the list", f"{text}.")


def passage_card(lineup: Lineup, passage: Passage) -> Payload:
    card = {"ids": [_passage_id(passage)], "kinds": ["passage"], "title": passage.title}
    spans = list(map(_span, passage.spans))
    tied = placed(lineup, None, spans, brief=True)
    return {**card, "text": passage.text, **tied, **({"context": []} if spans[1:] else {})}


def _scene(
    evaluations: Sequence[Evaluation],
    item: Passage | ErrorRow,
    slots: Sequence[int] | None,
    letters: Sequence[int] | None = None,
) -> Payload:
    lineup = against_gold(evaluations, item.document, letters or ())
    names = [evaluation.run.name for evaluation in evaluations]
    if isinstance(item, Passage):
        card = passage_card(lineup, item)
    elif item.run in names:
        column = names.index(item.run)
        card = error_card(lineup, column + 1, item, brief=True)
        subject = mistakes(evaluations[column], item.document)[item.id]
        card |= {"mistake": subject.id, "subject": subject[1:]}
    else:
        raise CorefscopeError(f"The error {item.id} is of {item.run}, which is not drawn.")
    shown = [*card["spans"][:_MOST_MENTIONS], *card["context"][:_MOST_MENTIONS]]
    rows = lineup.rows_around([*shown, card.get("goldSpan", shown[0])])
    return lineup.payload([""] * len(lineup.columns), slots, rows, [card])


def _lit(scene: Payload) -> list[Span]:
    """The plain mentions in an excerpt that belong to its card's entities, or to its link."""
    (card,) = scene["cards"]
    boxes = (box for column in scene["columns"] for box in column["mentions"] if len(box) == 4)
    spans = {Span(start, end) for start, end, entity, _ in boxes if entity in card["entities"]}
    return sorted(spans | {Span(*card["weigh"])} if "weigh" in card else spans)


def _fault(row: ErrorRow) -> str:
    return " ".join(filter(None, [row.fault, probability_text(row)]))


def _line(evaluation: Evaluation, item: Passage | ErrorRow) -> tuple[str, str, str]:
    """The first mention between the words before and after it."""
    document, span = evaluation.gold.by_key[item.document], _span(item.spans[0])
    before, after = context(document, span)
    return before, document.text(span), after
