"""The properties of each error, by which the thesis's tables group them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import isnan
from typing import Any, NamedTuple

from corefscope.analysis.errors.diagnosis import Diagnosis, owners
from corefscope.analysis.errors.distances import lost_distances
from corefscope.analysis.errors.explanation import explain, quoted
from corefscope.analysis.errors.faults import FAULTS, fault_finder
from corefscope.analysis.errors.identity import error_id
from corefscope.analysis.errors.rows import ErrorRow
from corefscope.analysis.errors.taxonomy import Error, ErrorType
from corefscope.analysis.links.causes import Decisions
from corefscope.documents import Document, Entity, Run, Span
from corefscope.documents.mentions import parts_of, zero_of
from corefscope.syntax import MENTION_TYPES, DocumentSyntax, MentionSyntax

_CONTEXT_WORDS = 10
_PIECES = {ErrorType.CONFLATED_ENTITIES, ErrorType.DIVIDED_ENTITY}
_MENTIONS = {ErrorType.EXTRA_MENTION, ErrorType.MISSING_MENTION}
_ENTITIES = {ErrorType.EXTRA_ENTITY, ErrorType.MISSING_ENTITY}
_MISSES = {ErrorType.MISSING_MENTION, ErrorType.MISSING_ENTITY}


class _Tally(NamedTuple):
    """What some mentions hold. The rest of an entity is then a subtraction, however large it is."""

    types: Counter[str]
    texts: Counter[str]
    heads: Counter[str]

    @classmethod
    def of(cls, mentions: Sequence[MentionSyntax], *, pronouns_match: bool) -> "_Tally":
        compared = [m for m in mentions if pronouns_match or m.type not in ("pronoun", "zero")]
        return cls(
            Counter(mention.type for mention in mentions),
            Counter(mention.text.lower() for mention in compared),
            Counter(mention.head_word for mention in compared),
        )

    @property
    def composition(self) -> list[int]:
        return [self.types[kind] for kind in MENTION_TYPES]


def context(document: Document, span: Span) -> tuple[str, str]:
    """The words before a mention, and after it."""
    start, stop = span.start, span.end + 1
    if (zero := zero_of(span)) and not parts_of(span):
        start = stop = zero.word + zero.follows
    before = document.forms[max(0, start - _CONTEXT_WORDS) : start]
    return " ".join(before), " ".join(document.forms[stop : stop + _CONTEXT_WORDS])


def cause_sentence(row: ErrorRow) -> str:
    """The cause with its link, as far as they are known: `Lost narrowly: “he” → “Bo” (62%)`."""
    link = f"{row.link_text} {probability_text(row)}".strip()
    return ": ".join(filter(None, [row.fault.capitalize(), link]))


def probability_text(row: ErrorRow) -> str:
    """Format an error's probability, as in "(62%)", or give "" if it is None or NaN."""
    if row.probability is None or isnan(row.probability):
        return ""
    return "(>99%)" if row.probability > 0.99 else f"({row.probability:.0%})"


def error_rows(
    document: Document, syntax: DocumentSyntax, diagnosis: Diagnosis, run: Run
) -> list[ErrorRow]:
    describer = _Describer(document, syntax, diagnosis, run)
    lost = lost_distances(diagnosis)
    return [describer.row(error, lost[index]) for index, error in enumerate(diagnosis.errors)]


def entity_type_properties(
    diagnosis: Diagnosis, labels: Mapping[Span, str]
) -> list[tuple[str, str, str]]:
    """Give each error's `entity_type`, `entity_type_match` and `main_type`."""
    tallies: dict[tuple[bool, int], Counter[str]] = {}
    main: dict[tuple[bool, int], str] = {}
    found = []
    for error in diagnosis.errors:
        side, entity = _entity_of(error, diagnosis)
        if side not in tallies:
            tallies[side] = Counter(labels[span] for span in entity if span in labels)
            main[side] = main_type(entity, labels)
        whole = tallies[side]
        own = next((labels[span] for span in error.spans if span in labels), "")
        agreement = ""
        if error.type in _MENTIONS:
            known = own and whole.total() > 1
            agreement = ("matches" if whole[own] > 1 else "differs") if known else "unknown"
        found.append((own or main[side], agreement, main[side]))
    return found


def main_type(entity: Entity, labels: Mapping[Span, str]) -> str:
    """The commonest label of its mentions, or ""."""
    found = Counter(labels[span] for span in entity if span in labels)
    return found.most_common(1)[0][0] if found else ""


def _entity_of(error: Error, diagnosis: Diagnosis) -> tuple[tuple[bool, int], Entity]:
    if error.in_system_entity:
        return (True, error.system_entity), diagnosis.repaired[error.system_entity]
    return (False, error.gold_entity), diagnosis.gold[error.gold_entity]


