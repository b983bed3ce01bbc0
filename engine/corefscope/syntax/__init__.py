"""Heads, mention types and entity types, from the best source at hand."""

from corefscope.syntax.sources import CorpusSyntax, DocumentSyntax, MentionSyntax, MentionType

__all__ = ["CorpusSyntax", "DocumentSyntax", "MentionSyntax", "MentionType"]
