"""What each cause costs: the CoNLL F1 gained by fixing its errors alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

import pandas as pd

from corefscope.analysis.errors.diagnosis import Diagnosis, owners
from corefscope.analysis.errors.faults import CAUSES
from corefscope.analysis.errors.taxonomy import Error, ErrorType
from corefscope.analysis.scored import ScoredRun
from corefscope.metrics.counts import conll_f1_of
from corefscope.metrics.overlaps import Owners, variants


def cause_table(evaluation: ScoredRun) -> pd.DataFrame:
    """Each cause's `count` and `impact`, costliest first. Empty unless every error has a cause.

    As for the error types, the span errors of other causes are repaired first.
    """
    has_causes = any(each.detection or each.links for each in evaluation.run.predictions.values())
    diagnoses = evaluation.diagnoses if has_causes else {}
    errors: defaultdict[str, defaultdict[str, list[Error]]] = defaultdict(lambda: defaultdict(list))
    for key, diagnosis in diagnoses.items():
        for error, row in zip(diagnosis.errors, evaluation.document_errors(key), strict=True):
            errors[row.fault][key].append(error)
    against_gold = variants([diagnosis.gold for diagnosis in diagnoses.values()])
    drops = evaluation.singletons == "drop"
    rows = []
    for cause in () if "" in errors else filter(errors.__contains__, CAUSES):
        own = [(diagnosis, errors[cause][key]) for key, diagnosis in diagnoses.items()]
        before = conll_f1_of(against_gold([_with_span_errors(*each) for each in own]))
        after = conll_f1_of(against_gold([_fixed(*each, drops_singletons=drops) for each in own]))
        rows.append((cause, sum(len(found) for _, found in own), after - before))
    table = pd.DataFrame(rows, columns=["fault", "count", "impact"])
    return table.sort_values("impact", ascending=False, kind="stable", ignore_index=True)


def _with_span_errors(diagnosis: Diagnosis, errors: Sequence[Error]) -> Owners:
    owner = owners(diagnosis.repaired)
    for error in errors:
        if error.type is ErrorType.SPAN_ERROR:
            owner[error.spans[0]] = owner.pop(error.spans[1])
    return owner


def _fixed(diagnosis: Diagnosis, errors: Sequence[Error], *, drops_singletons: bool) -> Owners:
    """Take the wrong mentions out of their entities first, and then put each where it belongs."""
    owner, unused = owners(diagnosis.repaired), count(len(diagnosis.repaired))
    for error in errors:
        if error.type is ErrorType.CONFLATED_ENTITIES:
            owner.update(dict.fromkeys(error.spans, next(unused)))
        elif error.in_system_entity:
            for span in error.spans:
                del owner[span]
    for error in errors:
        if error.type is ErrorType.MISSING_ENTITY:
            owner.update(dict.fromkeys(error.spans, next(unused)))
        elif error.type is ErrorType.DIVIDED_ENTITY:
            owner.update(dict.fromkeys(error.spans, owner.setdefault(error.anchor, next(unused))))
        elif error.type is ErrorType.MISSING_MENTION:
            mates = (error.anchor, *diagnosis.gold[error.gold_entity])
            owner[error.spans[0]] = next(owner[span] for span in mates if span in owner)
    sizes = Counter(owner.values())
    return {span: n for span, n in owner.items() if sizes[n] > 1} if drops_singletons else owner
