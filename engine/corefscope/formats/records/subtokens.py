"""Offsets that count subtokens: BERT and SpanBERT coref, coref-hoi, and s2e-coref."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from corefscope.documents import Document, Links, Span
from corefscope.formats.align.links import links_within, moved_links
from corefscope.formats.reading import Draft, Listed, NoticeKind, Place, Reading, check_length
from corefscope.formats.records.fields import (
    encodable,
    layer_of,
    list_of,
    listed,
    starts_of_ids,
    whole_numbers,
    words_of,
)
from corefscope.formats.records.links import links_of
from corefscope.formats.records.objects import Record, records
from corefscope.formats.records.sides import side_field
from corefscope.formats.source import Source
from corefscope.problems import InputError, Notice

_SPECIAL = frozenset({"[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>"})
_UNKNOWN = frozenset({"[UNK]", "<unk>"})
_IMPOSSIBLE_SHARE = 0.1
_STRAY_SHARE = 0.02
"""So few spans outside their document are mistakes, and say nothing about the unit."""

INSIDE = NoticeKind(
    "mention_inside_word",
    "mention",
    "widened {} to whole words, since an edge fell on [CLS] or inside a word",
    "If the offsets count words, give --offsets words.",
)


@dataclass
class _Segmented:
    """A draft whose mentions may still count subtokens."""

    draft: Draft
    word_of: list[int]
    special: frozenset[int]

    def is_whole_words(self, start: int, end: int) -> bool:
        """Whether subtokens `start` to `end` can be a mention."""
        if not 0 <= start <= end < len(self.word_of) or {start, end} & self.special:
            return False
        return not self._continues(start - 1, start) and not self._continues(end + 1, end)

    def _continues(self, neighbour: int, subtoken: int) -> bool:
        inside = 0 <= neighbour < len(self.word_of) and neighbour not in self.special
        return inside and self.word_of[neighbour] == self.word_of[subtoken]

    def mentions_in_words(self, reading: Reading) -> Iterator[Listed]:
        place = self.draft.place
        for mention in self.draft.mentions:
            if reading.within(place, mention, len(self.word_of), "subtoken"):
                start, end, entity = mention
                if not self.is_whole_words(start, end):
                    reading.count(INSIDE, f"subtokens {start} to {end}, line {place.line}")
                # The map gives [CLS] the word before it.
                start += start in self.special and start < end
                yield self.word_of[start], self.word_of[end], entity

    def links_in_words(self, reading: Reading) -> Links:
        def in_words(span: Span) -> Span:
            start = span.start + (span.start in self.special and span.width > 1)
            return Span(self.word_of[start], self.word_of[span.end])

        links = links_within(self.draft.links, len(self.word_of), self.draft.place, reading)
        return moved_links(links, in_words)


def read_bert(lines: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    documents = [_segmented(record, reading) for record in lines]
    in_subtokens = _counts_subtokens(documents, reading)
    for document in documents:
        if in_subtokens:
            document.draft.mentions = list(document.mentions_in_words(reading))
            document.draft.links = document.links_in_words(reading)
        yield document.draft


def _counts_subtokens(documents: Sequence[_Segmented], reading: Reading) -> bool:
    """One decision for the whole file, since a single document may fit both readings."""
    if reading.options.offsets != "auto":
        return reading.options.offsets == "subtokens"
    spans = [(doc, start, end) for doc in documents for start, end, _ in doc.draft.mentions]
    impossible = sum(not doc.is_whole_words(start, end) for doc, start, end in spans)
    if impossible <= _IMPOSSIBLE_SHARE * len(spans):
        return True
    share = f"{impossible:,} of {len(spans):,} spans are impossible as subtokens"
    beyond = sum(end >= (doc.draft.length or 0) for doc, _, end in spans)
    fit = all(0 <= start <= end < len(doc.word_of) for doc, start, end in spans)
    if fit and beyond > _STRAY_SHARE * len(spans):
        text = (
            f"{share} (on [CLS], or inside a word), but as words {beyond:,} would lie outside "
            "their document, so they are read as subtokens."
        )
        reading.remark(Notice("offsets_as_subtokens", text, flags="--offsets overrides."))
        return True
    text = (
        f"{share} (on [CLS], or inside a word), so the offsets are read as words despite the "
        "subtoken_map."
    )
    reading.remark(Notice("offsets_as_words", text, flags="--offsets overrides."))
    return False


def _subtoken_map(place: Place, value: object) -> list[int]:
    numbers = whole_numbers(value, len(value)) if isinstance(value, list) else None
    word_of = numbers or list_of(place, value, int, "subtoken_map")
    if any(a > b for a, b in pairwise([0, *word_of])):
        raise place.error("“subtoken_map” must give each subtoken's word, from 0 and in order.")
    check_length(place, word_of[-1] + 1 if word_of else 0)
    return word_of


def _segmented(record: Record, reading: Reading) -> _Segmented:
    place, fields = record
    word_of = _subtoken_map(place, fields.get("subtoken_map"))
    length = word_of[-1] + 1 if word_of else 0
    if length > 2 * len(word_of) + 10:
        raise place.error("“subtoken_map” skips most of the words that it counts.")
    segments = fields.get("sentences", [])
    is_flat = isinstance(segments, list) and segments and not isinstance(segments[0], list)
    segments = list_of(place, [segments] if is_flat else segments, list, "sentences")
    pieces = list(chain.from_iterable(segments))
    # fast-coref logs the subtokens' numbers, which say nothing without its vocabulary.
    pieces = (
        [] if set(map(type, pieces)) <= {int, float} else list_of(place, pieces, str, "sentences")
    )
    name = "tokens" if fields.get("tokens") else "orig_tokens"
    tokens, starts = words_of(place, fields.get(name) or [], name)
    if pieces and len(pieces) != len(word_of):
        if len(pieces) != length:
            raise place.error(
                f"“sentences” has {len(pieces):,} subtokens, and “subtoken_map” {len(word_of):,}."
            )
        (tokens, starts), pieces = words_of(place, segments, "sentences"), []
    special = frozenset(index for index, piece in enumerate(pieces) if piece in _SPECIAL)
    written = {word for index, word in enumerate(word_of) if index not in special}
    if len(tokens) < length and (unreal := sorted({word_of[i] for i in special} - written)):
        # Hand-made input gives [SEP] a word number of its own.
        word_of = [max(0, word - bisect_right(unreal, word)) for word in word_of]
        length = word_of[-1] + 1
    exact = len(tokens) >= length
    words = tokens if exact else _rebuild(pieces, word_of, length)

    # A word's first subtoken speaks for it; a word without any takes the one before.
    firsts = {word_of[i]: i for i in reversed(range(len(word_of))) if i not in special}
    sources: list[int] = []
    for word in range(len(words)):
        sources.append(firsts.get(word, sources[-1] if sources else 0))
    sentence_of = fields.get("sentence_map")
    if word_of and isinstance(sentence_of, list) and len(sentence_of) == len(word_of):
        starts = starts_of_ids([sentence_of[source] for source in sources])
    speakers = layer_of(fields.get("speakers"), len(word_of))
    speakers = layer_of([speakers[source] for source in sources], len(words)) if speakers else None

    mentions = listed(record, side_field(record, reading), reading)
    draft = Draft(place, Document(place.key, words, starts, speakers=speakers), mentions)
    draft.links = links_of(record, reading)
    draft.length = len(words) or length
    draft.rebuilt = not exact
    return _Segmented(draft, word_of, special)


def _rebuild(pieces: list[str], word_of: list[int], length: int) -> tuple[str, ...]:
    """Words from WordPiece, SentencePiece or BPE subtokens. U+FFFD stands for what is lost."""
    if not pieces:
        return ()
    parts: list[list[str]] = [[] for _ in range(length)]
    for piece, word in zip(pieces, word_of, strict=True):
        if piece in _UNKNOWN:
            parts[word].append("\ufffd")
        elif piece not in _SPECIAL:
            parts[word].append(piece.removeprefix("##").lstrip("▁Ġ"))
    return tuple(encodable("".join(part)) or "\ufffd" for part in parts)


def is_s2e(fields: dict[str, object]) -> bool:
    """Whether every value is a list of entities, as on the first line of `preds.jsonl`."""

    def is_clustering(value: object) -> bool:
        entities = value if isinstance(value, list) else [None]
        return all(isinstance(e, list) and all(isinstance(m, list) for m in e) for e in entities)

    return bool(fields) and all(map(is_clustering, fields.values()))


def read_s2e(source: Source, reading: Reading) -> Iterator[Draft]:
    lines = list(records(source))
    if len(lines) != 2:
        cause = "s2e-coref writes two objects, the clusters and then the subtoken maps; "
        raise InputError(source.name, None, f"{cause}this file has {len(lines):,}.")
    clusters, maps = lines
    for key, entities in clusters.fields.items():
        place = clusters.place._replace(key=encodable(key))
        word_of = _subtoken_map(maps.place._replace(key=place.key), maps.fields.get(key))
        mentions = listed(Record(place, {"clusters": entities}), "clusters", reading)
        if reading.options.offsets != "words":
            mentions = [
                (word_of[start], word_of[end], entity)
                for start, end, entity in mentions
                if reading.within(place, (start, end, entity), len(word_of), "subtoken")
            ]
        length = word_of[-1] + 1 if word_of else None
        yield Draft(place, Document(place.key, ()), mentions, length)
