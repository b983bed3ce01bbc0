"""A partial gold: one pronoun and two names in a passage, as GAP and Counter-GAP label them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from corefscope.documents.mentions import Clustering, Span

GENDERS = {
    **dict.fromkeys(("he", "him", "his", "himself"), "masculine"),
    **dict.fromkeys(("she", "her", "hers", "herself"), "feminine"),
}
"""The gender of each pronoun that has one."""


class Choice(NamedTuple):
    """Whether the pronoun refers to name A, and whether to name B. It may be neither."""

    a: bool
    b: bool


class Question(NamedTuple):
    """Which of two names a pronoun refers to. It says nothing about any other mention."""

    pronoun: Span
    a: Span
    b: Span
    answer: Choice

    @property
    def spans(self) -> tuple[Span, Span, Span]:
        return self.pronoun, self.a, self.b

    def names(self, choice: Choice) -> tuple[Span, ...]:
        """The names that a choice chooses."""
        return (self.a,) * choice.a + (self.b,) * choice.b

    def choice_of(self, entities: Clustering, words: Sequence[str]) -> Choice:
        """The answer that a system's entities give, by the rule of Joshi et al. (2019).

        A name is chosen if a mention in the pronoun's entity contains it or lies inside it.
        """
        loosely = (each for each in entities if any(self._is_pronoun(s, words) for s in each))
        entity = entity_of(self.pronoun, entities) or next(loosely, ())
        return Choice(*(any(_nested(name, span) for span in entity) for name in (self.a, self.b)))

    def _is_pronoun(self, mention: Span, words: Sequence[str]) -> bool:
        """A system that splits at spaces can mark the pronoun only as “her.” or “she's”."""
        others = (at for at in range(mention.start, mention.end + 1) if at != self.pronoun.start)
        return _nested(self.pronoun, mention) and not any(words[at][:1].isalnum() for at in others)


def entity_of(mention: Span, entities: Iterable[tuple[Span, ...]]) -> tuple[Span, ...]:
    """The entity that has this very mention. Empty if none has."""
    return next((entity for entity in entities if mention in entity), ())


def _nested(name: Span, mention: Span) -> bool:
    if getattr(mention, "parts", None) == ():  # A zero, or a mention with no place, has no words.
        return False
    return (name.start <= mention.start and mention.end <= name.end) or (
        mention.start <= name.start and name.end <= mention.end
    )
