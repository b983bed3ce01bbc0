"""The `corefscope convert-checkpoint` command."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corefscope.cli.console import say, warn


def command(
    checkpoint: Annotated[Path, Argument(metavar="FILE", help="A model saved by coref-hoi.")],
    encoder: Annotated[
        str,
        Option(
            metavar="DIR|NAME",
            help="The encoder that it was trained from. Only its configuration and vocabulary "
            "are read.",
        ),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The new model's folder.")],
    settings: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="coref-hoi's settings for it, as JSON. Default: those of its published models.",
        ),
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a model in that folder.")
    ] = False,
) -> None:
    """Turn a coref-hoi checkpoint into a model for `predict`.

    It takes models without higher-order inference, and those with attended antecedents.

    Example: corefscope convert-checkpoint model.bin --encoder SpanBERT/spanbert-large-cased --out large
    """  # noqa: E501
    from corefscope.neural.catalog import require_models

    require_models()
    from corefscope.neural.conversion import convert_checkpoint

    card, assumptions = convert_checkpoint(checkpoint, encoder, out, settings, overwrite=overwrite)
    warn(assumptions)
    say(f"Wrote the model {card.name}: {card.description}.")
    folder = str(out) if out.parent.parts else f"./{out}"  # A bare name may be a stored model's.
    say(f"To run it: {shlex.join(['corefscope', 'predict', 'sample', '--model', folder])}")
