"""What the analysis knows about a mention."""

from typing import Literal, NamedTuple

MentionType = Literal["name", "nominal", "pronoun"]


class Mention(NamedTuple):
    head: int
    """An offset into the document."""
    type: MentionType
    text: str
    head_word: str
    """In lower case, and never a possessive marker, which would say nothing."""
