"""Heads, mention types and entity types, from the best source at hand."""

from corefscope.syntax.mentions import MENTION_TYPES, DocumentSyntax, MentionSyntax, MentionType
from corefscope.syntax.sources import CorpusSyntax

__all__ = ["MENTION_TYPES", "CorpusSyntax", "DocumentSyntax", "MentionSyntax", "MentionType"]
