"""The CorefUD scorer's three steps: zeros by their dependencies, equal mentions, then the rest."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from corefscope.documents import Clustering, Document, EmptyNode, Mention, Span
from corefscope.documents.mentions import parts_of, zero_of, zeros_among
from corefscope.metrics.matching.places import extent, is_placed, place_of, places, shared, touching
from corefscope.metrics.matching.ties import Weights, heaviest
from corefscope.options import Scoring

_Weigh = Callable[[Sequence[Span], Sequence[Span]], Weights]
_LABELLED_WEIGHT = 10


class Heads(NamedTuple):
    """The head words of each side's mentions, for those that have several words and are no zero."""

    gold: Callable[[Span], int]
    system: Callable[[Span], int]


@dataclass(frozen=True)
class Matching:
    """The pairing of one document's gold and system mentions.

    Equal mentions match, unless `partners` says otherwise.
    """

    gold: Clustering
    system: Clustering
    partners: Mapping[Span, Span] = field(default_factory=dict)
    """The gold mention that a system mention matches without being equal to it."""

    @cached_property
    def mentions(self) -> tuple[frozenset[Span], frozenset[Span]]:
        """The gold's mentions and the system's, as two sets."""
        return frozenset(chain(*self.gold)), frozenset(chain(*self.system))

    @cached_property
    def written(self) -> Mapping[Span, Span]:
        """What the system wrote for a gold mention, where that differs."""
        return {gold: system for system, gold in self.partners.items()}

    @cached_property
    def matched(self) -> Clustering:
        """The system's entities, with each matched mention replaced by its gold partner."""
        if not self.partners:
            return self.system

        def as_gold(span: Span) -> Span:
            return self.partners.get(span) or (_unmatched(span) if span in self.written else span)

        changing = {*self.partners, *self.written}
        return tuple(
            entity if changing.isdisjoint(entity) else tuple(sorted(map(as_gold, entity)))
            for entity in self.system
        )


def match_mentions(
    document: Document,
    heads: Heads,
    scoring: Scoring,
    *,
    gold: Clustering,
    system: Clustering,
) -> Matching:
    if scoring.match == "exact" and Mention not in map(type, chain.from_iterable(gold)):
        return Matching(gold, system)
    gold_head, system_head = (_head_finder(side) for side in heads)
    golds = set(chain.from_iterable(gold))
    system_heads: dict[Span, float] = {}
    if scoring.match == "head":
        # The gold's words with another head are another mention. One word has only one head.
        equals, apart = {span: span for span in golds}, {}
        for span in chain.from_iterable(system):
            is_a_word = span.start == span.end and type(span) is Span
            if span in golds and not is_a_word and gold_head(equals[span]) != system_head(span):
                apart[span] = _unmatched(span)
                system_heads[apart[span]] = system_head(span)
        if apart:
            system = tuple(tuple(apart.get(span, span) for span in entity) for entity in system)
    systems = {s for s in chain.from_iterable(system) if type(s) is Span or is_placed(s)}
    pairs: dict[Span, Span] = {}
    if scoring.zeros == "dependent":
        zeros = zeros_among(golds), zeros_among(systems)
        pairs = _pair(*zeros, lambda a, b: _by_dependencies(document, a, b))
    golds.difference_update(pairs.values())
    systems.difference_update(pairs)
    golds, systems = golds - systems, systems - golds
    if scoring.match == "head":
        system_heads |= {span: system_head(span) for span in systems.difference(system_heads)}
        pairs |= _pair(golds, systems, lambda a, b: _by_head(a, b, gold_head, system_heads))
    elif scoring.match == "partial":
        pairs |= _pair(golds, systems, lambda a, b: _by_part(a, b, gold_head))
    return Matching(gold, system, {span: other for span, other in pairs.items() if span != other})


def _head_finder(head_word: Callable[[Span], int]) -> Callable[[Span], float]:
    def head(span: Span) -> float:
        if zero := zero_of(span):
            return place_of(zero)
        return span.start if span.start == span.end else head_word(span)

    return head


def _unmatched(span: Span) -> Mention:
    nodes = span.nodes if isinstance(span, Mention) else ()
    return Mention(span.start, span.end, parts_of(span), nodes, zero_of(span), unmatched=True)


def _pair(gold: Collection[Span], system: Collection[Span], weigh: _Weigh) -> dict[Span, Span]:
    if not gold or not system:
        return {}
    rows, columns = (sorted(side, key=lambda span: (extent(span), span)) for side in (gold, system))
    return {
        columns[column]: rows[row]
        for row, column in heaviest(weigh(rows, columns), len(rows), len(columns))
    }


def _by_head(
    gold: Sequence[Span],
    system: Sequence[Span],
    gold_head: Callable[[Span], float],
    system_heads: Mapping[Span, float],
) -> Weights:
    """Of mentions with one head: the share of the gold's that the system's covers."""
    headed = defaultdict(list)
    for column, span in enumerate(system):
        headed[system_heads[span]].append(column)
    return {
        (row, column): shared(span, system[column]) / len(places(span))
        for row, span in enumerate(gold)
        for column in headed[gold_head(span)]
    }


def _by_part(
    gold: Sequence[Span], system: Sequence[Span], gold_head: Callable[[Span], float]
) -> Weights:
    """The same share, for a system mention that lies within the gold's and covers its head."""
    weights = {}
    for row, column in touching(gold, system):
        covered = places(system[column])
        if shared(gold[row], system[column]) == len(covered) and gold_head(gold[row]) in covered:
            weights[row, column] = len(covered) / len(places(gold[row]))
    return weights


def _by_dependencies(document: Document, gold: Sequence[Span], system: Sequence[Span]) -> Weights:
    """Of zeros in one sentence: how far their governors agree, and far more, their relations."""
    in_sentence: defaultdict[int, list[tuple[int, EmptyNode]]] = defaultdict(list)
    for column, zero in enumerate(filter(None, map(zero_of, system))):
        in_sentence[document.sentence_of(zero.word)].append((column, zero))
    weights = {}
    for row, zero in enumerate(filter(None, map(zero_of, gold))):
        for column, other in in_sentence[document.sentence_of(zero.word)]:
            own, others = zero.dependencies, other.dependencies
            if own and own == others:
                weights[row, column] = _LABELLED_WEIGHT + 1.0
            elif governors := _f1(dict(own).keys(), dict(others).keys()):
                weights[row, column] = _LABELLED_WEIGHT * _f1(set(own), set(others)) + governors
    return weights


def _f1(a: AbstractSet[Hashable], b: AbstractSet[Hashable]) -> float:
    if not (common := len(a & b)):
        return 0.0
    precision, recall = common / len(a), common / len(b)
    return 2 * precision * recall / (precision + recall)
