"""Writing a corpus, or a run with its corpus's text, for other tools to read."""

import gzip
import json
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from corefscope.documents import Clustering, Corpus, Document, Run
from corefscope.formats.align.keys import genre_of
from corefscope.formats.atomic import write_atomic
from corefscope.formats.columns.writers import conll_lines, corefud_lines
from corefscope.formats.detection import format_named
from corefscope.formats.reading import Tally
from corefscope.problems import CorefscopeError, Notice

WRITABLE = ("conll", "corefud", "jsonlines")
_ENDINGS = {"conllu": "corefud", "conll": "conll", "jsonl": "jsonlines", "jsonlines": "jsonlines"}


def write_corpus(
    corpus: Corpus, path: str | PathLike[str], *, run: Run | None = None, format: str | None = None
) -> tuple[Notice, ...]:
    """Writes the corpus's entities, or else the run's, and returns the notices.

    The suffix tells the format unless `format` does, and a further `.gz` compresses. JSON lines
    hold both: the corpus's entities as `clusters`, the run's as `predicted_clusters`.
    """
    path = Path(path)
    text, notices = corpus_text(corpus, format_to_write(path, format), run=run, name=path.name)
    data = text.encode("utf-8", "replace")
    write_atomic(path, gzip.compress(data, 6, mtime=0) if path.suffix.lower() == ".gz" else data)
    return notices


def format_to_write(path: Path, asked: str | None = None) -> str:
    if asked is not None:
        if (format := format_named(asked)) not in WRITABLE:
            raise CorefscopeError(f"{asked} is only read. Choose from: {', '.join(WRITABLE)}.")
        return format
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    for ending, format in _ENDINGS.items():
        if suffix.endswith(ending):
            return format
    raise CorefscopeError(
        f"The name {path.name} does not tell which format to write. "
        "End it in .conll, .conllu or .jsonlines."
    )


def corpus_text(
    corpus: Corpus, format: str, *, run: Run | None = None, name: str = "output"
) -> tuple[str, tuple[Notice, ...]]:
    """What `write_corpus` would write in a format of `WRITABLE`, and the notices."""
    tally = Tally(name)
    documents = [(doc, _entities(doc, run)) for doc in corpus.documents]
    lines: Iterator[str]
    if format == "jsonlines":
        lines = (_json_line(doc, entities if run else None) for doc, entities in documents)
    else:
        lines = (conll_lines if format == "conll" else corefud_lines)(documents, tally)
    return "".join(f"{line}\n" for line in lines), tally.notices


def _entities(document: Document, run: Run | None) -> Clustering:
    if run is None:
        return document.entities
    prediction = run.predictions.get(document.key)
    if prediction and prediction.fingerprint != document.fingerprint:
        raise CorefscopeError(f"The run {run.name} was made on another text of {document.key}.")
    return run.entities(document.key)


def _json_line(document: Document, predicted: Clustering | None) -> str:
    speakers = document.speakers or ("-",) * len(document.words)
    fields: dict[str, object] = {
        "doc_key": document.key,
        "sentences": [document.words[start : end + 1] for start, end in document.sentences],
        "speakers": [speakers[start : end + 1] for start, end in document.sentences],
        "clusters": document.entities,
    }
    if predicted is not None:
        fields["predicted_clusters"] = predicted
    if document.genre != genre_of(document.key):
        fields["genre"] = document.genre
    # Some readers end a line at these three, too.
    escapes = {ord(c): f"\\u{ord(c):04x}" for c in "\x85\u2028\u2029"}
    return json.dumps(fields, ensure_ascii=False).translate(escapes)
