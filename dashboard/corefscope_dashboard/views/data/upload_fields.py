"""The fields of the upload form. What is entered in them is kept with the uploaded files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

import streamlit as st

from corefscope.documents import Provenance
from corefscope.formats import FORMATS, ReadOptions
from corefscope.problems import CorefscopeError
from corefscope_dashboard.messages import markdown_text
from corefscope_dashboard.views.data import parts
from corefscope_dashboard.views.data.staging import Staging

_ROUND = "upload.round"
_HELP = {option.name: option.metadata["help"] for option in fields(ReadOptions)}
_STATES = {"frozen": True, "fine-tuned": False}


@dataclass
class Form:
    """Draws the upload form's fields, and keeps their values with the staged files."""

    staging: Staging
    outputs: Sequence[str] = ()
    """If given, each value is kept for each of these staged outputs, whatever they are named."""

    def text(self, label: str, key: str, default: str = "", **more: Any) -> str:
        value = self._typed(key, default)
        return str(st.text_input(label, value, **self._kept(key, default), **more)).strip()

    def tick(self, label: str, key: str) -> bool:
        return st.checkbox(label, self._typed(key, False), **self._kept(key))

    def choice(self, label: str, key: str, options: Mapping[str, str], empty: str) -> str | None:
        chosen = str(self._typed(key, None))
        index = list(options).index(chosen) if chosen in options else None
        return st.selectbox(
            label, list(options), index, options.__getitem__, placeholder=empty, **self._kept(key)
        )

    def uploaders(self, what: str, *, gold: bool) -> None:
        """Draw two uploaders, for files and for a folder, since a browser's dialog cannot choose
        both.
        """
        kinds: dict[str, Literal[True, "directory"]] = {
            "files or a ZIP": True,
            "a folder": "directory",
        }
        for column, (kind, several) in zip(st.columns(2), kinds.items(), strict=True):
            name = f"{'gold' if gold else 'outputs'}-{'files' if several is True else 'folder'}"
            with column:
                self.uploader(f"{what}: {kind}", name, several, gold=gold)

    def uploader(
        self, label: str, name: str, several: Literal[True, "directory"], *, gold: bool
    ) -> None:
        key = f"{name}-{st.session_state.get(f'{_ROUND}.{name}', 0)}"
        st.container(key=name).file_uploader(
            label,
            accept_multiple_files=several,
            key=key,
            on_change=self._receive,
            args=(name, key, gold),
        )

    def start_afresh(self) -> None:
        self.staging.clear()
        st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1

    def _receive(self, name: str, key: str, gold: bool) -> None:
        """Stage the files, and empty their uploader by giving it a new key."""
        try:
            failures = self.staging.add(st.session_state[key], gold=gold)
        except CorefscopeError as error:
            failures = [error]
        if text := " ".join(failure.message for failure in failures):
            parts.report_failure(self.staging.without_paths(text))
        st.session_state[f"{_ROUND}.{name}"] = st.session_state.get(f"{_ROUND}.{name}", 0) + 1

    def _kept(self, key: str, default: str = "") -> dict[str, Any]:
        """A widget's arguments. A new default makes a new widget, so that a proposal can change."""
        keys = self._keys(key)
        widget = f"upload {st.session_state.get(_ROUND, 0)} {' '.join(keys)} {default}"
        return {
            "key": widget,
            "on_change": lambda: self.staging.remember(keys, st.session_state[widget]),
        }

    def _keys(self, key: str) -> list[str]:
        return [f"{key} of {output}" for output in self.outputs] or [key]

    def _typed(self, key: str, default: Any) -> Any:
        values = [self.staging.typed[own] for own in self._keys(key) if own in self.staging.typed]
        return max(values, key=bool, default=default)  # The first that is not empty.


def reading_options(form: Form) -> ReadOptions:
    with st.expander("If a file is misread"):
        values: dict[str, Any] = {}
        for column, side, prefix in zip(
            st.columns(2), ("Gold", "System"), ("gold_", ""), strict=True
        ):
            with column:
                key = f"{prefix}format"
                values[key] = form.choice(f"{side} format", key, FORMATS, "Detected")
                key = f"{prefix}fields"
                hints = {"placeholder": "words=NAME,clusters=NAME", "help": _HELP["fields"]}
                values[key] = form.text(f"{side} fields", key, **hints)
        language, encoding, offsets = st.columns(3)
        with language:
            values["language"] = form.text("Language", "language", placeholder="Detected, or cs")
        with encoding:
            values["encoding"] = form.text(
                "Encoding", "encoding", placeholder="Detected, or cp1250"
            )
        with offsets:
            units = {"words": "words", "subtokens": "subtokens"}
            values["offsets"] = form.choice(
                "A system's offsets count", "offsets", units, "Detected"
            )
        values["relations"] = form.text(
            "More relations that mean coreference",
            "relations",
            placeholder="NAME,NAME",
            help=_HELP["relations"],
        )
        values["lenient"] = form.tick(
            "Lenient: go on with input that is known to be broken", "lenient"
        )
    return ReadOptions(**{name: value for name, value in values.items() if value})


def stated_origin(form: Form, system: str) -> tuple[Provenance, bool]:
    """What the user says of a system, and whether it was run on its own documents only."""
    st.markdown(f"**{markdown_text(system)}**")
    columns = st.columns(4)
    with columns[0]:
        encoder = form.text("Encoder", "encoder")
    with columns[1]:
        states = {state: state for state in _STATES}
        state = form.choice("In training it was", "state", states, "Unknown")
    with columns[2]:
        data = form.text("Training data", "data", placeholder="ontogum:train")
    with columns[3]:
        segments = form.text("Segment length", "segments")
    own = form.tick("The system was run on only some documents: score it on those", "own")
    stated = Provenance(
        encoder=encoder,
        frozen=_STATES.get(state or ""),
        training_data=data,
        segment_length=parts.whole_number(segments, f"The segment length of {system}"),
    )
    return stated, own
