"""A system's documents in the gold's keys and words."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from corefscope.documents import Corpus, Document, Prediction
from corefscope.formats.align.characters import Text, letters
from corefscope.formats.align.documents import match_documents
from corefscope.formats.align.keys import spellings
from corefscope.formats.align.shifts import shift_notice
from corefscope.formats.reading import Draft, Listed, Oddity, Reading, cite, shorten, some
from corefscope.problems import InputError, Notice, counted

BY_POSITION = Oddity(
    "aligned_by_position",
    "word",
    "the text differs from the gold's in {}; aligned by position, as the reference scorer does",
)
BY_CHARACTERS = Oddity(
    "aligned_by_characters",
    "document",
    "aligned {} by characters, as the gold is tokenised otherwise",
)
REPEATED_DOCUMENT = Oddity(
    "repeated_document", "repeated document", "left out {}, scoring the first of each"
)
OFF_WORDS = Oddity(
    "widened_mention", "mention", "widened {} to whole gold words, having an edge inside one"
)


def placeholders(length: int) -> tuple[str, ...]:
    """The words of a gold file that has none."""
    return tuple(f"[{index}]" for index in range(length))


def align(
    drafts: Sequence[Draft], gold: Corpus, reading: Reading, file: str
) -> tuple[dict[str, Prediction], str | None]:
    """The predictions by gold key, and the split that they cover."""
    pairs = match_documents(drafts, gold.documents)
    unpaired = [draft for index, draft in enumerate(drafts) if index not in pairs]
    _check_told_apart(unpaired, gold)
    if not pairs:
        raise InputError(
            file,
            None,
            f"has no document in common with {gold.label}, by key or by text. It has "
            f"{some(map(_name, drafts), 3)}; the gold has {some(gold.by_key, 3)}.",
        )
    predictions = {}
    for ours, theirs in sorted(pairs.items(), key=lambda pair: pair[1]):
        document = gold.documents[theirs]
        mentions = _in_gold_words(drafts[ours], document, gold.format, reading)
        entities = reading.entities(mentions, document)
        predictions[document.key] = Prediction(entities, document.fingerprint)

    if shifted := shift_notice(predictions, gold):
        reading.remark(shifted)
    covered = (name for name, keys in gold.splits.items() if set(keys) == set(predictions))
    split = next(covered, None)
    missing = [key for key in gold.by_key if key not in predictions]
    if missing and split is None:
        lacked = counted(len(missing), "gold document")
        text = f"lacks {lacked}, scored as empty: {some(missing)}."
        reading.remark(Notice("missing_documents", text, len(missing), missing[0]))
    scored = {_identity(drafts[index]) for index in pairs} if unpaired else set()
    extra = []
    for draft in unpaired:
        if _identity(draft) in scored:
            reading.count(REPEATED_DOCUMENT, f"{_name(draft)}, in {_line(draft)}")
        else:
            extra.append(draft)
    if extra:
        left_out = counted(len(extra), "document")
        names = some(draft.document.key or f"(line {draft.place.line or 1})" for draft in extra)
        text = f"left out {left_out} with no gold document to go with: {names}."
        keyless = not extra[0].document.key
        reading.remark(Notice("extra_documents", text, len(extra), _name(extra[0]), keyless))
    return predictions, split or gold.split


def _check_told_apart(unpaired: Sequence[Draft], gold: Corpus) -> None:
    """Two predictions for one gold key, without text, could be matched only by their order."""
    wordless = [draft for draft in unpaired if draft.document.key and not draft.document.words]
    wanted = {spellings(key)[2] for key in gold.by_key} if wordless else set()
    firsts: dict[str, Draft] = {}
    for draft in wordless:
        key = spellings(draft.document.key)[2]
        if key in wanted and (first := firsts.setdefault(key, draft)) is not draft:
            raise draft.place.error(
                f"the key is also that of {_line(first)}, and there is no text to tell which "
                "document is meant. Remove or rename one."
            )


def _identity(draft: Draft) -> tuple[str, tuple[str, ...]]:
    return draft.document.key, draft.document.words


def _line(draft: Draft) -> str:
    return f"{Path(draft.place.file).name}, line {draft.place.line or 1}"


def _name(draft: Draft) -> str:
    opening = shorten(" ".join(draft.document.words[:6]))
    unnamed = f"“{opening}…”" if opening else "one with no text and no “doc_key”"
    return draft.document.key or f"{unnamed} (line {draft.place.line or 1})"


def _in_gold_words(draft: Draft, gold: Document, format: str, reading: Reading) -> list[Listed]:
    words = draft.document.words
    place = draft.place._replace(key=draft.place.key or gold.key)
    length = len(words) or draft.length or len(gold.words)
    mentions = [mention for mention in draft.mentions if reading.within(place, mention, length)]
    if words == gold.words:
        return mentions
    if not words or gold.words[:2] == placeholders(min(2, len(gold.words))):
        if length != len(gold.words):
            raise place.error(
                f"there are {counted(length, 'word')} and the gold has {len(gold.words):,}. "
                "Without the text on both sides they cannot be aligned."
            )
        return mentions

    ours, theirs = Text(words), Text(gold.words)
    if length == len(gold.words):
        differing = [i for i in range(length) if ours.pieces[i] != theirs.pieces[i]]
        if not differing or (draft.rebuilt and _lost_in_subtokens(words, gold.words)):
            return mentions
        if draft.format == format == "conll":
            example = f"“{shorten(words[differing[0]])}” for {cite(gold, *[differing[0]] * 2)}"
            reading.count(BY_POSITION, example, len(differing))
            return mentions
    if ours.letters != theirs.letters or not gold.words:
        here, there = ours.first_difference(theirs)
        raise place.error(
            f"the text is not the gold's. The first difference is at gold word {there}: the gold "
            f"has “{_around(gold.words, there)}” and this file has “{_around(words, here)}”."
        )
    reading.count(BY_CHARACTERS, gold.key)
    carried = []
    for start, end, entity in mentions:
        first, last, exact = ours.carry(start, end, theirs)
        if not exact:
            own = shorten(" ".join(words[start : min(end + 1, start + 60)]))
            reading.count(OFF_WORDS, f"“{own}” became {cite(gold, first, last)}")
        carried.append((first, last, entity))
    return carried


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
