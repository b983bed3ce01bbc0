"""Diagnose why few of a file's mentions match the gold's, instead of just scoring it low."""

import re
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

from corefscope.documents import Corpus, Document, Mention, Prediction, Run
from corefscope.formats.align.drift import Drift, Sample
from corefscope.formats.reading import Tally, some
from corefscope.problems import Notice, counted

_SAMPLE = 2000
_LAST = 30
"""Mentions at a document's end."""
_FEWEST = 5
# What would repair each mention's start and end, and what it says of the file.
_SHIFTS = {
    (0, -1): "ended one word earlier",
    (0, 1): "ended one word later",
    (-1, -1): "were one word earlier",
    (1, 1): "were one word later",
    (-1, -2): "started one word earlier and ended two earlier",
    (-2, -2): "were two words earlier",
    (2, 2): "were two words later",
    (-3, -3): "were three words earlier",
    (3, 3): "were three words later",
}
_FAR_SHIFTS = {
    (n, n): f"were {abs(n)} words {'later' if n > 0 else 'earlier'}"
    for n in (*range(-12, -3), *range(4, 13))
}
"""As after a title or a prompt. They are tried only on documents that hardly match."""
_UNMATCHED, _HARDLY = 4, 0.25
"""A document with so many mentions, and under this share of them the gold's, hardly matches."""
_RARELY = 0.1
"""Under this share of mentions that are the gold's, a score needs a reason."""
_HOW = "Check how the file was written: --format, --fields and --offsets say how it is read."
_ANYWAY = "scores the offsets as they stand"
_WARNED_OF = re.compile("offsets (look off by one|likely count|are shifted|drift)")
"""A stored warning is known by its words, since format version 1 has no codes."""


class _Evidence(NamedTuple):
    """What a shift must put on the gold's mentions to be believed."""

    mentions: int
    share: float
    gain: int
    """As a multiple of those that are there without it."""


_IN_A_FILE = _Evidence(_FEWEST, 1 / 3, 2)
_IN_A_DOCUMENT = _Evidence(2 * _FEWEST, 0.6, 5)
"""Stricter, since one of many documents may look shifted by chance."""


def note_mismatch(predictions: Mapping[str, Prediction], gold: Corpus, tally: Tally) -> None:
    """Refuse offsets that are shifted or in another unit, and warn of other boundaries."""
    answers = any(prediction.answer for prediction in predictions.values())
    if not answers and (shifted := _shifted(predictions, gold)):
        tally.remark(shifted, anyway=_ANYWAY)
    elif rare := _rarely_the_golds(predictions, gold, answers=answers):
        tally.remark(rare, anyway=_ANYWAY if rare.flags == _HOW else "")


def has_doubted_offsets(run: Run) -> bool:
    """Whether a run was stored with a warning about its offsets, but without `--lenient`."""
    warnings = [notice for notice in run.notices if _WARNED_OF.search(notice.text)]
    return bool(warnings) and not any("--lenient" in notice.flags for notice in warnings)


def _listed(predictions: Mapping[str, Prediction]) -> Sample:
    listed = ((key, span) for key, p in predictions.items() for e in p.entities for span in e)
    return list(islice(listed, _SAMPLE))


def _placed(sample: Sample) -> Sample:
    return [(key, s) for key, s in sample if not (isinstance(s, Mention) and s.unplaced)]


def _marked(gold: Corpus, sample: Sample) -> dict[str, set[tuple[int, int]]]:
    return {
        key: set(map(itemgetter(0, 1), chain(*gold.by_key[key].entities)))
        for key in {key for key, _ in sample}
    }


def _shifted(predictions: Mapping[str, Prediction], gold: Corpus) -> Notice | None:
    """Look for a shift or a drift in the whole file, and then for a shift in parts of it.

    Documents that hardly match may be one bad part of a merged file, and a lost word shows at its
    document's end.
    """
    sample = _placed(_listed(predictions))
    if shift := _best_shift(sample, gold, _IN_A_FILE):
        return Notice("shifted_offsets", f"the offsets are shifted: {shift}.", flags=_HOW)
    drift = Drift(sample, gold)
    if how := drift.by_uncounted_words():
        return Notice("shifted_offsets", f"the offsets drift: {how}.", flags=_HOW)
    if in_part := _shifted_in_part(predictions, gold):
        return in_part
    # Head words lie beside many a one-word mention, so one document's may fit a shift by chance.
    are_heads = (
        len(predictions) > 1
        and all(span.width == 1 for _, span in sample)
        and drift.share_matched < _HARDLY
    )
    for key, prediction in () if are_heads else predictions.items():
        last = sorted(chain(*prediction.entities), key=itemgetter(0))[-_LAST:]
        if shift := _best_shift(_placed([(key, span) for span in last]), gold, _IN_A_DOCUMENT):
            text = (
                f"the offsets are shifted by the end of {key}: there, {shift}. This file or the "
                "gold may have lost a word."
            )
            return Notice("shifted_offsets", text, example=key)
    if how := drift.by_position():
        return Notice("shifted_offsets", f"the offsets drift: {how}.", flags=_HOW)
    return None