class _Describer:
    def __init__(
        self, document: Document, syntax: DocumentSyntax, diagnosis: Diagnosis, run: Run
    ) -> None:
        self._document = document
        self._syntax = syntax
        self._diagnosis = diagnosis
        self._run = run.name
        prediction = run.predictions.get(document.key)
        self._fault = fault_finder(document, prediction.detection if prediction else None)
        self._found = owners(diagnosis.repaired)
        self._decisions = (
            Decisions(document, diagnosis, prediction) if prediction and prediction.links else None
        )
        self._pieces = {
            (error.in_system_entity, error.spans[0]): error
            for error in diagnosis.errors
            if error.type in _PIECES
        }
        self._tallies: dict[tuple[tuple[bool, int], bool], _Tally] = {}

    def row(self, error: Error, distances: Sequence[int]) -> ErrorRow:
        document, first = self._document, error.spans[0]
        spans = error.spans[1:] if error.type is ErrorType.SPAN_ERROR else error.spans
        # Two pieces that both hold "he" are not alike for that.
        pronouns_match = error.type not in _PIECES
        mentions = [self._syntax.mention(span) for span in spans]
        own = _Tally.of(mentions, pronouns_match=pronouns_match)
        whole = self._tally(error, pronouns_match)
        rest = [all_ - some for all_, some in zip(whole.composition, own.composition, strict=True)]
        names, nominals, pronouns, zeros, _ = own.composition
        twin = None if pronouns_match else self._pieces.get((not error.in_system_entity, first))
        before, after = context(document, first)
        return ErrorRow(
            error_id(document.key, error),
            self._run,
            document.key,
            document.genre,
            error.type,
            document.sentence_of(first.start) + 1,
            first.start,
            first.end,
            before,
            document.text(first),
            after,
            explain(document, error, twin, self._found),
            error.spans,
            tuple(map(document.text, error.spans)),
            error.gold_entity,
            error.system_entity,
            error.anchor,
            len(spans),
            mentions[0].type if len(own.types) == 1 else "mixed",
            names,
            nominals,
            pronouns,
            rest[0],
            rest[1],
            rest[2],
            _capped(own.composition, 3),
            f"{_capped(own.composition, 1)} | {_capped(rest, 1)}",
            match=_match(error, own, whole),
            pronoun=_lone_pronoun(mentions) if error.type in _ENTITIES else "",
            twin=error_id(document.key, twin) if twin else "",
            pronoun_link=twin is not None and pronouns + zeros == len(spans),
            zeros=zeros,
            entity_size=whole.types.total(),
            distances=tuple(distances),
            **self._boundaries(error),
            **(self._faults(error) | self._cause(error)),
        )

    def _tally(self, error: Error, pronouns_match: bool) -> _Tally:
        side, entity = _entity_of(error, self._diagnosis)
        if (side, pronouns_match) not in self._tallies:
            mentions = [self._syntax.mention(span) for span in entity]
            self._tallies[side, pronouns_match] = _Tally.of(mentions, pronouns_match=pronouns_match)
        return self._tallies[side, pronouns_match]

    def _boundaries(self, error: Error) -> dict[str, Any]:
        if error.type is not ErrorType.SPAN_ERROR:
            return {}
        system, gold = error.spans
        extra, missing = _overhangs(system, gold), _overhangs(gold, system)
        if not (extra or missing):
            return {"span_text": "neither", "span_label": "other"}
        labels = {self._syntax.phrase_label(span) for span in extra + missing}
        return {
            "span_text": "both" if extra and missing else "extra" if extra else "missing",
            "span_label": labels.pop() if len(labels) == 1 else "other",
        }

    def _faults(self, error: Error) -> dict[str, Any]:
        if error.type not in _MISSES:
            return {}
        faults = tuple("" if span in self._found else self._fault(span) for span in error.spans)
        return {"faults": faults, "fault": next((f for f in FAULTS if f in faults), "")}

    def _cause(self, error: Error) -> dict[str, Any]:
        if not self._decisions:
            return {}
        fault, span = self._decisions.cause(error)
        if span is None:
            return {"fault": fault}
        link, document = self._decisions.links[span], self._document
        antecedent = quoted(document, link.antecedent) if link.antecedent else "no antecedent"
        return {
            "fault": fault,
            "link": (span, link.antecedent),
            "link_text": f"{quoted(document, span)} → {antecedent}",
            "probability": link.probability,
            "link_score": link.score,
        }


def _overhangs(span: Span, other: Span) -> list[Span]:
    """The runs of words that `span` has and `other` lacks."""
    runs = list(parts_of(span))
    for part in parts_of(other):
        before = (Span(run.start, min(run.end, part.start - 1)) for run in runs)
        after = (Span(max(run.start, part.end + 1), run.end) for run in runs)
        runs = [run for run in (*before, *after) if run.width > 0]
    return runs


def _capped(counts: Sequence[int], cap: int) -> str:
    """Zeros, and mentions of unknown type, are written only as far as there are any."""
    shown = counts if counts[4] else counts[:4] if counts[3] else counts[:3]
    return " ".join(f"{cap}+" if count >= cap else str(count) for count in shown)


def _match(error: Error, own: _Tally, whole: _Tally) -> str:
    if error.type in _ENTITIES:
        if len(error.spans) == 1:
            return ""
        return "text" if len(own.texts) == 1 else "head" if len(own.heads) == 1 else "neither"
    if error.type is ErrorType.SPAN_ERROR:
        return ""
    if any(whole.texts[text] > count for text, count in own.texts.items()):
        return "text"
    return "head" if any(whole.heads[w] > count for w, count in own.heads.items()) else "neither"


def _lone_pronoun(mentions: Sequence[MentionSyntax]) -> str:
    pronouns = [mention.text.lower() for mention in mentions if mention.type == "pronoun"]
    with_a_phrase = any(mention.type in ("name", "nominal") for mention in mentions)
    return pronouns[0] if len(mentions) == 2 and pronouns and with_a_phrase else ""
