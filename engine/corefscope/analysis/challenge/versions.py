"""The versions of one passage in a challenge set, which are recognised by their keys.

They are resampled together.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corefscope.documents import Corpus
from corefscope.metrics.overlaps import Floats

_COUNTER_GAP = re.compile(r"(.+)-(control|swap-[12])")
_WINOBIAS = re.compile(r"nw/(dev|test)_(type[12])/(not_)?stereotype//(\d+)(?:_0)?")

ORIGINAL = "original"
VERSIONS = {
    ORIGINAL: "Original",
    "control": "Names exchanged",
    "swap-1": "Gender swapped",
    "swap-2": "Gender swapped, names exchanged",
    "pro": "Pro-stereotypical",
    "anti": "Anti-stereotypical",
}
"""Labels, in the order in which a passage's versions are shown."""
GENDER_PAIRS = ((ORIGINAL, "swap-1"), ("control", "swap-2"), ("pro", "anti"))
"""The versions between which only the gender changes."""


class Version(NamedTuple):
    """Where a document stands in its set."""

    passage: str
    name: str = ORIGINAL
    subset: str = ""
    """Of WinoBias, such as `type1_pro`."""


def is_winobias(gold: Corpus) -> bool:
    return all(_WINOBIAS.fullmatch(document.key) for document in gold.documents)


def is_challenge(gold: Corpus) -> bool:
    return gold.is_partial or is_winobias(gold)


def versions_of(gold: Corpus) -> list[Version]:
    """Say which version of which passage each document of a challenge set is."""
    return list(map(_counter_gap if gold.is_partial else _winobias, gold.by_key))


def by_passage(gold: Corpus, counts: Floats, members: Sequence[int] | None = None) -> Floats:
    """Sum counts [n_documents, ...] into the units that are resampled: passages, or else documents.

    The versions of a passage become one row. With `members`, only those documents are taken.
    """
    if not is_challenge(gold):
        return counts if members is None else counts[list(members)]
    versions, passages = versions_of(gold), defaultdict(list)
    for position in range(len(versions)) if members is None else members:
        passages[versions[position].passage].append(position)
    return np.stack([counts[positions].sum(axis=0) for positions in passages.values()])


def _counter_gap(key: str) -> Version:
    match = _COUNTER_GAP.fullmatch(key)
    return Version(match[1], match[2]) if match else Version(key)


def _winobias(key: str) -> Version:
    match = _WINOBIAS.fullmatch(key)
    assert match
    split, kind, anti, number = match.groups()
    name = "anti" if anti else "pro"
    return Version(f"{split}_{kind}/{number}", name, f"{kind}_{name}")
