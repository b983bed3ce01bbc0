"""A run's mentions matched with the gold's: the counts, and where the heads came from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain

from corefscope.documents import (
    Clustering,
    Corpus,
    Document,
    Mention,
    Run,
    Span,
    without_singletons,
)
from corefscope.documents.mentions import zero_of
from corefscope.metrics import CountTable
from corefscope.metrics.corefud import corefud_counts, matched_counts
from corefscope.metrics.matching import Heads, Matching, match_mentions
from corefscope.metrics.matching.crossed import crossed
from corefscope.metrics.matching.places import is_placed
from corefscope.options import Scoring
from corefscope.problems import CorefscopeError, Notice, counted
from corefscope.syntax import CorpusSyntax

_FILE = "file"
_RULES = {
    "head": "Mentions match if they have the same head.",
    "partial": "A mention matches if it lies within the gold's and covers its head.",
}


def is_corefud(gold: Corpus) -> bool:
    """Whether the gold is CorefUD data.

    The fetched corpora only use its format, and do not count.
    """
    return gold.format == "corefud" and not gold.conventions


class MatchedRun:
    """A run's mentions matched with the gold's. `scoring` must have each `auto` already decided."""

    def __init__(self, gold: Corpus, run: Run, scoring: Scoring, syntax: CorpusSyntax) -> None:
        self._gold, self._run, self._scoring, self._syntax = gold, run, scoring, syntax
        policy = without_singletons if scoring.singletons == "drop" else tuple
        self.gold_entities: Mapping[str, Clustering] = {
            document.key: policy(document.entities) for document in gold.documents
        }
        self.system_entities: Mapping[str, Clustering] = {
            document.key: policy(run.entities(document.key)) for document in gold.documents
        }

    @cached_property
    def matchings(self) -> Mapping[str, Matching]:
        return {
            key: match_mentions(
                document,
                self._heads(document),
                self._scoring,
                gold=self.gold_entities[key],
                system=self.system_entities[key],
            )
            for key, document in self._gold.by_key.items()
        }

    @cached_property
    def counts(self) -> CountTable:
        """The count table.

        With CorefUD's data or matching, it has that scorer's two further metrics.
        """
        as_corefud = is_corefud(self._gold) or self._scoring.match != "exact"
        return (corefud_counts if as_corefud else matched_counts)(self.matchings)

    @cached_property
    def head_sources(self) -> Mapping[str, str]:
        """Where each side's heads came from: `file` or a source of syntax, joined by `+`."""
        sides = {"exact": (), "partial": ("gold",), "head": ("gold", "system")}[self._scoring.match]
        found: dict[str, Counter[str]] = {side: Counter() for side in sides}
        for key, document in self._gold.by_key.items():
            source = self._syntax.source_of(key)
            entities = self.gold_entities[key], self.system_entities[key]
            named = document.heads, self._named(key)
            for side, own, heads in zip(sides, entities, named, strict=False):
                found[side].update([_FILE if span in heads else source for span in _phrases(own)])
        return {
            side: "+".join(source for source, _ in sources.most_common()) or _FILE
            for side, sources in found.items()
        }

    @property
    def lacks_heads(self) -> list[str]:
        """The sides whose heads are needed and unknown."""
        return [side for side, sources in self.head_sources.items() if "none" in sources.split("+")]

    def require_heads(self) -> None:
        if sides := self.lacks_heads:
            whose = self._gold.label if "gold" in sides else self._run.name
            raise CorefscopeError(
                f"{self._scoring.match.title()} match needs heads. The file of {whose} names none,"
                " and the gold has no syntax from which to find them.",
                "Give a gold with heads, trees or dependencies, install spaCy's model for the"
                " language, or use --match exact.",
            )

    @property
    def note(self) -> str:
        """A sentence on how mentions were matched. It is empty under exact match."""
        notes = [_RULES.get(self._scoring.match, "")]
        sides = {f"The {side}": sources for side, sources in self.head_sources.items()}
        if len(sides) > len(set(sides.values())):
            sides = {"Each side": self.head_sources["gold"]}
        for side, sources in sides.items():
            each = (
                "its file" if s == _FILE else self._syntax.described(s) for s in sources.split("+")
            )
            notes.append(f"{side}'s heads come from {' and '.join(each)}.")
        return " ".join(notes)

    def notices(self) -> Iterator[Notice]:
        if self._scoring.zeros == "linear" or not (in_gold := _zeros(self.gold_entities)):
            return
        in_system = _zeros(self.system_entities)
        for name, zeros in ((self._gold.label, in_gold), (self._run.name, in_system)):
            if in_system and (bare := [key for key, has_deps in zeros if not has_deps]):
                text = (
                    f"{name} has {counted(len(bare), 'zero')} without DEPS, matched by place"
                    " instead of by governor. The official scorer stops at such a zero."
                )
                yield Notice("zeros_without_dependencies", text, len(bare), bare[0])
        if keys := [key for key, matching in self.matchings.items() if crossed(matching)]:
            text = (
                f"In {counted(len(keys), 'document')}, a zero of {self._run.name} stands where the"
                " gold has another, and the official scorer confuses the two. The scores follow"
                " it; the errors follow the dependencies."
            )
            yield Notice("zeros_confused", text, len(keys), keys[0])

    def _named(self, key: str) -> Mapping[Span, int]:
        return self._run.predictions[key].heads if key in self._run.predictions else {}

    def _heads(self, document: Document) -> Heads:
        """A head that a system does not name is the gold's for the same words, or its syntax's."""
        named = self._named(document.key)

        def gold(span: Span) -> int:
            head = document.heads.get(span)
            return self._syntax[document.key].head_to_match(span) if head is None else head

        return Heads(gold, lambda span: named[span] if span in named else gold(span))


def _phrases(entities: Clustering) -> Iterable[Span]:
    """The mentions whose head is not obvious."""
    spans = chain.from_iterable(entities)
    return [s for s in spans if s[0] != s[1] and (type(s) is Span or _is_written(s))]


def _is_written(span: Span) -> bool:
    return is_placed(span) and not zero_of(span)


def _zeros(side: Mapping[str, Clustering]) -> list[tuple[str, bool]]:
    """For each zero, its document and whether it has dependencies."""
    return [
        (key, bool(span.zero.dependencies))
        for key, entities in side.items()
        for span in chain.from_iterable(entities)
        if isinstance(span, Mention) and span.zero
    ]
