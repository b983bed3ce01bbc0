"""The row that times a language model's changed answers, beside clean files."""

import json
import random
import re
from collections.abc import Iterator

from benchmarking.commands import check, figure
from benchmarking.timing import COREFSCOPE, Bench, Row, time_row
from corefscope.formats import read_corpus
from corefscope.formats.writing import corpus_text

_CHANGED = 0.01


def score(bench: Bench) -> Iterator[Row]:
    gold, clean = bench.work.file("gold"), bench.work.file("a")
    answers, chance = bench.work.folder / "answers.jsonl", random.Random(0)
    lines = corpus_text(read_corpus(clean), "markdown", name=answers.name, lenient=True)[
        0
    ].splitlines()
    records = (r | {"response": _changed(r["response"], chance)} for r in map(json.loads, lines))
    answers.write_text("".join(json.dumps(r) + "\n" for r in records), encoding="utf-8")
    ours, plain = bench.in_turn(
        [[*COREFSCOPE, "score", gold, answers]], [[*COREFSCOPE, "score", gold, clean]]
    )
    changed, whole = (figure(r"CoNLL F1 +([\d.]+)", cost.output) for cost in (ours, plain))
    check("CoNLL F1", changed, whole, 1)
    yield time_row("`score` on changed answers", "`score` on clean files", ours, plain, most=3)


def _changed(answer: str, chance: random.Random) -> str:
    """Words dropped, misspelt and added, punctuation joined, and chat around it."""
    words = []
    for word in answer.split(" "):
        middle = len(word) // 2
        others = ("", word[:middle] + word[middle + 1 :], f"{word} then")
        changes = word.isalpha() and chance.random() < _CHANGED
        words.append(chance.choice(others) if changes else word)
    text = re.sub(r" ([.,;:?!])", r"\1", " ".join(filter(None, words)))
    return f"Here it is:\n```\n{text}\n```"
