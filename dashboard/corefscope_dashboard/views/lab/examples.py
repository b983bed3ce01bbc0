"""The parts of the lab page that read a corpus: examples, and the confusion index of any run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import streamlit as st

from corefscope.lab.measures import confusion
from corefscope.lab.measures.conflations import KINDS
from corefscope.lab.study.arms import ARMS, ORIGINAL, Arm
from corefscope.lab.study.results import ConflationsRow, ConfusionRow, Study
from corefscope.options import Scoring, Singletons
from corefscope.problems import counted
from corefscope.report.elements.runs import marked
from corefscope.report.elements.tables import Cell
from corefscope.report.lab import confusion as lab_confusion
from corefscope.report.viewer import Passage
from corefscope.store.names import split_label
from corefscope.store.public.corpora import PUBLIC
from corefscope_dashboard import address, controls, fetching, selection, sources, widgets
from corefscope_dashboard.evidence import evidence_list
from corefscope_dashboard.layout import revealed
from corefscope_dashboard.messages import problems_shown, show_warnings
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.views.lab.choice import EXAMPLES, LabChoice


def examples_address(name: str, *values: str) -> str:
    """This page, with one list of examples open in place of any other."""
    return address.here(**{**dict.fromkeys(EXAMPLES), name: values})


def asked_for(name: str) -> list[str]:
    """The values of one of `EXAMPLES`. Of several in one address, the first is open."""
    first = next((each for each in EXAMPLES if each in st.query_params), None)
    return st.query_params.get_all(name) if name == first else []


def show_conflations(choice: LabChoice, study: Study, row: ConflationsRow, kind: str) -> None:
    if not (opened := _open(choice, study, ARMS[row.name], "drop")):
        return
    passages = []
    for found in (example for example in row.examples if example.kind == kind):
        later, earlier = map(opened.gold.by_key[found.document].text, (found.later, found.earlier))
        text = f"“{later}” was linked to “{earlier}”, which is another entity."
        passages.append(
            Passage(found.document, (found.later, found.earlier), KINDS[kind].label, text)
        )
    title = f"{KINDS[kind].label}: {counted(len(passages), 'wrong link')}"
    _list(opened, passages, title, KINDS[kind].rule)


def show_singletons(choice: LabChoice, study: Study, row: ConfusionRow, part: str) -> None:
    if opened := _open(choice, study, ORIGINAL, "keep"):
        _singletons(opened, row, part, confusion.SOURCES[row.name].recalled)


def any_run(choice: LabChoice) -> None:
    """The confusion index of runs that the user picks. Nothing is read until then."""
    launched = sources.launched_source()
    offered = {s.label: s for s in filter(None, (launched, *choice.texts.values())) if s.runs}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {label: source.title for label, source in offered.items()}
        label = controls.select(
            "Gold with singletons", "gold", titles, width=270, clears=("systems", *EXAMPLES)
        )
        if label is None:
            return
        source = offered[label]
        runs = {name: marked(name, provenance) for name, provenance in source.runs.items()}
        names = controls.multiselect("Runs", "systems", runs, source.default_runs, clears=EXAMPLES)
    with problems_shown():
        opened = selection.select(source, names, Scoring("keep", match="exact"))
        show_warnings(opened.notices)
        if opened.systems:
            _indices(opened)


def _indices(opened: Selection) -> None:
    rows = [
        (
            run,
            opened.remember(
                ("lab", run.name), partial(confusion.run_confusion, gold=opened.gold, run=run)
            ),
        )
        for run in opened.systems
    ]
    names = {marked(run.name, run.provenance): run.name for run in opened.systems}

    def link(cell: Cell) -> str | None:
        wanted = cell.column == lab_confusion.RECALLED_SINGLETONS and cell.value
        return (
            examples_address("singletons_of", "run", names[cell.row[0]], cell.row[1])
            if wanted
            else None
        )

    widgets.show_table(lab_confusion.runs_table(opened.gold, rows), link=link)
    for run, row in rows:
        for part in lab_confusion.parts_of(row):
            if asked_for("singletons_of") == ["run", run.name, part]:
                alone = selection.select(opened.source, [run.name], Scoring("keep", match="exact"))
                _singletons(alone, row, part, confusion.SOURCES["linker"].recalled)


def _singletons(opened: Selection, row: ConfusionRow, part: str, recalled: str) -> None:
    text = f"The gold has no other mention of this entity, but {recalled}."
    passages = [
        Passage(key, (span,), "Singleton", text)
        for key, span in lab_confusion.singletons_behind(opened.gold, row, part)
    ]
    _list(opened, passages, f"{part}: {counted(len(passages), 'recalled singleton')}", "")


def _open(choice: LabChoice, study: Study, arm: Arm, singletons: Singletons) -> Selection | None:
    if run := choice.run(study, arm):
        opened = selection.select(
            choice.texts[study.corpus], [run], Scoring(singletons, match="exact")
        )
        if opened.systems and opened.gold.fingerprint == study.setup.gold_fingerprint:
            return opened
    show_lack(choice, study)
    return None


def show_lack(choice: LabChoice, study: Study) -> None:
    """Why a study's examples cannot be shown, and the way to get them."""
    label = study.corpus
    if label in choice.texts:
        note = f"They need {label} and the lab's run on it, as they were scored."
        with _panel("These examples are not stored", note):
            return
    with _panel(f"These examples need {label}", "The results hold positions only, and no text."):
        if split_label(label)[0] in PUBLIC:
            busy = fetching.is_running(label)
            st.button(f"Fetch {label}", on_click=fetching.start, args=(label,), disabled=busy)
        else:
            widgets.show_html(widgets.link(f"Add {label}", address.url("data")), key="add")


def _list(opened: Selection, passages: Sequence[Passage], title: str, note: str) -> None:
    with _panel(title, note):
        if passages:
            evidence_list(opened.evaluations, passages, key="example", linked=False, height="480px")


@contextmanager
def _panel(title: str, note: str) -> Iterator[None]:
    """It scrolls into view when it opens."""
    asked = str([title, *(address.read_all(name) for name in EXAMPLES if name != "example")])
    with revealed(asked), st.container(border=True, key="lab-examples"):
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.heading(title, note)
            closed = address.here(**dict.fromkeys(EXAMPLES))
            with st.container(width=70):
                widgets.show_html(widgets.link("Close", closed), key="close")
        yield
