"""Match each system document to a gold document: by key, else by text, never by order alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise

from corefscope.documents import Document
from corefscope.formats.align.characters import Text, letters
from corefscope.formats.align.keys import as_custom_id, spellings
from corefscope.formats.align.twins import bare_text, is_another_sentence, is_twin
from corefscope.formats.reading import Draft

_GRAM = 16
"""Letters. Texts are alike if many of the gold's first words go on alike for so long."""
_GOLD_WORDS = 150
_OUR_LETTERS = 2000
_SURE = 20
"""So many grams outweigh a key that has nothing in common with the gold's."""
_COMMON = 8
"""A gram that so many documents have tells nothing."""


def match_documents(drafts: Sequence[Draft], gold: Sequence[Document]) -> dict[int, int]:
    """Give the index into `gold` for each index into `drafts`."""
    matcher = _Matcher(drafts, gold)
    matcher.by_key()
    matcher.by_line()
    matcher.by_text()
    matcher.by_likeness()
    matcher.by_neighbours()
    matcher.by_elimination()
    return matcher.pairs


def _groups(indices: Iterable[int], label: Callable[[int], str]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for index in indices:
        if name := label(index):
            groups[name].append(index)
    return groups


class _Matcher:
    def __init__(self, drafts: Sequence[Draft], gold: Sequence[Document]) -> None:
        self.pairs: dict[int, int] = {}
        self._drafts = drafts
        self._gold = gold
        self._are_lines = False
        """Whether they are answers whose keys, if they have any, are not the gold's."""
        self._keys = Counter(draft.document.key for draft in drafts)
        self._system_text = cache(lambda i: "".join(map(letters, drafts[i].document.words)))
        self._gold_text = cache(lambda i: "".join(map(letters, gold[i].words)))

    def _pair(
        self, system: Callable[[int], str], gold: Callable[[int], str], *, in_order: bool = False
    ) -> None:
        """Pairs the unpaired documents that have the same label, where no others have it."""
        ours = _groups((i for i in range(len(self._drafts)) if i not in self.pairs), system)
        if not ours:
            return
        taken = set(self.pairs.values())
        theirs = _groups((i for i in range(len(self._gold)) if i not in taken), gold)
        for label, group in ours.items():
            others = theirs.get(label, [])
            if in_order or len(group) == len(others) == 1:
                self.pairs.update(zip(group, others, strict=False))

    def by_key(self) -> None:
        system = cache(lambda i: spellings(self._drafts[i].document.key))
        gold = cache(lambda i: spellings(self._gold[i].key))
        self._pair(lambda i: self._drafts[i].document.key, lambda i: self._gold[i].key)
        # A gold key that ends in a number of its own (`doc_7`) meets `doc_7_0` at the third.
        for ours, theirs in ((1, 1), (2, 2), (2, 1), (3, 3)):
            self._pair(lambda i: system(i)[ours], lambda i: gold(i)[theirs])  # noqa: B023
        custom = cache(lambda i: spellings(as_custom_id(self._gold[i].key)))
        for ours, theirs in ((0, 0), (2, 2), (2, 1)):
            self._pair(lambda i: system(i)[ours], lambda i: custom(i)[theirs])  # noqa: B023
        self._undo_coincidences()
        self._are_lines = not self.pairs and all(d.answer is not None for d in self._drafts)

    def _undo_coincidences(self) -> None:
        """Keys such as 0, 1, 2 can agree by chance: the text then belongs to another document."""
        doubtful = [
            ours
            for ours, theirs in self.pairs.items()
            if self._drafts[ours].document.words not in ((), self._gold[theirs].words)
            and self._system_text(ours) != self._gold_text(theirs)
        ]
        texts = set(map(self._gold_text, range(len(self._gold)))) if doubtful else set()
        for ours in doubtful:
            theirs, key = self.pairs[ours], self._drafts[ours].document.key
            named = (
                spellings(key)[2] == spellings(self._gold[theirs].key)[2] and not key.isdecimal()
            )
            if self._system_text(ours) in texts or (not named and self._is_twin(ours, theirs)):
                del self.pairs[ours]

    def _is_twin(self, ours: int, theirs: int) -> bool:
        return is_twin(self._drafts[ours], self._gold[theirs])

    def by_line(self) -> None:
        """With a line for each gold document, an answer is its own line's if its text agrees."""
        if len(self._drafts) != len(self._gold) or not self._are_lines:
            return
        texts = set(map(self._gold_text, range(len(self._gold))))
        for index, gold in enumerate(self._gold):
            text, grams = self._system_text(index), _grams(gold.words)
            if not text:
                continue
            if text in texts:
                agrees = text == self._gold_text(index)
            else:
                opening = text[:_OUR_LETTERS]
                agrees = 2 * sum(gram in opening for gram in grams) > len(grams)
            if agrees and not self._is_twin(index, index):
                self.pairs[index] = index

    def by_text(self) -> None:
        system, gold = self._system_text, self._gold_text
        self._pair(
            lambda i: system(i) and f"{self._drafts[i].document.key}\n{system(i)}",
            lambda i: f"{self._gold[i].key}\n{gold(i)}",
            in_order=True,
        )
        self._pair(system, gold, in_order=True)
        self._pair(
            lambda i: bare_text(self._drafts[i].document.words),
            lambda i: bare_text(self._gold[i].words),
            in_order=True,
        )

    def by_likeness(self) -> None:
        """A text with small edits goes to the gold text that it is most like, if that is free.

        One with a key of its own must be very like it.
        """
        unpaired = [i for i in range(len(self._drafts)) if i not in self.pairs]
        if not (unpaired := [i for i in unpaired if self._drafts[i].document.words]):
            return
        taken = set(self.pairs.values())
        if len(taken) == len(self._gold):
            return
        grams = {i: _grams(doc.words) for i, doc in enumerate(self._gold)}
        owners = defaultdict(list)
        for theirs, own in grams.items():
            for gram in own:
                owners[gram].append(theirs)
        candidates = []
        for ours in unpaired:
            text = self._system_text(ours)[:_OUR_LETTERS]
            shared = owners.keys() & {text[at : at + _GRAM] for at in range(len(text))}
            rare = (g for g in shared if sum(i not in taken for i in owners[g]) < _COMMON)
            votes = Counter(i for gram in rare for i in owners[gram])
            words = len(self._drafts[ours].document.words)
            distances = {
                theirs: _distance(text, self._gold_text(theirs))
                for theirs, count in votes.most_common(2 * _COMMON)
                if 4 * count >= min(len(grams[theirs]), words)
            }
            least = min(distances.values(), default=0)
            candidates += [(least, ours, i, votes[i]) for i in distances if distances[i] == least]
        for _, ours, theirs, count in sorted(candidates):
            free = ours not in self.pairs and theirs not in taken
            if not free or is_another_sentence(self._drafts[ours], self._gold[theirs]):
                continue
            if self._unnamed(ours) or self._is_edition(ours, theirs, count):
                self.pairs[ours] = theirs
                taken.add(theirs)

    def _unnamed(self, index: int) -> bool:
        key = self._drafts[index].document.key
        return not key or self._keys[key] > 1

    def _is_edition(self, ours: int, theirs: int, grams: int) -> bool:
        """Short texts made from one template are alike, and yet are different documents."""
        from corefscope.formats.align.edits import Edits

        document, gold = self._drafts[ours].document, self._gold[theirs]
        names = [set(re.findall(r"[^\W\d_]{3,}", d.key.casefold())) for d in (document, gold)]
        if grams < _SURE and not (names[0] and names[0] <= names[1]):
            return False
        shared = Edits(Text(document.words), Text(gold.words)).shared
        return shared >= 0.8 * min(len(self._system_text(ours)), len(self._gold_text(theirs)))

    def by_neighbours(self) -> None:
        """A refusal has neither key nor text. It fills the gap between the answers around it."""
        drafts, taken = self._drafts, set(self.pairs.values())
        if len(drafts) == len(self._gold) == 1 and self._unnamed(0) and not self._is_twin(0, 0):
            self.pairs[0] = 0
        if not self._are_lines or not (known := sorted(self.pairs.items())):
            return
        ends = [(-1, -1), *known, (len(drafts), len(self._gold))]
        for (low, gold_low), (high, gold_high) in pairwise(ends):
            gap = range(gold_low + 1, gold_high)
            if len(gap) == high - low - 1 and taken.isdisjoint(gap):
                filled = zip(range(low + 1, high), gap, strict=True)
                self.pairs.update(pair for pair in filled if not self._is_twin(*pair))
                taken.update(gap)

    def by_elimination(self) -> None:
        """As many answers without marks as documents are left: all score alike in any order."""
        left = [i for i in range(len(self._drafts)) if i not in self.pairs]
        free = sorted(set(range(len(self._gold))) - set(self.pairs.values()))
        bare = not any(self._drafts[i].mentions or self._drafts[i].quoted for i in left)
        if self._are_lines and self.pairs and bare and len(left) == len(free):
            self.pairs.update(zip(left, free, strict=True))


def _distance(opening: str, gold: str) -> float:
    """From 0 to 1. A text that stops early is measured against about as much of the gold's."""
    from rapidfuzz.distance import Indel  # Clean files start without it.

    return Indel.normalized_distance(opening, gold[: len(opening) * 5 // 4])


def _grams(words: Sequence[str]) -> set[str]:
    text = Text(words[:_GOLD_WORDS])
    return {text.letters[at : at + _GRAM] for at in text.bounds if at + _GRAM <= len(text.letters)}
