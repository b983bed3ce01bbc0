"""Step 1: pair the mentions that differ only in their boundaries."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from corefscope.documents import Clustering, Span
from corefscope.syntax import DocumentSyntax


def pair_spans(
    words: Sequence[str], syntax: DocumentSyntax, *, gold: Clustering, system: Clustering
) -> dict[Span, Span]:
    """The gold span that each system span with a span error stands for."""
    gold_spans = {span for entity in gold for span in entity}
    system_spans = {span for entity in system for span in entity}
    gold_only, system_only = gold_spans - system_spans, system_spans - gold_spans
    pairs: dict[Span, Span] = {}

    gold_by_core = _group(gold_only, lambda span: _trim(words, span))
    for core, spans in _group(system_only, lambda span: _trim(words, span)).items():
        pairs.update(zip(spans, gold_by_core[core], strict=False))

    gold_by_head = _group(gold_only.difference(pairs.values()), syntax.head)
    for head, spans in _group(system_only.difference(pairs), syntax.head).items():
        if len(spans) == len(gold_by_head[head]) == 1:
            pairs[spans[0]] = gold_by_head[head][0]
    return pairs


def _group(spans: Iterable[Span], key: Callable[[Span], Hashable]) -> dict[Hashable, list[Span]]:
    groups = defaultdict(list)
    for span in sorted(spans):
        groups[key(span)].append(span)
    return groups


def _trim(words: Sequence[str], span: Span) -> tuple[int, int]:
    start, end = span
    while start < end and (words[start] == "the" or _is_symbol(words[start])):
        start += 1
    while start < end and (words[end] == "'s" or _is_symbol(words[end])):
        end -= 1
    return start, end


def _is_symbol(word: str) -> bool:
    return len(word) == 1 and not word.isalpha()
