"""Whether a run links each mention rightly, judged from its entities alone."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from corefscope.analysis.errors.diagnosis import Diagnosis, owners
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.weak.kinds import MentionKind, mention_kind, quoted_words
from corefscope.documents import Document, Span
from corefscope.syntax import DocumentSyntax


class Outcome(NamedTuple):
    """A mention that has an antecedent in the gold, in the run or in both.

    It is right if the mention before it in the run's entity is in its gold entity. Span errors are
    repaired first.
    """

    span: Span
    kind: MentionKind
    errors: tuple[int, ...]
    """The indices of the errors that make it wrong. Empty if it is right."""


def outcomes(
    document: Document, syntax: DocumentSyntax, diagnosis: Diagnosis, *, only_wrong: bool = False
) -> list[Outcome]:
    """Judge each mention's link.

    A mention is described by its gold antecedent and entity, or else by the run's.
    """
    in_gold, quoted = owners(diagnosis.gold), quoted_words(document)
    of_gold, of_run = (
        {span: (last, len(entity)) for entity in entities for last, span in pairwise(entity)}
        for entities in (diagnosis.gold, diagnosis.repaired)
    )
    naming: defaultdict[Span, list[int]] = defaultdict(list)
    for index, error in enumerate(diagnosis.errors):
        for span in () if error.type is ErrorType.SPAN_ERROR else error.spans:
            naming[span].append(index)
    found = []
    for span, (antecedent, size) in (of_run | of_gold).items():
        chosen = of_run[span][0] if span in of_run else None
        errors: list[int] = []
        if chosen is None or in_gold.get(chosen, -1) != in_gold.get(span):
            errors = naming[span] or naming[chosen or antecedent]
        if errors or not only_wrong:
            kind = mention_kind(document, syntax, span, antecedent, size, quoted)
            found.append(Outcome(span, kind, tuple(errors)))
    return found
