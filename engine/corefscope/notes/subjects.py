"""What a judgement is about, named so that it holds for every run, and after a re-import.

These names are stored. Changing how one is made would orphan its notes.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from corefscope.analysis.errors.identity import mistake_keys
from corefscope.documents import Corpus, Span, fingerprint
from corefscope.documents.mentions import mention_id

if TYPE_CHECKING:
    from corefscope.analysis.scored import ScoredRun

LINK = "link"
_MOST_LISTED = 12


class Subject(NamedTuple):
    """A mistake, or a link on which two runs disagree. It holds no corpus text."""

    id: str
    """The fingerprint of the document's words, the kind, and a digest of the mentions."""
    corpus: str
    """Where it was first judged. This and `document` are for people: nothing is found by them."""
    document: str
    mentions: str
    """The offsets of the first few."""

    @property
    def fingerprint(self) -> str:
        return self.id.partition(":")[0]

    @property
    def kind(self) -> str:
        """A type of error, or `LINK`."""
        return self.id.split(":")[1]


def subject_of(
    corpus: Corpus, key: str, kind: str, spans: Sequence[Span], partner: Span | None = None
) -> Subject:
    # In brackets, since a spreadsheet would take 3-4 for a date.
    names = [f"[{mention_id(span)}]" for span in spans]
    digest = fingerprint([" ".join(names), "" if partner is None else mention_id(partner)])
    mentions = " ".join(names[:_MOST_LISTED]) + (" …" if names[_MOST_LISTED:] else "")
    return Subject(f"{corpus.by_key[key].fingerprint}:{kind}:{digest}", corpus.name, key, mentions)


def mistakes(evaluation: "ScoredRun", key: str) -> dict[str, Subject]:
    """Give the subject of each error in a document, by the error's id, in the table's order.

    Errors that `identity.mistake_keys` counts as one mistake have the same subject.
    """
    return evaluation.remember(("mistakes", key), lambda: _mistakes(evaluation, key))


def in_random_order(ids: Iterable[str], seed: int) -> list[str]:
    """Shuffle ids by a hash of each, so that a larger sample reuses what was already judged."""
    return sorted(set(ids), key=lambda id: fingerprint([str(seed), id]))


def _mistakes(evaluation: "ScoredRun", key: str) -> dict[str, Subject]:
    gold, rows = evaluation.gold_entities[key], evaluation.document_errors(key)
    return {
        id: subject_of(evaluation.gold, key, mistake.type.value, mistake.spans, mistake.partner)
        for id, mistake in mistake_keys(rows, gold).items()
    }
