"""The limits on the size of input."""

from corefscope.problems import InputError

FILE_BYTES = 1 << 30
UPLOAD_BYTES = 200_000_000
ZIP_FILES = 100_000
DOCUMENT_WORDS = 2_000_000
JSON_DEPTH = 64
TOO_DEEP = f"the JSON is nested deeper than the limit of {JSON_DEPTH} levels."
TEXT_CHARACTERS = 50_000_000
"""For a plain text, which is one document."""
LINE_CHARACTERS = 1_000_000
"""For the formats that have a word on each line."""


def check_bytes(file: str, size: int, limit: int) -> None:
    if size > limit:
        most = {UPLOAD_BYTES: "200 MB for an upload", 1 << 30: "1 GiB for a file"}.get(limit)
        cause = f"is over the limit of {most or f'{limit:,} bytes'}, after decompression. Split it."
        raise InputError(file, None, cause)


def too_many_words() -> str:
    return f"a document is over the limit of {DOCUMENT_WORDS:,} words. Split it."
