"""Studies on disk: one JSON file for a model on a corpus, in the store's `lab` folder."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from corefscope.analysis.errors.faults import FAULTS
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.formats.atomic import write_atomic
from corefscope.lab.measures.conflations import KINDS
from corefscope.lab.measures.confusion import SOURCES, WIDTHS
from corefscope.lab.study.arms import ARMS
from corefscope.lab.study.results import AS_TRAINED, EXPERIMENTS, ConfusionRow, Study
from corefscope.problems import CorefscopeError, InputError, Notice, notices_record
from corefscope.store import Store
from corefscope.store.files.envelope import check_version, decode_notices, encode_notices
from corefscope.store.files.listings import SPLIT_MARK
from corefscope.store.names import check_name, folded, split_label

FORMAT_VERSION = 1


@cache
def _adapter() -> TypeAdapter[Study]:
    return TypeAdapter(Study)


def study_path(home: Path, model: str, corpus: str) -> Path:
    name, split = split_label(corpus)
    check_name(model, "study")
    check_name(name, "corpus")
    stem = f"{model}{SPLIT_MARK}{split}" if split else model
    return home / "lab" / folded(name) / f"{folded(stem)}.json"


def _record(study: Study) -> dict[str, Any]:
    record: dict[str, Any] = _adapter().dump_python(study, mode="json", exclude={"notices"})
    return record


def save_study(study: Study, home: Path) -> None:
    """Write a study, with each row on its own line so that a diff shows what changed."""
    record = {
        "corefscope": "lab",
        "format_version": FORMAT_VERSION,
        **encode_notices(study.notices),
        **_record(study),
    }
    lines = []
    for key, value in record.items():
        text = "[\n" + ",\n".join(map(_dumps, value)) + "]" if key in EXPERIMENTS else _dumps(value)
        lines.append(f'"{key}":{text}')
    data = "{" + ",\n".join(lines) + "}\n"
    write_atomic(study_path(home, study.model, study.corpus), data.encode())


def _dumps(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def read_study(path: Path) -> Study:
    try:
        record = json.loads(path.read_bytes())
        check_version(path, "study", record["format_version"], FORMAT_VERSION)
        study = _adapter().validate_python(
            record | {"notices": decode_notices({"warnings": (), **record})}
        )
    except OSError as error:
        raise InputError(path, None, f"cannot be read: {error.strerror or error}") from error
    except ValidationError as error:
        first = error.errors()[0]
        raise _damaged(path, None, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    except json.JSONDecodeError as error:
        raise _damaged(path, error.lineno, error.msg) from error
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise _damaged(path, None, "they do not say their format version") from error
    if unknown := _strange_names(study):
        raise _damaged(path, None, f"a name is missing or unknown: {min(unknown)}")
    return study


def _strange_names(study: Study) -> set[str]:
    """Tables look figures up by these names, which their types alone do not check."""
    arms = (*study.impact, *study.operations, *study.conflations)
    found = {row.name for row in arms} - ARMS.keys()
    found |= {row.name for row in study.confusion_index} - SOURCES.keys()
    keyed: list[tuple[Iterable[str], Iterable[str]]] = [
        *((row.faults, FAULTS) for row in study.detector),
        *((row.impact, ErrorType) for row in study.impact),
        *((row.by_width, WIDTHS) for row in study.confusion_index),
        *((row.counts, KINDS) for row in study.conflations),
    ]
    return found.union(*(set(names) ^ set(wanted) for names, wanted in keyed))


def _damaged(path: Path, line: int | None, cause: str) -> InputError:
    flags = "Or repeat `corefscope lab run` with --overwrite."
    return InputError(
        path, line, f"these lab results are damaged ({cause}). Remove the file.", flags
    )


def load_studies(
    store: Store | None = None, *, shipped_only: bool = False
) -> tuple[list[Study], list[Notice]]:
    """Every study that can be read, and a notice for each that cannot.

    The user's come first, and hide shipped ones of the same name. Of the shipped ones, those that
    share the lab's schedule come first. Otherwise the fullest do.
    """
    store = store or Store()
    found: dict[Path, tuple[bool, Study]] = {}
    problems = []
    for home in (store.shipped,) if shipped_only else (store.shipped, store.home):
        for path in sorted(home.glob("lab/*/*.json")):
            try:
                found[path.relative_to(home)] = home == store.shipped, read_study(path)
            except CorefscopeError as error:
                problems.append(
                    Notice("unreadable_study", error.message, 1, path.name, flags=error.flags)
                )

    def place(entry: tuple[bool, Study]) -> tuple[bool, bool, int]:
        shipped, study = entry
        n_rows = sum(len(study.rows(key)) for key in EXPERIMENTS)
        return shipped, shipped and bool(study.setup.weights), -n_rows

    return [study for _, study in sorted(found.values(), key=place)], problems


def choose_studies(
    studies: Iterable[Study], *, corpus: str | None = None, model: str | None = None
) -> list[Study]:
    """Select the studies of a corpus and a model.

    `corpus` may leave out the split, and `model` the mark of a model that was not retrained.
    """
    studies = list(studies)
    chosen = [
        study
        for study in studies
        if folded(corpus) in ("", folded(study.corpus), folded(split_label(study.corpus)[0]))
        and folded(study.model) in (folded(model or study.model), folded(f"{model}{AS_TRAINED}"))
    ]
    if not chosen:
        asked = "".join(
            f" {word} {value}" for word, value in (("for", model), ("on", corpus)) if value
        )
        known = "; ".join(f"{study.model} on {study.corpus}" for study in studies) or "none"
        raise CorefscopeError(
            f"There are no lab results{asked}. Stored: {known}.", "`corefscope lab run` makes them."
        )
    return chosen


def by_corpus(studies: Iterable[Study]) -> dict[str, list[Study]]:
    groups: dict[str, list[Study]] = {}
    for study in studies:
        groups.setdefault(study.corpus, []).append(study)
    return groups


def confusion_record(row: ConfusionRow, corpus: str, oracle: str) -> dict[str, Any]:
    """For JSON: one run's index, in the form that `studies_record` gives a row."""
    record = TypeAdapter(ConfusionRow).dump_python(row, mode="json", exclude={"by_threshold"})
    return {"corpus": corpus, "oracle": oracle, **record}


def studies_record(studies: Iterable[Study], keys: Iterable[str] = EXPERIMENTS) -> dict[str, Any]:
    """For JSON: each experiment's rows, each with its model and corpus, and then the setups."""
    record: dict[str, list[Any]] = {key: [] for key in (*keys, "studies")}
    for study in (_record(each) | notices_record(each.notices) for each in studies):
        place = {name: study[name] for name in ("model", "corpus")}
        for key in EXPERIMENTS:
            rows = study.pop(key)
            if key in record:
                record[key] += [place | row for row in rows]
        record["studies"].append(study)
    return record
