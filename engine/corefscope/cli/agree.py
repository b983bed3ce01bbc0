"""`corefscope agree`."""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import print_json, print_table, say, warn
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError, choose_from, counted

if TYPE_CHECKING:
    from corefscope.notes.annotators import Agreement


@options.with_flags(without={option.name for option in fields(Scoring)} - {"singletons"})
def command(
    a: Annotated[str, Argument(metavar="A", help="A file, a folder or a stored corpus.")],
    b: Annotated[str, Argument(metavar="B", help="Another annotation of the same texts.")],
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
    """Measure how far two annotators agree. Neither is taken for the gold.

    Example: corefscope agree sample roberta-base
    """
    from corefscope.metrics import METRICS
    from corefscope.notes.annotators import ALPHA, open_annotators
    from corefscope.store import Store

    found = open_annotators(a, b, Store(runs), scoring, reading)
    warn(found.notices)
    if view:
        _save_view(found, document or found.sides.ranked[0].document, view)
    record = found.record()
    if json:
        print_json(record)
        return
    say(
        f"A is {record['a']} and B is {record['b']}, on {counted(record['documents'], 'document')}."
    )
    say(f"Singletons were {'kept' if found.sides.keeps_singletons else 'dropped'}.\n")
    rows = (
        [METRICS[m], "undefined" if f1 is None else f"{100 * f1:.2f}"] for m, f1 in found.f1.items()
    )
    print_table(["Either against the other", "F1"], rows)
    say(
        "\nMentions: {both:,} in both, {only_a:,} only in A, {only_b:,} only in B.".format(
            **found.mentions
        )
    )
    say(f"Alpha is {'undefined' if found.alpha is None else f'{found.alpha:.3f}'}: {ALPHA}")
    say(f"\n{record['signature']}")


def _save_view(found: "Agreement", key: str, path: Path) -> None:
    from corefscope.report.viewer import entities_view

    sides = found.sides
    if key not in sides.corpus.by_key:
        raise CorefscopeError(
            f"They share no document {key!r}. {choose_from(sides.corpus.by_key, key)}"
        )
    if path.exists():
        raise CorefscopeError(f"{path} exists. Choose another name.")
    columns = dict(zip((sides.a.name, sides.b.name), sides.entities(key), strict=True))
    entities_view(sides.corpus.by_key[key], columns).save(path)
