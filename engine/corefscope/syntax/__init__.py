"""Heads, mention types and entity types, from the best source at hand."""

from corefscope.syntax.mention import Mention, MentionType
from corefscope.syntax.sources import CorpusSyntax, DocumentSyntax

__all__ = ["CorpusSyntax", "DocumentSyntax", "Mention", "MentionType"]
