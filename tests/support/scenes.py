"""Small documents for the document view, written as bracketed text. " | " ends a sentence."""

from dataclasses import replace

from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import (
    Candidate,
    Corpus,
    Detection,
    Prediction,
    Run,
    Span,
)
from corefscope.options import Scoring
from support.clusterings import document_of

GOLD = (
    "[Mara Lind]1 met [the harbour master]2 on Monday to discuss [[her]1 ferry]3 . | "
    "[She]1 said that [the boat]3 was idle . | Winter came . | Ice formed . | "
    "It was clear , [he]2 replied , that [it]3 needed [a licence]4 . | "
    "[Lind]1 has [the old vessel]3 but not [the paper]4 ."
)
A = (
    "[Mara Lind]1 met [the harbour master]2 on Monday to discuss [[her]1 ferry]3 . | "
    "[She]2 said that [the boat]3 was idle . | Winter came . | Ice formed . | "
    "It was clear , [he]2 replied , that [it]3 needed a licence . | "
    "[Lind]1 has the old vessel but not the paper ."
)
"""Misplaces "She", and misses "the old vessel" and the licence."""
B = (
    "[Mara Lind]1 met [the harbour master]2 on Monday to discuss [[her]1 ferry .]3 | "
    "[She]1 said that [the boat]3 was idle . | Winter came . | Ice formed . | "
    "[It]3 was clear , [he]2 replied , that [it]3 needed a licence . | "
    "[Lind]1 has [the old vessel]3 but not the paper ."
)
"""Takes a full stop into "her ferry", adds "It", and misses the licence."""


def harbour():
    """A corpus of three documents, with runs `a`, `b` and `perfect`. Only `a` kept candidates.

    In "harbour" they are `A` and `B`. "calm" has no error. In "twins", `a` joins the two entities.
    """
    calm = "[Ida]1 slept . | [She]1 dreamt ."
    twins = "[Bo]1 saw [Al]2 . | [Bo]1 greeted [Al]2 ."
    texts = {
        "harbour": (GOLD, A, B),
        "calm": (calm,) * 3,
        "twins": (twins, twins.replace("2", "1"), twins),
    }
    documents = tuple(
        replace(document_of(gold, key), genre="news" if key == "harbour" else "fiction")
        for key, (gold, _, _) in texts.items()
    )
    licence = documents[0].words.index("licence")
    detection = Detection((Candidate(Span(licence - 1, licence), 0.0, -1, 0.0),), max_width=2)
    runs = [
        Run(
            name,
            {
                document.key: Prediction(
                    document_of(texts[document.key][side]).entities,
                    document.fingerprint,
                    detection if (name, document.key) == ("a", "harbour") else None,
                )
                for document in documents
            },
            corpus="harbour",
        )
        for side, name in ((1, "a"), (2, "b"), (0, "perfect"))
    ]
    return Corpus("harbour", documents), runs


def harbour_evaluations():
    """Of `a` and `b`."""
    corpus, runs = harbour()
    return evaluate_runs(gold=corpus, systems=runs[:2], scoring=Scoring(syntax="words"))
