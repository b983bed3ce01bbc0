"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Gold = Annotated[
    str,
    Argument(metavar="GOLD", help="A file, a folder or a stored corpus (NAME or NAME:SPLIT)."),
]
SystemOrNone = Annotated[
    str | None,
    Argument(
        metavar="SYSTEM",
        help="A file, a folder or a run's name. Leave it out if GOLD holds the predictions too.",
    ),
]
Singletons = Annotated[
    Literal["auto", "keep", "drop"],
    Option(help="One-mention entities. auto keeps them only when every side has some."),
]
Syntax = Annotated[
    Literal["auto", "trees", "dependencies", "spacy", "words"],
    Option(help="Where heads and mention types come from. auto takes the best at hand."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Runs = Annotated[
    Path | None,
    Option(
        "--runs",
        metavar="DIR",
        help="The store of corpora and runs. Default: COREFSCOPE_HOME, or your data folder.",
    ),
]
Format = Annotated[
    str | None,
    Option("--format", metavar="NAME", help="The system file's format. Default: detected."),
]
GoldFormat = Annotated[
    str | None, Option(metavar="NAME", help="The gold file's format. Default: detected.")
]
Offsets = Annotated[
    Literal["auto", "words", "subtokens"],
    Option(help="What the offsets count in a file that has a subtoken_map."),
]
Lenient = Annotated[
    bool, Option("--lenient", help="Drop and count a broken mention instead of stopping.")
]
