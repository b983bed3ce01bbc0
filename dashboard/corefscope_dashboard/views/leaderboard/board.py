"""What the Leaderboard's sections share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from corefscope.analysis.ranking.systems import Ranking, Standing
from corefscope_dashboard import address
from corefscope_dashboard.layout import ITEM
from corefscope_dashboard.sources import Offer

EVIDENCE = ("of", "made", "step", "type", "dataset", ITEM)
"""The parameters that say which errors are listed."""


@dataclass(frozen=True, eq=False)
class Board:
    ranking: Ranking
    offers: Mapping[str, Offer]
    """By dataset."""

    @cached_property
    def systems(self) -> dict[str, Standing]:
        return {system.name: system for system in self.ranking.systems}

    def url(
        self, page: str, runs: Sequence[str], dataset: str = "", **parameters: address.Value
    ) -> str | None:
        """A page on these runs. No page shows a whole suite, so its figures open the datasets."""
        if self.ranking.is_suite and not dataset:
            return address.here(section="datasets")
        offer = self.offers[dataset or next(iter(self.offers))]
        present = [run for run in runs if run in offer.runs]
        view = {"corpus": offer.label, "runs": present, "a": None, "b": None, **parameters}
        return address.url(page, **view) if present else None
