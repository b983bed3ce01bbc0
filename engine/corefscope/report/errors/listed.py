"""The errors that the Errors page lists: filtered, then sampled, then narrowed by their tags."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import parse_qs, urlsplit

import pandas as pd

from corefscope.analysis.errors.filters import filter_errors
from corefscope.analysis.errors.tables import surest_first
from corefscope.notes.columns import distinct_mistakes, sample_of
from corefscope.notes.judgements import Judgements
from corefscope.problems import counted
from corefscope.report.errors.facets import describe
from corefscope.report.viewer.excerpts import entries_of

TAG_CONDITIONS = ("tag", "not_tag")


@dataclass(frozen=True, eq=False)
class ListedErrors:
    """The errors that the page lists.

    Tags are applied last, because otherwise each judgement would change the sample that it belongs
    to.
    """

    table: pd.DataFrame
    """Every error of the chosen runs, with its tags and note."""
    conditions: dict[str, list[str]]
    judgements: Judgements
    judge: str = ""
    """Whose tags count. Empty for everyone's."""
    size: int = 0
    """Of the sample; 0 for none."""
    seed: int = 0
    once: bool = False
    """Whether a mistake is listed once, however many errors it makes."""
    by_confidence: bool = False
    """Whether those that their run was surest of come first."""

    @property
    def by_tag(self) -> dict[str, list[str]]:
        return {name: self.conditions[name] for name in TAG_CONDITIONS if name in self.conditions}

    @property
    def others(self) -> dict[str, list[str]]:
        return {name: v for name, v in self.conditions.items() if name not in TAG_CONDITIONS}

    @cached_property
    def filtered(self) -> pd.DataFrame:
        return filter_errors(self.table, **self.others) if self.others else self.table

    @cached_property
    def drawn(self) -> pd.DataFrame:
        if self.size:
            return sample_of(self.filtered, self.size, self.seed)
        return distinct_mistakes(self.filtered) if self.once else self.filtered

    @cached_property
    def listed(self) -> pd.DataFrame:
        listed = filter_errors(self.drawn, **self.by_tag) if self.by_tag else self.drawn
        return surest_first(listed) if self.by_confidence else listed

    @property
    def filters(self) -> dict[str, str]:
        """Each parameter that narrows the list, in words."""
        described = {name: describe(name, values) for name, values in self.conditions.items()}
        described |= {"sample": f"Sample: {self.size:,}, seed {self.seed}"} if self.size else {}
        described |= {"once": "Each mistake once"} if self.once else {}
        return described | ({"judge": f"Tags by {self.judge}"} if self.judge else {})

    @property
    def count(self) -> str:
        """How many are listed, and of how many if they were narrowed."""
        whole = counted(len(self.table), "error")
        return f"{len(self.listed):,} of {whole}" if self.filters else whole

    @property
    def filter_sentence(self) -> str:
        """The filters as a sentence, for a table's `filter`. Empty if every error is listed."""
        return f"{self.count}. {'; '.join(self.filters.values())}." if self.filters else ""

    @property
    def scope(self) -> str:
        """Which errors `drawn` holds."""
        parts = [describe(name, values) for name, values in self.others.items()] or ["All errors"]
        parts += [f"a sample with seed {self.seed}"] if self.size else []
        return ", ".join([*parts, f"tags by {self.judge}"] if self.judge else parts)

    def first_unjudged(self) -> str | None:
        now = self.judgements
        pairs = zip(self.listed["mistake"], entries_of(self.listed), strict=True)
        return next((entry.name for id, entry in pairs if not now.of(id, now.owner).tags), None)

    def saved_samples(self, corpus: str, runs: Collection[str]) -> list[dict[str, object]]:
        """The samples of this corpus in which something was judged, the latest first.

        One whose runs are not all among `runs` is left out, since its address would draw another.
        """
        now = self.judgements
        latest = {
            tuple(sample.mistakes): sample
            for sample in now.samples
            if sample.corpus == corpus
            and all(run in runs for run in parse_qs(urlsplit(sample.address).query).get("runs", ()))
        }
        return [
            {
                "href": f"{sample.address}&resume=yes",
                "label": sample.description,
                "judged": sum(bool(now.of(id, now.owner).tags) for id in sample.mistakes),
                "size": len(sample.mistakes),
            }
            for sample in reversed(latest.values())
        ]


def need_entity_types(conditions: Mapping[str, Sequence[str]]) -> bool:
    return any("entity_type" in name or "main_type" in name for name in conditions)
