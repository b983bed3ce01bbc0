"""Parse a corpus with spaCy in the background, so that a click does not restart the parse."""

from concurrent.futures import ThreadPoolExecutor, wait

import streamlit as st

from corefscope.syntax import CorpusSyntax
from corefscope_dashboard.selection import Selection

_one_at_a_time = ThreadPoolExecutor(1)


class Parse:
    """A spaCy parse of a corpus that runs in the background, with its progress."""

    def __init__(self, syntax: CorpusSyntax, entity_types: bool) -> None:
        self.done = self.total = 0
        self.work = _one_at_a_time.submit(syntax.prepare, self._note, entity_types=entity_types)

    def _note(self, done: int, total: int) -> None:
        self.done, self.total = done, total


def started(chosen: Selection, *, entity_types: bool = False) -> Parse:
    """Start parsing the chosen corpus, or return the parse that has started already."""
    syntax = chosen.evaluations[0].syntax
    return chosen.remember(("parse", entity_types), lambda: Parse(syntax, entity_types))


def wait_with_progress(chosen: Selection, *, entity_types: bool = False) -> None:
    """Wait for the parse, with a progress bar.

    Nothing is drawn if there is nothing left to parse.
    """
    if not (entity_types or "spacy" in chosen.evaluations[0].syntax.source):
        return
    parse, bar = started(chosen, entity_types=entity_types), st.empty()
    while wait([parse.work], timeout=0.5).not_done:
        words = f": {parse.done:,} of {parse.total:,} words" if parse.total else "…"
        bar.progress(
            parse.done / (parse.total or 1),
            f"spaCy is parsing the text, which is needed only once{words}",
        )
    bar.empty()
    parse.work.result()
