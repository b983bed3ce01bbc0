"""The commands `corefscope import corpus` and `corefscope import run`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from corefscope.cli import options
from corefscope.cli.console import say, warn
from corefscope.cli.data.remove import say_notes_are_kept
from corefscope.options import DEFAULT_READING, ReadOptions
from corefscope.problems import CorefscopeError, counted

command = Typer(
    no_args_is_help=True,
    help="Store a corpus, or a system's output, under a name.\n\n"
    "Example: corefscope import corpus conll-2012/ --name ontonotes",
)

_ABOUT = "Provenance, all optional"
Name = Annotated[str, Option("--name", metavar="NAME", help="Default: the file's name.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace a stored corpus or run of the same name.")
]


@command.command()
@options.with_flags(without=["format", "gold_format", "gold_fields", "offsets"])
def corpus(
    path: Annotated[Path | None, Argument(metavar="PATH", help="A gold file or folder.")] = None,
    name: Name = "",
    split: Annotated[
        list[str] | None,
        Option(metavar="NAME=PATH", help="A split's file or folder. May be repeated."),
    ] = None,
    conventions: Annotated[
        str, Option(metavar="NAME", help="The annotation scheme: ontonotes, gum, litbank, …")
    ] = "",
    credit: Annotated[str, Option(metavar="TEXT", help="Its authors and licence.")] = "",
    format: Annotated[
        str | None, Option("--format", metavar="NAME", help="Default: detected.")
    ] = None,
    reading: ReadOptions = DEFAULT_READING,
    overwrite: Overwrite = False,
    runs: options.Runs = None,
) -> None:
    """Store a gold corpus.

    A folder's splits are found from its subfolders, as CoNLL-2012 has them, or from names such as
    train.jsonlines and dev.jsonlines.

    Example: corefscope import corpus --name mine --split train=a.conll --split dev=b.conll
    """
    from corefscope.store import Store
    from corefscope.store.names import suggest_name
    from corefscope.store.opening.importing import gather_corpus

    if split and not (name or path):
        raise CorefscopeError("A corpus made of splits needs --name.")
    read = gather_corpus(path, _splits(split or []), replace(reading, format=format))
    gold = replace(
        read,
        name=name or suggest_name(read.name),
        conventions=conventions.lower() or read.conventions,
        credit=credit or read.credit,
    )
    store = Store(runs)
    old = store.find_corpus(gold.name)
    store.save_corpus(gold, overwrite)
    warn([*gold.warnings, *(run.problem for run in store.runs(gold.name) if run.problem)])
    say(f"Stored the corpus {gold.name}: {counted(len(gold.documents), 'document')}.")
    for part, keys in gold.splits.items():
        say(f"  {gold.name}:{part}  {counted(len(keys), 'document')}")
    if old:
        say_notes_are_kept(store.home, old.fingerprints.values())


def _splits(arguments: list[str]) -> dict[str, Path]:
    splits: dict[str, Path] = {}
    for argument in arguments:
        name, _, path = argument.partition("=")
        if not (name and path):
            raise CorefscopeError(f"--split takes NAME=PATH, as in dev=dev.conll, not {argument}.")
        if name in splits:
            raise CorefscopeError(f"--split {name} is given twice. Put its files in one folder.")
        splits[name] = Path(path).expanduser()
    return splits


@command.command()
@options.with_flags(without=["gold_format", "gold_fields", "language"])
def run(
    path: Annotated[Path, Argument(metavar="PATH", help="A system's output: a file or folder.")],
    corpus: Annotated[
        str, Option(metavar="NAME[:SPLIT]", help="The stored corpus that the system ran on.")
    ],
    name: Name = "",
    model: Annotated[
        str, Option(metavar="TEXT", help="The model's name.", rich_help_panel=_ABOUT)
    ] = "",
    encoder: Annotated[
        str, Option(metavar="TEXT", help="Its encoder.", rich_help_panel=_ABOUT)
    ] = "",
    frozen: Annotated[
        bool | None,
        Option("--frozen/--fine-tuned", help="How the encoder was used.", rich_help_panel=_ABOUT),
    ] = None,
    segment_length: Annotated[
        int | None, Option(metavar="N", min=1, help="In subtokens.", rich_help_panel=_ABOUT)
    ] = None,
    training_data: Annotated[
        str,
        Option(
            metavar="TEXT",
            help="What the system was trained on. If this names a stored corpus, a file or a"
            " folder, no winner is named on those documents.",
            rich_help_panel=_ABOUT,
        ),
    ] = "",
    training_conventions: Annotated[
        str, Option(metavar="NAME", help="That data's annotation scheme.", rich_help_panel=_ABOUT)
    ] = "",
    seed: Annotated[
        int | None, Option(metavar="N", help="The training's seed.", rich_help_panel=_ABOUT)
    ] = None,
    system: Annotated[
        str,
        Option(
            metavar="NAME",
            help="The system that this run belongs to. A system's seeds and checkpoints are ranked"
            " together, and by default are named after it.",
            rich_help_panel=_ABOUT,
        ),
    ] = "",
    step: Annotated[
        int | None,
        Option(metavar="N", min=0, help="A checkpoint's epoch or step.", rich_help_panel=_ABOUT),
    ] = None,
    documents: Annotated[
        Literal["all", "common"],
        Option(
            help="Give common if the system was run on only some of the corpus's documents. The run"
            " is then scored on those alone."
        ),
    ] = "all",
    oracle: Annotated[
        str,
        Option(
            metavar="TEXT",
            help="If the run is an oracle, how the gold helped it.",
            rich_help_panel=_ABOUT,
        ),
    ] = "",
    reading: ReadOptions = DEFAULT_READING,
    overwrite: Overwrite = False,
    runs: options.Runs = None,
) -> None:
    """Store a system's output as a run, aligned to a stored corpus.

    Example: corefscope import run out.jsonlines --corpus ontogum:dev --name mine --fine-tuned
    """
    from corefscope.analysis.coverage import trained_on
    from corefscope.documents import Provenance
    from corefscope.store import Store, open_inputs
    from corefscope.store.names import suggest_name
    from corefscope.store.opening.provenance import with_provenance, with_training_files
    from corefscope.store.opening.training_data import read_description

    store = Store(runs)
    gold, (read,) = open_inputs(store.load_corpus(corpus), [path], store=store, options=reading)
    stated = Provenance(
        model=model,
        encoder=encoder,
        frozen=frozen,
        segment_length=segment_length,
        training_data=training_data,
        training_conventions=training_conventions.lower(),
        seed=seed,
        oracle=oracle,
        system=system,
        step=step,
    )
    # The files of a system's seeds and checkpoints tend to have one name.
    marks = [f"{word}{n}" for word, n in (("seed", seed), ("step", step)) if n is not None]
    name = name or suggest_name("-".join([system, *marks]) if system and marks else read.name)
    named = replace(with_provenance(read, stated, gold, store), name=name)
    named = with_training_files(named, training_data, gold, store)
    if documents == "common":
        notices = tuple(n for n in named.notices if n.code != "missing_documents")
        named = replace(named, declares_documents=True, notices=notices)
    store.save_run(named, overwrite)
    warn(named.notices)
    size = counted(len(named.predictions), "document")
    say(f"Stored the run {named.name} on {gold.label}: {size}.")
    if training_data and named.provenance.training_fingerprints:
        seen = len(trained_on(gold, named) & named.predictions.keys())
        say(f"The training data that corefscope knows holds {seen:,} of those documents.")
        for part in read_description(training_data, store.find_corpus).others:
            say(f"“{part}” is not a known corpus, split or file, so it was not checked.")
    elif training_data:
        say("No document of its training data is known, so no overlap with the gold was checked.")
    if overwrite:
        say_notes_are_kept(store.home, (found.fingerprint for found in named.predictions.values()))
