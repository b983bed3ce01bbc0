"""The Data page's text box: paste a text, and see the entities that one model or two find."""

from threading import Lock

import streamlit as st

from corefscope.documents import Clustering, Corpus, Document
from corefscope.formats import text_document
from corefscope.neural.catalog import (
    CARD,
    ModelCard,
    available_models,
    install_command,
    models_installed,
)
from corefscope.problems import CorefscopeError
from corefscope.report import viewer
from corefscope.store import Store
from corefscope_dashboard import controls, widgets
from corefscope_dashboard.memo import Memo
from corefscope_dashboard.messages import markdown_text
from corefscope_dashboard.viewer_component import show_view
from corefscope_dashboard.views.data import parts

MOST_WORDS = 5_000
_EXAMPLE = (
    "When the lighthouse keeper retired, she gave her telescope to Tom and her cat to his sister. "
    "Tom pointed it at the harbour every evening. The cat walked back to the lighthouse the next "
    'morning, and nobody could persuade it to leave. "It was never really mine," the keeper '
    "told the children. They still bring it a herring on Sundays."
)
_ASKED = "data.text"
_models = Memo(2)
_found = Memo(16)
_one_at_a_time = Lock()  # Tabs share the models, and a tokeniser serves one thread.


def render(store: Store) -> None:
    cards = {card.name: card for card in available_models(store)}
    if not models_installed():
        _say_how_to_install()
        return
    if not cards:
        advice = "The manual's page on models says how to train or convert one."
        widgets.empty_state("There is no trained model yet", advice)
        return
    widgets.heading(
        "Try a model on your text",
        "An entity is a set of mentions that refer to the same thing. The text stays on this "
        "machine and is not stored. A model's first use downloads up to 1.4 GB.",
    )
    text_column, model_column = st.columns([7, 5], gap="large")
    with model_column:
        default = ["roberta-base"] if "roberta-base" in cards else list(cards)[-1:]
        names = controls.multiselect(
            "One model, or two side by side", "models", list(cards), default, max_selections=2
        )[:2]
        parts.facts({name: cards[name].description for name in names})
    with text_column:
        text = st.text_area(
            "English text", _EXAMPLE, height=140, key="own-text", persist_state="session"
        )
        if st.button("Find the entities", type="primary", disabled=not names):
            st.session_state[_ASKED] = text
    if names and _ASKED in st.session_state:
        document = _document(st.session_state[_ASKED])
        found = {name: _entities(cards[name], document) for name in names}
        show_view(viewer.entities_view(document, found), key="pasted")


def _say_how_to_install() -> None:
    widgets.empty_state(
        "Running a model needs torch",
        "Scores and errors work without it, and the sample shows what the shipped models find. "
        "For your own text, run the command below, then start the dashboard again.",
        {"See the models' entities in the sample": parts.opening("sample", page="documents")},
    )
    st.code(install_command(), language=None, wrap_lines=True)


def _document(text: str) -> Document:
    if not text.strip():
        raise CorefscopeError("The box is empty. Type or paste some text.")
    if len(text.split(maxsplit=MOST_WORDS)) > MOST_WORDS or len(text) > 20 * MOST_WORDS:
        raise CorefscopeError(
            f"This box takes up to {MOST_WORDS:,} words. The manual's page on models says how "
            "to run one on a whole file."
        )
    return text_document("Your text", text)


def _entities(card: ModelCard, document: Document) -> Clustering:
    model_key = (card.folder, (card.folder / CARD).stat().st_mtime_ns)

    def predict() -> Clustering:
        with st.spinner(markdown_text(f"Loading {card.name}…"), show_time=True):
            from corefscope.neural.model import load_model
            from corefscope.neural.prediction import predict_run

            with _one_at_a_time:
                model = _models.get(model_key, lambda: load_model(card.folder))
        with st.spinner(markdown_text(f"{card.name} is reading…"), show_time=True), _one_at_a_time:
            return predict_run(model, Corpus("text", (document,))).entities(document.key)

    return _found.get((model_key, document.fingerprint, document.sentence_starts), predict)
