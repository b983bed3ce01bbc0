"""The label of the text by which a span error is too long or too short (Table 4.3)."""

from collections.abc import Sequence

from corefscope.syntax import english

LABELS = ("NP", "POS", "punctuation", "SBAR", "PP", "DT", "other")
_NOUN_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS", "PRP", "NOUN", "PROPN", "PRON"})
_PUNCTUATION_TAGS = frozenset(". , : `` '' -LRB- -RRB- HYPH NFP PUNCT".split())


def label_from_tree(label: str) -> str:
    if label in _PUNCTUATION_TAGS:
        return "punctuation"
    if label == "DET":
        return "DT"
    return label if label in LABELS else "other"


def label_from_tags(words: Sequence[str], tags: Sequence[str], *, in_english: bool) -> str:
    """Guess a phrase's label from its first and last words, where there is no tree."""
    first = words[0].lower() if in_english else ""
    if len(words) == 1:
        if tags[0] == "POS" or first in ("'s", "’s"):
            return "POS"
        if english.is_punctuation(words[0]):
            return "punctuation"
        return "DT" if tags[0] in ("DT", "DET") else "other"
    if first in english.RELATIVES and tags[0] != "DT":
        return "SBAR"
    if first in english.PREPOSITIONS or tags[0] in ("IN", "ADP"):
        return "PP"
    starts_a_noun_phrase = tags[0] in _NOUN_TAGS or tags[0] in ("DT", "DET", "PRP$", "JJ", "ADJ")
    whole = starts_a_noun_phrase and not english.is_punctuation(words[0])
    return "NP" if whole and tags[-1] in _NOUN_TAGS else "other"
