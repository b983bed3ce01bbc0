"""A comparison as plain values for JSON. Their keys are a promise: add, never rename."""

from collections import Counter
from typing import Any

from corefscope.analysis.alignment import alignment_record
from corefscope.analysis.cautions import few_documents
from corefscope.analysis.challenge.records import differences_record
from corefscope.analysis.compare import basis
from corefscope.analysis.compare.claims import Claim, claims
from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.analysis.compare.plain_values import difference_record, known, runs_record
from corefscope.analysis.compare.same_errors import MAKERS, pair_errors
from corefscope.analysis.coverage import lacking
from corefscope.analysis.records import scoring_record
from corefscope.metrics.counts import PARTS
from corefscope.problems import notices_record


def comparison_record(comparison: Comparison) -> dict[str, Any]:
    a, b = comparison.a, comparison.b
    unlike = basis.unlikeness(a.run, b.run, a.gold)
    shared = Counter((pairing.type, pairing.made_by) for pairing in pair_errors(a, b))
    return {
        "verdict": comparison.verdict.record(),
        **(differences_record(comparison.challenge) if comparison.challenge else {}),
        "conll_f1": difference_record(comparison.conll_f1),
        "metrics": {
            metric: {part: difference_record(comparison.metrics[metric, part]) for part in PARTS}
            for metric, _ in comparison.metrics
            if metric != "conll"
        },
        "errors": {
            kind.value: difference_record(found)
            | {name: round(getattr(found, name)) for name in ("a", "b", "difference")}
            | {"p_holm": known(found.p_holm)}
            | {made_by: shared[kind, made_by] for made_by in MAKERS}
            for kind, found in comparison.errors.items()
        },
        "b_is_worse": comparison.b_is_worse,
        "thesis_findings": list(map(_claim, claims(comparison))),
        "not_like_for_like": unlike and unlike.text,
        "gold": a.gold.label,
        **runs_record(a.run, b.run),
        "alignment": {side.run.name: alignment_record(side) for side in (a, b)},
        "samples": comparison.samples,
        "seed": comparison.seed,
        **scoring_record([a, b]),
        **notices_record((*a.notices, *b.notices, *few_documents(a.gold))),
    }


def disagreement_record(disagreement: Disagreement) -> dict[str, Any]:
    return {
        "agreement": known(disagreement.agreement),
        "by_document": [
            row._asdict() | {"agreement": known(row.agreement)} for row in disagreement.ranked
        ],
        "gold": None,
        "text": disagreement.corpus.label,
        **runs_record(disagreement.a, disagreement.b),
        "documents": len(disagreement.corpus.documents),
        "documents_scored": "all" if disagreement.corpus is disagreement.whole else "common",
        "documents_left_out": len(disagreement.whole.documents)
        - len(disagreement.corpus.documents),
        "documents_lacking": {
            run.name: {"documents": len(keys), "keys": keys}
            for run in (disagreement.a, disagreement.b)
            if (keys := lacking(disagreement.whole, run))
        },
        "singletons": "keep" if disagreement.keeps_singletons else "drop",
        "signature": disagreement.signature,
        **notices_record(disagreement.notices),
    }


def _claim(claim: Claim) -> dict[str, Any]:
    published, here = (
        dict(zip(("bert", "spanbert"), map(known, both), strict=True))
        for both in (claim.published, claim.here)
    )
    return claim._asdict() | {"published": published, "here": here}
