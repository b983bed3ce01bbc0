"""Corpora and cached runs on disk, and the way from a name or a path to something to score."""

from corefscope.store.files.listings import CorpusInfo, RunInfo
from corefscope.store.opening.inputs import open_inputs
from corefscope.store.storage import Store

__all__ = ["CorpusInfo", "RunInfo", "Store", "open_inputs"]
