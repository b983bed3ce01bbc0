"""The Data page's uploads. What was understood of each file is shown before anything is stored."""

from collections.abc import Hashable
from dataclasses import fields, replace
from html import escape
from typing import Literal

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from corefscope.documents import Corpus, Provenance, Run
from corefscope.formats import FORMATS, Description, ReadOptions, Upload, describe
from corefscope.notes.notebook import Notebook
from corefscope.problems import counted
from corefscope.report.data.stored import file_facts, provenance_facts
from corefscope.store import Store, open_inputs
from corefscope.store.names import join_label, suggest_name
from corefscope.store.opening.importing import shared_run, taken_names, with_provenance
from corefscope_dashboard import widgets
from corefscope_dashboard.memo import Memo
from corefscope_dashboard.messages import markdown_text, notice, problems_shown, show_warnings
from corefscope_dashboard.views.data import parts

_ROUND = "data.round"  # Uploaders are emptied by giving them new keys.
_OFFSETS: tuple[Literal["auto", "words", "subtokens"], ...] = ("auto", "words", "subtokens")
_FIELDS = next(o.metadata["help"] for o in fields(ReadOptions) if o.name == "fields")
_read = Memo(32)


def render(store: Store) -> None:
    round_ = st.session_state.setdefault(_ROUND, 0)
    left, right = st.columns(2, gap="large")
    with left:
        widgets.heading("1. The gold", "The texts with their correct entities.")
        file = st.file_uploader("Gold file, in any known format", key=f"gold-{round_}")
        label = None if file else _stored_corpus(store)
    with right:
        widgets.heading("2. The systems' outputs", "Each file becomes a run on that gold.")
        files = st.file_uploader(
            "System files, in any known format", accept_multiple_files=True, key=f"systems-{round_}"
        )
        options = _options()

    left, right = st.columns(2, gap="large")
    gold = None
    with left, problems_shown():
        if file:
            with st.container(border=True, key="gold-card"):
                understood = _show(file, None, None, options.for_gold)
                gold = _named_corpus(file, understood.corpus)
            if understood.holds_both and not files:
                files = [file]
        elif label and files:
            gold = _read.get((label, store.stamp()), lambda: store.load_corpus(label))
    runs = []
    with right:
        if files and not (file or label):
            st.info("Now give the gold that these outputs are to be scored against.")
        source = (file.file_id, options.for_gold) if file else (label, store.stamp())
        for number, system in enumerate(files if gold else ()):
            with st.container(border=True, key=f"system-card-{number}"), problems_shown():
                assert gold
                runs.append(_described_run(system, _run(system, gold, source, options), store))
    if not (file or files):
        note = "Formats are told from the content, and files may be gzipped: "
        st.caption(markdown_text(note + ", ".join(FORMATS.values()) + "."))
    elif gold:
        _storing(store, gold if file else None, runs, complete=len(runs) == len(files))


def _stored_corpus(store: Store) -> str | None:
    labels = [
        label
        for info in store.corpora()
        if not info.problem
        for label in (info.name, *(f"{info.name}:{split}" for split in info.splits))
    ]
    return st.selectbox(
        "Or a corpus that is stored already", labels, index=None, placeholder="Choose a corpus"
    )


def _options() -> ReadOptions:
    with st.expander("If a file is misread"):
        gold_format, system_format = (
            column.selectbox(
                label, list(FORMATS), None, format_func=FORMATS.__getitem__, placeholder="Detected"
            )
            for column, label in zip(st.columns(2), ("Gold format", "System format"), strict=True)
        )
        offsets = st.radio(
            "What offsets count, in a system file with a subtoken map", _OFFSETS, horizontal=True
        )
        lenient = st.checkbox("Lenient: drop and count a broken mention instead of stopping")
        gold_fields, system_fields = (
            column.text_input(label, placeholder="words=NAME,clusters=NAME", help=_FIELDS).strip()
            for column, label in zip(st.columns(2), ("Gold fields", "System fields"), strict=True)
        )
        language = st.text_input("Language", placeholder="Detected. Or a code, such as cs").strip()
    return ReadOptions(
        system_format,
        offsets,
        lenient,
        gold_format,
        system_fields or None,
        gold_fields or None,
        language or None,
    )


