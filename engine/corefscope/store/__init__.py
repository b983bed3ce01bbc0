"""Corpora and cached runs on disk, and the way from a name or a path to something to score."""

from corefscope.store.catalog import Store
from corefscope.store.inputs import open_inputs
from corefscope.store.listings import CorpusInfo, RunInfo

__all__ = ["CorpusInfo", "RunInfo", "Store", "open_inputs"]
