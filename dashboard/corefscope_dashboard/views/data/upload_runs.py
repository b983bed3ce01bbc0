"""The editable table of the runs that were found among the uploaded outputs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from pathlib import PurePath
from typing import NamedTuple

import streamlit as st

from corefscope.documents import Corpus, Provenance, Run
from corefscope.formats.source import stem_of
from corefscope.problems import CorefscopeError, counted
from corefscope.store import Store, open_inputs
from corefscope.store.names import folded
from corefscope.store.opening.proposals import Output, Proposal, propose
from corefscope.store.opening.provenance import with_provenance
from corefscope_dashboard import layout
from corefscope_dashboard.messages import show_warnings
from corefscope_dashboard.views.data import parts
from corefscope_dashboard.views.data.upload_fields import Form, stated_origin

_COLUMNS = {"Read from": 5, "Name of the run": 4, "System": 3, "Seed": 1.3, "Step": 1.3, "": 0.6}


class _Row(NamedTuple):
    output: str
    """Its path among the staged files."""
    run: Run
    name: str
    system: str
    seed: str
    step: str


def runs_table(form: Form, outputs: Sequence[Output], gold: Corpus, store: Store) -> list[Run]:
    """Draw a row for each output, and return the runs as the user has named and grouped them."""
    rows = []
    with st.container(key="uploaded-runs", gap="xsmall"):
        for column, title in zip(st.columns(list(_COLUMNS.values())), _COLUMNS, strict=True):
            column.caption(title)
        for output, proposal in zip(outputs, _proposals(form, outputs), strict=True):
            rows.append(_row(form, output, proposal))
    layout.note(
        "Runs with the same system are ranked together, as its seeds or checkpoints. "
        "Rows with the same name become one run, if they answer different documents."
    )
    with st.expander("Where the systems came from (optional)"):
        systems: dict[str, list[str]] = {}
        for row in rows:
            systems.setdefault(row.system or row.name, []).append(row.output)
        origins = {
            system: stated_origin(replace(form, outputs=own), system)
            for system, own in systems.items()
        }
    by_name: dict[str, list[_Row]] = {}
    for row in rows:
        by_name.setdefault(folded(row.name), []).append(row)
    runs = []
    for first, *others in by_name.values():
        stated, own_documents = origins[first.system or first.name]
        stated = replace(
            stated,
            system=first.system,
            seed=parts.whole_number(first.seed, f"The seed of {first.name}"),
            step=parts.whole_number(first.step, f"The step of {first.name}"),
        )
        run = _joined(first.name, [row.run for row in (first, *others)])
        run = with_provenance(open_inputs(gold, [run], store=store)[1][0], stated, gold, store)
        runs.append(replace(run, declares_documents=own_documents or run.declares_documents))
    show_warnings(warning for run in runs for warning in _warnings(run))
    return runs


def _warnings(run: Run) -> Iterator[str]:
    """The warnings that depend on what is entered in the table. The others are on the cards."""
    for notice in run.notices:
        if notice.code == "unread_training_data":
            yield notice.text
        elif notice.code == "missing_documents" and not run.declares_documents:
            yield f"{run.name} lacks {counted(notice.count, 'gold document')}, scored as empty."


def _proposals(form: Form, outputs: Sequence[Output]) -> list[Proposal]:
    """Every name is proposed once only, since rows with one name would be joined."""
    paths = []
    for output in outputs:
        shown = form.staging.shown(output.path)
        paths.append(shown.with_name(stem_of(output.path)) if shown.name else PurePath("run"))
    proposals: dict[str, Proposal] = {}
    for proposal in propose(paths):
        name, number = proposal.name, 1
        while folded(name) in proposals:
            number += 1
            name = f"{proposal.name}-{number}"
        proposals[folded(name)] = proposal._replace(name=name)
    return list(proposals.values())


def _row(form: Form, output: Output, proposal: Proposal) -> _Row:
    assert output.read and output.read.run
    run, key = output.read.run, output.path.relative_to(form.staging.folder).as_posix()
    known: Provenance = run.provenance
    source = parts.source_label(form.staging, output.path)
    first, *columns, last = st.columns(list(_COLUMNS.values()), vertical_alignment="center")
    size = (
        f"{counted(output.read.documents, 'document')}, {counted(output.read.mentions, 'mention')}"
    )
    first.html(f'<div class="cs-source"><bdi>{escape(source)}</bdi><small>{size}</small></div>')
    seed = proposal.seed if known.seed is None else known.seed
    defaults = (proposal.name, known.system or proposal.system, seed, known.step)
    values = []
    for column, title, default in zip(columns, list(_COLUMNS)[1:-1], defaults, strict=True):
        with column:
            text = "" if default is None else str(default)
            values.append(form.text(title, f"{title} of {key}", text, **layout.HIDDEN))
    with last:
        parts.remove_button(form.staging, output.path)
    return _Row(key, run, *values)


def _joined(name: str, runs: Sequence[Run]) -> Run:
    predictions = {key: found for run in runs for key, found in run.predictions.items()}
    if len(predictions) < sum(len(run.predictions) for run in runs):
        raise CorefscopeError(
            f"Two rows are called {name}, and they answer the same document. Rename one."
        )
    notices = dict.fromkeys(notice for run in runs for notice in run.notices)
    if len(runs) > 1:  # Each part lacks the others' documents. What the whole lacks is said anew.
        notices = {notice: None for notice in notices if notice.code != "missing_documents"}
    split = runs[0].split if all(run.split == runs[0].split for run in runs) else None
    return replace(runs[0], name=name, predictions=predictions, split=split, notices=tuple(notices))
