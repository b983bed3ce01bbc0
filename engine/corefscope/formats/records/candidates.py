"""One of our models' candidates in JSON. With its links, they give each error a cause."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

from corefscope.documents import Candidate, Detection, Span
from corefscope.formats.records.sides import PREDICTED

FIELD = "detection"
_SCORE_DECIMALS = 3


def encode_detection(detection: Detection) -> dict[str, Any]:
    return {
        "max_width": detection.max_width,
        "word_units": detection.word_units,
        "candidates": [
            (*span, round(mention, _SCORE_DECIMALS), antecedent, round(link, _SCORE_DECIMALS))
            for span, mention, antecedent, link in detection.candidates
        ],
    }


def decode_detection(stored: Mapping[str, Any], key: str) -> Detection:
    rows = stored["candidates"]
    # A named tuple's own constructor takes three times as long, and a run has many thousands.
    new = tuple.__new__
    candidates = tuple(
        new(Candidate, (new(Span, (start, end)), mention, antecedent, link))
        for start, end, mention, antecedent, link in rows
    )
    if not all(-1 <= row[3] < len(rows) for row in rows):
        raise ValueError(f"an antecedent in {key} is not a candidate")
    units = stored["word_units"]
    return Detection(candidates, stored["max_width"], None if units is None else tuple(units))


def detection_field(detection: Detection, fields: Mapping[str, Any]) -> dict[str, Any]:
    """The field to add to a JSON line that already has its entities and links."""
    stored = encode_detection(detection)
    return {FIELD: stored | {"checksum": _checksum(stored, fields)}}


def detection_of(fields: Mapping[str, Any], key: str) -> Detection | None:
    """Read a JSON line's candidates. They explain nothing once its prediction has been edited."""
    stored = fields.get(FIELD)
    if isinstance(stored, dict) and stored.get("checksum") == _checksum(stored, fields):
        return decode_detection(stored, key)
    return None


def _checksum(stored: Mapping[str, Any], fields: Mapping[str, Any]) -> int:
    own = [stored.get(name) for name in ("max_width", "word_units", "candidates")]
    explained = [fields.get(name) for name in ("sentences", PREDICTED, "links")]
    return zlib.crc32(json.dumps([own, explained], sort_keys=True).encode())
