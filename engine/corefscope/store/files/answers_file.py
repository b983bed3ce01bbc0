"""A language model's raw answers, kept beside its run. They hold text, which a run never does."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

from corefscope.documents import Run
from corefscope.store.files.envelope import check_version, reading

_VERSION = 1


def answers_path(run_file: Path) -> Path:
    return run_file.with_suffix(".answers")


def encode_answers(run: Run, encoded_run: bytes) -> bytes:
    """Encode a run's raw answers, or give no bytes if it has none."""
    answers = {key: found.answer for key, found in run.predictions.items() if found.answer}
    stored = {"format_version": _VERSION, "run": _digest(encoded_run), "answers": answers}
    return json.dumps(stored).encode() if answers else b""


def with_answers(run: Run, run_file: Path) -> Run:
    """Add a run's stored answers to it.

    Those left by an earlier run of the same name are ignored.
    """
    if not (path := answers_path(run_file)).exists():
        return run
    with reading(path, "run"):
        stored = json.loads(path.read_bytes())
        check_version(path, "file of answers", stored["format_version"], _VERSION)
        if stored["run"] != _digest(run_file.read_bytes()):
            return run
        predictions = {
            key: replace(found, answer=str(stored["answers"].get(key, "")))
            for key, found in run.predictions.items()
        }
    return replace(run, predictions=predictions)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
