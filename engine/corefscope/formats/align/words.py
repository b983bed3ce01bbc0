"""Align all of a system's documents with the gold's keys and words."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from corefscope.documents import Corpus, Prediction
from corefscope.formats.align.characters import letters
from corefscope.formats.align.documents import match_documents
from corefscope.formats.align.keys import spellings
from corefscope.formats.align.shifts import note_mismatch
from corefscope.formats.align.texts import prediction_of
from corefscope.formats.marked.answers import BROKEN_MARK, as_one
from corefscope.formats.reading import Draft, NoticeKind, Reading, Tally, shorten, some
from corefscope.problems import InputError, Notice, counted

REPEATED_DOCUMENT = NoticeKind(
    "repeated_document", "repeated document", "left out {} with the same answer as the first"
)
TWO_ANSWERS = NoticeKind(
    "repeated_document",
    "document",
    "has {} again, with a different answer",
    "Keep only the one that is meant.",
    anyway="scores the first of each",
)
GOLD_COPY = NoticeKind(
    "repeated_key",
    "document",
    "has one answer for {} that the gold has twice, so the copy would count as missed",
    "Remove the copy from the gold.",
    anyway="scores the copy as empty",
)
_SAME_AS_GOLD = 0.9
"""Systems get far less than this share of their entities exactly right."""
_CHAT = 2000
"""Characters that an answer may have around its text."""


def align(
    drafts: Sequence[Draft], gold: Corpus, reading: Reading, file: str
) -> tuple[dict[str, Prediction], str | None]:
    """The predictions by gold key, and the split that they cover."""
    drafts = _without_repeats(drafts, gold, reading)
    pairs = match_documents(drafts, gold.documents)
    if len(set(pairs.values())) <= 1 and (one := _one_answer(drafts, gold, reading)):
        drafts, pairs = [one[0]], {0: one[1]}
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
        predictions[document.key] = prediction_of(drafts[ours], document, gold.format, reading)

    note_mismatch(predictions, gold, reading)
    if reading.unread_prediction:
        _check_not_the_gold(predictions, gold, reading)
    if sum(d.answer is not None and bool(d.mentions) for d in drafts) > 1 and all(
        own.alignment and own.alignment.refused for own in predictions.values()
    ):
        raise InputError(file, None, f"no answer has the text of its document in {gold.label}.")
    covered = (name for name, keys in gold.splits.items() if set(keys) == set(predictions))
    split = next(covered, None)
    missing = [key for key in gold.by_key if key not in predictions]
    if missing and split is None:
        check_not_copies(missing, predictions, gold, reading)
        lacked = counted(len(missing), "gold document")
        text = f"lacks {lacked}, scored as empty: {some(missing)}."
        reading.remark(Notice("missing_documents", text, len(missing), missing[0]))
    scored = {_identity(drafts[index]): drafts[index] for index in pairs} if unpaired else {}
    extra = []
    for draft in unpaired:
        if any(identity := _identity(draft)) and (first := scored.get(identity)):
            _count_repeat(first, draft, reading)
        else:
            extra.append(draft)
    if extra:
        left_out = counted(len(extra), "document")
        names = some(draft.document.key or f"(line {draft.place.line or 1})" for draft in extra)
        text = f"left out {left_out} with no gold document to go with: {names}."
        keyless = not extra[0].document.key
        reading.remark(Notice("extra_documents", text, len(extra), _name(extra[0]), keyless))
    return predictions, split or gold.split


def _one_answer(lines: Sequence[Draft], gold: Corpus, reading: Reading) -> tuple[Draft, int] | None:
    """A text file has a document a line, unless its lines together are one gold document."""
    if len(lines) < 2 or any(line.answer is None or line.document.key for line in lines):
        return None
    trial = replace(reading)
    whole = as_one(lines, trial)
    for key in (Path(whole.place.file).stem, ""):
        whole.document = replace(whole.document, key=key)
        if (index := match_documents([whole], gold.documents).get(0)) is not None:
            ours, theirs = (len("".join(d.words)) for d in (whole.document, gold.documents[index]))
            if ours <= 1.5 * theirs + _CHAT:
                reading.forget(BROKEN_MARK)
                return as_one(lines, reading), index
    return None


def _without_repeats(drafts: Sequence[Draft], gold: Corpus, reading: Reading) -> Sequence[Draft]:
    """Keep the first of the documents that can only be meant for the same gold document.

    These have its key, and no text of their own to go by: none at all, or a language model's.
    """
    keys = [spellings(draft.document.key)[2] for draft in drafts]
    if len(set(keys)) == len(keys):
        return drafts
    in_gold = Counter(spellings(_unnumbered(key))[2] for key in gold.by_key)
    firsts: dict[str, Draft] = {}
    kept = []
    for key, draft in zip(keys, drafts, strict=True):
        by_key_alone = draft.answer is not None or not draft.document.words
        if by_key_alone and in_gold[key] == 1 and firsts.setdefault(key, draft) is not draft:
            _count_repeat(firsts[key], draft, reading)
        else:
            kept.append(draft)
    return kept


def _count_repeat(first: Draft, again: Draft, reading: Reading) -> None:
    notice_kind = REPEATED_DOCUMENT if first.says_the_same(again) else TWO_ANSWERS
    reading.count(notice_kind, f"{_name(again)}, in {_line(first)} and {_line(again)}")


def _check_not_the_gold(
    predictions: Mapping[str, Prediction], gold: Corpus, reading: Reading
) -> None:
    """Refuse to score the gold against itself, where the prediction is in a field not read."""
    right: list[bool] = []
    for key, prediction in predictions.items():
        golds = set(gold.by_key[key].entities)
        right += (entity in golds for entity in prediction.entities if len(entity) > 1)
    if sum(right) >= _SAME_AS_GOLD * len(right):
        name = shorten(reading.unread_prediction)
        held = "the gold's own entities" if right else "no entity"
        text = (
            f"the field that is read holds {held}, so the prediction seems to be in “{name}”. "
            "Rename that to “predicted_clusters”, or to “response” if it quotes the text."
        )
        flags = f"Or give --fields {shlex.quote(f'clusters={name}')}."
        notice = Notice("unread_entities", text, example=name, flags=flags)
        reading.remark(notice, anyway="scores the field that is read")


def check_not_copies(
    missing: Sequence[str], predictions: Mapping[str, Prediction], gold: Corpus, tally: Tally
) -> None:
    """Refuse to count a gold document as missing when it only repeats one that was answered."""
    for key in missing:
        first = _unnumbered(key)
        if first in predictions and gold.by_key[first].words == gold.by_key[key].words:
            tally.count(GOLD_COPY, first)


def _unnumbered(key: str) -> str:
    """A gold's key as its file has it. Repeated keys are numbered when they are read: `key#2`."""
    return re.sub(r"#\d+$", "", key)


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


def _identity(draft: Draft) -> tuple[str, str]:
    """Its key and its text, however each is spelt."""
    return spellings(draft.document.key)[2], "".join(map(letters, draft.document.words))


def _line(draft: Draft) -> str:
    return f"{Path(draft.place.file).name}, line {draft.place.line or 1}"


def _name(draft: Draft) -> str:
    opening = shorten(" ".join(draft.document.words[:6]))
    unnamed = f"“{opening}…”" if opening else "one with no text and no “doc_key”"
    return draft.document.key or f"{unnamed} (line {draft.place.line or 1})"