def _show(
    file: UploadedFile, gold: Corpus | None, gold_source: Hashable, options: ReadOptions
) -> Description:
    parts.title(file.name, "as the gold" if gold is None else "as a run")
    with st.spinner("Reading…"):
        understood = _read.get(
            (file.file_id, gold_source, options),
            lambda: describe(Upload(file.name, file.getvalue()), gold=gold, options=options),
        )
    parts.facts(file_facts(understood))
    show_warnings(understood.notices)
    chains = "".join(
        f"<li>{''.join(f'<bdi>{escape(text)}</bdi>' for text in example.texts)}</li>"
        for example in understood.examples
    )
    if chains:
        note = "A few entities, one to a line. If these are not whole phrases, offsets are wrong."
        st.html(f'<p class="cs-note">{note}</p><ul class="cs-chains">{chains}</ul>')
    return understood


def _run(file: UploadedFile, gold: Corpus, gold_source: Hashable, options: ReadOptions) -> Run:
    if run := _read.get(file.file_id, lambda: shared_run(Upload(file.name, file.getvalue()))):
        parts.title(file.name, "a run from a corefscope store")
        (run,) = open_inputs(gold, [run])[1]
        text = f"{counted(len(run.predictions), 'document')}, with the very words of the gold"
        parts.facts({"Made on": text, **provenance_facts(run.provenance)})
        show_warnings(run.notices)
        return run
    run = _show(file, gold, gold_source, options).run
    assert run
    return open_inputs(gold, [run])[1][0]


def _named_corpus(file: UploadedFile, corpus: Corpus) -> Corpus:
    name = st.text_input("Name of the corpus", suggest_name(corpus.name), key=f"c-{file.file_id}")
    return replace(corpus, name=name.strip())


def _described_run(file: UploadedFile, run: Run, store: Store) -> Run:
    key = file.file_id
    name = st.text_input("Name of the run", suggest_name(run.name), key=f"name-{key}")
    with st.expander("Where it came from (optional)"):
        left, right = st.columns(2)
        states = {"frozen": True, "fine-tuned": False}
        encoder = left.text_input("Encoder", key=f"encoder-{key}")
        state = right.selectbox("In training it was", list(states), None, key=f"frozen-{key}")
        stated = Provenance(
            system=left.text_input("One run of the system", key=f"system-{key}").strip(),
            step=right.number_input("Checkpoint's step", 0, value=None, key=f"step-{key}"),
            encoder=encoder.strip(),
            frozen=states.get(state or ""),
            training_data=left.text_input("Training data", key=f"data-{key}").strip(),
            segment_length=right.number_input("Segment length", 1, value=None, key=f"size-{key}"),
        )
        own = st.checkbox("It was run on its own documents only: score it on those", key=f"d-{key}")
    described = with_provenance(run, stated, store)
    return replace(described, name=name.strip(), declares_documents=own or run.declares_documents)


def _storing(store: Store, corpus: Corpus | None, runs: list[Run], *, complete: bool) -> None:
    advice = "Nothing is stored until you press the button."
    widgets.heading("3. Store", advice if complete else "First take out the file that failed.")
    taken = taken_names(store, corpus, runs)
    question = markdown_text(f"Replace what is stored already: {', '.join(taken)}")
    if corpus and (broken := store.broken_by(corpus)):
        notice(
            f"The stored corpus {corpus.name} has other documents or words. If you replace it, "
            f"{counted(len(broken), 'run')} on it will no longer open: "
            f"{', '.join(run.name for run in broken)}. Another name keeps both."
        )
    overwrite = bool(taken) and st.checkbox(question)
    if st.button("Store", type="primary", disabled=not complete or bool(taken and not overwrite)):
        old = store.find_corpus(corpus.name) if corpus else None
        texts = [found.fingerprint for run in runs for found in run.predictions.values()]
        texts += old.fingerprints.values() if old else ()
        kept = Notebook(store.home).kept(texts) if taken else ""
        store.save(corpus, runs, overwrite)
        st.session_state[_ROUND] += 1
        what = [f"the corpus {corpus.name}"] if corpus else []
        what += [f"the run {run.name}" for run in runs]
        places = {
            label: [run.name for run in runs if join_label(run.corpus, run.split) == label]
            for label in (join_label(run.corpus, run.split) for run in runs)
        }
        links = {f"Open the scores on {at}": parts.opening(at, on) for at, on in places.items()}
        if corpus and not runs:
            links = {"Read the documents": parts.opening(corpus.name, page="documents")}
        parts.announce(f"Stored {' and '.join(what)}. {kept}", links)
