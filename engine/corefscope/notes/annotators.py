"""Two annotations of the same texts, of which neither is the gold."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan
from pathlib import Path
from typing import Any

from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.analysis.compare.limits import is_limit
from corefscope.analysis.errors.diagnosis import owners
from corefscope.documents import Clustering, Corpus, Prediction, Run
from corefscope.metrics import count_table, scores
from corefscope.options import ReadOptions, Scoring
from corefscope.problems import CorefscopeError, Notice, counted, notices_record
from corefscope.store import Store, open_inputs
from corefscope.store.names import split_label
from corefscope.store.opening.inputs import Gold, System

SYMMETRIC = ("conll", "muc", "b_cubed", "ceaf_e", "ceaf_m", "lea", "mentions")
"""The metrics whose F1 stays the same when the two sides swap. BLANC's does not always."""
ALPHA = (
    "Krippendorff's alpha with MASI distance, over the mentions that both marked: 1 is full"
    " agreement on their entities, and 0 is chance."
)


@dataclass(frozen=True, eq=False)
class Agreement:
    """How far two annotations agree. Scores are fractions of 1, and None where undefined."""

    sides: Disagreement
    notices: tuple[Notice, ...] = ()

    @classmethod
    def between(cls, first: Corpus, second: Run, scoring: Scoring) -> "Agreement":
        """Compare two annotations on the documents that both have.

        A document that only one annotated is not a disagreement.
        """
        shared = tuple(d for d in first.documents if d.key in second.predictions)
        notices = [n for n in (*first.notices, *second.notices) if n.code != "missing_documents"]
        if lone := [key for key in first.by_key if key not in second.predictions]:
            text = f"{counted(len(lone), 'document')} that only {first.label} has, left out."
            notices.append(Notice("unshared_documents", text, len(lone), lone[0], cited=True))
        if not any(d.entities or second.entities(d.key) for d in shared):
            raise CorefscopeError("Neither marks a mention, so there is nothing to compare.")
        name = first.label if first.label != second.name else f"{first.label} (A)"
        corpus = replace(first, documents=shared)
        return cls(
            Disagreement(corpus, _as_run(corpus, name), second, _exact(scoring)), tuple(notices)
        )

    @classmethod
    def of_runs(cls, corpus: Corpus, first: Run, second: Run, scoring: Scoring) -> "Agreement":
        """Compare two runs on a corpus, whose own entities play no part."""
        keys = [
            key for key in corpus.by_key if key in first.predictions and key in second.predictions
        ]
        if not any(run.entities(key) for run in (first, second) for key in keys):
            raise CorefscopeError(
                "They mark no mention in any document that both have, so nothing can be compared."
            )
        notices = [n for run in (first, second) for n in run.notices if not is_limit(n)]
        if lone := sorted(first.predictions.keys() ^ second.predictions.keys()):
            text = f"{counted(len(lone), 'document')} that only one of them has, left out."
            notices.append(Notice("unshared_documents", text, len(lone), lone[0], cited=True))
        shared = replace(corpus, documents=tuple(corpus.by_key[key] for key in keys))
        sides = Disagreement(shared, first, second, _exact(scoring))
        return cls(sides, (*corpus.notices, *notices))

    def __repr__(self) -> str:
        return f"<Agreement of {self.sides.a.name} and {self.sides.b.name}: alpha {self.alpha}>"

    @cached_property
    def f1(self) -> dict[str, float | None]:
        a, b = ({key: pair[side] for key, pair in self._entities.items()} for side in (0, 1))
        found = scores(count_table(gold=a, system=b).totals, undefined=float("nan"))
        values = {metric: float(found[metric].f1) for metric in SYMMETRIC}
        return {metric: None if isnan(value) else value for metric, value in values.items()}

    @cached_property
    def mentions(self) -> dict[str, int]:
        sides = [(owners(a).keys(), owners(b).keys()) for a, b in self._entities.values()]
        return {
            "both": sum(len(a & b) for a, b in sides),
            "only_a": sum(len(a - b) for a, b in sides),
            "only_b": sum(len(b - a) for a, b in sides),
        }

    @cached_property
    def alpha(self) -> float | None:
        return masi_alpha(self._entities.values())

    def record(self) -> dict[str, Any]:
        return {
            "a": self.sides.a.name,
            "b": self.sides.b.name,
            "documents": len(self._entities),
            "singletons": "keep" if self.sides.keeps_singletons else "drop",
            "f1": self.f1,
            "mentions": self.mentions,
            "alpha": self.alpha,
            "signature": self.sides.signature,
            **notices_record(self.notices),
        }

    @cached_property
    def _entities(self) -> dict[str, tuple[Clustering, Clustering]]:
        return {key: self.sides.entities(key) for key in self.sides.corpus.by_key}


