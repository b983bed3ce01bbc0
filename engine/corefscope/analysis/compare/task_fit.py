"""What downstream tasks consume: resolved pronouns, and whole, pure chains.

These are proxies. No task is run. Span errors are repaired first, since "the mayor" serves a task
about as well as "the mayor of Oslo".
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, get_args

import numpy as np
import pandas as pd

from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.errors.diagnosis import anchor_of, owners
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Clustering, Span
from corefscope.metrics.counts import CONLL
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import Difference
from corefscope.problems import CorefscopeError
from corefscope.syntax import DocumentSyntax

Proxy = Literal["pronouns", "named", "largest"]
PROXIES: tuple[Proxy, ...] = get_args(Proxy)
OUTCOMES = ("correct", "wrong", "missing", "nothing_to_find")
LARGEST = 3
"""How many of each document's entities count as its largest."""


class Resolution(NamedTuple):
    """A gold pronoun, which resolves to the nearest earlier name or nominal of its entity."""

    document: str
    span: Span
    in_gold: Span | None
    in_system: Span | None
    outcome: str
    """One of `OUTCOMES`. `nothing_to_find`: neither the gold nor the system resolves it."""


class Chain(NamedTuple):
    """A gold entity of two or more mentions, against the system entity that holds most of it."""

    document: str
    anchor: Span
    named: bool
    largest: bool
    mentions: int
    found: int
    missing: int
    wrong: int
    left_out: tuple[Span, ...]
    """The `missing` mentions."""
    intruders: tuple[Span, ...]
    """The `wrong` ones: those of the system's entity that do not belong."""


class Weights(NamedTuple):
    """How much each kind of mistake and each metric matters to a user's task."""

    weight: float = 1.0
    """How many missing links one wrong link is worth."""
    muc: float = 1
    b_cubed: float = 1
    ceaf_e: float = 1

    @property
    def of_metrics(self) -> dict[str, float]:
        return {metric: getattr(self, metric) for metric in CONLL}


