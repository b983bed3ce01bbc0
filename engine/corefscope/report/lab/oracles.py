"""The detector's precision and recall, and the oracles: Wu and Gardner's Tables 1 to 4."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from corefscope import glossary
from corefscope.analysis.errors.faults import FAULTS
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.lab.study.arms import ARMS
from corefscope.lab.study.mentions import SOURCES
from corefscope.lab.study.results import Coverage, Misses, OracleRow, Study, by_name
from corefscope.report.elements.tables import Table
from corefscope.report.lab.parts import (
    ANAPHORIC,
    gain_text,
    grid,
    interval,
    origin,
    paper_digits,
    points,
)

ARM_OF_ROW = {(arm.group, arm.label): arm for arm in ARMS.values()}
FAULT_OF_ROW = {fault.capitalize(): fault for fault in FAULTS}
TYPE_OF_COLUMN = {kind.label: kind for kind in ErrorType}

_TERMS: dict[Any, str] = {
    "Arm": "One variant of the system, trained and scored like the others.",
    **{arm.label: f"{arm.meaning[0].upper()}{arm.meaning[1:]}." for arm in ARMS.values()},
    **{arm.group: arm.group_meaning for arm in ARMS.values()},
}
_GAIN = (
    "The CoNLL F1 points gained. A re-trained arm is compared with the fixed detector, and any"
    " other arm with the original. The paper's text measures its post-hoc arms from the fixed"
    " detector too."
)


def detector_table(studies: Sequence[Study]) -> Table:
    def both(group: str, coverage: Coverage | None) -> dict[tuple[str, str], float | None]:
        parts = {"Precision": coverage.precision, "Recall": coverage.recall} if coverage else {}
        return {(group, part): points(value) for part, value in parts.items()}

    cells = {
        study.label: {("", "CoNLL F1"): points(row.conll_f1)}
        | both("Anaphoric mentions", row.anaphoric)
        | both("All mentions", row.all)
        | both("The syntax alone", row.syntax)
        for study in studies
        for row in study.detector
    }
    source = SOURCES[studies[0].setup.mention_source]
    return Table(
        "Precision and recall of the candidates",
        grid(cells, "System"),
        note=f"Precision is the share of candidates that are such mentions; recall is the share of "
        f"such mentions that are candidates. In {studies[0].corpus}, singletons are {source}.",
        number_format=".2f",
        explanations={
            "Anaphoric mentions": ANAPHORIC,
            "All mentions": "Anaphoric mentions and singletons.",
            "The syntax alone": "Every noun phrase, pronoun, proper noun and verb, scored against"
            " the anaphoric mentions. Together they stand in for all mentions.",
        },
        **origin(studies),
    )


def fault_table(studies: Sequence[Study]) -> Table:
    cells: dict[str, dict[tuple[str, str], float | None]] = {}
    for study in studies:
        for faults in (row.faults for row in study.detector if row.faults):
            missed = sum(misses.mentions for misses in faults.values())
            total = Misses(sum(misses.errors for misses in faults.values()), missed)
            rows = {label: faults[fault] for label, fault in FAULT_OF_ROW.items()} | {"All": total}
            for label, misses in rows.items():
                cells[label] = cells.get(label, {}) | {
                    (study.label, "Mentions"): misses.mentions,
                    (study.label, "Share"): misses.mentions / missed if missed else None,
                    (study.label, "Errors"): misses.errors,
                }
    return Table(
        "Whose fault each missed mention is",
        grid(cells, "Fault"),
        note="Too wide and pruned are the detector's faults; not linked is the linker's.",
        formats={"Share": ".1%"},
        totals=("All",),
        explanations={
            label: FAULTS[fault].capitalize() + "." for label, fault in FAULT_OF_ROW.items()
        }
        | {
            "Errors": "Missing mentions and missing entities, as the Errors page lists them. An "
            "entity counts once, under the earliest fault that any of its mentions met."
        },
        **origin([study for study in studies if not study.published]),
    )


def _by_arm(
    studies: Sequence[Study], experiment: str, cells_of: Callable[[Any], Mapping[str, object]]
) -> pd.DataFrame:
    """A row for each arm, and each study's cells under its name. Empty columns are left out."""
    cells: dict[tuple[str, str], dict[tuple[str, str], object]] = {key: {} for key in ARM_OF_ROW}
    columns: dict[tuple[str, str], None] = {}
    for study in studies:
        rows = by_name(study.rows(experiment))
        for key, arm in ARM_OF_ROW.items():
            for label, value in (cells_of(rows[arm.name]) if arm.name in rows else {}).items():
                columns[study.label, label] = None
                if value is not None:
                    cells[key][study.label, label] = value
    frame = grid({key: row for key, row in cells.items() if row}, "Arm", "")
    return frame[[label for label in columns if any(label in row for row in cells.values())]]


