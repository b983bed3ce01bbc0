"""Collins's (1999) head rules, with the readings that Kummerfeld and Klein's analyser gives them.

Those are: a rule's labels also select a child through its head's tag; NML counts as NP; and in
clause-like phrases the search starts at the last child.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Node(NamedTuple):
    """A constituent as the head rules see it: its label, its head and the head's tag."""

    label: str
    head: int
    head_tag: str


_LEFT, _RIGHT = 1, -1
_NOUN_LIKE = "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"
_FINITE = "VBZ VBD VBP VB MD VP"

# Labels in order of preference, by the end that the search starts from.
_FROM_THE_LEFT = {
    "ADVP": "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN",
    "CONJP": "CC RB IN",
    "FRAG": "",
    "LST": "LS :",
    "PP": "IN TO VBG VBN RP FW",
    "PRT": "RP",
    "RRC": "VP NP ADVP ADJP PP",
    "UCP": "",
    "WHADVP": "CC WRB",
    "WHPP": "IN TO FW",
}
_FROM_THE_RIGHT = {
    "ADJP": "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB",
    "NAC": _NOUN_LIKE,
    "NX": _NOUN_LIKE,
    "QP": "$ IN NNS NN JJ RB DT CD NCD QP JJR JJS",
    "S": "TO IN VP S SBAR ADJP UCP NP",
    "SBAR": "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG",
    "SBARQ": "SQ S SINV SBARQ FRAG",
    "SINV": f"{_FINITE} S SINV ADJP NP",
    "SQ": f"{_FINITE} SQ",
    "VP": "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP",
    "WHADJP": "CC WRB JJ ADJP",
    "WHNP": "WDT WP WP$ WHADJP WHPP WHNP",
    "X": _NOUN_LIKE,
}
_NOUN_PHRASE = [
    (_RIGHT, {"NN", "NNS", "NNP", "NNPS", "NX", "POS", "JJR"}),
    (_LEFT, {"NP", "NML"}),
    (_RIGHT, {"$", "ADJP", "PRN"}),
    (_RIGHT, {"CD"}),
    (_RIGHT, {"JJ", "JJS", "RB", "QP"}),
]
_SEARCHES = {
    parent: [(direction, {label}) for label in labels.split()]
    for direction, rules in ((_LEFT, _FROM_THE_LEFT), (_RIGHT, _FROM_THE_RIGHT))
    for parent, labels in rules.items()
} | {"NP": _NOUN_PHRASE, "NML": _NOUN_PHRASE}


def head_child(label: str, children: Sequence[Node]) -> Node:
    for direction, wanted in _SEARCHES.get(label, ()):
        for child in children[::direction]:
            if child.label in wanted or child.head_tag in wanted:
                return child
    return children[0 if label in _FROM_THE_LEFT else -1]
