"""The breakdowns of `wsj-stanford` against the Berkeley coreference analyser.

The expected counts are tallies of the `.classified.properties` file that the analyser (commit
d845001) writes for the same files. Each pair is extra and missing, or conflated and divided.
"""

import pytest

from corefscope.analysis.breakdowns.counting import breakdown
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.store import open_inputs

ANALYSER = {
    "4.3": {
        "NP": (0, 0),
        "POS": (0, 0),
        "Punctuation": (0, 1),
        "SBAR": (0, 0),
        "PP": (1, 1),
        "DT": (0, 0),
        "Other": (3, 10),
        "Total": (4, 12),
    },
    "4.5": {
        ("Type", "Name"): (28, 8),
        ("Type", "Nominal"): (56, 25),
        ("Type", "Pronoun"): (10, 2),
        ("Type", "Total"): (94, 35),
        ("Word", "ringers"): (6, 0),
        ("Word", "lawyers"): (4, 0),
        ("Word", "it"): (2, 1),
        ("Word", "that"): (3, 0),
        ("Word", "attorneys"): (2, 0),
        ("Word", "clients"): (2, 0),
        ("Word", "katzenstein"): (2, 0),
        ("Word", "1988"): (0, 1),
    },
    "4.6": {
        ("Name", "Text match"): (14, 5),
        ("Name", "Head match"): (25, 6),
        ("Name", "Neither"): (3, 2),
        ("Name", "Entity type matches"): (11, 4),
        ("Name", "Entity type differs"): (0, 0),
        ("Name", "Entity type unknown"): (17, 4),
        ("Name", "All"): (28, 8),
        ("Nominal", "Text match"): (22, 4),
        ("Nominal", "Head match"): (44, 13),
        ("Nominal", "Neither"): (12, 12),
        ("Nominal", "Entity type matches"): (2, 3),
        ("Nominal", "Entity type differs"): (0, 0),
        ("Nominal", "Entity type unknown"): (54, 22),
        ("Nominal", "All"): (56, 25),
        ("Pronoun", "All"): (10, 2),
        ("Total", ""): (94, 35),
    },
    "4.8": {
        "A nominal and a pronoun": (11, 2),
        "A name and a pronoun": (0, 0),
        "A name and a nominal": (5, 4),
        "2 names": (7, 1),
        "2 nominals": (42, 23),
        "2 pronouns": (1, 0),
        "3 or more names": (2, 0),
        "3 or more nominals": (15, 3),
        "3 or more pronouns": (1, 0),
        "Others": (9, 1),
        "Total": (93, 34),
    },
    "single-type": {"Of a single type": (68, 27)},
    "4.9": {
        ("Name", "Same text"): (3, 0),
        ("Name", "Same head"): (6, 0),
        ("Name", "Neither"): (3, 1),
        ("Nominal", "Same text"): (15, 2),
        ("Nominal", "Same head"): (35, 8),
        ("Nominal", "Neither"): (22, 18),
        ("Pronoun", "Same text"): (1, 0),
        ("Pronoun", "Same head"): (1, 0),
        ("Pronoun", "Neither"): (1, 0),
        ("Others", "Several types"): (25, 7),
        ("Total", ""): (93, 34),
    },
    "4.10": {
        "it": (3, 1),
        "its": (3, 0),
        "their": (1, 1),
        "he": (1, 0),
        "his": (1, 0),
        "themselves": (1, 0),
        "Others": (1, 0),
        "Any pronoun": (11, 2),
    },
    "4.12": {
        ("Pronouns", "Pronouns"): (2, 0),
        ("Pronouns", "Nominals, pronouns"): (8, 2),
        ("Pronouns", "Nominals"): (15, 24),
        ("Pronouns", "Names, nominals, pronouns"): (0, 3),
        ("Pronouns", "Names, pronouns"): (4, 1),
        ("Pronouns", "Names"): (5, 3),
        ("Nominals", "Nominals"): (14, 19),
        ("Nominals, pronouns", "Nominals, pronouns"): (12, 1),
        ("Nominals, pronouns", "Nominals"): (5, 4),
        ("Names", "Names"): (6, 2),
        ("Others", ""): (30, 31),
        ("Total", ""): (101, 90),
    },
    "pronoun-pieces": {"A single pronoun": (28, 28), "Pronoun link errors": (35, 35)},
}
# The analyser compares a final 's as the head word, and corefscope skips it. Made to skip it too,
# the analyser's tallies move by this much.
POSSESSIVES = {
    "4.6": {("Nominal", "Head match"): (1, 1), ("Nominal", "Neither"): (-1, -1)},
    "4.9": {("Nominal", "Same head"): (1, 0), ("Nominal", "Neither"): (-1, 0)},
}


@pytest.fixture(scope="module")
def evaluations(shared):
    folder = shared("cases/wsj-stanford")
    gold, runs = open_inputs(folder / "gold.conll", [folder / "stanford.conll"])
    return evaluate_runs(gold=gold, systems=runs)


@pytest.mark.parametrize("table", ANALYSER)
def test_each_table_agrees_with_the_analyser(evaluations, table):
    expected = dict(ANALYSER[table])
    for row, (first, second) in POSSESSIVES.get(table, {}).items():
        expected[row] = (expected[row][0] + first, expected[row][1] + second)
    counts = breakdown(evaluations, table).counts
    assert dict(zip(counts.index, map(tuple, counts.to_numpy()), strict=True)) == expected
