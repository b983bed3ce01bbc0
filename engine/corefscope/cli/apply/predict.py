"""The `corefscope predict` command."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corefscope.cli import model_options, options
from corefscope.cli.console import say, warn
from corefscope.documents import Corpus, Run
from corefscope.options import DEFAULT_READING, ReadOptions
from corefscope.problems import counted

_ENTITIES_SHOWN = 8
_WORDINGS_SHOWN = 6


@options.with_flags(without=["format", "offsets", "fields", "gold_format", "gold_fields"])
def command(
    gold: Annotated[
        str,
        Argument(
            metavar="TEXTS",
            help="A stored corpus (NAME or NAME:SPLIT), or a file or folder: annotated, or text.",
        ),
    ],
    model: Annotated[str, Option(metavar="NAME", help=model_options.KINDS)] = "roberta-base",
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Write the run to a .jsonlines, .conll or .conllu file instead of storing it.",
        ),
    ] = None,
    name: Annotated[
        str, Option("--name", metavar="NAME", help="The run's name. Default: the model's.")
    ] = "",
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace the run, text or file of this name.")
    ] = False,
    min_probability: Annotated[
        float, Option(metavar="P", help="Keep only the links with at least this probability.")
    ] = 0.0,
    flags: model_options.SystemFlags = model_options.DEFAULT_FLAGS,
    format: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="The format of TEXTS, or text. Default: detected."),
    ] = None,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Run a model on a corpus or on plain text, and store the run for the dashboard.

    The model sees words, sentences, speakers and genre, and never the gold mentions.

    Example: corefscope predict story.txt --model roberta-base --out story.jsonlines
    """
    from corefscope.formats.writing import corpus_text, format_to_write, write_corpus
    from corefscope.store import Store
    from corefscope.store.names import check_name
    from corefscope.store.opening.texts import open_corpus, unless_stored
    from corefscope.systems import threshold

    store = Store(runs)
    (system,) = model_options.open_systems([model], store, flags, reading)
    threshold.check_threshold(system, min_probability)
    name = name or system.name
    corpus = open_corpus(gold, store, format, options=reading)
    new_corpus = None
    if out:
        # A format that cannot hold the gold is refused before the model has done its work.
        corpus_text(
            corpus, format_to_write(out), run=Run(name, {}), name=out.name, lenient=reading.lenient
        )
        model_options.check_writable(out, Path(gold), overwrite)
    else:
        check_name(name, "run")
        new_corpus = unless_stored(corpus, store, replacing=name if overwrite else "")
        if not overwrite:
            store.check_free(name, corpus.label)

    run = replace(model_options.run_system(system, corpus), name=name)
    run = threshold.with_sure_links(run, min_probability)
    warn([*corpus.warnings, *run.warnings])
    if out:
        warn(write_corpus(corpus, out, run=run, lenient=reading.lenient))
    else:
        words = [] if flags.precision == "auto" else ["--precision", flags.precision]
        words += ["--min-probability", str(min_probability)] if min_probability else []
        words += ["--language", reading.language] if reading.language else []
        words += ["--base-url", flags.base_url] if flags.base_url else []
        words += ["--prompt", flags.prompt.name] if flags.prompt else []
        run = with_command(run, corpus, run.provenance.model, *words)
        store.save(new_corpus, [run], overwrite=overwrite)

    say(f"{run.provenance.model}: {system.description}")
    _say_what_was_found(corpus, run)
    if note := threshold.missing_probabilities(system):
        say(note)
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


def _say_what_was_found(corpus: Corpus, run: Run) -> None:
    found = [(doc, entity) for doc in corpus.documents for entity in run.entities(doc.key)]
    entities = counted(len(found), "entity", "entities")
    mentions = counted(sum(len(entity) for _, entity in found), "mention")
    say(f"Found {entities} with {mentions} in {counted(len(corpus.documents), 'document')}.")
    if speed := run.provenance.words_per_second:
        say(f"It read {speed:,.{0 if speed >= 10 else 1}f} words a second.")
    if corpus.format != "text":
        return
    for document, entity in sorted(found, key=lambda pair: -len(pair[1]))[:_ENTITIES_SHOWN]:
        wordings = list(dict.fromkeys(map(document.text, entity)))
        more = " | …" if wordings[_WORDINGS_SHOWN:] else ""
        say(f"{len(entity):>6,}  {' | '.join(wordings[:_WORDINGS_SHOWN])}{more}")
