"""Import and export notes as CSV, with a row for each judge's judgement of each subject."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from corefscope.analysis.errors.properties import context
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.documents import Document, Span
from corefscope.formats.source import Source
from corefscope.notes.judgements import Judgement, Judgements
from corefscope.notes.notebook import Notebook, checked_name, checked_note, spelling
from corefscope.notes.subjects import LINK, Subject
from corefscope.problems import CorefscopeError, InputError, Notice, counted

FORMAT_VERSION = 1
COLUMNS = ("judge", "corpus", "document", "type", "mentions", "tags", "note", "answer", "subject")
_NEEDED = ("judge", "subject", "tags", "note")
_TEXT_COLUMNS = ("before", "text", "after")
_SUBJECT = re.compile(rf"[0-9a-f]{{16}}:({'|'.join([*ErrorType, LINK])}):[0-9a-f]{{16}}")
_FIRST_MENTION = re.compile(r"\[(\d{1,9})-(\d{1,9})")
# A spreadsheet runs a cell that starts like this. Counting apostrophes makes the guard reversible.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


class Imported(NamedTuple):
    """A summary of what importing a file of notes changed."""

    judgements: int
    changed: int
    judges: list[str]
    notices: list[Notice]

    def __str__(self) -> str:
        by = f" by {', '.join(self.judges)}" if self.judges else ""
        return f"Read {counted(self.judgements, 'judgement')}{by}: {self.changed:,} new or changed."


def notes_rows(
    judgements: Judgements, subjects: Iterable[Subject], judge: str = ""
) -> Iterator[tuple[Subject, tuple[str, ...]]]:
    """Yield each judgement with its subject, as cells in the order of `COLUMNS`."""
    for subject in subjects:
        for name, (tags, note, answer) in judgements.by_subject[subject.id].items():
            if judge in ("", name):
                place = subject.corpus, subject.document, subject.kind, subject.mentions
                yield subject, (name, *place, "; ".join(tags), note, answer, subject.id)


def notes_csv(
    rows: Iterable[tuple[Subject, tuple[str, ...]]], texts: Mapping[str, Document] | None = None
) -> bytes:
    """Write the rows as CSV.

    It has no corpus text, unless `texts` (by fingerprint) are given to add each first mention in
    its context.
    """
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow([*COLUMNS, *(() if texts is None else _TEXT_COLUMNS), "format"])
    for subject, cells in rows:
        quoted = () if texts is None else _quotation(subject, texts.get(subject.fingerprint))
        guarded = (f"'{cell}" if _FORMULA.match(cell) else cell for cell in (*cells, *quoted))
        writer.writerow([*guarded, FORMAT_VERSION])
    return out.getvalue().encode("utf-8-sig", "replace")


def import_notes(notebook: Notebook, source: Source, judge: str = "") -> Imported:
    """Import the whole file or none of it.

    `judge` replaces the name in a file that has one judge, or else the name that is the owner's.
    """
    incoming, now = _read(source), notebook.read()
    names = {name for _, name in incoming}
    if judge and names:
        old, new = min(names) if len(names) == 1 else now.owner, checked_name(judge, "judge's name")
        if old not in names or new in names - {old}:
            raise InputError(
                source.name, None, f"has {len(names)} judges, who cannot share a name."
            )
        incoming = {(s, new if name == old else name): said for (s, name), said in incoming.items()}
    elif any(now.owner in judged for judged in now.by_subject.values()):
        # With no notes yet, there is nothing to mix up: that is how a backup is restored.
        own = {subject: said for (subject, name), said in incoming.items() if name == now.owner}
        if strange := notebook.never_said(own):
            cause = (
                f"has {counted(len(strange), 'judgement')} under your name, {now.owner}, that you "
                "never made here. If they are someone else's, import them under another name; if "
                "they are yours, give your own. Nothing was imported."
            )
            raise InputError(source.name, None, cause, "--judge NAME gives the name.")
    notices = [replace(n, text=f"{source.name} {n.text}") for n in [source.doubt] if n]
    judges = list(dict.fromkeys(name for _, name in incoming))
    return Imported(len(incoming), notebook.merge(incoming, source.name), judges, notices)


def _quotation(subject: Subject, document: Document | None) -> tuple[str, str, str]:
    if document is None or not (first := _FIRST_MENTION.match(subject.mentions)):
        return "", "", ""
    span = Span(int(first[1]), int(first[2]))
    before, after = context(document, span)
    return before, document.text(span), after


def _read(source: Source) -> dict[tuple[Subject, str], Judgement]:
    lines = io.StringIO(source.text().read().replace("\ufeff", "").rstrip("\x1a")).readlines()
    above = _lines_above_heading(lines)
    # Spreadsheets save with the separator of their locale.
    separator = max(",;\t", key="".join(lines[above : above + 1]).count)
    reader = csv.reader(lines[above:], delimiter=separator, strict=True)
    found: dict[tuple[str, str], tuple[Subject, Judgement]] = {}
    try:
        header = [cell.strip().lower() for cell in next(reader, [])]
        if lacking := [c for c in _NEEDED if c not in header]:
            raise CorefscopeError(f"this is not a file of notes: it lacks {', '.join(lacking)}.")
        for cells in reader:
            if not "".join(cells).strip() or [cell.strip().lower() for cell in cells] == header:
                continue
            if len(cells) < len(header) or any(cells[len(header) :]):
                raise CorefscopeError(
                    f"the row has {len(cells)} cells, and the heading {len(header)}."
                )
            judge, subject, said = _parsed(dict(zip(header, map(_unguarded, cells), strict=False)))
            if found.setdefault((subject.id, judge), (subject, said))[1] != said:
                raise CorefscopeError(
                    f"{judge} has a different judgement of this subject in an earlier row."
                )
    except (csv.Error, CorefscopeError) as error:
        cause = f"{str(error).removesuffix('.')}. Nothing was imported."
        raise InputError(source.name, above + reader.line_num or None, cause) from error
    return {(subject, judge): said for (_, judge), (subject, said) in found.items()}


def _lines_above_heading(lines: Iterable[str]) -> int:
    """Such as a title. A judgement is never passed over."""
    for number, line in enumerate(lines):
        if _SUBJECT.search(line):
            break
        if {"judge", "subject"} <= {
            cell.strip('" \n') for cell in re.split("[,;\t]", line.lower())
        }:
            return number
    return 0


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _parsed(row: Mapping[str, str]) -> tuple[str, Subject, Judgement]:
    id, version = row["subject"].strip(), row.get("format", "").strip()
    if version not in ("", str(FORMAT_VERSION), f"{FORMAT_VERSION}.0"):
        raise CorefscopeError(f"the row has format {version[:20]!r}, and this corefscope reads 1.")
    if not _SUBJECT.fullmatch(id):
        raise CorefscopeError(
            f"{id[:60]!r} is not a valid subject. Leave that column as it was exported."
        )
    subject = Subject(id, *(row.get(name, "").strip() for name in Subject._fields[1:]))
    tags = tuple(spelling(tag, ()) for tag in row["tags"].split(";") if tag.strip())
    said = Judgement(tags, checked_note(row["note"]), row.get("answer", "").strip())
    return checked_name(row["judge"], "judge's name"), subject, said
