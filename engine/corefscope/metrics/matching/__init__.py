"""Which system mention is which gold mention. It is decided once, before any metric or error."""

from corefscope.metrics.matching.rules import Heads, Matching, match_mentions

__all__ = ["Heads", "Matching", "match_mentions"]
