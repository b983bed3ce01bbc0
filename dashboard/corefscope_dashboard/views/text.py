"""The "Your text" page."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from corefscope.analysis.compare.edits import AFTER, BEFORE
from corefscope.documents import Corpus, fingerprint
from corefscope.formats import Upload
from corefscope.formats.source import visible_files
from corefscope.neural.catalog import install_command, models_installed
from corefscope.problems import CorefscopeError
from corefscope.report.elements.names import file_stem
from corefscope.report.own_text.page import DOWNLOADS, FORM, JUDGING, PAGE, PROGRESS, page
from corefscope.report.own_text.passages import Passage
from corefscope.resolving.replacing import Resolution, as_json_lines
from corefscope.store import Store
from corefscope.store.opening.keeping import pasted_corpus, uploaded_corpus
from corefscope.systems import Progress
from corefscope_dashboard import (
    address,
    blind_judging,
    layout,
    running,
    scripts,
    selection,
    widgets,
)
from corefscope_dashboard.blocks import show_page
from corefscope_dashboard.messages import markdown_text
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.views.data import parts
from corefscope_dashboard.views.data.staging import Staging
from corefscope_dashboard.views.data.upload_fields import Form

blocks = page

_EXAMPLE = (
    "When the lighthouse keeper retired, she gave her telescope to Tom and her cat to his sister. "
    "Tom pointed it at the harbour every evening. The cat walked back to the lighthouse the next "
    'morning, and nobody could persuade it to leave. "It was never really mine," the keeper '
    "told the children. They still bring it a herring on Sundays."
)


def render() -> None:
    store, chosen = selection.store(), selection.current()
    kept = [info for info in store.corpora() if info.format == "text" and not info.problem]
    own: dict[str, Callable[..., object]] = {FORM: partial(_form, store), DOWNLOADS: _downloads}
    if chosen:
        own[PROGRESS] = partial(_status, chosen)
        own[JUDGING] = partial(blind_judging.render, chosen)
    show_page(partial(blocks, chosen, kept), own)


def _status(chosen: Selection) -> None:
    """While systems run, their progress is all that the page shows."""
    if running.show_status(chosen.gold.name):
        st.stop()


def _form(store: Store, passage: Passage | None) -> None:
    if not (systems := running.available_systems(store)):
        _say_how_to_install()
        return
    earlier = passage.models if passage else {}
    again = {
        run: name for run, model in earlier.items() for name in (run, model) if name in systems
    }
    usual = [*running.launched] or list(systems)[:1]
    subject = f"{passage.origin}{passage.text}" if passage else ""
    left, right = st.columns([7, 5], gap="large")
    with left:
        if passage:
            layout.note(f"{passage.origin} Edit the text, and see which links change.")
        key = f"own-text-{fingerprint([subject])}"
        text = st.text_area(
            "English text",
            passage.text if passage else _EXAMPLE,
            height=220,
            key=key,
            persist_state="session",
        )
    with right:
        names = st.multiselect(
            "Systems",
            list(systems),
            list(dict.fromkeys(again.values())) or usual,
            key=f"own-systems {fingerprint([subject])}",
            persist_state="session",
        )
        for name in names:
            layout.note(systems[name], lead=f"{name}:")
        if lost := [run for run in earlier if run not in again]:
            layout.note(f"The system that made {' and '.join(lost)} cannot be run here.")
        staging = Staging(store, PAGE)
        if not passage:
            label = "Or upload text files, or JSON lines with id and text, in place of the box"
            Form(staging).uploader(label, "own-files", True, gold=True)
            parts.show_failure()
            parts.staged_lines(staging, staging.gold)
    with left:
        pressed = st.button("Find the entities", type="primary", disabled=not names)
        layout.note(
            "The text and its runs are kept in your store. The first use of a shipped model"
            " downloads its encoder, of up to 1.4 GB."
        )
        scripts.mount("draft", {"key": key}, key="own-draft")
        if pressed:
            try:
                files = [] if passage else visible_files(staging.gold)
                uploads = [Upload(file.name, file.read_bytes()) for file in files]
                corpus = uploaded_corpus(uploads) if uploads else _pasted(text, passage)
                if not store.find_corpus(corpus.name):  # So it is kept even if every system fails.
                    store.save_corpus(corpus)
                if uploads:
                    staging.clear()
                _run(corpus, names, store)
            except CorefscopeError as error:
                st.error(markdown_text(error.message), icon=":material/error:")


def _pasted(text: str, passage: Passage | None) -> Corpus:
    edited = passage and passage.text.split() != text.split()
    return pasted_corpus(
        {BEFORE: passage.text, AFTER: text} if passage and edited else {"Your text": text}
    )


def _run(corpus: Corpus, names: list[str], store: Store) -> None:
    def run(name: str, progress: Progress) -> None:
        found = running.system_named(name, store).run(corpus, progress)
        store.save_run(found, overwrite=True)

    running.start(corpus.name, [(name, partial(run, name)) for name in names])
    address.go(PAGE, section="entities", corpus=corpus.name)


def _downloads(run: str, shown: Resolution, every_text: Callable[[], list[Resolution]]) -> None:
    widgets.download(
        "This text",
        f"{file_stem(f'{shown.document.key} {run}')}.txt",
        lambda: shown.resolved().encode(errors="replace"),
        help="The resolved text that is shown here",
    )
    widgets.download(
        "JSON lines",
        f"{file_stem(f'resolved {run}')}.jsonl",
        lambda: as_json_lines(every_text()),
        help="Every text, with its entities and replacements as character offsets",
    )


def _say_how_to_install() -> None:
    if models_installed():
        advice = "The manual's page on models says how to train or convert one."
        widgets.empty_state("There is no trained model yet", advice)
        return
    widgets.empty_state(
        "Running corefscope's models needs torch",
        "Run the command below, then start the dashboard again. A language model or a Python"
        " function needs no torch: the manual's page on your own text says how to add one.",
        {"See the sample resolved": address.fresh(PAGE, section="resolved", corpus="sample")},
    )
    st.code(install_command(), language=None, wrap_lines=True)
