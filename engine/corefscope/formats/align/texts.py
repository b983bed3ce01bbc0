"""Turn one document of a system's output into a prediction in the gold's words."""

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from corefscope.documents import Alignment, Document, Prediction
from corefscope.formats.align.carrying import Carried, Carrier
from corefscope.formats.align.characters import Text, letters
from corefscope.formats.align.links import agreeing_links, links_within
from corefscope.formats.align.quoted import place_quoted
from corefscope.formats.reading import Draft, NoticeKind, Reading, cite, shorten
from corefscope.problems import InputError, counted

if TYPE_CHECKING:
    from corefscope.formats.align.edits import Edits

SHARED = 0.5
"""A text is another text unless this share of its letters is the gold's, in order."""
_BARE = 0.9
"""An answer without marks that is so much the gold's text was cut off, and is no refusal."""
_QUOTATION = 40
"""Letters in a row. An answer with marks that shares so many is an attempt at this text."""
_BEYOND = 3
"""Words after the gold's end. Fewer may be a stray token or two."""

BY_POSITION = NoticeKind(
    "aligned_by_position",
    "word",
    "the text differs from the gold's in {}; aligned by position, as the reference scorer does",
)
UNRELATED = NoticeKind(
    "other_words",
    "document",
    "has the same number of words as the gold, but different words, in {}",
    "Check that it was made for this gold.",
    anyway="aligns them by position, as the reference scorer does",
)
GOLD_STOPS = NoticeKind(
    "gold_cut_off",
    "document",
    "the text and its mentions go on after the gold's last word in {}: the gold is cut off, or "
    "this file runs documents together",
    anyway="counts those mentions against the system",
)
BY_CHARACTERS = NoticeKind(
    "aligned_by_characters",
    "document",
    "aligned {} by characters, as the gold is tokenised differently",
)
BY_EDITS = NoticeKind(
    "aligned_by_edits", "document", "aligned {} whose text differs from the original"
)
CUT_OFF = NoticeKind(
    "cut_off", "document", "the text stops early in {}; the rest is scored as empty"
)
REFUSED = NoticeKind("refused", "document", "the answer is a refusal for {}, scored as empty")
OTHER_TEXT = NoticeKind("other_text", "document", "the answer marks another text for {}")
UNPLACED = NoticeKind("unplaced_mention", "mention", "could not find {} in the original text")


class _AnotherTextError(InputError):
    """Too little of a document is the gold's text to align it."""


def placeholders(length: int) -> tuple[str, ...]:
    """Make stand-in words for a gold file that has none."""
    return tuple(f"[{index}]" for index in range(length))


def prediction_of(draft: Draft, gold: Document, format: str, reading: Reading) -> Prediction:
    """Align one document with its gold, and return its prediction.

    `format` is the gold's format.
    """
    draft = replace(draft, place=draft.place._replace(key=draft.place.key or gold.key))
    if draft.choice:
        if not gold.question:
            raise draft.place.error("the row chooses between two names, and the gold has no names.")
        return Prediction((), gold.fingerprint, choice=draft.choice)
    length = len(draft.document.words) or draft.length or len(gold.words)
    draft.mentions = reading.all_within(draft.place, draft.mentions, length)
    draft.links = links_within(draft.links, length, draft.place, reading)
    carried, alignment = _in_gold_words(draft, gold, format, reading)
    if draft.cut_off and alignment.stops_at is None:
        # Only the provider tells, as of a list of strings. The answer got to its last mention.
        reached = max((end + 1 for _, end, _ in carried.mentions), default=0)
        stops_at = max(0, min(reached, len(gold.words) - 1))
        alignment = replace(alignment, refused=False, stops_at=stops_at)
    if carried.unplaced:
        alignment = replace(alignment, unplaced=carried.unplaced)
        reading.count(UNPLACED, gold.key, carried.unplaced)
    if alignment.refused:
        reading.count(REFUSED, gold.key)
    if alignment.stops_at is not None:
        reading.count(CUT_OFF, f"{gold.key}, at word {alignment.stops_at} of {len(gold.words):,}")
    entities = reading.entities(carried.mentions, gold, carried.shaped)
    return Prediction(
        entities,
        gold.fingerprint,
        detection=draft.detection if draft.document.words == gold.words else None,
        heads=carried.heads,
        alignment=None if alignment == Alignment() else alignment,
        answer=draft.answer or "",
        links=agreeing_links(carried.links, entities, gold, reading),
    )


