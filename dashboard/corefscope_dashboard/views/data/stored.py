"""The Data page's panel on one corpus or run: where it came from, and what can be done with it."""

from collections.abc import Callable

import streamlit as st

from corefscope import glossary
from corefscope.analysis.cautions import cautions
from corefscope.analysis.coverage import run_notices
from corefscope.neural.catalog import ModelCard, available_models
from corefscope.notes.notebook import Notebook
from corefscope.options import ReadOptions
from corefscope.problems import CorefscopeError, Notice, counted
from corefscope.report.data import stored
from corefscope.store import CorpusInfo, RunInfo, Store, open_inputs
from corefscope.store.editing import edit_run
from corefscope_dashboard import address, widgets
from corefscope_dashboard.memo import Memo
from corefscope_dashboard.messages import markdown_text, problems_shown, show_warnings
from corefscope_dashboard.views.data import parts

_warnings = Memo(64)


def render(store: Store, info: CorpusInfo | RunInfo) -> None:
    with st.container(border=True, key="details"), problems_shown():
        if isinstance(info, RunInfo):
            _run(store, info)
        else:
            _corpus(store, info)


def _corpus(store: Store, info: CorpusInfo) -> None:
    parts.title(info.name, "corpus")
    if info.problem:
        st.error(markdown_text(info.problem), icon=":material/error:")
    else:
        parts.facts(stored.corpus_facts(info))
        show_warnings(info.notices)
        labels = [f"{info.name}:{split}" for split in info.splits] or [info.name]
        pages = {f"Open {label}": parts.first_page(store, label) for label in labels}
        parts.links(pages, key="open")
    if not info.shipped:
        own = [run.name for run in store.runs(info.name) if not run.shipped]
        also = f" and your {counted(len(own), 'run')} on it ({', '.join(own)})" if own else ""
        _removal(
            f"the corpus {info.name}{also}",
            store,
            info,
            lambda: store.remove_corpus(info.name, bool(own)),
        )


def _run(store: Store, info: RunInfo) -> None:
    parts.title(info.name, f"run on {info.corpus_label}")
    with problems_shown():
        warnings = _warnings.get(
            (store.home, store.stamp(), info.path), lambda: _warnings_of(store, info)
        )
        size = f"{counted(info.mentions, 'mention')} in {counted(info.documents, 'document')}"
        parts.facts({"Found": size, **stored.provenance_facts(info.provenance)})
        show_warnings(warnings)
        if card := _model_behind(store, info):
            widgets.show_chart(stored.training_curve(card))
        parts.links({"Open its scores": parts.opening(info.corpus_label, [info.name])}, key="open")
    with st.container(horizontal=True):
        if not info.problem:
            widgets.download(
                "Download the run",
                info.path.name,
                info.path.read_bytes,
                help="It holds offsets and no corpus text, so it can be shared.",
            )
        if not (info.shipped or info.problem):
            _editing(store, info)
        if not info.shipped:
            what = f"the run {info.name} on {info.corpus_label}"
            _removal(what, store, info, lambda: store.remove_run(info.name, info.corpus_label))


def _warnings_of(store: Store, info: RunInfo) -> list[Notice]:
    """As the other pages give them. Opening it also finds damage deep in its file."""
    if info.problem:
        raise CorefscopeError(info.problem)
    label = info.corpus_label
    gold, run = store.load_corpus(label), store.load_run(info.name, label)
    gold, (run,) = open_inputs(gold, [run], store=store, options=ReadOptions(lenient=True))
    return [*run_notices(run, None, gold, gold), *cautions(gold, run)]


def _model_behind(store: Store, run: RunInfo) -> ModelCard | None:
    """A name is not enough: the model may have been trained again since."""
    made = run.provenance
    for card in available_models(store):
        fields = ("encoder", "recipe", "seed")
        same = all(getattr(card.provenance, name) == getattr(made, name) for name in fields)
        # A card lists its documents' exact fingerprints first. A run may have only those.
        seen = card.provenance.training_fingerprints
        same_data = made.training_fingerprints in (seen, seen[: len(seen) // 2])
        if card.name == made.model and card.history and same and same_data:
            return card
    return None


def _editing(store: Store, info: RunInfo) -> None:
    known = info.provenance
    menu = st.popover("Rename or regroup", key=f"editing {info.stamp}")
    with menu, st.form(f"edit {info.stamp}", border=False), problems_shown():
        name = st.text_input("Name", info.name).strip()
        system = st.text_input(
            "System", known.system, help=f"{glossary.SYSTEM} They are ranked together."
        )
        seed = st.number_input("Seed", value=known.seed, step=1)
        if st.form_submit_button("Save", type="primary"):
            edit_run(store, info, name=name, system=system.strip(), seed=seed)
            address.update(show=name, runs=None)
            parts.announce(f"The run is now {name}{system and f', a run of {system}'}.")


def _removal(
    what: str, store: Store, info: CorpusInfo | RunInfo, remove: Callable[[], object]
) -> None:
    with st.popover("Remove", key=f"remove {what}"):
        st.markdown(markdown_text(f"Remove {what}? This cannot be undone."))
        confirmed = st.button("Yes, remove", type="primary", key=f"confirm {what}")
    if confirmed:
        remove()
        notes = Notebook(store.home).kept(info.fingerprints.values())
        address.update(of=None, show=None, corpus=None, runs=None)
        parts.announce(f"Removed {what}. {notes}")
