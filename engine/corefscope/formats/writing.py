"""Writing a corpus, or a run with its corpus's text, for other tools to read."""

import gzip
from dataclasses import replace
from os import PathLike
from pathlib import Path

from corefscope.documents import Corpus, Run
from corefscope.formats.atomic import write_output
from corefscope.formats.reading import Tally
from corefscope.formats.table import TABLE, WRITABLE, format_named
from corefscope.problems import CorefscopeError, Notice, counted


def write_corpus(
    corpus: Corpus,
    path: str | PathLike[str],
    *,
    run: Run | None = None,
    format: str | None = None,
    lenient: bool = False,
) -> tuple[Notice, ...]:
    """Writes the corpus's entities, or else the run's, and returns the notices.

    The suffix tells the format unless `format` does, and a further `.gz` compresses. JSON lines
    hold both: the corpus's entities as `clusters`, the run's as `predicted_clusters`. If the
    format cannot hold some mention, nothing is written unless `lenient`.
    """
    path = Path(path)
    text, notices = corpus_text(
        corpus, format or format_to_write(path), run=run, name=path.name, lenient=lenient
    )
    data = text.encode("utf-8", "replace")
    write_output(path, gzip.compress(data, 6, mtime=0) if path.suffix.lower() == ".gz" else data)
    return notices


def format_to_write(path: Path, asked: str | None = None) -> str:
    if asked is not None:
        return format_named(asked).name
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    for format in TABLE:
        if suffix.endswith(format.endings):
            return format.name
    *most, last = (f".{format.endings[0]}" for format in TABLE if format.endings)
    advice = f"End it in {', '.join(most)} or {last}."
    raise CorefscopeError(f"The name {path.name} does not tell which format to write. {advice}")


def documents_to_write(corpus: Corpus, run: Run | None, format: str) -> Corpus:
    """Leave out what a run lacks, or it would read back as answered. JSON lines write `null`."""
    if not (run and run.predictions) or format_named(format).name == "jsonlines":
        return corpus
    return replace(corpus, documents=tuple(d for d in corpus.documents if d.key in run.predictions))


def corpus_text(
    corpus: Corpus,
    format: str,
    *,
    run: Run | None = None,
    name: str = "output",
    lenient: bool = False,
) -> tuple[str, tuple[Notice, ...]]:
    """What `write_corpus` would write, and the notices."""
    if not (write := format_named(format).write):
        raise CorefscopeError(f"{format} is only read. Choose from: {', '.join(WRITABLE)}.")
    for key, document in corpus.by_key.items():
        if run and (own := run.predictions.get(key)) and own.fingerprint != document.fingerprint:
            raise CorefscopeError(f"The run {run.name} was made on another text of {key}.")
    if run and any(prediction.choice for prediction in run.predictions.values()):
        raise CorefscopeError(
            f"The run {run.name} chooses between names, and has no entities to write."
        )
    tally = Tally(name)
    if corpus.is_partial and not run:
        text = "holds only the passages. No format that is written can hold a partial gold."
        tally.remark(Notice("passages_only", text))
    seen = [d.key for d in corpus.documents if run and run.was_trained_on(d)]
    if seen and format_named(format).name != "jsonlines":
        text = (
            f"cannot record that the model was trained on {counted(len(seen), 'document')} of"
            " these, so a score from it will be too high without a warning. JSON lines record that."
        )
        tally.remark(Notice("trained_on_gold", text, len(seen), seen[0]))
    lines = write(documents_to_write(corpus, run, format), run, tally)
    text = "".join(f"{line}\n" for line in lines)
    return text, tally.finish(lenient=lenient)
