"""Corpora and cached runs on disk, and the way from a name or a path to something to score."""

from corefscope.store.catalog import Store
from corefscope.store.files.listings import CorpusInfo, RunInfo
from corefscope.store.opening.inputs import open_inputs

__all__ = ["CorpusInfo", "RunInfo", "Store", "open_inputs"]
