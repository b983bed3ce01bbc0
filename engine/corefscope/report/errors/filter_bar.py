"""The filter bar of the Errors page, laid out for the script that draws it."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from corefscope import glossary
from corefscope.analysis.errors.faults import DETECTOR_AND_LINKER
from corefscope.analysis.errors.filters import filter_errors
from corefscope.problems import counted
from corefscope.report.elements.runs import run_label, run_letter
from corefscope.report.errors.facets import choices, tag_choices
from corefscope.report.errors.listed import ListedErrors
from corefscope.report.pages.selection import Selection
from corefscope.report.viewer.excerpts import pieces_once

FIND_TYPES = "entity_types"
"""The parameter that asks for entity types where spaCy must find them first."""


class Menu(NamedTuple):
    label: str
    note: str
    sections: Mapping[str, str]
    """A heading for each condition."""


_MENUS = (
    Menu(
        "Mention composition",
        f"{glossary.PIECE} For other errors, the piece is the error's own mentions. The rest is "
        f"the other mentions of their entity. {glossary.NOMINAL}",
        {
            "mention_type": "",
            "names": "Names in the piece",
            "nominals": "Nominals in the piece",
            "pronouns": "Pronouns in the piece",
            "rest_names": "Names in the rest",
            "rest_nominals": "Nominals in the rest",
            "rest_pronouns": "Pronouns in the rest",
        },
    ),
    Menu(
        "Match",
        "Whether the error's mentions share their text, or their head (the main word), with the "
        "rest of the entity.",
        {"match": ""},
    ),
    Menu("Entity type", "", {"entity_type": "", "entity_type_match": "Mention against its entity"}),
    Menu("Genre", "", {"genre": ""}),
    Menu("Document", "", {"document": ""}),
    Menu(
        "Fault",
        f"The cause of the error. {DETECTOR_AND_LINKER}",
        {"fault": ""},
    ),
)
"""The first stays in view, and the others are folded away."""


def bar_data(chosen: Selection, errors: ListedErrors, *, sums_up: bool) -> dict[str, Any]:
    """Give the data that the filter bar's script draws.

    Beside a sample, each count is of the errors that another sample would be drawn from.
    """
    table, conditions = errors.table, errors.others if errors.size else errors.conditions
    listed = (
        errors.filtered if errors.size or not errors.by_tag else filter_errors(table, **conditions)
    )

    def section(name: str, heading: str = "") -> dict[str, Any]:
        # Most conditions are not set, and their counts come from the list as it is.
        source, applied = (table, conditions) if name in conditions else (listed, {})
        return {
            "name": name,
            "heading": heading,
            "inline": table[name].dtype.kind == "i",
            "chosen": list(conditions.get(name, ())),
            "choices": [choice._asdict() for choice in choices(source, applied, name)],
        }

    def has_values(name: str) -> bool:
        filled = partial(chosen.remember, ("errors.filled", name), lambda: table[name].ne("").any())
        return name in table and (name in conditions or bool(filled()))

    syntax = chosen.evaluations[0].syntax
    menus = []
    for menu in _MENUS:
        sections = [section(*each) for each in menu.sections.items() if has_values(each[0])]
        entry: dict[str, Any] = {"label": menu.label, "note": menu.note, "sections": sections}
        if "mention_type" in menu.sections:
            entry["note"] = f"{menu.note} {syntax.caveat}".strip()
        if "entity_type" in menu.sections:
            entry["note"] = syntax.entity_type_note
            if "entity_type" not in table:
                entry["offer"] = {"label": "Find them (takes some seconds)", "name": FIND_TYPES}
        if sections or "offer" in entry:
            menus.append(entry)
    tags = errors.conditions.get("tag", [])
    offered = [choice._asdict() for choice in tag_choices(errors.drawn, tags)]
    tagged = {"name": "tag", "heading": "", "chosen": tags, "choices": offered}
    menus.append({"label": "Tag", "note": "", "sections": [tagged]})
    by_run = {choice["value"]: choice["errors"] for choice in section("run")["choices"]}
    runs = [
        {
            "value": run.name,
            "label": run_label(run),
            "errors": by_run.get(run.name, 0),
            "slot": slot,
            "letter": run_letter(place),
        }
        for place, (run, slot) in enumerate(zip(chosen.systems, chosen.slots, strict=True))
    ]
    return {
        "types": section("type"),
        "runs": {"name": "run", "chosen": list(conditions.get("run", ())), "choices": runs},
        "menus": menus,
        "sample": {"size": errors.size, "seed": errors.seed},
        "saved": errors.saved_samples(chosen.label, chosen.available),
        "summary": errors.count,
        "lines": "" if sums_up else _lines(errors),
        "sumsUp": sums_up,
        "sortable": not sums_up and (errors.by_confidence or bool(table["confidence"].count())),
        "active": list(errors.filters.items()),
    }


def _lines(errors: ListedErrors) -> str:
    """Why the list is shorter than the count, if it is."""
    lines = len(pieces_once(errors.listed))
    if lines == len(errors.listed):
        return ""
    return f"in {counted(lines, 'line')}: a piece that is both conflated and divided counts twice"
