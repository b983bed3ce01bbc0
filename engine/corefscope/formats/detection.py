"""Telling a file's format by its content, and handing it to that format's reader."""

import re
from collections.abc import Iterator

from corefscope.formats.annotation import label_studio
from corefscope.formats.columns import conll
from corefscope.formats.columns.sheets import as_plain_columns
from corefscope.formats.marked.answers import sample
from corefscope.formats.reading import Draft, Place, Reading, shorten, some
from corefscope.formats.records.fields import encodable
from corefscope.formats.records.objects import Record, records, start_of_json
from corefscope.formats.records.own_fields import parse, suggestion
from corefscope.formats.records.sides import answered_records, why_unanswered
from corefscope.formats.source import Source
from corefscope.formats.table import FORMATS, TABLE, Clues, Format, format_named
from corefscope.problems import InputError

_OTHER_FILES = {
    rb"PK\x03\x04": "an office document, or a ZIP archive in a folder or not named .zip",
    rb"%PDF": "a PDF",
    rb"PAR1": "a Parquet file; export it as JSON lines",
    rb"\x80[\x02-\x05]": "a Python pickle, which is never opened; save it as JSON",
    rb"version https://git-lfs": "a Git LFS pointer; run `git lfs pull` to get the file",
    rb"(?s).{257}ustar": "a tar archive; unpack it",
}


class UnknownFormatError(InputError):
    """The file is in none of the formats."""


def drafts_of(source: Source, reading: Reading) -> list[Draft]:
    asked = "fields" if reading.options.fields else reading.options.format
    format = format_named(asked) if asked else _format_of_file(source, reading)
    if format.read:
        drafts = list(format.read(source, reading))
    else:
        assert format.read_records
        stated = parse(reading.options.fields or "").get("clusters", "")
        unread = answered_records(source, reading, stated)
        unread = unread if asked else _in_format(format, unread, source, reading)
        drafts = list(format.read_records(unread, reading))
    for draft in drafts:
        draft.format = draft.format or format.name
    if format.name != "spacy" and source.doubt:
        reading.remark(source.doubt)
    return drafts


def _format_of_file(source: Source, reading: Reading) -> Format:
    for magic, kind in _OTHER_FILES.items():
        if re.match(magic, source.data):
            raise UnknownFormatError(source.name, None, f"unknown format: this is {kind}.")
    if start_of_json(source.opening) is not None and (first := _first_record(source)):
        reading.advice = suggestion(first.fields, reading) or label_studio.advice(first.fields)
        return _format_of_record(source, first, reading, sample(source, first.fields, reading.side))
    columns = as_plain_columns(source).opening
    if format := _sniff(Clues(source, columns, {}, sample(source, {}, reading.side))):
        return format
    if not (text := source.opening.lstrip()):
        raise UnknownFormatError(source.name, None, "the file is empty.")
    if conll.is_from_corenlp(columns):
        raise UnknownFormatError(source.name, None, f"has no mention. {conll.FROM_CORENLP}")
    place = Place(source.name, source.opening.count("\n", 0, -len(text)) + 1)
    found = "it is not text" if "\0" in text else f"it starts “{shorten(text.splitlines()[0])}”"
    raise _unknown(place, found)


def _first_record(source: Source) -> Record | None:
    """The first record that shows the format, which one that holds only an error does not."""
    telling = (record for record in records(source) if not why_unanswered(record.fields))
    return next(telling, None) or next(records(source), None)


def _format_of_record(
    source: Source, record: Record, reading: Reading, answers: str = ""
) -> Format:
    place, fields = record
    if "corefscope" in fields and "format_version" in fields:
        cause = "this file is from a corefscope store. Give it by itself, unpacked and in UTF-8."
        raise UnknownFormatError(place.file, place.line, cause)
    if format := _sniff(Clues(source, "", fields, answers)):
        return format
    found = f"the JSON has the fields {encodable(some(fields, 8)) or '(none)'}"
    raise _unknown(place, found, reading.advice)


def _sniff(clues: Clues) -> Format | None:
    return next((format for format in TABLE if format.sniff(clues)), None)


def _unknown(place: Place, found: str, advice: str = "") -> UnknownFormatError:
    cause = f"unknown format: {found}. These are read: {', '.join(FORMATS)}."
    return UnknownFormatError(place.file, place.line, cause, advice or "--format names one.")


def _in_format(
    format: Format, unread: Iterator[Record], source: Source, reading: Reading
) -> Iterator[Record]:
    """Formats share field names but not offsets, so a mixed file would be misread."""
    for record in unread:
        try:
            own = _format_of_record(source, record, reading)
        except UnknownFormatError as error:
            raise InputError(error.file, error.line, error.cause) from None
        if own is not format:
            cause = f"the fields are those of {own.title}, but the file began as {format.title}."
            raise record.place.error(cause)
        yield record
