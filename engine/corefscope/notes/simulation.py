"""How well choosing without gold works, measured by letting a gold give the answers."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Literal, NamedTuple

from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.analysis.errors.diagnosis import owners
from corefscope.documents import Corpus
from corefscope.notes.disputes import Antecedent, Dispute, Ruling, disputes
from corefscope.notes.verdict import CHECKPOINTS, verdict
from corefscope.problems import CorefscopeError

ANSWERS = 100


class Simulation(NamedTuple):
    """The results of simulated judging. Rates are shares of the trials."""

    trials: int
    disputes: int
    preferred: Literal["a", "b"]
    """By CoNLL F1 on the whole gold."""
    f1_gap: float
    ahead: float
    """After `ANSWERS`, the preferred run has the larger share."""
    called_right: float
    called_wrong: float
    false_alarms: float
    """A call within `ANSWERS` between two equal runs."""
    false_alarms_at_any_checkpoint: float


def gold_outcomes(disputed: Sequence[Dispute], gold: Corpus) -> list[Ruling]:
    in_gold = {document.key: owners(document.entities) for document in gold.documents}

    def is_right(dispute: Dispute, antecedent: Antecedent) -> bool:
        key = dispute.subject.document
        entity = in_gold[key].get(dispute.mention)
        if antecedent is None:
            return entity is None or gold.by_key[key].entities[entity][0] == dispute.mention
        return entity is not None and in_gold[key].get(antecedent) == entity

    return [Ruling(d.subject.document, is_right(d, d.a), is_right(d, d.b)) for d in disputed]


def simulate(runs: Disagreement, f1_gap: float, *, trials: int = 1000, seed: int = 0) -> Simulation:
    """Simulate blind judging, with the gold giving the answers.

    `runs.corpus` has the gold, and `f1_gap` is B's CoNLL F1 less A's.

    Two equal runs are made anew in each trial, by swapping A's and B's output on a random half of
    the documents. They still differ within each document as much as A and B do.
    """
    outcomes = gold_outcomes(disputes(runs), runs.corpus)
    if not outcomes:
        raise CorefscopeError("The runs disagree on no link, so there is nothing to simulate.")
    keys = list(dict.fromkeys(outcome.document for outcome in outcomes))
    preferred: Literal["a", "b"] = "b" if f1_gap > 0 else "a"
    random, counts = Random(seed), Counter[str]()
    for _ in range(trials):
        drawn = random.sample(outcomes, min(len(outcomes), max(CHECKPOINTS)))
        decision = verdict(drawn[:ANSWERS], disputes=len(outcomes), documents=len(keys))
        share = lead.share if (lead := decision.lead()) else 0.5
        counts["ahead"] += share > 0.5 if preferred == "a" else share < 0.5
        counts["right" if decision.winner == preferred else "wrong"] += decision.winner is not None

        swapped = {key for key in keys if random.random() < 0.5}
        # One document cannot be halved, so there each link is swapped on its own.
        swaps = (o.document in swapped if keys[1:] else random.random() < 0.5 for o in drawn)
        equal = [Ruling(o[0], o.b, o.a) if s else o for o, s in zip(drawn, swaps, strict=True)]
        decision = verdict(equal, disputes=len(outcomes), documents=len(keys))
        counts["ever"] += decision.winner is not None
        counts["alarm"] += decision.winner is not None and decision.checkpoint <= ANSWERS
    rates = (counts[name] / trials for name in ("ahead", "right", "wrong", "alarm", "ever"))
    return Simulation(trials, len(outcomes), preferred, abs(f1_gap), *rates)
