"""The Data page's uploads. What was understood of the files is shown before anything is stored."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from os.path import commonprefix
from pathlib import Path

import streamlit as st

from corefscope import glossary
from corefscope.documents import Corpus, Run
from corefscope.formats import FORMATS, Description, ReadOptions, describe
from corefscope.formats.source import stem_of, visible_files
from corefscope.notes.notebook import Notebook
from corefscope.problems import BrokenInputError, CorefscopeError, counted
from corefscope.report.data.stored import file_facts, provenance_facts
from corefscope.store import Store
from corefscope.store.names import join_label, suggest_name
from corefscope.store.opening.importing import taken_names
from corefscope.store.opening.inputs import open_gold
from corefscope.store.opening.proposals import Output, innermost, outputs_in
from corefscope_dashboard import widgets
from corefscope_dashboard.memo import Memo
from corefscope_dashboard.messages import markdown_text, notice, show_warnings
from corefscope_dashboard.views.data import parts
from corefscope_dashboard.views.data.staging import Staging, stamp
from corefscope_dashboard.views.data.upload_fields import Form, reading_options
from corefscope_dashboard.views.data.upload_runs import runs_table

_read = Memo(64)


def render(store: Store) -> None:
    staging = Staging(store)
    form, gold_files = Form(staging), stamp(staging.gold)
    left, right = st.columns(2, gap="large")
    with left:
        widgets.heading("1. The gold", glossary.GOLD)
        form.uploaders("Gold", gold=True)
        with st.container():
            label = None if gold_files else _stored_corpus(form, store)
    with right:
        widgets.heading("2. The systems' outputs", "One run, or many at once.")
        form.uploaders("Outputs", gold=False)
        options = reading_options(form)

    gold: Corpus | None = None
    source: Hashable = (gold_files, options.for_gold) if gold_files else (label, store.stamp())
    if gold_files:
        with left, st.container(border=True, key="gold-card"):
            gold = _uploaded_gold(form, options, source)
    elif label:
        gold = _read.get(source, lambda: store.load_corpus(label))

    folders = staging.uploads() or ([staging.gold] if gold and gold.holds_predictions else [])
    if not (gold_files or folders):
        note = "The format is detected from the content, and files may be compressed: "
        st.caption(markdown_text(note + ", ".join(FORMATS.values()) + "."))
    elif gold is None:
        with right:
            for folder in folders:
                parts.staged_line(staging, innermost(folder))
            if folders and not gold_files:
                st.info("Now give the gold that these outputs are to be scored against.")
    else:
        with right:
            outputs = _outputs(staging, folders, gold, (source, options), options)
        read = [output for output in outputs if output.read]
        runs = runs_table(form, read, gold, store) if read else []
        _storing(form, store, gold if gold_files else None, runs, complete=read == outputs)


def _stored_corpus(form: Form, store: Store) -> str | None:
    labels = {
        label: label
        for info in store.corpora()
        if not info.problem
        for label in (info.name, *(f"{info.name}:{split}" for split in info.splits))
    }
    return form.choice("Or a corpus that is stored already", "corpus", labels, "Choose a corpus")


def _uploaded_gold(form: Form, options: ReadOptions, source: Hashable) -> Corpus | None:
    """Show the gold's files and what they were read as. None if they cannot be read."""
    staging, path = form.staging, innermost(form.staging.gold)
    files = visible_files(path)
    parts.staged_lines(staging, path)
    try:
        with st.spinner("Reading…"):
            read = _read.get(source, lambda: describe(open_gold(path, options=options)))
    except CorefscopeError as error:
        _failure(staging, error)
        return None
    _understood(staging, read)
    stems = [stem_of(file) for file in files] if path == staging.gold else [read.corpus.name]
    proposed = suggest_name(commonprefix(stems).rstrip("-_. ") or "my-corpus")  # noqa: RUF071
    return replace(read.corpus, name=form.text("Name of the corpus", "corpus name", proposed))


