"""The errors that the Errors page lists: filtered, then sampled, then narrowed by their tags."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from corefscope.analysis.errors.filters import filter_errors
from corefscope.notes.columns import distinct_mistakes, sample_of
from corefscope.notes.judgements import Judgements, SavedSample
from corefscope.report.errors.facets import describe
from corefscope.report.viewer.excerpts import entries_of
from corefscope_dashboard import address
from corefscope_dashboard.tag_bar import Judging

TAG_CONDITIONS = ("tag", "not_tag")


@dataclass(frozen=True, eq=False)
class JudgedErrors:
    """Tags narrow last, or each judgement would change the sample that it belongs to."""

    table: pd.DataFrame
    conditions: dict[str, list[str]]
    judgements: Judgements
    judge: str
    """Whose tags count. Empty for everyone's."""
    size: int
    """Of the sample; 0 for none."""
    seed: int
    once: bool
    """Whether a mistake is listed once, however many errors it makes."""

    @classmethod
    def read(
        cls, table: pd.DataFrame, conditions: dict[str, list[str]], now: Judgements, judge: str
    ) -> "JudgedErrors":
        size, seed = read_count("sample", "the sample's size"), read_count("seed", "the seed")
        return cls(table, conditions, now, judge, size, seed, address.read("once") == "yes")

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
        return filter_errors(self.drawn, **self.by_tag) if self.by_tag else self.drawn

    @property
    def filters(self) -> dict[str, str]:
        """Each parameter that narrows the list, in words."""
        found = {name: describe(name, values) for name, values in self.conditions.items()}
        found |= {"sample": f"Sample: {self.size:,}, seed {self.seed}"} if self.size else {}
        found |= {"once": "Each mistake once"} if self.once else {}
        return found | ({"judge": f"Tags by {self.judge}"} if self.judge else {})

    @property
    def scope(self) -> str:
        parts = [describe(name, values) for name, values in self.others.items()] or ["All errors"]
        parts += [f"a sample with seed {self.seed}"] if self.size else []
        return ", ".join([*parts, f"tags by {self.judge}"] if self.judge else parts)

    def first_unjudged(self) -> str | None:
        now, pairs = (
            self.judgements,
            zip(self.listed["mistake"], entries_of(self.listed), strict=True),
        )
        return next((entry.name for id, entry in pairs if not now.of(id, now.owner).tags), None)

    def judging(self, corpus: str) -> Judging:
        if not self.size or self.by_tag:
            return Judging(self.judge)
        runs = ", ".join(sorted(set(self.filtered["run"])))
        sample = SavedSample(
            address.pinned(error=None),
            corpus,
            f"{self.scope} ({runs})",
            list(self.drawn["mistake"]),
        )
        return Judging(self.judge, sample, [entry.name for entry in entries_of(self.drawn)])

    def saved_samples(self, corpus: str) -> list[dict[str, object]]:
        """The samples of this corpus in which something was judged, the latest first."""
        now = self.judgements
        latest = {tuple(s.mistakes): s for s in now.samples if s.corpus == corpus}
        return [
            {
                "href": f"{sample.address}&resume=yes",
                "label": sample.description,
                "judged": sum(bool(now.of(id, now.owner).tags) for id in sample.mistakes),
                "size": len(sample.mistakes),
            }
            for sample in reversed(latest.values())
        ]


def read_count(name: str, what: str) -> int:
    value = address.read(name, "0")
    if value.isascii() and value.isdigit() and len(value) < 10:
        return int(value)
    address.reject(what, value)
    return 0
