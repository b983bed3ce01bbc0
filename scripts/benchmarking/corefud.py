"""The row that times `score` on CorefUD, beside the shared task's own scorer."""

import re
from collections.abc import Iterator
from math import ceil
from pathlib import Path

from benchmarking.commands import check, figure
from benchmarking.timing import COREFSCOPE, Bench, Row, time_row

_WORDS = 200_000
# What has to differ between copies: the names of documents and sentences, and entities' ids.
_NAME = re.compile(r"^(# (?:newdoc id|sent_id) = )", re.M)
_LINKS = re.compile(r"(?<=[\t|])(?:Entity|Bridge|SplitAnte)=[^|\n]*")
_ID = re.compile(r"(?<=[=()<,])(?=\w*e\d+[-)<:,\[]|\w*e\d+$)")


def score(bench: Bench) -> Iterator[Row]:
    sides = [bench.peers[name] for name in ("corefud_gold", "corefud_system")]
    words = len(re.findall(r"^\d+\t", sides[0].read_text(encoding="utf-8"), re.M))
    gold, system = (
        _repeated(side, ceil(_WORDS / words), bench.work.folder / f"{name}.conllu")
        for side, name in zip(sides, ("gold", "system"), strict=True)
    )
    setting = ("--match", "head", "--singletons", "drop")
    python = bench.peers["venv"] / "bin" / "python"
    ours, theirs = bench.in_turn(
        [[*COREFSCOPE, "score", gold, system, *setting]],
        [[python, bench.peers["corefud"] / "corefud-scorer.py", gold, system]],
    )
    official = figure(r"CoNLL score: ([\d.]+)", theirs.output)
    check("CoNLL F1", figure(r"CoNLL F1 +([\d.]+)", ours.output), official, 0.011)
    yield time_row("`score` on CorefUD, by head", "the CorefUD scorer", ours, theirs, most=1 / 10)


def _repeated(source: Path, copies: int, target: Path) -> Path:
    text = source.read_text(encoding="utf-8")

    def copy(mark: str) -> str:
        return _LINKS.sub(lambda links: _ID.sub(mark, links[0]), _NAME.sub(rf"\1{mark}", text))

    target.write_text("".join(copy(f"c{number}x") for number in range(copies)), encoding="utf-8")
    return target
