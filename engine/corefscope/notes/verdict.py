"""Which of two runs links better, from a person's answers on a random sample of their disputes.

Someone who looks after every answer, and stops when one run seems ahead, will find a winner between
equals. So a call is made only at fixed checkpoints, which share one 5% risk of a false call.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from scipy.special import ndtri, stdtrit

from corefscope.notes.disputes import Dispute, Ruling, answered
from corefscope.notes.judgements import Judgements
from corefscope.notes.tallies import wilson

CHECKPOINTS = {
    50: 0.005,
    100: 0.02,
    150: 0.007,
    200: 0.006,
    300: 0.004,
    400: 0.003,
    600: 0.002,
    800: 0.001,
    1200: 0.001,
    1600: 0.001,
}
"""Numbers of answers, and the risk that each spends. The risks add up to 0.05."""


class Lead(NamedTuple):
    """A's share of the answers in which just one run is right."""

    share: float
    decisive: float
    documents: float
    per_document: float
    """How many decisive answers share a document with one of them, on average, itself included."""
    correlation: float
    """Between two answers in one document."""
    one_text: bool

    @classmethod
    def of(cls, outcomes: Sequence[Ruling], *, one_text: bool) -> "Lead | None":
        sizes = Counter(o.document for o in outcomes if o.a != o.b)
        wins = Counter(o.document for o in outcomes if o.a and not o.b)
        if not sizes:
            return None
        decisive, documents = sizes.total(), len(sizes)
        share, correlation = wins.total() / decisive, 0.0
        together = sum(size**2 for size in sizes.values()) / decisive
        if documents > 1 and together > 1 and 0 < share < 1:
            scatter = sum((wins[key] - share * size) ** 2 for key, size in sizes.items())
            effect = documents / (documents - 1) * scatter / (decisive * share * (1 - share))
            correlation = min(1.0, max(0.0, (effect - 1) / (together - 1)))
        return cls(share, decisive, documents, together, correlation, one_text)

    def interval(self, risk: float = 0.05) -> tuple[float, float]:
        """Wilson's, on the effective sample size of Korn and Graubard (1998).

        Answers from one document count for less the more alike they are, and few documents widen
        it further. Where there is only one document, the interval is for that document.
        """
        z = float(ndtri(1 - risk / 2))
        if self.one_text:
            return wilson(self.share, self.decisive, z)
        if self.documents < 2:
            return 0.0, 1.0
        size = self.decisive / (1 + (self.per_document - 1) * self.correlation)
        return wilson(self.share, size * (z / stdtrit(self.documents - 1, 1 - risk / 2)) ** 2, z)

    def winner(self, risk: float) -> Literal["a", "b"] | None:
        low, high = self.interval(risk)
        return "a" if low > 0.5 else "b" if high < 0.5 else None

    def grown(self, factor: float, documents: int) -> "Lead":
        """Project this lead to `factor` times as many answers, if they went on alike."""
        return self._replace(
            decisive=self.decisive * factor,
            documents=min(documents, self.documents * factor),
            per_document=1 + (self.per_document - 1) * factor,
        )


class Verdict(NamedTuple):
    """The state of blind judging: the answers so far, and the winner if there is one."""

    disputes: int
    documents: int
    """That have a dispute."""
    outcomes: Sequence[Ruling]
    winner: Literal["a", "b"] | None
    checkpoint: int
    """The one that made the call, or else the last that was reached; 0 before the first."""
    next_checkpoint: int | None
    likely_more: int | None
    """Answers until a call, if the share stays as it was at `checkpoint`, and one is in sight."""

    def lead(self, answers: int | None = None) -> Lead | None:
        return Lead.of(self.outcomes[:answers], one_text=self.documents == 1)

    @property
    def too_short(self) -> bool:
        """Whether no call could be made even if one run were right on every disputed link."""
        return not any(
            Lead(1.0, answers, min(answers, self.documents), 1.0, 0.0, self.documents == 1).winner(
                risk
            )
            for answers, risk in checkpoints(self.disputes).items()
            if answers
        )


def checkpoints(disputes: int) -> dict[int, float]:
    """Give the numbers of answers at which a decision may be made, each with its risk.

    If the disputes run out earlier, the last checkpoint is at their end.
    """
    reachable: dict[int, float] = {}
    for answers, risk in CHECKPOINTS.items():
        reachable.setdefault(min(answers, disputes), risk)
    return reachable


def verdict(outcomes: Sequence[Ruling], *, disputes: int, documents: int) -> Verdict:
    """Decide from the answers which run links better.

    `outcomes` are in the sample's order, and a decision stands once it is made.
    """
    risks = checkpoints(disputes)
    ahead = [answers for answers in risks if answers > len(outcomes)]
    decision = Verdict(disputes, documents, outcomes, None, 0, min(ahead, default=None), None)
    lead = None
    for answers in (answers for answers in risks if answers <= len(outcomes)):
        decision, lead = decision._replace(checkpoint=answers), decision.lead(answers)
        if lead and (winner := lead.winner(risks[answers])):
            return decision._replace(winner=winner, next_checkpoint=None)
    for answers in ahead:
        if lead and lead.grown(answers / decision.checkpoint, documents).winner(risks[answers]):
            return decision._replace(likely_more=answers - len(outcomes))
    return decision


def verdict_on(order: Sequence[Dispute], judgements: Judgements) -> Verdict:
    documents = len({dispute.subject.document for dispute in order})
    return verdict(answered(order, judgements), disputes=len(order), documents=documents)


def verdict_record(decision: Verdict) -> dict[str, object]:
    counts, lead = Counter((o.a, o.b) for o in decision.outcomes), decision.lead()
    return {
        "disputes": decision.disputes,
        "answers": len(decision.outcomes),
        "only_a": counts[True, False],
        "only_b": counts[False, True],
        "both": counts[True, True],
        "neither": counts[False, False],
        "share_a": lead.share if lead else None,
        "interval_a": lead.interval() if lead else None,
        "winner": decision.winner,
        "checkpoint": decision.checkpoint,
        "next_checkpoint": decision.next_checkpoint,
        "likely_more": decision.likely_more,
    }
