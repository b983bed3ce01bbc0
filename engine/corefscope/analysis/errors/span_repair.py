"""Find span errors, the first step of a diagnosis: pair mentions that differ only in boundaries."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from corefscope.documents import Clustering, Span
from corefscope.documents.mentions import zero_of
from corefscope.metrics.matching.places import is_placed
from corefscope.syntax import DocumentSyntax


def pair_spans(
    words: Sequence[str], syntax: DocumentSyntax, *, gold: Clustering, system: Clustering
) -> dict[Span, Span]:
    """The gold span that each system span with a span error stands for."""
    gold_spans = {span for entity in gold for span in entity}
    system_spans = {span for entity in system for span in entity}
    gold_only = gold_spans - system_spans
    system_only = set(filter(is_placed, system_spans - gold_spans))
    pairs: dict[Span, Span] = {}

    def core(span: Span) -> Hashable:
        return zero_of(span) or _trim(words, span, in_english=syntax.in_english)

    def head(span: Span) -> Hashable:
        """Zeros go by their governors. Where that or the head is unknown, a mention is alone."""
        if zero := zero_of(span):
            governors = frozenset(governor for governor, _ in zero.dependencies) - {-1}
            return governors or span
        return span if syntax.source == "none" else syntax.head(span)

    gold_by_core = _group(gold_only, core)
    for key, spans in _group(system_only, core).items():
        pairs.update(zip(spans, gold_by_core[key], strict=False))

    gold_only, system_only = gold_only.difference(pairs.values()), system_only.difference(pairs)
    gold_by_head = _group(_near(gold_only, system_only), head)
    for key, spans in _group(_near(system_only, gold_only), head).items():
        if len(spans) == len(gold_by_head[key]) == 1:
            pairs[spans[0]] = gold_by_head[key][0]
    return pairs


def _near(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    """Those that could share a head with one of the others. Finding heads is what takes time."""
    covered = set[int]().union(*(range(start, end + 1) for start, end in others))
    return [s for s in spans if zero_of(s) or not covered.isdisjoint(range(s.start, s.end + 1))]


def _group(spans: Iterable[Span], key: Callable[[Span], Hashable]) -> dict[Hashable, list[Span]]:
    groups = defaultdict(list)
    for span in sorted(spans):
        groups[key(span)].append(span)
    return groups


def _trim(words: Sequence[str], span: Span, *, in_english: bool) -> tuple[int, int]:
    article, possessive = ("the", "'s") if in_english else (None, None)
    start, end = span
    while start < end and (words[start] == article or _is_symbol(words[start])):
        start += 1
    while start < end and (words[end] == possessive or _is_symbol(words[end])):
        end -= 1
    return start, end


def _is_symbol(word: str) -> bool:
    return len(word) == 1 and not word.isalpha()
