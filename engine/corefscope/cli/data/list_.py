"""The `corefscope list` command."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from corefscope.cli import options
from corefscope.cli.console import print_json, print_table, say, warn
from corefscope.problems import notices_record

if TYPE_CHECKING:
    from corefscope.store import CorpusInfo, RunInfo


def command(
    corpus: Annotated[
        str | None, Argument(metavar="CORPUS", help="Only this corpus (NAME or NAME:SPLIT).")
    ] = None,
    json: options.Json = False,
    runs: options.Runs = None,
) -> None:
    """List the stored corpora and runs.

    Example: corefscope list sample
    """
    from corefscope.store import Store

    store = Store(runs)
    corpora = [store.corpus_info(corpus)] if corpus else store.corpora()
    listed = sorted(store.runs(corpus), key=lambda run: run.order)
    if json:
        records = {"corpora": [*map(_corpus_json, corpora)], "runs": [*map(_run_json, listed)]}
        print_json({"home": str(store.home), **records})
    else:
        say(f"Store: {store.home}\n")
        header = ("Corpus", "Splits", "Kept", "Documents", "Words", "Mentions")
        print_table(header, map(_corpus_row, corpora), left=3)
        say()
        if listed:
            print_table(("Run", "On", "Kept", "About", "Documents"), map(_run_row, listed), left=4)
        else:
            say("No runs yet: corefscope predict and corefscope import run make one.")
    warn(info.problem for info in (*corpora, *listed) if info.problem)


def _kept(info: "CorpusInfo | RunInfo") -> str:
    return "cannot be opened" if info.problem else "shipped" if info.shipped else "yours"


def _corpus_row(info: "CorpusInfo") -> list[str]:
    splits = ", ".join(f"{split} ({len(keys):,})" for split, keys in info.splits.items())
    sizes = (info.documents, info.words, info.mentions)
    return [info.name, splits, _kept(info), *(f"{size:,}" for size in sizes)]


def _run_row(info: "RunInfo") -> list[str]:
    from corefscope.report.elements.runs import run_description

    about = "" if info.problem else run_description(info.provenance)
    if about and info.provenance.recipe:
        about += f"; recipe {info.provenance.recipe}"
    return [info.name, info.corpus_label, _kept(info), about, f"{info.documents:,}"]


def _common_json(info: "CorpusInfo | RunInfo") -> dict[str, object]:
    names = ("name", "shipped", "documents", "mentions", "problem")
    plain = {name: getattr(info, name) for name in names}
    return plain | notices_record(info.notices) | {"path": str(info.path)}


def _corpus_json(info: "CorpusInfo") -> dict[str, object]:
    return _common_json(info) | {
        "words": info.words,
        "splits": {split: len(keys) for split, keys in info.splits.items()},
        "conventions": info.conventions,
        "credit": info.credit,
    }


def _run_json(info: "RunInfo") -> dict[str, object]:
    provenance = asdict(info.provenance)
    del provenance["training_fingerprints"]
    more = {"corpus": info.corpus, "split": info.split, "provenance": provenance}
    return _common_json(info) | more