def _seeds_note(studies: Sequence[Study]) -> str:
    return " ".join(
        f"Trained with {len(scores)} seeds, the baseline of {study.name} scores "
        f"{', '.join(f'{100 * f1:.1f}' for f1 in scores)}: between two trainings, a difference "
        f"under {100 * study.noise:.1f} is noise."
        for study in studies
        if (scores := study.seed_scores)
    )


def oracle_table(studies: Sequence[Study]) -> Table:
    def cells(row: OracleRow) -> dict[str, object]:
        spread = interval(row.gain_interval, gain_text)
        return {"CoNLL F1": points(row.conll_f1), "Gain": points(row.gain), "95% interval": spread}

    digits = paper_digits(studies)
    return Table(
        "CoNLL F1 under each oracle",
        _by_arm(studies, "oracles", cells),
        note=f"{glossary.ORACLE} {_seeds_note(studies)}".strip(),
        formats={"Gain": "+.1f", **digits, **{(label, "Gain"): "+.2f" for label in digits}},
        asides={"95% interval": "95%"},
        explanations=_TERMS
        | {
            "Gain": _GAIN,
            "95% interval": "The interval of the gain, allowing for variation between documents.",
        },
        **origin(studies),
    )


def link_table(studies: Sequence[Study]) -> Table:
    def cells(row: OracleRow) -> dict[str, object]:
        if ARMS[row.name].target == "all":
            return {}
        return {
            "Any link": row.mean_score,
            "Correct link": row.mean_correct_score,
            "Entity size": row.entity_size,
            "Entity extent": row.entity_extent,
        }

    return Table(
        "Mean link scores and entities",
        _by_arm(studies, "oracles", cells),
        note="A link is made if its score is above 0. The paper found that a linker with clean "
        "candidates scores correct links higher, and builds larger entities.",
        formats={"Entity size": ".2f", "Entity extent": ".0f"},
        explanations=_TERMS
        | {
            "Any link": "The mean score of every pair of a candidate and an antecedent.",
            "Correct link": "The mean score of those pairs that are in one gold entity.",
            "Entity size": "Mentions in one of the system's entities.",
            "Entity extent": "Words from an entity's first mention to its last.",
        },
        **origin(studies),
    )


def impact_table(studies: Sequence[Study]) -> Table:
    return Table(
        "F1 to gain from each error type",
        _by_arm(
            studies,
            "impact",
            lambda row: {name: points(row.impact[kind]) for name, kind in TYPE_OF_COLUMN.items()},
        ),
        note="Each number is the CoNLL F1 that the arm would gain if this type alone were fixed; "
        "the gains do not add up.",
        shading="table",
        explanations=_TERMS | {kind.label: kind.definition for kind in ErrorType},
        **origin(studies),
    )


def operations_table(studies: Sequence[Study]) -> Table:
    return Table(
        "F1 per candidate added or removed",
        _by_arm(
            studies,
            "operations",
            lambda row: {"Operations": row.per_document, "F1 for each": points(row.effect)},
        ),
        note="Perfect precision removes many spans and perfect recall adds few, so this table gives"
        " the gain for each span that is removed or added. Longer documents make every operation"
        " look smaller.",
        formats={"F1 for each": ".3f"},
        explanations=_TERMS
        | {
            "Operations": "Candidates added or removed, per document.",
            "F1 for each": "The arm's gain in CoNLL F1 points, divided by its operations.",
        },
        **origin(studies),
    )
