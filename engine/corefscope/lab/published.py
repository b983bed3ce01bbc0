"""The figures of Wu and Gardner (2021), as published: SpanBERT-large, on two development sets.

They are in the form of our own results, so that the same tables and charts draw both.
"""

from collections.abc import Sequence

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.lab.measures.conflations import KINDS
from corefscope.lab.study.arms import ARMS
from corefscope.lab.study.results import (
    ClassifierRow,
    ConflationsRow,
    Confusion,
    ConfusionRow,
    Coverage,
    DetectorRow,
    ImpactRow,
    OperationsRow,
    OracleRow,
    Parameter,
    Setup,
    Study,
    SweepRow,
)

CITATION = (
    "Wu and Gardner (2021), Understanding Mention Detector-Linker Interaction in Neural"
    " Coreference Resolution"
)
_MODEL = "SpanBERT-large"

# Tables 1 and 3, and section 4 for the control: CoNLL-2012, PreCo.
_F1 = {
    "original": (79.17, 85.04),
    "fixed-detector": (78.28, 84.64),
    "post-hoc-anaphoric-precision": (86.02, 90.31),
    "post-hoc-anaphoric-recall": (79.37, 85.17),
    "post-hoc-anaphoric-both": (86.28, 90.45),
    "re-trained-anaphoric-semi-precision": (79.08, 85.01),
    "re-trained-anaphoric-precision": (89.98, 95.09),
    "re-trained-anaphoric-recall": (79.65, 85.22),
    "re-trained-anaphoric-both": (92.39, 96.50),
    "re-trained-all-precision": (79.48, 88.37),
    "re-trained-all-recall": (78.52, 85.23),
    "re-trained-all-both": (80.05, 89.13),
    "oracle-linker": (97.07, 98.69),
}
# Section 4, on CoNLL-2012: mean score, mean correct score, entity size, entity extent.
_LINKS = {
    "re-trained-anaphoric-precision": (-13.0, 11.7, 4.44, 154.0),
    "re-trained-anaphoric-recall": (-15.1, 7.1, 4.26, 152.0),
}
# Table 2, in the order of ErrorType.
_IMPACT = {
    "original": (1.6, 3.1, 1.3, 3.1, 2.6, 2.1, 4.5),
    "fixed-detector": (1.7, 3.1, 1.7, 3.3, 2.8, 2.1, 4.7),
    "post-hoc-anaphoric-precision": (0.0, 2.4, 0.0, 0.0, 2.0, 2.6, 5.7),
    "post-hoc-anaphoric-recall": (1.6, 3.1, 1.4, 3.1, 2.6, 2.0, 4.4),
    "post-hoc-anaphoric-both": (0.0, 2.3, 0.0, 0.0, 1.9, 2.5, 5.5),
    "re-trained-anaphoric-precision": (0.0, 3.4, 0.0, 0.0, 0.9, 1.5, 1.4),
    "re-trained-anaphoric-recall": (0.7, 3.1, 2.0, 3.4, 2.6, 1.5, 4.4),
    "re-trained-anaphoric-both": (0.0, 3.0, 0.0, 0.0, 1.0, 0.4, 0.3),
}
# Table 4: operations and their effect, on CoNLL-2012 and on PreCo.
_OPERATIONS = {
    "re-trained-anaphoric-precision": ((135.9, 0.086), (79.2, 0.132)),
    "re-trained-anaphoric-recall": ((1.9, 0.715), (0.8, 0.709)),
    "re-trained-all-precision": ((34.1, 0.035), (30.6, 0.122)),
    "re-trained-all-recall": ((115.3, 0.002), (4.1, 0.143)),
}
# Table 5. The first value of each is the original's.
_SWEEPS: dict[Parameter, dict[float, float]] = {
    "max_width": {30: 79.17, 32: 78.76, 34: 78.86, 36: 79.03, 38: 78.88, 40: 78.85},
    "spans_per_word": {0.4: 79.17, 0.45: 78.99, 0.5: 79.15, 0.55: 78.35, 0.6: 79.05, 0.65: 78.85},
}
# Table 6 and section 5.2, in the order of KINDS: a sample of 150, sorted by the authors.
_CONFLATIONS = (43, 29, 37, 6, 11, 7, 12, 5)


def _share(percent: float) -> float:
    return round(percent / 100, 6)


def _coverage(precision: float, recall: float) -> Coverage:
    return Coverage(_share(precision), _share(recall))


def _oracles(column: int) -> tuple[OracleRow, ...]:
    rows = []
    for name, scores in _F1.items():
        gain = scores[column] - _F1[ARMS[name].baseline.name][column]
        links = _LINKS.get(name, ()) if column == 0 else ()
        gained = None if name == "original" else _share(gain)
        rows.append(OracleRow(name, _share(scores[column]), None, gained, None, *links))
    return tuple(rows)


def _operations(column: int) -> tuple[OperationsRow, ...]:
    return tuple(
        OperationsRow(name, both[column][0], _share(both[column][1]))
        for name, both in _OPERATIONS.items()
    )


CONLL_2012 = Study(
    _MODEL,
    "CoNLL-2012",
    Setup(_MODEL, False, "trees"),
    documents=343,
    published=True,
    detector=(
        DetectorRow(
            "original",
            _share(79.17),
            _coverage(28.37, 96.42),
            _coverage(82.04, 57.35),
            _coverage(20.89, 99.63),
        ),
    ),
    oracles=_oracles(0),
    impact=tuple(
        ImpactRow(name, {k.value: _share(x) for k, x in zip(ErrorType, gains, strict=True)})
        for name, gains in _IMPACT.items()
    ),
    operations=_operations(0),
    sweeps=tuple(
        SweepRow(f"re-trained-{key}-{x:g}", key, x, True, _share(f1), original=x == min(scores))
        for key, scores in _SWEEPS.items()
        for x, f1 in scores.items()
    ),
    conflations=(
        ConflationsRow("re-trained-anaphoric-both", dict(zip(KINDS, _CONFLATIONS, strict=True))),
    ),
)
PRECO = Study(
    _MODEL,
    "PreCo",
    Setup(_MODEL, False, "annotated"),
    documents=500,
    published=True,
    detector=(
        DetectorRow("original", _share(85.04), _coverage(39.23, 98.40), _coverage(76.55, 95.98)),
    ),
    oracles=_oracles(1),
    operations=_operations(1),
    classifiers=(
        ClassifierRow("all", "all", _share(79.89)),
        ClassifierRow("anaphoric", "anaphoric", _share(54.32)),
    ),
    confusion_index=(ConfusionRow("classifier", Confusion(0.81), Confusion(0.997)),),
)
PUBLISHED = (CONLL_2012, PRECO)


def counterpart(study: Study) -> Study:
    """The paper's corpus that treats singletons as this study's does."""
    return PRECO if study.setup.mention_source == "annotated" else CONLL_2012


def beside_the_paper(studies: Sequence[Study], experiment: str) -> list[Study]:
    """The studies that hold this experiment, and then the paper's nearest one that does."""
    own = [study for study in studies if study.rows(experiment)]
    nearest = [*map(counterpart, own), *PUBLISHED]
    return own and [*own, next(study for study in nearest if study.rows(experiment))]
