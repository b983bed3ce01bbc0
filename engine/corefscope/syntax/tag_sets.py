"""The Chinese and Arabic treebanks of OntoNotes: their tags as UD's, and their heads."""

import re
from collections.abc import Sequence
from functools import cache

from corefscope.documents import Document
from corefscope.syntax.collins import Node

_SAMPLE_TAGS = 200
_CHINESE_TELLTALES = frozenset({"NR", "PN", "VV", "DEG"})
_CHINESE = {
    "NR": "PROPN",
    "PN": "PRON",
    "NN": "NOUN",
    "NT": "NOUN",
    "DT": "DET",
    "JJ": "ADJ",
    "P": "ADP",
    "PU": "PUNCT",
} | dict.fromkeys(("VV", "VA", "VC", "VE"), "VERB")
_ARABIC_TELLTALE = re.compile(r"NOUN_PROP|DET\+|\+CASE_|PRON_[123]")
# Full tags join a word's morphemes: DET+NOUN_PROP+CASE_DEF_GEN. Reduced ones look like Penn's.
_ARABIC = {
    "PROPN": r"NOUN_PROP|^(DT\+?)?NNP",
    "DET": r"^DEM|^DT$",
    "PRON": r"^(POSS_|REL_|INTERROG_)?PRON|^[PIC]VSUFF_DO|^PRP|^WP",
    "NOUN": r"NOUN|^(DT\+?)?NN",
    "ADJ": r"ADJ|JJ",
    "VERB": r"^[PIC]V|^VB|VERB",
    "ADP": r"^PREP|^IN$",
    "CCONJ": r"^CONJ|^CC$",
    "PUNCT": r"^PUNC",
}
_NOUNS = frozenset({"NP", "NOUN", "PROPN", "PRON"})
_VERBS = frozenset({"VP", "VERB"})
_HEADED_BY = {"NP": _NOUNS, "PP": {"PP", "ADP"}, "VP": _VERBS, "IP": _VERBS, "S": _VERBS}


def language(document: Document) -> str:
    """Recognise `zh` or `ar` from tags that can be no other language's. Otherwise give ""."""
    tags = set() if document.universal_tags else set((document.tags or ())[:_SAMPLE_TAGS])
    if "PU" in tags and not _CHINESE_TELLTALES.isdisjoint(tags):
        return "zh"
    return "ar" if any(map(_ARABIC_TELLTALE.match, tags)) else ""


def as_universal(tags: Sequence[str], language: str) -> tuple[str, ...] | None:
    """Convert a treebank's tags to UD's, or give None if they are not that treebank's."""
    if language == "zh" and not _CHINESE_TELLTALES.isdisjoint(tags):
        return tuple(_CHINESE.get(tag, "X") for tag in tags)
    if language == "ar" and not _NOUNS.isdisjoint(found := tuple(map(_arabic, tags))):
        return found
    return None


@cache
def _arabic(tag: str) -> str:
    return next((name for name, pattern in _ARABIC.items() if re.search(pattern, tag)), "X")


def chinese_head(label: str, children: Sequence[Node]) -> Node:
    """Find a Chinese phrase's head: its last child, but verbs and prepositions come first."""
    return _first(label, children if label in ("VP", "PP") else children[::-1])


def arabic_head(label: str, children: Sequence[Node]) -> Node:
    """Find an Arabic phrase's head, which comes at its start."""
    return _first(label, children)


def _first(label: str, children: Sequence[Node]) -> Node:
    fitting = [child for child in children if child.label in _HEADED_BY.get(label, ())]
    words = [child for child in children if child.head_tag not in ("PUNCT", "CCONJ")]
    return (fitting or words or children)[0]
