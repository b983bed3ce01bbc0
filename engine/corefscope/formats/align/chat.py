"""Telling an answer's marked text from the chat around it, which may quote it and have marks."""

from bisect import bisect_right
from dataclasses import replace

from corefscope.documents import Document
from corefscope.formats.align.characters import Text
from corefscope.formats.align.edits import Edits
from corefscope.formats.reading import Draft, NoticeKind, Reading

IN_CHAT = NoticeKind("mention_in_chat", "mention", "left out {} in the chat around the text")

_OPENING = 12
"""Letters. A line may begin the text if it has so many from the gold's first words."""
_FIRST_WORDS = 8
_LINE_OPENING = 200
_TRIES = 4


def edits_of_answer(draft: Draft, gold: Document, ours: Text, theirs: Text) -> Edits:
    """Align an answer with the gold, skipping any opening lines that only quote the text."""
    if not draft.mentions:
        return Edits(ours, theirs, gold.sentence_starts)
    first_mark = ours.bounds[min(draft.mentions)[0]]
    echo = ours.letters.find(theirs.letters, 0, first_mark)
    after_echo = echo + len(theirs.letters) if echo >= 0 else 0
    edits = Edits(ours, theirs, gold.sentence_starts, after_echo)
    lines = _lines(draft, ours)
    marked = {bisect_right(lines, ours.bounds[start]) - 1 for start, _, _ in draft.mentions}
    openings = [theirs.letters[at : at + _OPENING] for at in theirs.bounds[:-1][:_FIRST_WORDS]]
    openings = [opening for opening in openings if len(opening) == _OPENING]

    def may_begin(line: int) -> bool:
        opening = ours.letters[lines[line] : lines[line + 1]][:_LINE_OPENING]
        return lines[line] <= first_mark < lines[line + 1] or any(o in opening for o in openings)

    def merit(edits: Edits) -> tuple[int, int]:
        """Shared letters that are not in a line of bare quotation; then the fewest pieces."""
        shared = 0
        for link in edits.links:
            low, high = (bisect_right(lines, at) - 1 for at in (link.start, link.stop - 1))
            for line in marked.intersection(range(low, high + 1)) if link.same else ():
                shared += min(link.stop, lines[line + 1]) - max(link.start, lines[line])
        return shared, -len(edits.links)

    begun = edits.links[0].start if edits.links else len(ours.letters)
    later = (line for line in range(len(lines) - 1) if lines[line] > begun)
    starts = [lines[line] for line in later if may_begin(line)][:_TRIES]
    others = [Edits(ours, theirs, gold.sentence_starts, start) for start in starts]
    return max(edits, *others, key=merit) if others else edits


def without_chat(draft: Draft, ours: Text, edits: Edits, reading: Reading) -> Draft:
    """Drop the marks on lines before or after the text, which are a legend or an example."""
    lines = _lines(draft, ours)
    low = lines[bisect_right(lines, edits.links[0].start) - 1]
    high = lines[bisect_right(lines, edits.rest - 1)]
    kept = [m for m in draft.mentions if low <= ours.bounds[m[1]] and ours.bounds[m[0]] < high]
    if len(kept) < len(draft.mentions):
        reading.count(IN_CHAT, draft.place.key, len(draft.mentions) - len(kept))
    return replace(draft, mentions=kept)


def _lines(draft: Draft, ours: Text) -> list[int]:
    """The letter at which each starts, and one past the end."""
    starts = {0, *(ours.bounds[word] for word in draft.document.sentence_starts)}
    return [*sorted(starts), len(ours.letters) + 1]