def _in_gold_words(
    draft: Draft, gold: Document, format: str, reading: Reading
) -> tuple[Carried, Alignment]:
    words = draft.document.words
    as_given = Carried(draft.mentions, draft.shaped, dict(draft.document.heads), draft.links)
    if draft.quoted is not None and gold.words:
        return Carried(*place_quoted(draft.quoted, gold, reading)), Alignment()
    if words == gold.words:
        return as_given, Alignment()
    if draft.answer is not None and not words:
        return Carried([]), Alignment(refused=True)
    if not words or gold.words[:2] == placeholders(min(2, len(gold.words))):
        if (length := len(words) or draft.length or len(gold.words)) != len(gold.words):
            raise draft.place.error(
                f"there are {counted(length, 'word')} and the gold has {len(gold.words):,}. "
                "Without the text on both sides they cannot be aligned."
            )
        return as_given, Alignment()

    ours, theirs = Text(words), Text(gold.words)
    if len(words) == len(gold.words):
        differing = [i for i in range(len(words)) if ours.pieces[i] != theirs.pieces[i]]
        if not differing or (draft.rebuilt and _lost_in_subtokens(words, gold.words)):
            return as_given, Alignment()
        if draft.format == format == "conll":
            example = f"“{shorten(words[differing[0]])}” for {cite(gold, *[differing[0]] * 2)}"
            # A word that both have, in different places, shows that words were added or dropped.
            moved = {ours.pieces[i] for i in differing} & {theirs.pieces[i] for i in differing}
            if not moved and len(differing) <= SHARED * len(words):
                reading.count(BY_POSITION, example, len(differing))
                return as_given, Alignment(tuple(differing))
            if ours.letters != theirs.letters:
                try:
                    return _by_edits(draft, gold, ours, theirs, reading)
                except _AnotherTextError:
                    reading.count(UNRELATED, example)
                    return as_given, Alignment(tuple(differing))
    if ours.letters != theirs.letters or not gold.words:
        return _by_edits(draft, gold, ours, theirs, reading)
    if draft.answer is None:
        reading.count(BY_CHARACTERS, gold.key)
    return Carrier(ours, theirs).carry(draft, gold, reading), Alignment()


def _by_edits(
    draft: Draft, gold: Document, ours: Text, theirs: Text, reading: Reading
) -> tuple[Carried, Alignment]:
    from corefscope.formats.align import chat  # Clean files start without the edits' library.
    from corefscope.formats.align.edits import Edits

    if draft.answer is None:
        edits = Edits(ours, theirs, gold.sentence_starts)
        if not edits.shared or edits.shared < SHARED * len(ours.letters):
            raise _another_text(draft, ours, theirs, edits.shared)
        beyond = bisect_left(ours.bounds, edits.rest)
        if (
            edits.stops_at() is None
            and len(ours.words) - max(beyond, len(gold.words)) >= _BEYOND
            and any(start >= beyond for start, _, _ in draft.mentions)
        ):
            reading.count(GOLD_STOPS, f"{gold.key}, after word {len(gold.words):,}")
    else:
        edits = chat.edits_of_answer(draft, gold, ours, theirs)
        if not _is_an_attempt(draft, edits, len(ours.letters), len(theirs.letters)):
            if draft.mentions:
                reading.count(OTHER_TEXT, gold.key)
            return Carried([]), Alignment(refused=True)
        draft = chat.without_chat(draft, ours, edits, reading)

    rest = ours.letters[edits.rest : edits.rest + _QUOTATION // 2]
    loops = len(rest) == _QUOTATION // 2 and rest in ours.letters[: edits.rest]
    changed = edits.changed(before=draft.answer is None, after=draft.answer is None or loops)
    if changed:
        reading.count(BY_EDITS, cite(gold, changed[0], changed[0]))
    carried = Carrier(ours, theirs, edits).carry(draft, gold, reading)
    return carried, Alignment(changed, stops_at=edits.stops_at())


def _is_an_attempt(draft: Draft, edits: "Edits", letters: int, gold_letters: int) -> bool:
    """Chat and loops can outweigh the text itself, and a refusal may quote a little of it."""
    if not (draft.mentions or draft.shaped):
        return bool(edits.shared) and edits.shared >= min(SHARED * gold_letters, _BARE * letters)
    alike = edits.shared >= SHARED * min(letters, gold_letters)
    return bool(edits.shared) and (alike or edits.longest_passage >= _QUOTATION)


def _another_text(draft: Draft, ours: Text, theirs: Text, shared: int) -> InputError:
    here, there = ours.first_difference(theirs)
    error = draft.place.error(
        f"the text is not the gold's: {shared / max(1, len(ours.letters)):.0%} of it matches, and"
        f" aligning needs {SHARED:.0%}. The first difference is at gold word {there}: the gold has"
        f" “{_around(theirs.words, there)}” and this file has “{_around(ours.words, here)}”."
    )
    return _AnotherTextError(error.file, error.line, error.cause)


def _around(words: Sequence[str], word: int) -> str:
    text = shorten(" ".join(words[max(0, word - 3) : word + 4]), 120)
    return text + (" [end]" if word + 4 >= len(words) else "")


def _lost_in_subtokens(rebuilt: Sequence[str], words: Sequence[str]) -> bool:
    """Whether the words differ only by what a subword vocabulary loses."""

    def bare(word: str) -> str:
        kept = (c for c in letters(word) if unicodedata.category(c)[0] not in "MC")
        return "".join(kept).replace("#", "")

    return all(
        ours == theirs or "\ufffd" in ours or bare(ours) in (bare(theirs), "")
        for ours, theirs in zip(rebuilt, words, strict=True)
    )