def _outputs(
    staging: Staging, folders: Sequence[Path], gold: Corpus, key: Hashable, options: ReadOptions
) -> list[Output]:
    """The runs in these uploads. Shows why any failed, and what the first was read as."""
    outputs: list[Output] = []
    with st.spinner("Reading…"):
        for folder in folders:
            outputs += _read.get((stamp(folder), key), partial(outputs_in, folder, gold, options))
    for number, output in enumerate(outputs):
        label = parts.source_label(staging, output.path)
        if output.error:
            with st.container(border=True, key=f"system-card-{number}"):
                culprit = Path(getattr(output.error, "file", output.path))
                parts.staged_line(
                    staging, culprit if output.path in culprit.parents else output.path
                )
                _failure(staging, output.error)
        elif output.read and (not number or _warnings(output.read)):
            with st.container(border=True, key=f"system-card-{number}"):
                place = f"run {number + 1} of the {len(outputs)} in the table below"
                parts.title(label, place if len(outputs) > 1 else "as a run")
                _understood(staging, output.read, examples=not number)
    return outputs


def _warnings(read: Description) -> list[str]:
    """A file's own warnings. Missing documents are reported under the table of runs instead."""
    return [notice.message for notice in read.notices if notice.code != "missing_documents"]


def _understood(staging: Staging, read: Description, *, examples: bool = True) -> None:
    stored = (
        provenance_facts(read.run.provenance) if read.run and read.run.provenance.version else {}
    )
    parts.facts(file_facts(read) | stored)
    show_warnings(map(staging.without_paths, _warnings(read)))
    chains = "".join(
        f"<li>{''.join(f'<bdi>{escape(text)}</bdi>' for text in example.texts)}</li>"
        for example in read.examples[:3]
    )
    if chains and examples:
        note = (
            "Here are a few entities, one to a line. If these are not whole phrases, the offsets"
            " were misread."
        )
        st.html(f'<p class="cs-note">{note}</p><ul class="cs-chains">{chains}</ul>')


def _failure(staging: Staging, error: CorefscopeError) -> None:
    text = staging.without_paths(error.message)
    if isinstance(error, BrokenInputError):
        text += " To go on anyway, tick Lenient under “If a file is misread”."
    st.error(markdown_text(text), icon=":material/error:")


def _storing(
    form: Form, store: Store, corpus: Corpus | None, runs: list[Run], *, complete: bool
) -> None:
    advice = "The files are not stored until you press the button."
    widgets.heading(
        "3. Store", advice if complete else "First remove the file that could not be read."
    )
    taken = taken_names(store, corpus, runs)
    question = markdown_text(f"Replace what is stored already: {', '.join(taken)}")
    if corpus and (broken := store.broken_by(corpus)):
        notice(
            f"The stored corpus {corpus.name} has other documents or words. If you replace it,"
            f" {counted(len(broken), 'run')} on it will no longer open:"
            f" {', '.join(run.name for run in broken)}. Choose another name to keep both."
        )
    overwrite = bool(taken) and st.checkbox(question)
    with st.container(horizontal=True):
        is_ready = complete and (overwrite or not taken)
        pressed = st.button("Store", type="primary", disabled=not is_ready)
        st.button("Discard the uploads", type="tertiary", on_click=form.start_afresh)
    if not (pressed and is_ready):
        return
    old = store.find_corpus(corpus.name) if corpus else None
    texts = [found.fingerprint for run in runs for found in run.predictions.values()]
    texts += old.fingerprints.values() if old else ()
    kept = Notebook(store.home).kept(texts) if taken else ""
    store.save(corpus, runs, overwrite)
    form.start_afresh()
    what = [f"the corpus {corpus.name}"] if corpus else []
    what += [f"the run {run.name}" for run in runs] if len(runs) < 3 else [f"{len(runs)} runs"]
    parts.announce(f"Stored {' and '.join(what)}. {kept}", _onward(corpus, runs))


def _onward(corpus: Corpus | None, runs: Sequence[Run]) -> dict[str, str]:
    """Links to what has just been stored."""
    places: dict[str, list[str]] = {}
    for run in runs:
        places.setdefault(join_label(run.corpus, run.split), []).append(run.name)
    links = {}
    for label, names in places.items():
        if len(names) > 3:
            links[f"Rank the runs on {label}"] = parts.opening(label, page="leaderboard")
        else:
            links[f"Open the scores on {label}"] = parts.opening(label, names)
    if corpus and not runs:
        links["Read the documents"] = parts.opening(corpus.name, page="documents")
    return links