def _shifted_in_part(predictions: Mapping[str, Prediction], gold: Corpus) -> Notice | None:
    poor = {key: p for key, p in predictions.items() if _hardly_matches(p, gold.by_key[key])}
    sample = _placed(_listed(poor))
    how = _best_shift(sample, gold, _IN_A_DOCUMENT, _SHIFTS | _FAR_SHIFTS)
    if not how and len(poor) < len(predictions):
        drift = Drift(sample, gold)
        how = drift.by_uncounted_words() or drift.by_position()
    if not how:
        return None
    which = f"{counted(len(poor), 'document')} ({some(poor, 3)})"
    text = f"the offsets are shifted in {which}: there, {how}."
    return Notice("shifted_offsets", text, len(poor), next(iter(poor)), flags=_HOW)


def _hardly_matches(prediction: Prediction, document: Document) -> bool:
    spans = set(map(itemgetter(0, 1), chain(*prediction.entities)))
    golds = map(itemgetter(0, 1), chain(*document.entities))
    return len(spans) >= _UNMATCHED and len(spans.intersection(golds)) < _HARDLY * len(spans)


def _best_shift(
    sample: Sample, gold: Corpus, needed: _Evidence, shifts: Mapping[tuple[int, int], str] = _SHIFTS
) -> str:
    """Describe the shift that puts most mentions on the gold's, or "" if it puts too few."""
    marked = _marked(gold, sample)

    def matches(shift: tuple[int, int]) -> int:
        return sum((s[0] + shift[0], s[1] + shift[1]) in marked[key] for key, s in sample)

    as_given, size = matches((0, 0)), len(sample)
    if 2 * as_given >= size:
        return ""
    # Head words grow into mentions if one end moves, and are no fault.
    heads = all(span.width == 1 for _, span in sample)
    counts = {shift: matches(shift) for shift in shifts if not heads or shift[0] == shift[1]}
    best = max(counts, key=counts.__getitem__)
    # Where most words are mentions, any shift finds many by chance.
    chance = sorted(counts.values())[(len(counts) - 1) // 2]
    least = max(needed.mentions, needed.share * size, needed.gain * as_given, 3 * chance)
    if (shifted := counts[best]) < least:
        return ""
    return (
        f"{as_given / size:.0%} of the mentions are the gold's, and {shifted / size:.0%} would be "
        f"if they {shifts[best]}"
    )


def _rarely_the_golds(
    predictions: Mapping[str, Prediction], gold: Corpus, *, answers: bool
) -> Notice | None:
    sample = _listed(predictions)
    marked, placed, size = _marked(gold, sample), _placed(sample), len(sample)
    as_given = sum((span.start, span.end) in marked[key] for key, span in placed)
    # A system that marks every phrase finds a sparse gold's few mentions among its many.
    fewer = min(size, sum(map(len, marked.values())))
    if size < _FEWEST or as_given >= _RARELY * fewer:
        return None
    if 2 * len(placed) < size:
        cause, flags = "Most are not in the gold's text: it may be for other documents.", ""
    else:
        cause, flags = _likely_cause(placed, marked, gold, answers=answers)
    if flags == _HOW and _links_equal_words(predictions, gold):
        cause, flags = "The offsets seem right, since most linked mentions have equal words.", ""
    text = f"only {as_given / size:.0%} of the mentions are the gold's. {cause}"
    return Notice("mentions_rarely_match", text, size - as_given, flags=flags)


def _links_equal_words(predictions: Mapping[str, Prediction], gold: Corpus) -> bool:
    """Whether most mentions repeat another of their entity, as under wrong offsets they do not."""
    entities = [(gold.by_key[key].words, e) for key, p in predictions.items() for e in p.entities]

    def repeats(shift: int) -> int:
        return sum(
            len(entity)
            - len({" ".join(words[s[0] + shift : s[1] + shift + 1]).casefold() for s in entity})
            for words, entity in entities
        )

    as_given, n_links = repeats(0), sum(len(entity) - 1 for _, entity in entities)
    # In a text whose words are masked, any offsets give equal words.
    return 2 * as_given > max(n_links, _FEWEST) and as_given > 1.5 * repeats(3)


def _likely_cause(
    sample: Sample, marked: Mapping[str, set[tuple[int, int]]], gold: Corpus, *, answers: bool
) -> tuple[str, str]:
    """A sentence, and the flag that may help."""

    def mostly(answers: Iterable[bool]) -> bool:
        return sum(answers) >= 0.7 * len(sample)

    starts = {(key, start) for key, spans in marked.items() for start, _ in spans}
    ends = {(key, end) for key, spans in marked.items() for _, end in spans}
    inside = {(key, w) for key, spans in marked.items() for a, b in spans for w in range(a, b + 1)}
    if mostly(span.width == 1 and (key, span.start) in inside for key, span in sample):
        cause = "Most are one word inside a gold mention, so they are likely head words."
        return cause, "--match head scores them as such."
    if mostly((key, span.start) in starts or (key, span.end) in ends for key, span in sample):
        cause = (
            "Most share one end with a gold mention: the file likely draws mention boundaries"
            " differently."
        )
        return cause, "--match head or --match partial allows for that."
    if answers:
        return "The answers likely mark something other than this gold's mentions.", ""
    longest = {key: max(s.width for s in gold.by_key[key].sentences) for key in marked}
    long = all(len(gold.by_key[key].words) > 2 * words for key, words in longest.items())
    if long and all(span.end < longest[key] for key, span in sample):
        return "All lie at the start of their document, so offsets likely count by sentence.", _HOW
    return (
        "The offsets likely count something other than the gold's words: characters, subtokens, "
        "or the words of another tokenisation or another document. A random baseline looks the "
        "same.",
        _HOW,
    )