def open_annotators(
    a: Gold, b: Gold | System, store: Store, scoring: Scoring, reading: ReadOptions
) -> Agreement:
    """Open two annotations, and measure their agreement.

    `b` is read as a system is, unless it is a corpus.
    """
    _refuse_other_options(scoring)
    if isinstance(a, str) and not Path(a).exists() and not store.find_corpus(split_label(a)[0]):
        stored = (each for info in store.corpora() for each in store.runs(info.name))
        if label := next((each.corpus_label for each in stored if each.name == a), None):
            raise CorefscopeError(f"{a} is a run. Name its corpus too, such as {label}.")
    if isinstance(b, str) and not Path(b).exists() and store.find_corpus(split_label(b)[0]):
        b = store.load_corpus(b)
    second = _as_run(b, b.label) if isinstance(b, Corpus) else b
    corpus, (run,) = open_inputs(a, [second], store=store, options=reading)
    return Agreement.between(corpus, run, scoring)


def open_annotating_runs(
    text: Gold, a: System, b: System, store: Store, scoring: Scoring, reading: ReadOptions
) -> Agreement:
    """Open two runs on the words of `text`, stored or in files, and measure their agreement."""
    _refuse_other_options(scoring)
    corpus, (first, second) = open_inputs(text, [a, b], store=store, options=reading)
    return Agreement.of_runs(corpus, first, second, scoring)


def _refuse_other_options(scoring: Scoring) -> None:
    for name in scoring.chosen.keys() - {"singletons"}:
        raise CorefscopeError(
            f"Agreement always matches mentions exactly, and takes no option {name!r}."
        )


def _exact(scoring: Scoring) -> Scoring:
    """Of a page's options only the singleton policy applies, and the signature must say so."""
    return Scoring(singletons=scoring.singletons, match="exact")


def _as_run(corpus: Corpus, name: str) -> Run:
    return Run(name, {d.key: Prediction(d.entities, d.fingerprint) for d in corpus.documents})


def masi_alpha(documents: Iterable[tuple[Clustering, Clustering]]) -> float | None:
    """Compute Krippendorff's alpha with the MASI distance.

    A shared mention's label is the set of shared mentions in its entity, itself included.

    Only labels that overlap are alike at all (Passonneau 2006), so no other pair is visited.
    """
    items, agreed, alike = 0, 0.0, 0.0
    for a, b in documents:
        in_a, in_b = owners(a), owners(b)
        cells = [(entity, in_b[span]) for span, entity in in_a.items() if span in in_b]
        size_a, size_b = (Counter(cell[side] for cell in cells) for side in (0, 1))
        items += len(cells)
        alike += sum(size**2 for size in (*size_a.values(), *size_b.values()))
        for (x, y), common in Counter(cells).items():
            first, second = size_a[x], size_b[y]
            monotonicity = (1 + (common == first) + (common == second)) / 3
            similarity = common / (first + second - common) * monotonicity
            agreed += common * similarity
            alike += 2 * first * second * similarity
    labels = 2 * items
    if labels**2 <= alike:
        return None
    return 1 - (1 - agreed / items) / ((labels**2 - alike) / (labels * (labels - 1)))