class TaskFit:
    """One run's resolved pronouns and chains, as a downstream task would use them."""

    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation

    @cached_property
    def pronouns(self) -> pd.DataFrame:
        """A `Resolution` for each gold pronoun, in the same order for every run."""
        return pd.DataFrame(self._resolutions(), columns=list(Resolution._fields))

    @cached_property
    def chains(self) -> pd.DataFrame:
        """A `Chain` for each gold entity, in the same order for every run."""
        frame = pd.DataFrame(self._chains(), columns=list(Chain._fields))
        return frame.astype({k: v for k, v in Chain.__annotations__.items() if v in (int, bool)})

    def pronoun_outcomes(self) -> dict[str, int]:
        found = Counter(self.pronouns["outcome"])
        return {outcome: found[outcome] for outcome in OUTCOMES}

    def chain_quality(self, proxy: Proxy) -> dict[str, float]:
        """Measure how whole and how pure the run's chains are.

        `whole` is the share of gold mentions that are in their chain, and `pure` is the share of
        the chains' mentions that belong there.
        """
        chains = self.chains[self.chains[proxy]]
        found, missing, wrong = (int(chains[name].sum()) for name in ("found", "missing", "wrong"))
        return {
            "entities": len(chains),
            "whole": found / (found + missing) if len(chains) else np.nan,
            "pure": found / (found + wrong) if found else np.nan,
            "exact": len(self.behind(proxy, "exact")),
            "missing": missing,
            "wrong": wrong,
        }

    def behind(self, proxy: Proxy, figure: str) -> pd.DataFrame:
        """List a figure's evidence: the pronouns with an outcome (or `all`), or the chains."""
        if proxy == "pronouns":
            pronouns = self.pronouns
            return pronouns if figure == "all" else pronouns[pronouns["outcome"] == figure]
        chains = self.chains[self.chains[proxy]]
        if figure == "exact":
            return chains[chains["missing"] + chains["wrong"] == 0]
        if figure == "entities":
            return chains
        fault = {"whole": "missing", "pure": "wrong"}.get(figure, figure)
        return chains[chains[fault] > 0].sort_values(fault, ascending=False, kind="stable")

    def mistakes(self, proxy: Proxy) -> Floats:
        """Count wrong links, missing links, and gold pronouns or mentions, as [n_documents, 3]."""
        if proxy not in PROXIES:
            raise CorefscopeError(f"Unknown proxy {proxy!r}. Choose from: {', '.join(PROXIES)}.")
        if proxy == "pronouns":
            outcome = self.pronouns["outcome"]
            rows = self.pronouns.assign(
                wrong=outcome == "wrong", missing=outcome == "missing", mentions=1
            )
        else:
            rows = self.chains[self.chains[proxy]]
        sums = rows.groupby("document")[["wrong", "missing", "mentions"]].sum()
        return sums.reindex(self.evaluation.counts.keys, fill_value=0).to_numpy(dtype=float)

    def _resolutions(self) -> Iterator[Resolution]:
        for key, diagnosis in self.evaluation.diagnoses.items():
            syntax, in_gold = self.evaluation.syntax[key], owners(diagnosis.gold)
            resolved = _resolve(diagnosis.repaired, syntax)
            for span, wanted in sorted(_resolve(diagnosis.gold, syntax).items()):
                if found := resolved.get(span):
                    outcome = "correct" if in_gold.get(found) == in_gold[span] else "wrong"
                else:
                    outcome = "missing" if wanted else "nothing_to_find"
                yield Resolution(key, span, wanted, found, outcome)

    def _chains(self) -> Iterator[Chain]:
        for key, diagnosis in self.evaluation.diagnoses.items():
            syntax, system = self.evaluation.syntax[key], diagnosis.repaired
            in_system = owners(system)
            entities = [entity for entity in diagnosis.gold if len(entity) > 1]
            largest = {entity[0] for entity in sorted(entities, key=len, reverse=True)[:LARGEST]}
            for entity in entities:
                shared = Counter(in_system[span] for span in entity if span in in_system)
                # Of two that hold as much, the purer. One mention in common is no link yet.
                ranked = sorted((-n, len(system[i]), i) for i, n in shared.items() if n > 1)
                chain = set(system[ranked[0][2]] if ranked else ())
                left_out = tuple(span for span in entity if span not in chain)
                intruders = tuple(sorted(chain.difference(entity)))
                yield Chain(
                    key,
                    anchor_of(entity, syntax),
                    any(syntax.mention(span).type == "name" for span in entity),
                    entity[0] in largest,
                    len(entity),
                    len(entity) - len(left_out),
                    len(left_out),
                    len(intruders),
                    left_out,
                    intruders,
                )


class TradeOff:
    """Two runs' costs, when one wrong link weighs as much as `weight` missing ones."""

    def __init__(self, comparison: Comparison, a: TaskFit, b: TaskFit, proxy: Proxy) -> None:
        self.comparison = comparison
        self.proxy = proxy
        self._a, self._b = a.mistakes(proxy), b.mistakes(proxy)
        self.more_wrong, self.more_missing = (int(x) for x in (self._b - self._a).sum(axis=0)[:2])
        """B's less A's."""
        self.size = int(self._a[:, 2].sum())
        """The gold pronouns or mentions."""

    @property
    def break_even(self) -> float | None:
        """The weight at which the better run changes. None if one is never the worse."""
        if self.more_wrong * self.more_missing >= 0:
            return None
        return -self.more_missing / self.more_wrong

    def costs(self, weights: Sequence[float]) -> list[Difference]:
        """Compare the runs' costs at each weight.

        A cost is weight × wrong + missing, per 100 gold pronouns or mentions.
        """
        scale = np.array(weights, dtype=float)
        if not (np.isfinite(scale).all() and (scale >= 0).all()):
            raise CorefscopeError("The weight of a wrong link must be a number, 0 or more.")

        def cost(totals: Floats) -> Floats:
            wrong, missing, size = np.split(totals, 3, axis=-1)
            return np.asarray(100 * (scale * wrong + missing) / np.maximum(size, 1))

        return self.comparison.test(self._a, self._b, cost, self._a[:, 2])


def _resolve(entities: Clustering, syntax: DocumentSyntax) -> dict[Span, Span | None]:
    resolved: dict[Span, Span | None] = {}
    for entity in entities:
        nearest = None
        for span in entity:
            if syntax.is_pronoun(span):
                resolved[span] = nearest
            else:
                nearest = span
    return resolved
