"""The JSON layout that stored corpora and runs share.

A file is one JSON object. Its first line holds everything but the documents, and each later line
holds one document. So a listing reads one line, and a split parses only its own lines.
"""

import json
import os
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, Literal

from corefscope.problems import CorefscopeError, InputError, Notice

FORMAT_VERSION = 3
Kind = Literal["corpus", "run"]
Record = dict[str, Any]

_OPENING = b',"documents":['
_CLOSING = b"]}"
_UNCODED = "stored"
_HEAD_BYTES = 64
_TAIL_BYTES = 256


def _dumps(value: object) -> bytes:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.encode("utf-8", "backslashreplace")  # A lone surrogate becomes its JSON escape.


def pack(kind: Kind, header: Mapping[str, object], documents: Iterable[Record]) -> bytes:
    """Encode a corpus or a run as a stored file.

    `header["fingerprints"]` has the documents' keys, in the order of `documents`.
    """
    try:
        first = _dumps({"corefscope": kind, "format_version": FORMAT_VERSION, **header})
        body = b",\n".join(map(_dumps, documents))
    except ValueError as error:
        raise CorefscopeError(f"The {kind} cannot be stored: {error}.") from error
    return b"\n".join(filter(None, [first[:-1] + _OPENING, body, _CLOSING])) + b"\n"


def kind_of(path: Path) -> Kind | None:
    """What a file holds, if it is one of ours."""
    try:
        if not path.is_file():  # A pipe can be read only once.
            return None
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return None
    start = b"".join(head.split()).removeprefix(b"\xef\xbb\xbf")
    kinds: tuple[Kind, ...] = ("corpus", "run")
    return next((k for k in kinds if start.startswith(b'{"corefscope":"%s"' % k.encode())), None)


@contextmanager
def reading(path: Path, kind: Kind) -> Iterator[None]:
    """Turn any failure to read a stored file into one message that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror or error}") from error
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        advice = "Remove it, then import, fetch or predict it again."
        raise InputError(path, None, f"this {kind} is damaged ({cause}). {advice}") from error


def check_version(path: Path, kind: str, version: int, newest: int) -> None:
    """Refuse a stored corpus, run, model or lab result whose version this release cannot read."""
    if version > newest:
        raise InputError(
            path,
            None,
            f"this {kind} has format version {version}, from a newer corefscope. "
            f"This one reads up to version {newest}: upgrade corefscope to open it.",
        )


def encode_notices(notices: Sequence[Notice]) -> Record:
    return {"notices": list(map(asdict, notices))}


def decode_notices(header: Record) -> tuple[Notice, ...]:
    """Read the notices in a stored file's header.

    Before format version 3, a file may have only `warnings`: sentences without codes.
    """
    if "notices" not in header:
        return tuple(Notice(_UNCODED, sentence) for sentence in header["warnings"])
    names = [field.name for field in fields(Notice)]
    return tuple(Notice(*(stored[name] for name in names)) for stored in header["notices"])


def _checked(path: Path, kind: Kind, text: bytes) -> Record:
    header: Record = json.loads(text)
    check_version(path, kind, header["format_version"], FORMAT_VERSION)
    if header["corefscope"] != kind:
        raise InputError(path, None, f"this is a stored {header['corefscope']}, not a {kind}.")
    return header


def read_header(path: Path, kind: Kind) -> Record:
    """Read a stored file's header. Call this and `unpack` inside `reading`."""
    with path.open("rb") as file:
        first = file.readline()
        if not first.rstrip().endswith(_OPENING):  # Another tool has laid the JSON out again.
            return _checked(path, kind, first + file.read())
        header = _checked(path, kind, first + _CLOSING)
        file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
        if file.read().split()[-1:] != [_CLOSING]:
            raise ValueError("it is cut short")
    return header


def unpack(path: Path, kind: Kind, keys: Container[str] | None = None) -> tuple[Record, Record]:
    """The header, and the documents by key: all of them, or those in `keys`."""
    data = path.read_bytes()
    first, *lines = data.rstrip().split(b"\n")
    header = _checked(path, kind, first + _CLOSING) if first.rstrip().endswith(_OPENING) else None
    if header and len(lines) == len(header["fingerprints"]) + 1:
        # A line that opens with an unwanted document's key is passed over, wherever it stands.
        unwanted = (key for key in header["fingerprints"] if keys is not None and key not in keys)
        skipped = {_dumps({"key": key})[:-1] for key in unwanted}
        kept = (line for line in lines[:-1] if line[: line.find(b'",') + 1] not in skipped)
        found = [json.loads(line.rstrip(b",\r")) for line in kept]
    else:
        header = _checked(path, kind, data)
        found = header["documents"]
    records = {record["key"]: record for record in found}
    wanted = [key for key in header["fingerprints"] if keys is None or key in keys]
    if not set(wanted) <= records.keys() <= header["fingerprints"].keys():
        raise ValueError("its documents are not those that it lists")
    return header, {key: records[key] for key in wanted}
