"""What "Edit and rerun" brings to the page: a whole document, or the passage of one error."""

from collections.abc import Iterable
from typing import NamedTuple

from corefscope.documents import Document, Span
from corefscope.formats.plain_text import running_text
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection

_SENTENCES_BEFORE = 2
_MOST_WORDS = 600


class Passage(NamedTuple):
    """A text to edit and run again, with where it came from."""

    text: str
    origin: str
    """Where it is from, in a sentence or two."""
    models: dict[str, str]
    """By the name of each run to repeat, the model that made it, or else that name again."""


def asked_passage(chosen: Selection, query: Query) -> Passage | None:
    """Find the passage that the address asks to edit.

    It names a document as `edit`, and may name one of its errors as `ID@RUN`.
    """
    if not (keys := query.known("edit", chosen.gold.by_key, "the document to edit")):
        return None
    document = chosen.gold.by_key[keys[0]]
    original, origin = running_text(document), f"From {document.key}, in {chosen.gold.label}."
    models = {run.name: run.provenance.model or run.name for run in chosen.systems}
    if not (name := query.one("error")):
        return Passage(original.text, origin, models)
    for evaluation in chosen.evaluations:
        run = evaluation.run.name
        scored = document.key in evaluation.gold.by_key
        for error in evaluation.document_errors(document.key) if scored else ():
            if name in (error.id, f"{error.id}@{run}"):
                others = filter(None, (error.anchor, *(error.link or ())))
                text = original.slice(_around(document, error.spans[0], [*error.spans, *others]))
                return Passage(text, f"{origin} {run}: {error.explanation}", {run: models[run]})
    query.rejected.append(("the error", [name]))
    return Passage(original.text, origin, models)


def _around(document: Document, first: Span, mentions: Iterable[Span]) -> Span:
    """Whole sentences with the error's first mention, and as many of its others as are near."""
    start, end = first
    for mention in sorted(mentions, key=lambda span: abs(span.start - first.start)):
        if max(end, mention.end) - min(start, mention.start) <= _MOST_WORDS:
            start, end = min(start, mention.start), max(end, mention.end)
    sentences = document.sentences
    opening = sentences[max(0, document.sentence_of(start) - _SENTENCES_BEFORE)]
    return Span(opening.start, sentences[min(document.sentence_of(end), len(sentences) - 1)].end)
