"""The current state of the journal: each judge's tags, note or answer on each subject."""

import getpass
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from corefscope.notes.journal import JournalEntry
from corefscope.notes.subjects import Subject
from corefscope.problems import CorefscopeError, choose_from

GOLD_IS_WRONG = "the gold is wrong"
STARTING_TAGS = {
    "pronoun": "One of the wrongly linked mentions is a pronoun, or a word such as “here”.",
    "exact match": "The same words, for different things.",
    "head match": "The same head word, for different things.",
    "other match": "Another word in common, such as a title.",
    "semantic proximity": "No word in common, but close in meaning.",
    "other": "None of the other kinds.",
    GOLD_IS_WRONG: "The system is right here, and the annotation is not.",
    "ambiguous": "Both readings can be defended.",
}
"""The first six are the kinds of conflation in Wu and Gardner's Table 6."""

OWNER = ""
TAG, NOTE, ANSWER = "tag", "note", "answer"
JUDGE, OFFER, SAMPLE = "judge", "offer", "sample"
WITHDRAWN = "withdrawn"


class Judgement(NamedTuple):
    """The tags, the note and the answer that were given on one subject."""

    tags: tuple[str, ...] = ()
    note: str = ""
    answer: str = ""
    """Of a link: the antecedents that are right, or "neither"."""


class SavedSample(NamedTuple):
    address: str
    """The query that lists it on the Errors page."""
    corpus: str
    description: str
    mistakes: Sequence[str]


def judgements_in(entries: Iterable[JournalEntry]) -> dict[str, dict[str, Judgement]]:
    """Collect the judgements in the journal's entries, by subject and then by judge."""
    by_subject: dict[str, dict[str, Judgement]] = {}
    for judge, subject, field, name, value in entries:
        if subject and value:
            tags, note, answer = by_subject.setdefault(subject, {}).get(judge, Judgement())
            by_subject[subject][judge] = Judgement(
                (*tags, name) if field == TAG else tags,
                value if field == NOTE else note,
                value if field == ANSWER else answer,
            )
    return by_subject


class Judgements:
    """The notes at one moment. Judges go by name here, the owner too."""

    def __init__(self, entries: Sequence[JournalEntry], subjects: Iterable[Subject]) -> None:
        settings = [entry for entry in entries if not entry.subject and entry.value]
        self.owner = next((e.value for e in settings if e.field == JUDGE), None) or login_name()
        self.by_subject = {
            id: {judge or self.owner: judgement for judge, judgement in judged.items()}
            for id, judged in judgements_in(entries).items()
        }
        self.subjects = [subject for subject in subjects if subject.id in self.by_subject]
        self.samples = [
            SavedSample(e.name, *json.loads(e.value)) for e in settings if e.field == SAMPLE
        ]
        offers = dict.fromkeys(STARTING_TAGS, "")
        offers |= {e.name: e.value for e in settings if e.field == OFFER}
        self.offered = [tag for tag, state in offers.items() if state != WITHDRAWN]
        """The tags that have a button, in the order of their number keys."""
        every = [(name, j) for judged in self.by_subject.values() for name, j in judged.items()]
        self.judges = list(dict.fromkeys([self.owner, *(name for name, _ in every)]))
        self.tags = list(dict.fromkeys([*self.offered, *(t for _, j in every for t in j.tags)]))

    def known(self, judge: str) -> str:
        """Check a judge's name.

        A misspelt one is refused, or it would look like "nothing judged".
        """
        if judge and judge not in self.judges:
            raise CorefscopeError(f"There is no judge {judge!r}. {choose_from(self.judges, judge)}")
        return judge

    def of(self, subject: str, judge: str = "") -> Judgement:
        """Give one judge's judgement of a subject, or everyone's together.

        Others' notes then begin with their name.
        """
        judged = self.by_subject.get(subject, {})
        if judge or not judged:
            return judged.get(judge, Judgement())
        notes = (
            j.note if name == self.owner else f"{name}: {j.note}"
            for name, j in judged.items()
            if j.note
        )
        tags = dict.fromkeys(tag for judgement in judged.values() for tag in judgement.tags)
        return Judgement(tuple(tags), "\n".join(notes), self.of(subject, self.owner).answer)


def login_name() -> str:
    with suppress(OSError, KeyError):  # A container's user may have no name.
        return getpass.getuser()
    return "me"
