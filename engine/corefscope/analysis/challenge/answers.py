"""The pronouns that a challenge set asks about, and a run's answer for each."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from corefscope.analysis.challenge.versions import Version, versions_of
from corefscope.documents import Choice, Corpus, Document, Prediction, Span
from corefscope.documents.questions import GENDERS, entity_of
from corefscope.formats.plain_text import running_text

MASCULINE, FEMININE, OTHER_GENDER = "masculine", "feminine", "other"


class Outcome(StrEnum):
    """An answer is right, or wrong in one of these ways."""

    RIGHT = "right"
    OTHER_NAME = "other_name"
    NEITHER = "neither"
    BOTH = "both"
    NO_ANSWER = "no_answer"


class Item(NamedTuple):
    """One pronoun to resolve. GAP has one in each passage; a WinoBias sentence may have two."""

    document: Document
    version: Version
    pronoun: Span
    antecedents: tuple[Span, ...]
    """The right ones. There is none where the pronoun refers to neither name."""

    @property
    def word(self) -> str:
        return self.document.text(self.pronoun).casefold()

    @property
    def gender(self) -> str:
        return GENDERS.get(self.word, OTHER_GENDER)

    @property
    def distance(self) -> int | None:
        """The number of words from the nearest right antecedent to the pronoun.

        It is negative if the antecedent comes after the pronoun.
        """
        gaps = (
            self.pronoun.start - span.end if span < self.pronoun else self.pronoun.end - span.start
            for span in self.antecedents
        )
        return min(gaps, key=abs, default=None)


class Answer(NamedTuple):
    """What a run chose for one pronoun, and whether that is right."""

    outcome: Outcome
    chosen: tuple[Span, ...] = ()
    """What the run took the pronoun to refer to."""
    choice: Choice | None = None
    """Where the gold is partial, and the run has the passage."""

    @property
    def is_right(self) -> bool:
        return self.outcome is Outcome.RIGHT


def items_of(gold: Corpus) -> Iterator[Item]:
    for document, version in zip(gold.documents, versions_of(gold), strict=True):
        if question := document.question:
            names = question.names(question.answer)
            yield Item(document, version, question.pronoun, names)
        for entity in document.entities:
            nouns = _without_pronouns(entity, document)
            yield from (
                Item(document, version, s, nouns) for s in entity if nouns and s not in nouns
            )


def answer_of(item: Item, prediction: Prediction | None) -> Answer:
    if prediction is None:
        return Answer(Outcome.NO_ANSWER)
    if question := item.document.question:
        choice = prediction.choice or question.choice_of(prediction.entities, item.document.words)
        chosen = question.names(choice)
        wrong = (Outcome.NEITHER, Outcome.OTHER_NAME, Outcome.BOTH)[len(chosen)]
        return Answer(Outcome.RIGHT if choice == question.answer else wrong, chosen, choice)
    chosen = _without_pronouns(entity_of(item.pronoun, prediction.entities), item.document)
    if any(span in chosen for span in item.antecedents):
        return Answer(Outcome.RIGHT, chosen)
    return Answer(Outcome.OTHER_NAME if chosen else Outcome.NEITHER, chosen)


def _without_pronouns(entity: tuple[Span, ...], document: Document) -> tuple[Span, ...]:
    return tuple(span for span in entity if document.text(span).casefold() not in GENDERS)


class AnswerRow(NamedTuple):
    """A run's answer for one pronoun, in words."""

    run: str
    document: str
    kind: str
    pronoun: str
    gender: str
    right: list[str]
    chosen: list[str]
    text: str


def answer_row(run: str, item: Item, answer: Answer) -> AnswerRow:
    text = running_text(item.document)

    def named(spans: Sequence[Span]) -> list[str]:
        return list(map(text.slice, spans))

    about = run, item.document.key, answer.outcome.value, text.slice(item.pronoun), item.gender
    return AnswerRow(*about, named(item.antecedents), named(answer.chosen), text.text)
