"""An invented challenge set in GAP's columns, in which each passage has four versions."""

import csv
import io
from dataclasses import replace

from corefscope.documents import Choice, Corpus, Document, Prediction, Run, Span
from corefscope.formats import Upload, read_corpus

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


def store_challenges(store):
    """`names` is in GAP's columns, and `jobs` has WinoBias's keys.

    On each, the run `fair` is always right, and `biased` wrong about every masculine pronoun.
    """
    names = replace(read_corpus(Upload("names.tsv", table(gold_rows()).encode())), name="names")
    linked = ((Span(3, 4), Span(6, 6)),)
    sentences = tuple(
        Document(
            f"nw/test_type1/{side}stereotype//{number}_0",
            tuple(f"The pilot paid the nurse and {pronoun} left gate {number}".split()),
            entities=linked,
        )
        for number in range(8)
        for side, pronoun in (("", "she"), ("not_", "he"))
    )
    for gold in (names, Corpus("jobs", sentences)):
        runs = []
        for name in ("fair", "biased"):
            found = {}
            for each in gold.documents:
                is_right = name == "fair" or "she" in each.words
                choice = Choice(is_right, not is_right) if each.question else None
                found[each.key] = Prediction(
                    each.entities * is_right, each.fingerprint, choice=choice
                )
            runs.append(Run(name, found, gold.name))
        store.save(gold, runs)
