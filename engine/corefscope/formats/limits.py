"""How much input is too much."""

FILE_BYTES = 1 << 30
UPLOAD_BYTES = 200_000_000
DOCUMENT_WORDS = 2_000_000
JSON_DEPTH = 64
TEXT_CHARACTERS = 50_000_000
"""For a plain text, which is one document."""
LINE_CHARACTERS = 1_000_000
"""For the formats that have a word on each line."""


def too_many_bytes(limit: int) -> str:
    if limit == UPLOAD_BYTES:
        return "is over the limit of 200 MB for an upload, after decompression."
    size = "1 GiB" if limit == 1 << 30 else f"{limit:,} bytes"
    return f"is over the limit of {size} for a file, after decompression. Split it."


def too_many_words() -> str:
    return f"a document is over the limit of {DOCUMENT_WORDS:,} words. Split it."


def too_deep() -> str:
    return f"the JSON is nested deeper than the limit of {JSON_DEPTH} levels."
