"""`corefscope predict`."""

import gc
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from corefscope.cli import model_options, options
from corefscope.cli.console import say, warn
from corefscope.documents import Corpus, Run
from corefscope.options import DEFAULT_READING, ReadOptions
from corefscope.problems import CorefscopeError, counted

_ENTITIES_SHOWN = 8
_WORDINGS_SHOWN = 6


@options.with_flags(without=["format", "offsets", "fields", "gold_format", "gold_fields"])
def command(
    gold: Annotated[
        str,
        Argument(
            metavar="GOLD",
            help="A stored corpus (NAME or NAME:SPLIT), or a file or folder: annotated, or text.",
        ),
    ],
    model: Annotated[
        str, Option(metavar="NAME|DIR", help="A shipped model, one you trained, or its folder.")
    ] = "roberta-base",
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write .jsonlines, .conll or .conllu, and store nothing."),
    ] = None,
    name: Annotated[
        str, Option("--name", metavar="NAME", help="The run's name. Default: the model's.")
    ] = "",
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace the run, text or file of this name.")
    ] = False,
    device: model_options.Device = "auto",
    precision: Annotated[
        Literal["auto", "float32", "mixed", "int8"],
        Option(help="int8 is quicker on a CPU. auto is mixed for a fine-tuned model on a GPU."),
    ] = "auto",
    encoder: Annotated[
        str, Option(metavar="DIR", help="A copy of a frozen model's encoder, to work offline.")
    ] = "",
    format: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="GOLD's format, or text. Default: detected."),
    ] = None,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Run a model on a corpus or on plain text, and cache the run for the dashboard.

    The model sees words, sentences, speakers and genre, and never the gold mentions.

    Example: corefscope predict story.txt --model roberta-base --out story.jsonlines
    """
    from corefscope.formats import write_corpus
    from corefscope.neural.catalog import CARD, find_model, require_models
    from corefscope.neural.languages import check_language
    from corefscope.store import Store
    from corefscope.store.names import check_name, suggest_name
    from corefscope.store.opening.texts import open_corpus, unless_stored

    require_models()
    store = Store(runs)
    card = find_model(model, store)
    if (Path(model) / CARD).is_file() and not card.folder.samefile(model):
        warn([f"{model} is a stored model's name. For the folder here, write ./{model}."])
    name = name or suggest_name(card.name)
    corpus = open_corpus(gold, store, format, options=reading)
    cautions = check_language(card, corpus, reading.language)
    new_corpus = None
    if out:
        _check_writable(out, Path(gold), overwrite)
    else:
        check_name(name, "run")
        new_corpus = unless_stored(corpus, store, replacing=name if overwrite else "")
        if not overwrite:
            store.check_free(name, corpus.label)

    from corefscope.neural.model import load_model
    from corefscope.neural.prediction import predict_run

    loaded = load_model(card.folder, device=device, precision=precision, encoder=encoder)
    gc.freeze()  # Looking through torch's objects again and again would keep a GPU waiting.
    first = loaded.runtime.rank == 0
    with model_options.progress_bar(first) as progress:
        run = predict_run(loaded, corpus, name=name, progress=progress)
    if not first:
        return
    run = replace(run, notices=(*run.notices, *cautions))
    warn([*corpus.warnings, *run.warnings])
    if out:
        warn(write_corpus(corpus, out, run=run))
    else:
        flags = [] if precision == "auto" else ["--precision", precision]
        flags += ["--language", reading.language] if reading.language else []
        store.save(new_corpus, [with_command(run, corpus, card.name, *flags)], overwrite=overwrite)

    say(f"{card.name}: {card.description}")
    _say_what_was_found(corpus, run)
    if out:
        say(f"Wrote {out}.")
    else:
        text = f", with the text as the corpus {corpus.name}" if new_corpus else ""
        say(f"Stored the run {name} on {corpus.label}{text}.")
        say(f"To see it: {dashboard_command(corpus.label, [name], runs)}")


def with_command(run: Run, corpus: Corpus, model: str, *flags: str) -> Run:
    command = shlex.join(["corefscope", "predict", corpus.label, "--model", model, *flags])
    return replace(run, provenance=replace(run.provenance, command=command))


def dashboard_command(corpus: str, names: list[str], runs: Path | None) -> str:
    words = ["corefscope", "dashboard", "--gold", corpus]
    words += [word for name in names for word in ("--system", name)]
    return shlex.join(words + (["--runs", str(runs)] if runs else []))


def _check_writable(out: Path, source: Path, overwrite: bool) -> None:
    from corefscope.formats.writing import format_to_write

    format_to_write(out)
    if out.is_dir():
        raise CorefscopeError(f"{out} is a folder.", "--out needs a file.")
    if out.resolve() == source.resolve():
        raise CorefscopeError(f"{out} is the input.", "Choose another name for --out.")
    if out.exists() and not overwrite:
        raise CorefscopeError(f"{out} exists already.", "Choose another name, or pass --overwrite.")


def _say_what_was_found(corpus: Corpus, run: Run) -> None:
    found = [(doc, entity) for doc in corpus.documents for entity in run.entities(doc.key)]
    entities = counted(len(found), "entity", "entities")
    mentions = counted(sum(len(entity) for _, entity in found), "mention")
    say(f"Found {entities} with {mentions} in {counted(len(corpus.documents), 'document')}.")
    if corpus.format != "text":
        return
    for document, entity in sorted(found, key=lambda pair: -len(pair[1]))[:_ENTITIES_SHOWN]:
        wordings = list(dict.fromkeys(map(document.text, entity)))
        more = " | …" if wordings[_WORDINGS_SHOWN:] else ""
        say(f"{len(entity):>6,}  {' | '.join(wordings[:_WORDINGS_SHOWN])}{more}")
