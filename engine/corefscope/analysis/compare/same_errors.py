"""The errors that only A makes, that only B makes, and that both make.

Two errors count as the same here if they have the same `identity.comparison_key`.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from corefscope.analysis.errors.identity import comparison_key, error_id
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation

if TYPE_CHECKING:
    import pandas as pd

MAKERS = ("only_a", "both", "only_b")
OVERLAPS = ("only_a", "only_a_clear", "both", "only_b", "only_b_clear")


class Pairing(NamedTuple):
    """One error, with which of two runs make it."""

    id: str
    """Of B's error where only B makes it, and else of A's."""
    type: ErrorType
    made_by: str
    other_is_clear: bool
    """The other run has no error of any type on any of these mentions."""


def pair_errors(a: Evaluation, b: Evaluation) -> list[Pairing]:
    """List every error of either run, with who makes it. An error that both make is listed once."""
    return a.remember(("paired with", b), lambda: list(_pairings(a, b)))


def _pairings(a: Evaluation, b: Evaluation) -> Iterator[Pairing]:
    for key in a.gold_entities:
        of_a, of_b = ({comparison_key(e): e for e in run.diagnosis(key).errors} for run in (a, b))
        for made_by, own, other in (("only_a", of_a, of_b), ("only_b", of_b, of_a)):
            troubled = {span for _, spans in other for span in spans}
            for identity, error in own.items():
                if identity not in other:
                    clear = troubled.isdisjoint(identity[1])
                    yield Pairing(error_id(key, error), error.type, made_by, clear)
                elif own is of_a:
                    yield Pairing(error_id(key, error), error.type, "both", False)


def pairing_frame(a: Evaluation, b: Evaluation) -> "pd.DataFrame":
    """`pair_errors` as a frame. It is enough for counting, and much faster than `paired_errors`."""
    import pandas as pd

    frame = pd.DataFrame(pair_errors(a, b), columns=list(Pairing._fields))
    return frame.astype({"id": str, "type": str, "made_by": str, "other_is_clear": bool})


def paired_errors(a: Evaluation, b: Evaluation) -> "pd.DataFrame":
    """The two error tables as one, with the columns `made_by` and `other_is_clear`."""
    import pandas as pd

    pairings = pairing_frame(a, b).drop(columns="type")
    from_b = pairings["made_by"] == "only_b"
    parts = [
        run.errors(entity_types=False).merge(pairings[own], on="id")
        for run, own in ((a, ~from_b), (b, from_b))
    ]
    return pd.concat(parts, ignore_index=True)


def chosen_errors(paired: "pd.DataFrame", overlap: str) -> "pd.DataFrame":
    """The rows of `paired_errors` in one of `OVERLAPS`."""
    made = paired[paired["made_by"] == overlap.removesuffix("_clear")]
    return made[made["other_is_clear"]] if overlap.endswith("_clear") else made


def overlap_counts(paired: "pd.DataFrame") -> "pd.DataFrame":
    """Count by type the errors that only A, only B and both make.

    The `_clear` columns count those where the other run has no error on the same mentions.
    """
    import pandas as pd

    columns = {name: chosen_errors(paired, name)["type"].value_counts() for name in OVERLAPS}
    kinds = pd.Index([kind.value for kind in ErrorType], name="type")
    return pd.DataFrame(columns).reindex(kinds).fillna(0).astype(int)
