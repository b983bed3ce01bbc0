"""How the task is run unless the user says otherwise."""

from corefscope.resolving.settings import Resolving

EMBEDDING = "sentence-transformers/all-MiniLM-L6-v2"
FOR_RETRIEVAL = Resolving("index", 0.0)
"""Chosen on every other article of XQuAD: see docs/reference/downstream.md."""
