"""Heads, mention types and entity types, from the best source at hand."""

from corefscope.syntax.mention import Mention, MentionType
from corefscope.syntax.sources import CorpusSyntax, DocumentSyntax, SyntaxChoice

__all__ = ["CorpusSyntax", "DocumentSyntax", "Mention", "MentionType", "SyntaxChoice"]
