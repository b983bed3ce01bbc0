"""A store's notes, and every way to change them. Each change is on disk when its call returns."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from corefscope.notes.journal import Journal, JournalEntry, Standing
from corefscope.notes.judgements import (
    ANSWER,
    JUDGE,
    NOTE,
    OFFER,
    OWNER,
    SAMPLE,
    TAG,
    WITHDRAWN,
    Judgement,
    Judgements,
    SavedSample,
    judgements_in,
    login_name,
)
from corefscope.notes.subjects import LINK, Subject
from corefscope.problems import CorefscopeError, Notice, counted

FILE_NAME = "notes.sqlite"
NAME_CHARACTERS, NOTE_CHARACTERS = 60, 10_000
_YES = "yes"


class Notebook:
    """A store's tags, notes and answers, with the methods that change them.

    `step` names a change, so that it can be undone, and is made once however often it is sent.

    A change returns whether there was anything to write.
    """

    def __init__(self, home: Path) -> None:
        self.journal = Journal(home / FILE_NAME)
        self._last: tuple[tuple[int, ...], Judgements] | None = None

    def read(self) -> Judgements:
        revision = self.journal.revision()
        if self._last is None or self._last[0] != revision:
            self._last = revision, Judgements(*self.journal.read())
        return self._last[1]

    def read_or_warn(self) -> tuple[Judgements, list[Notice]]:
        """Read the notes. If they cannot be read, return none, with a notice that says why."""
        try:
            return self.read(), []
        except CorefscopeError as error:
            reason = Notice("unread_notes", f"Tags and notes are left out. {error.message}")
            return Judgements([], []), [reason]

    def tag(
        self,
        subject: Subject,
        tag: str,
        *,
        on: bool = True,
        sample: SavedSample | None = None,
        step: str = "",
    ) -> bool:
        """Put a tag on a subject, or take it off.

        A new tag gets a button. `sample` is the one being judged, kept so that it can resume.
        """
        tag = spelling(tag, self.read().tags)

        def changes(standing: Standing) -> Iterator[JournalEntry]:
            if (tag in _judgement(standing, subject, OWNER).tags) != on:
                yield JournalEntry(OWNER, subject.id, TAG, tag, _YES if on else "")
                settings = [JournalEntry(OWNER, "", OFFER, tag, _YES)] if on else []
                if sample:
                    settings.append(
                        JournalEntry(OWNER, "", SAMPLE, sample[0], json.dumps(sample[1:]))
                    )
                held = standing("")
                yield from (entry for entry in settings if entry not in held)
                yield from _named(held)

        summary = f"{'the' if on else 'the removal of the'} tag “{tag}” in {subject.document}"
        return self.journal.write(summary, changes, [subject], step) > 0

    def note(self, subject: Subject, text: str, *, seen: str | None = None, step: str = "") -> bool:
        """Write a note.

        `seen` is the note as it stood when typing began, and any note that was written since then
        is kept as well.
        """
        text = checked_note(text)

        def changes(standing: Standing) -> Iterator[JournalEntry]:
            old = _judgement(standing, subject, OWNER).note
            new = text if seen in (None, old) else _joined(old, text)
            if new != old:
                yield JournalEntry(OWNER, subject.id, NOTE, "", new)
                yield from _named(standing(""))

        return self.journal.write(f"a note in {subject.document}", changes, [subject], step) > 0

    def answer(self, subject: Subject, answer: str, *, step: str = "") -> None:
        entry = JournalEntry(OWNER, subject.id, ANSWER, "", answer)
        summary = f"the answer on a link in {subject.document}"
        self.journal.write(
            summary, lambda standing: [entry, *_named(standing(""))], [subject], step
        )

    def withdraw(self, tag: str, *, step: str = "") -> bool:
        """Frees a tag's number key. Errors that have the tag keep it."""
        entry = JournalEntry(OWNER, "", OFFER, tag, WITHDRAWN)
        return self.journal.write(f"hiding the button “{tag}”", lambda _: [entry], step=step) > 0

    def rename_owner(self, name: str) -> None:
        name = checked_name(name, "judge's name")
        if name in self.read().judges[1:]:
            raise CorefscopeError(f"Notes were imported from another judge called {name}.")
        self.journal.write(f"the name {name}", lambda _: [JournalEntry(OWNER, "", JUDGE, "", name)])

    def never_said(self, judgements: Mapping[Subject, Judgement]) -> list[Subject]:
        """The subjects on which the owner has never given that tag, note or answer."""
        history = self.journal.history(OWNER)

        def entries(subject: str, judgement: Judgement) -> Iterator[JournalEntry]:
            yield from (JournalEntry(OWNER, subject, TAG, tag, _YES) for tag in judgement.tags)
            for field, value in ((NOTE, judgement.note), (ANSWER, judgement.answer)):
                if value:
                    yield JournalEntry(OWNER, subject, field, "", value)

        return [s for s, said in judgements.items() if not history.issuperset(entries(s.id, said))]

    def merge(self, incoming: Mapping[tuple[Subject, str], Judgement], source: str) -> int:
        """Takes judgements by subject and judge, all or none. Returns how many changed anything.

        Another judge's replaces their earlier one. The owner's are only ever added to.
        """
        now = self.read()
        known, changed = list(now.tags), 0

        def changes(standing: Standing) -> Iterator[JournalEntry]:
            nonlocal changed
            for (subject, name), (tags, note, answer) in incoming.items():
                judge = OWNER if name == now.owner else name
                old = _judgement(standing, subject, judge)
                tags = tuple(dict.fromkeys(spelling(tag, known) for tag in tags))
                known.extend(tag for tag in tags if tag not in known)
                if judge == OWNER:
                    tags, answer = (*old.tags, *tags), old.answer or answer
                    note = _joined(old.note, note)
                values = [(TAG, tag, _YES) for tag in tags if tag not in old.tags]
                values += [(TAG, tag, "") for tag in old.tags if tag not in tags]
                values += [(NOTE, "", note)] if note != old.note else []
                values += [(ANSWER, "", answer)] if answer != old.answer else []
                changed += bool(values)
                yield from (JournalEntry(judge, subject.id, *value) for value in values)
            yield from _named(standing("")) if changed else ()

        self.journal.write(f"the import of {source}", changes, (subject for subject, _ in incoming))
        return changed

    def undo(self, step: str = "") -> str:
        """Undoes that step, or else the last, and says so."""
        summary = self.journal.undo(step)
        return f"Undid {summary}." if summary else "There is nothing to undo."

    def kept(self, fingerprints: Iterable[str]) -> str:
        """What to say on removing these documents, or a run on them. "" if none is judged."""
        texts = set(fingerprints)
        try:
            kinds = [s.kind == LINK for s in self.read().subjects if s.fingerprint in texts]
        except CorefscopeError:
            return f"The notes in {self.journal.path} are left as they are."
        counts = (("error", kinds.count(False)), ("link", kinds.count(True)))
        judged = " and ".join(counted(number, noun) for noun, number in counts if number)
        return judged and (
            f"The notes on {judged} are kept, and appear again wherever a run makes the same error"
            " or link."
        )


