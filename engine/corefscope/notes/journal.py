"""The file behind the notes: SQLite, in which nothing is ever overwritten or deleted.

A *step* is what one key press or one import wrote, in one transaction. The latest entry for a key
is its value. Undoing marks a step, so that the entries before it count again.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from corefscope.folders import make_private_file
from corefscope.notes.subjects import Subject
from corefscope.problems import CorefscopeError

FORMAT_VERSION = 1
PATIENCE_SECONDS = 30.0

_SCHEMA = (
    "CREATE TABLE steps (id TEXT PRIMARY KEY, summary TEXT, time TEXT, undone INTEGER DEFAULT 0)",
    "CREATE TABLE entries (step TEXT, judge TEXT, subject TEXT, field TEXT, name TEXT, value TEXT)",
    "CREATE INDEX entries_by_subject ON entries (subject)",
    "CREATE TABLE subjects (id TEXT PRIMARY KEY, corpus TEXT, document TEXT, mentions TEXT)",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_STANDING = (
    "SELECT judge, subject, field, name, value FROM entries JOIN steps ON step = id"
    " WHERE NOT undone {} ORDER BY entries.rowid"
)


class JournalEntry(NamedTuple):
    judge: str
    """Empty for the store's owner, whose name may change."""
    subject: str
    """Empty for a setting."""
    field: str
    name: str
    value: str
    """Empty to take it away."""


Standing = Callable[[str], list[JournalEntry]]
"""Gives the entries that hold for a subject."""


class Journal:
    """The SQLite file in which every change to the notes is recorded."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def revision(self) -> tuple[int, ...]:
        """Return a value that changes with every step and every undo."""
        with self._transaction(writing=False) as db:
            return db.execute("SELECT count(*), sum(undone) FROM steps").fetchone() if db else ()

    def read(self) -> tuple[list[JournalEntry], list[Subject]]:
        with self._transaction(writing=False) as db:
            if db is None:
                return [], []
            subjects = db.execute("SELECT * FROM subjects ORDER BY rowid").fetchall()
            return _latest(db.execute(_STANDING.format(""))), list(map(Subject._make, subjects))

    def history(self, judge: str) -> set[JournalEntry]:
        """Every entry of that judge's, even those since replaced or undone."""
        query = "SELECT judge, subject, field, name, value FROM entries WHERE judge = ?"
        with self._transaction(writing=False) as db:
            return set(map(JournalEntry._make, db.execute(query, [judge]))) if db else set()

    def write(
        self,
        summary: str,
        changes: Callable[[Standing], Iterable[JournalEntry]],
        subjects: Iterable[Subject] = (),
        step: str = "",
    ) -> int:
        """Write one step to disk, and return its number of entries. A `step` is written only once.

        `changes` runs while other writers wait, so what it reads is still true when it is written.
        """
        step = step or uuid4().hex
        with self._transaction(writing=True) as db:
            assert db
            if db.execute("SELECT 1 FROM steps WHERE id = ?", [step]).fetchone():
                return 0
            query = _STANDING.format("AND subject = ?")
            entries = list(changes(lambda subject: _latest(db.execute(query, [subject]))))
            if entries:
                time = datetime.now(UTC).isoformat(timespec="seconds")
                db.execute("INSERT INTO steps VALUES (?, ?, ?, 0)", _storable(step, summary, time))
                rows = (_storable(step, *entry) for entry in entries)
                db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", rows)
                rows = (_storable(*subject) for subject in subjects)
                db.executemany("INSERT OR IGNORE INTO subjects VALUES (?, ?, ?, ?)", rows)
            return len(entries)

    def undo(self, step: str = "") -> str:
        """Undoes that step, or else the last. Returns its summary, or "" if there is none."""
        if not self.revision():
            return ""
        with self._transaction(writing=True) as db:
            assert db
            query = "SELECT id, summary FROM steps WHERE id = ?1 OR (?1 = '' AND NOT undone)"
            found = db.execute(f"{query} ORDER BY rowid DESC", [step]).fetchone() or ("", "")
            db.execute("UPDATE steps SET undone = 1 WHERE id = ?", found[:1])
            return str(found[1])

    @contextmanager
    def _transaction(self, *, writing: bool) -> Iterator[sqlite3.Connection | None]:
        """None where nothing has been written yet: reading makes no file."""
        try:
            if writing:
                make_private_file(self.path)
            elif not self.path.exists():
                yield None
                return
            with closing(
                sqlite3.connect(self.path, timeout=PATIENCE_SECONDS, isolation_level=None)
            ) as db:
                db.execute("PRAGMA synchronous = EXTRA")
                db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if version > FORMAT_VERSION:
                    raise CorefscopeError(
                        f"The notes in {self.path} have format {version}, and this corefscope reads"
                        f" up to {FORMAT_VERSION}. Upgrade it. The file is untouched."
                    )
                for statement in _SCHEMA if writing and not version else ():
                    db.execute(statement)
                yield db if version or writing else None
                db.execute("COMMIT")
        except (sqlite3.Error, OSError) as error:
            verb, outcome = ("write", "Nothing was changed.") if writing else ("read", "")
            if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                outcome = "Restore the file from a copy, or move it away to start afresh."
            cause = getattr(error, "strerror", None) or error
            message = f"Cannot {verb} the notes in {self.path}: {cause}. {outcome}"
            raise CorefscopeError(message.rstrip()) from error


def _latest(rows: Iterable[tuple[str, ...]]) -> list[JournalEntry]:
    return [JournalEntry._make(row) for row in {row[:-1]: row for row in rows}.values()]


def _storable(*texts: str) -> list[str]:
    """SQLite refuses half a surrogate pair, which a file's name may hold."""
    return [text.encode(errors="replace").decode() for text in texts]
