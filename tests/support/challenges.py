"""An invented challenge set in GAP's columns, in which each passage has four versions."""

import csv
import io

HEADER = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref".split()
_VERSIONS = {
    "": ("Ines", "Marta", "she"),
    "-control": ("Marta", "Ines", "she"),
    "-swap-1": ("Pavel", "Yusuf", "he"),
    "-swap-2": ("Yusuf", "Pavel", "he"),
}
ENDINGS = tuple(_VERSIONS)


def gap_row(key, text, pronoun, a, b, answer):
    """The pronoun is the last such word of the text, and each name the first."""
    places = text.rindex(f" {pronoun} ") + 1, text.index(a), text.index(b)
    is_a, is_b = (str(label).upper() for label in answer)
    return [key, text, pronoun, places[0], a, places[1], is_a, b, places[2], is_b]


def gold_rows(passages=8, endings=ENDINGS):
    """Name A is always the answer."""
    return [
        gap_row(
            f"{number}{ending}",
            f'"Gate {number} is shut," {a} told {b}\'s brother, so {pronoun} waited.',
            pronoun,
            a,
            b,
            (True, False),
        )
        for number in range(passages)
        for ending in endings
        for a, b, pronoun in [_VERSIONS[ending]]
    ]


def table(rows, header=HEADER, delimiter="\t"):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows([header, *rows])
    return out.getvalue()


def answers(choices):
    """GAP's three columns, from the two labels by key."""
    return table([(key, *pair) for key, pair in choices.items()], ["ID", "A-coref", "B-coref"])