def spelling(tag: str, known: Iterable[str]) -> str:
    """Spell a tag as it was first written, so that “Ambiguous” and “ambiguous” are one tag."""
    tag = checked_name(tag, "tag")
    if ";" in tag:
        raise CorefscopeError(f"A tag cannot hold “;”, which separates tags in files: “{tag}”.")
    return next((other for other in known if other.casefold() == tag.casefold()), tag)


def checked_name(text: str, noun: str) -> str:
    name = " ".join(text.split())
    if not 0 < len(name) <= NAME_CHARACTERS:
        raise CorefscopeError(
            f"A {noun} takes 1 to {NAME_CHARACTERS} characters, not {len(name):,}."
        )
    return name


def checked_note(text: str) -> str:
    note = "\n".join(text.strip().splitlines())
    if len(note) > NOTE_CHARACTERS:
        raise CorefscopeError(
            f"A note can have at most {NOTE_CHARACTERS:,} characters, not {len(note):,}."
        )
    return note


def _judgement(standing: Standing, subject: Subject, judge: str) -> Judgement:
    return judgements_in(standing(subject.id)).get(subject.id, {}).get(judge, Judgement())


def _named(settings: Sequence[JournalEntry]) -> list[JournalEntry]:
    """The owner's name is fixed with the first change, so that another login does not alter it."""
    is_named = any(entry.field == JUDGE for entry in settings)
    return [] if is_named else [JournalEntry(OWNER, "", JUDGE, "", login_name())]


def _joined(old: str, new: str) -> str:
    return new if old in new else old if new in old else f"{old}\n{new}"
