"""`corefscope notes`: exchange judgements between people, and sum them up."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from corefscope.cli import options
from corefscope.cli.console import print_json, say, warn
from corefscope.cli.judge import notes_results
from corefscope.cli.judge.notes_results import open_notebook, write_new
from corefscope.options import ReadOptions
from corefscope.problems import counted

if TYPE_CHECKING:
    from corefscope.documents import Document

command = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Move the tags and notes made in the dashboard between people, and sum them up.\n\n"
    "Example: corefscope notes export mine.csv",
)


@command.command("export")
def export(
    file: Annotated[Path, Argument(metavar="FILE", help="The CSV file to write.")],
    judge: Annotated[
        str, Option(metavar="NAME", help="Export only this judge's notes. Default: everyone's.")
    ] = "",
    corpus: Annotated[
        str | None,
        Option(metavar="GOLD", help="Export only the notes on this file, folder or stored corpus."),
    ] = None,
    text: Annotated[bool, Option("--text", help="Add each mention in its context.")] = False,
    overwrite: notes_results.Overwrite = False,
    runs: options.Runs = None,
) -> None:
    """Write the judgements as CSV, each with its judge's name, and with no corpus text.

    Example: corefscope notes export mine.csv --corpus sample --text
    """
    from corefscope.notes.exchange import notes_csv, notes_rows

    now = open_notebook(runs).read()
    wanted = {subject.fingerprint for subject in now.subjects}
    texts = _texts(corpus, wanted, runs) if text or corpus else {}
    subjects = [s for s in now.subjects if corpus is None or s.fingerprint in texts]
    rows = list(notes_rows(now, subjects, now.known(judge)))
    write_new(file, notes_csv(rows, texts if text else None), overwrite=overwrite)
    if text and (lacking := sum(subject.fingerprint not in texts for subject, _ in rows)):
        warn(
            [f"The store lacks the text of {counted(lacking, 'row')}. Name its file with --corpus."]
        )
    judges = ", ".join(dict.fromkeys(cells[0] for _, cells in rows)) or now.owner
    say(f"Wrote {counted(len(rows), 'judgement')} by {judges} to {file}.")


@command.command("import")
def import_(
    file: Annotated[Path, Argument(metavar="FILE", help="A CSV file written by notes export.")],
    judge: Annotated[
        str,
        Option(
            metavar="NAME",
            help="Import the notes under this judge's name instead of the one in the file.",
        ),
    ] = "",
    encoding: Annotated[
        str | None,
        Option(metavar="NAME", help="The file's encoding, if it is not UTF-8. Default: detected."),
    ] = None,
    runs: options.Runs = None,
) -> None:
    """Read another person's judgements. They are kept beside yours, and never replace them.

    Example: corefscope notes import hers.csv
    """
    from corefscope.formats.source import open_file
    from corefscope.notes.exchange import import_notes

    notebook = open_notebook(runs)
    done = import_notes(notebook, open_file(file, ReadOptions(encoding=encoding).encoding), judge)
    warn(done.notices)
    say(str(done))
    if set(done.judges) - {notebook.read().owner}:
        say("To see where you agree: corefscope notes agreement")


@command.command("agreement")
def agreement(json: options.Json = False, runs: options.Runs = None) -> None:
    """Give Cohen's kappa for every two judges, and list the errors on which they differ.

    Example: corefscope notes agreement --json
    """
    from corefscope.notes.tallies import judge_pairs

    now = open_notebook(runs).read()
    pairs, subjects = judge_pairs(now), {subject.id: subject for subject in now.subjects}
    if json:
        print_json({"pairs": [pair._asdict() for pair in pairs]})
        return
    if not pairs:
        say("No error has been tagged by two judges.")
    for first, second, both, kappa, by_tag, differences in pairs:
        say(f"{first} and {second} both tagged {counted(both, 'error')}. Cohen's kappa:")
        for tag, value in {"all tags together": kappa, **by_tag}.items():
            say(f"  {tag}: {'undefined' if value is None else f'{value:.2f}'}")
        say(f"They differ on {len(differences):,}.")
        for subject in map(subjects.__getitem__, differences):
            said = (f"{j}: {'; '.join(now.of(subject.id, j).tags)}" for j in (first, second))
            kind = subject.kind.replace("_", " ")
            say(f"  {subject.document}, {kind} at {subject.mentions}. {' | '.join(said)}")


command.command("shares")(notes_results.shares)
command.command("corrections")(notes_results.corrections)
command.command("verdict")(notes_results.verdict)


@command.command("name")
def name(
    new: Annotated[str | None, Argument(metavar="NAME", help="Default: your login.")] = None,
    runs: options.Runs = None,
) -> None:
    """Show or set the name that your exported judgements carry.

    Example: corefscope notes name "Mara Lind"
    """
    notebook = open_notebook(runs)
    if new is not None:
        notebook.rename_owner(new)
    say(f"You judge as {notebook.read().owner}.")


@command.command("undo")
def undo(runs: options.Runs = None) -> None:
    """Take back the last tag, note, answer or import.

    Example: corefscope notes undo
    """
    say(open_notebook(runs).undo())


def _texts(corpus: str | None, wanted: set[str], runs: Path | None) -> dict[str, "Document"]:
    """By fingerprint: one corpus's documents, or those of the stored corpora that have notes."""
    from corefscope.store import Store
    from corefscope.store.opening.texts import open_corpus

    store = Store(runs)
    stored = (c for c in store.corpora() if not wanted.isdisjoint(c.fingerprints.values()))
    names = [corpus] if corpus else [info.name for info in stored]
    return {d.fingerprint: d for name in names for d in open_corpus(name, store).documents}
