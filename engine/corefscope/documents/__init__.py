"""Spans, documents, corpora and runs: frozen, plain and free of I/O.

Offsets count a document's words from 0, and include the end. Readers, writers and the encoder
convert to and from anything else.
"""

from corefscope.documents.corpus import Corpus, Document, fingerprint
from corefscope.documents.links import Link, Links
from corefscope.documents.mentions import (
    Clustering,
    EmptyNode,
    Entity,
    Mention,
    Span,
    clustering,
    without_singletons,
)
from corefscope.documents.questions import Choice, Question
from corefscope.documents.run import Alignment, Candidate, Detection, Prediction, Provenance, Run

__all__ = [
    "Alignment",
    "Candidate",
    "Choice",
    "Clustering",
    "Corpus",
    "Detection",
    "Document",
    "EmptyNode",
    "Entity",
    "Link",
    "Links",
    "Mention",
    "Prediction",
    "Provenance",
    "Question",
    "Run",
    "Span",
    "clustering",
    "fingerprint",
    "without_singletons",
]
