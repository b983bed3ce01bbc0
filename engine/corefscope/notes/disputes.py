"""The links on which two runs disagree, as questions that do not say which run chose what."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.analysis.errors.diagnosis import owners
from corefscope.documents import Clustering, Span
from corefscope.documents.mentions import mention_id
from corefscope.notes.judgements import Judgements
from corefscope.notes.subjects import LINK, Subject, in_random_order, subject_of

Antecedent = Span | None
"""None says that the mention refers to nothing earlier, or is no mention."""
_NO_ANTECEDENT, _NEITHER = "none", "neither"


class Ruling(NamedTuple):
    """Whose antecedent was found right."""

    document: str
    a: bool
    b: bool


class Dispute(NamedTuple):
    """A mention to which two runs give different antecedents."""

    subject: Subject
    mention: Span
    a: Antecedent
    b: Antecedent

    @property
    def options(self) -> list[Antecedent]:
        """The antecedents to choose from, in the order of the text. None comes last."""
        spans: list[Antecedent] = [*sorted(span for span in (self.a, self.b) if span is not None)]
        return [*spans, None][:2]

    def outcome(self, answer: str) -> Ruling:
        right = answer.split()
        return Ruling(self.subject.document, _name(self.a) in right, _name(self.b) in right)


def answer_that(right: Iterable[Antecedent]) -> str:
    """Encode an answer as the right antecedents.

    It names no runs, so it holds for any two runs with that dispute.
    """
    return " ".join(map(_name, right)) or _NEITHER


def disputes(runs: Disagreement) -> list[Dispute]:
    """List the mentions whose antecedent two runs dispute.

    A run's antecedent is the previous mention in its entity.

    It is disputed only if neither run has the mention in one entity with the other's antecedent.
    """
    found = {}
    for key in runs.corpus.by_key:
        if key not in runs.a.predictions or key not in runs.b.predictions:
            continue
        for mention, a, b in _disputed(*runs.entities(key)):
            spans = [mention, *sorted(span for span in (a, b) if span is not None)]
            subject = subject_of(runs.corpus, key, LINK, spans)
            found[subject.id] = Dispute(subject, mention, a, b)
    return list(found.values())


def shuffled(unordered: Iterable[Dispute], seed: int) -> list[Dispute]:
    by_id = {dispute.subject.id: dispute for dispute in unordered}
    return [by_id[id] for id in in_random_order(by_id, seed)]


def answered(order: Sequence[Dispute], judgements: Judgements) -> list[Ruling]:
    """List the owner's answers, up to the first unanswered dispute.

    Later answers are left out, because they would not be a random sample.
    """
    outcomes = []
    for dispute in order:
        if not (answer := judgements.of(dispute.subject.id, judgements.owner).answer):
            break
        outcomes.append(dispute.outcome(answer))
    return outcomes


def _name(antecedent: Antecedent) -> str:
    return _NO_ANTECEDENT if antecedent is None else mention_id(antecedent)


def _disputed(a: Clustering, b: Clustering) -> Iterator[tuple[Span, Antecedent, Antecedent]]:
    in_a, in_b = owners(a), owners(b)
    of_a, of_b = ({span: last for e in side for last, span in pairwise(e)} for side in (a, b))
    for mention in sorted(of_a.keys() | of_b.keys()):
        x, y = of_a.get(mention), of_b.get(mention)
        if (
            x is None
            or y is None
            or (in_b.get(x) != in_b[mention] and in_a.get(y) != in_a[mention])
        ):
            yield mention, x, y
