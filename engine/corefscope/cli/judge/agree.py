"""The `corefscope agree` command."""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import print_blocks, print_json, warn
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError, choose_from

if TYPE_CHECKING:
    from corefscope.notes.annotators import Agreement


@options.with_flags(without={option.name for option in fields(Scoring)} - {"singletons"})
def command(
    a: Annotated[str, Argument(metavar="A", help="A file, a folder or a stored corpus.")],
    b: Annotated[str, Argument(metavar="B", help="Another annotation of the same texts.")],
    c: Annotated[
        str | None,
        Argument(metavar="C", help="With three names, the runs B and C are compared, on A's text."),
    ] = None,
    view: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a page that steps through one document's differences."),
    ] = None,
    document: Annotated[
        str | None, Option(metavar="KEY", help="For --view. Default: where they differ most.")
    ] = None,
    scoring: Scoring = DEFAULT_SCORING,
    json: options.Json = False,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Measure how far two annotators or two runs agree. Neither is taken for the gold.

    Example: corefscope agree sample bert-base roberta-base
    """
    from corefscope.notes.annotators import open_annotating_runs, open_annotators
    from corefscope.store import Store

    if c is None:
        agreement = open_annotators(a, b, Store(runs), scoring, reading)
    else:
        agreement = open_annotating_runs(a, b, c, Store(runs), scoring, reading)
    warn(agreement.notices)
    if view:
        _save_view(agreement, document or agreement.sides.ranked[0].document, view)
    if json:
        print_json(agreement.record())
        return
    from corefscope.report.errors.agreement import agreement_sentence, agreement_table
    from corefscope.report.pages.blocks import Text

    print_blocks([Text(agreement_sentence(agreement), "answer"), agreement_table(agreement)])


def _save_view(agreement: "Agreement", key: str, path: Path) -> None:
    from corefscope.report.viewer import entities_view

    sides = agreement.sides
    if key not in sides.corpus.by_key:
        raise CorefscopeError(
            f"They share no document {key!r}. {choose_from(sides.corpus.by_key, key)}"
        )
    if path.exists():
        raise CorefscopeError(f"{path} exists. Choose another name.")
    columns = dict(zip((sides.a.name, sides.b.name), sides.entities(key), strict=True))
    entities_view(sides.corpus.by_key[key], columns).save(path)
