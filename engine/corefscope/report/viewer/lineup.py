"""Clusterings of one document side by side, with one label and colour for aligned entities.

The first column is the reference: the gold, or the first system where there is no gold. Its
entities are labelled 1, 2, 3. Another column's entity takes the label of the one that it aligns
with, or else +1, +2, +3, which the systems share where such entities of theirs align. Those shared
labels depend on which systems are drawn, so the reader sees each system's own count instead.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

from corefscope.analysis.errors.diagnosis import anchor_of
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Alignment, Clustering, Document, Entity, Span
from corefscope.documents.mentions import parts_of
from corefscope.metrics import align_entities
from corefscope.problems import CorefscopeError
from corefscope.report.elements.palette import RUNS
from corefscope.report.elements.runs import run_letter
from corefscope.report.viewer import places
from corefscope.report.viewer.hues import NO_HUE, assign_hues
from corefscope.report.viewer.view import Payload
from corefscope.syntax import DocumentSyntax

_ROW_WORDS = 150
"""A longer sentence takes several rows, so that a text without sentences can be scrolled too."""
_NAME_WORDS = 8
_NOBODY = {"", "-", "_"}
_MARGIN = 10
"""Words that an excerpt keeps on each side of its mentions."""
_MOST_ROWS = 4
"""Of one mention in an excerpt. More is only seen in a file whose offsets went astray."""


class Drawn(NamedTuple):
    """The box that is drawn around a mention."""

    span: Span
    label: str
    state: str
    """Beside the reference: "" (the same), "astray" (in another entity), "unmatched" or "ghost"."""


@dataclass(frozen=True, eq=False)
class Column:
    """One clustering. Spans are the reference's wherever a span error was repaired."""

    name: str
    oracle: bool
    entities: Mapping[str, Entity]
    written: Mapping[Span, Span]
    alignment: Alignment | None = None

    @cached_property
    def labels(self) -> dict[Span, str]:
        return {span: label for label, entity in self.entities.items() for span in entity}

    @cached_property
    def numbers(self) -> dict[str, str]:
        """What the reader sees for each entity that the reference lacks, by its label."""
        extra = (label for label in self.entities if label.startswith("+"))
        return {label: f"+{number}" for number, label in enumerate(extra, 1)}

    def as_written(self, span: Span) -> Span:
        """The span as this column's system gave it."""
        return self.written.get(span, span)


