"""Which gold document each system document is: by key, else by text, never by order alone."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from corefscope.documents import Document
from corefscope.formats.align.characters import letters
from corefscope.formats.align.keys import spellings
from corefscope.formats.reading import Draft

_OPENING = 60
"""Letters. Documents that start alike for so long are taken to be one, so that the difference
between them is shown."""


def match_documents(drafts: Sequence[Draft], gold: Sequence[Document]) -> dict[int, int]:
    """Indices into `gold`, by index into `drafts`."""
    matcher = _Matcher(drafts, gold)
    matcher.by_key()
    matcher.by_text()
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
        self._undo_coincidences()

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
            if self._system_text(ours) in texts:
                del self.pairs[ours]

    def by_text(self) -> None:
        system, gold = self._system_text, self._gold_text
        self._pair(
            lambda i: system(i) and f"{self._drafts[i].document.key}\n{system(i)}",
            lambda i: f"{self._gold[i].key}\n{gold(i)}",
            in_order=True,
        )
        self._pair(system, gold, in_order=True)

        def unnamed(index: int) -> bool:
            draft = self._drafts[index]
            return not draft.document.key or keys[draft.document.key] != [index]

        keys = _groups(range(len(self._drafts)), lambda i: self._drafts[i].document.key)
        self._pair(
            lambda i: system(i)[:_OPENING] if unnamed(i) else "", lambda i: gold(i)[:_OPENING]
        )
        self._pair(
            lambda i: system(i)[-_OPENING:] if unnamed(i) else "", lambda i: gold(i)[-_OPENING:]
        )
        if len(self._drafts) == len(self._gold) == 1 and unnamed(0):
            self.pairs[0] = 0
