"""Counting tags: their shares, and how far two judges agree."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from corefscope.notes.judgements import Judgements

Z_95 = NormalDist().inv_cdf(0.975)


class Share(NamedTuple):
    """One tag's share of the judged errors, with its interval."""

    tag: str
    errors: int
    share: float
    """Of the errors that have any tag."""
    low: float
    high: float


class JudgePair(NamedTuple):
    """The agreement of two judges, over the mistakes that both tagged."""

    first: str
    second: str
    both_judged: int
    kappa: float | None
    """With each set of tags as one category."""
    kappa_by_tag: dict[str, float | None]
    differences: list[str]
    """The mistakes on which their tags differ."""


def wilson(share: float, size: float, z: float = Z_95) -> tuple[float, float]:
    """Wilson's (1927) interval, which holds for few cases and for shares near 0 or 1."""
    middle = share + z * z / (2 * size)
    half = z * sqrt(share * (1 - share) / size + (z / (2 * size)) ** 2)
    scale = 1 + z * z / size
    return max(0.0, (middle - half) / scale), min(1.0, (middle + half) / scale)


def shares(tag_sets: Iterable[Sequence[str]]) -> list[Share]:
    """Give each tag's share, commonest first.

    An error may have several tags, so the shares may add up to more than 1.
    """
    judged = [tags for tags in tag_sets if tags]
    counts, size = Counter(tag for tags in judged for tag in tags), len(judged)
    return [Share(tag, n, n / size, *wilson(n / size, size)) for tag, n in counts.most_common()]


def cohens_kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """Compute Cohen's kappa, or give None if both judges always give one and the same answer."""
    size, of_second = len(first), Counter(second)
    agreed = sum(a == b for a, b in zip(first, second, strict=True))
    by_chance = sum(count * of_second[label] for label, count in Counter(first).items())
    return (agreed * size - by_chance) / (size**2 - by_chance) if by_chance < size**2 else None


def judge_pairs(judgements: Judgements, mistakes: Iterable[str] | None = None) -> list[JudgePair]:
    """Every two judges who tagged some of the same `mistakes`; by default, of any."""
    among = judgements.by_subject if mistakes is None else dict.fromkeys(mistakes)
    ids = [id for id in among if len(judgements.by_subject.get(id, ())) > 1]
    pairs = []
    for first, second in combinations(judgements.judges, 2):
        sets = {id: [frozenset(judgements.of(id, j).tags) for j in (first, second)] for id in ids}
        if both := {id: tags for id, tags in sets.items() if all(tags)}:
            a, b = zip(*both.values(), strict=True)
            by_tag = {
                tag: cohens_kappa([tag in x for x in a], [tag in y for y in b])
                for tag in judgements.tags
                if any(tag in tags for tags in a + b)
            }
            differences = [id for id, (x, y) in both.items() if x != y]
            pairs.append(JudgePair(first, second, len(a), cohens_kappa(a, b), by_tag, differences))
    return pairs