class Lineup:
    """Several clusterings of one document as columns, with their entities aligned."""

    def __init__(
        self,
        document: Document,
        syntax: DocumentSyntax,
        name: str,
        entities: Clustering,
        *,
        has_gold: bool,
        oracle: bool = False,
        language: str = "",
        places: Sequence[int] = (),
    ) -> None:
        """`places` letter the systems, if they are not A, B and so on."""
        self._places = places
        self.document = document
        self.language = language
        self.syntax = syntax
        self.has_gold = has_gold
        self.reference = Column(name, oracle, {str(i): e for i, e in enumerate(entities, 1)}, {})
        self.columns = [self.reference]
        self._hues = dict(zip(self.reference.entities, assign_hues(entities), strict=True))
        self._entities = dict(self.reference.entities)

    def add(
        self,
        name: str,
        entities: Clustering,
        written: Mapping[Span, Span],
        *,
        oracle: bool,
        alignment: Alignment | None = None,
    ) -> None:
        labels = _aligned(self.reference.entities, entities)
        spare = {k: e for k, e in self._entities.items() if k not in self.reference.entities}
        labels |= _aligned(spare, tuple(entity for entity in entities if entity not in labels))
        unused = (f"+{number}" for number in count(len(spare) + 1))
        labelled = {labels.get(entity) or next(unused): entity for entity in entities}
        self._entities = labelled | self._entities
        self.columns.append(Column(name, oracle, labelled, written, alignment))

    @cached_property
    def rows(self) -> list[Span]:
        return [
            Span(start, min(start + _ROW_WORDS - 1, sentence.end))
            for sentence in self.document.sentences
            for start in range(sentence.start, sentence.end + 1, _ROW_WORDS)
        ]

    def short_text(self, span: Span) -> str:
        if span.width <= _NAME_WORDS or len(parts_of(span)) > 1:
            return self.document.text(span)
        return self.document.text(Span(span.start, span.start + _NAME_WORDS - 2)) + " …"

    def letter(self, column: int) -> str:
        """Give a system's letter, A or B. The gold, and a clustering on its own, have none."""
        system = column - self.has_gold
        if system < 0 or len(self.columns) == 1:
            return ""
        return run_letter(self._places[system] if self._places else system)

    def rows_around(self, spans: Iterable[Span]) -> list[Span]:
        """The rows that hold some mentions, less the far ends of a long sentence."""
        inside = defaultdict(list)
        for span in spans:
            for index in self._rows_of(span.start, span.end)[:_MOST_ROWS]:
                inside[self.rows[index]].append(span)
        cropped = []
        for row, held in sorted(inside.items()):
            start = min(span.start for span in held) - _MARGIN
            end = max(span.end for span in held) + _MARGIN
            start = start if start - row.start > _MARGIN // 2 else row.start
            cropped.append(Span(start, end if row.end - end > _MARGIN // 2 else row.end))
        return cropped

    def payload(
        self,
        notes: Sequence[str],
        slots: Sequence[int] | None,
        rows: Sequence[Span],
        cards: Sequence[Payload],
    ) -> Payload:
        """What scene.js reads, for some rows. `slots` are the systems' places in the palette."""
        boxes = [
            sorted(
                {
                    box
                    for row in rows
                    for box in by_row.get(bisect_right(self._starts, row.start) - 1, ())
                    if box.span.start <= row.end and row.start <= box.span.end
                }
            )
            for by_row in self._boxes_by_row
        ]
        positions = ([0] if self.has_gold else []) + list(slots or range(len(self.columns)))
        return {
            "key": self.document.key,
            "length": len(self.document.words),
            "language": self.language,
            "hasGold": self.has_gold,
            "reference": "the gold" if self.has_gold else "A",
            "rows": [self._row(row) for row in rows],
            "entities": {
                label: self._entity(label)
                for label in dict.fromkeys(box.label for column in boxes for box in column)
            },
            "columns": [
                {
                    "name": column.name,
                    "oracle": column.oracle,
                    "letter": self.letter(index),
                    "position": positions[index] % len(RUNS),
                    "note": notes[index],
                    "mentions": [places.box(*box) for box in boxes[index]],
                    "numbers": {
                        box.label: column.numbers[box.label]
                        for box in boxes[index]
                        if box.label in column.numbers
                    },
                    **_differences(column.alignment, rows),
                }
                for index, column in enumerate(self.columns)
            ],
            "cards": list(map(places.placed_card, cards)),
        }

    def _rows_of(self, start: int, end: int) -> range:
        return range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end))

    @cached_property
    def _starts(self) -> list[int]:
        return [row.start for row in self.rows]

    @cached_property
    def _boxes_by_row(self) -> list[dict[int, list[Drawn]]]:
        columns: list[dict[int, list[Drawn]]] = []
        expected = self.reference.labels
        for column in self.columns:
            boxes = [
                Drawn(column.as_written(span), label, _state(label, expected.get(span)))
                for span, label in column.labels.items()
            ]
            boxes += [
                Drawn(span, label, "ghost")
                for span, label in expected.items()
                if span not in column.labels
            ]
            columns.append(defaultdict(list))
            for box in boxes:
                for row in self._rows_of(*box.span):
                    columns[-1][row].append(box)
        return columns

    @cached_property
    def _has_turns(self) -> bool:
        return len(set(self.document.speakers or ()) - _NOBODY) > 1

    def _row(self, row: Span) -> tuple[int, int, Sequence[str], str, bool, bool]:
        """Sentence number, first offset, words, speaker, and whether it is cut at each end."""
        document = self.document
        speaker = document.speakers[row.start] if document.speakers and self._has_turns else ""
        whole = self.rows[self._rows_of(*row).start]
        return (
            document.sentence_of(row.start) + 1,
            row.start,
            document.forms[row.start : row.end + 1],
            "" if speaker in _NOBODY else speaker,
            row.start > whole.start,
            row.end < whole.end,
        )

    def _entity(self, label: str) -> Payload:
        return {"label": label, "name": self.name_of(label), "hue": self._hues.get(label, NO_HUE)}

    def name_of(self, label: str) -> str:
        return self.short_text(anchor_of(self._entities[label], self.syntax))


def _differences(alignment: Alignment | None, rows: Sequence[Span]) -> Payload:
    """The words in these rows that a system changed, and the first that it did not reach."""
    if alignment is None:
        return {}
    changed = set(alignment.changed)
    return {
        "changed": [
            word for start, end in rows for word in range(start, end + 1) if word in changed
        ],
        "stopsAt": 0 if alignment.refused else alignment.stops_at,
    }


def _aligned(labelled: Mapping[str, Entity], entities: Clustering) -> dict[Entity, str]:
    """The label of the entity that each aligns with, where there is one."""
    if not (labelled and entities):
        return {}
    labels = list(labelled)
    pairs = align_entities(gold=tuple(labelled.values()), system=entities)
    return {entities[index]: labels[other] for index, other in pairs.items()}


def _state(label: str, expected: str | None) -> str:
    return "unmatched" if expected is None else "" if label == expected else "astray"


def against_gold(
    evaluations: Sequence[Evaluation], key: str, letters: Sequence[int] = ()
) -> Lineup:
    """The gold and a column for each run. It is kept for as long as the first evaluation lives."""
    if not evaluations:
        raise CorefscopeError("There is no run to draw beside the gold.")
    first, *others = evaluations
    return first.remember(
        ("lineup", key, tuple(letters), *others), lambda: _lined_up(evaluations, key, letters)
    )


def _lined_up(evaluations: Sequence[Evaluation], key: str, letters: Sequence[int]) -> Lineup:
    first = evaluations[0]
    gold = first.diagnosis(key).gold
    document, language = first.gold.by_key[key], first.syntax.language(key)
    lineup = Lineup(
        document, first.syntax[key], "Gold", gold, has_gold=True, language=language, places=letters
    )
    for evaluation in evaluations:
        run, diagnosis = evaluation.run, evaluation.diagnosis(key)
        if diagnosis.gold != gold:
            raise CorefscopeError(
                f"{first.run.name} and {run.name} were scored against different gold entities."
                " Evaluate them together, so that they share a singleton policy."
            )
        found = run.predictions.get(key)
        lineup.add(
            run.name,
            diagnosis.repaired,
            diagnosis.written,
            oracle=bool(run.provenance.oracle),
            alignment=found.alignment if found else None,
        )
    return lineup
