"""The rows that time commands. Each also checks that the peer and we did the same work."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarking.timing import COREFSCOPE, Bench, Command, Row, time_row
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.problems import CorefscopeError

_CORRECTED = (
    "none span_errors confused_entities extra_mention extra_entity divided missing_mention "
    "missing_entity"
).split()
_PERL_METRICS = {"muc": "MUC", "bcub": "B³", "ceafe": "CEAF-e", "ceafm": "CEAF-m"}


def _ours(bench: Bench, command: str, times: int = 1, *, joined: bool = False) -> Command:
    files = [bench.work.file(side, times, joined=joined) for side in ("gold", "a")]
    return [*COREFSCOPE, command, *files]


def _perl(bench: Bench, metric: str, gold: Path, system: Path) -> Command:
    return ["perl", bench.peers["scorer"] / "scorer.pl", metric, gold, system, "none"]


def _perl_all(bench: Bench) -> Command:
    return _perl(bench, "all", bench.work.file("gold"), bench.work.file("a"))


def figure(pattern: str, output: str) -> float:
    if not (match := re.search(pattern, output, re.S | re.I)):
        raise CorefscopeError(f"Found no {pattern} in:\n{output[-2000:]}")
    return float(match[1].replace(",", ""))


def check(name: str, ours: float, theirs: float, tolerance: float) -> None:
    if abs(ours - theirs) > tolerance:
        raise CorefscopeError(f"{name} is {ours:g} here and {theirs:g} for the peer.")


def score(bench: Bench) -> Iterator[Row]:
    python = bench.peers["venv"] / "bin" / "python"
    gold, system = (bench.work.folder / f"scorch-{side}" for side in ("gold", "a"))
    for folder in (gold, system):
        folder.mkdir(exist_ok=True)
    converted_and_scored: list[Command] = [
        [python, "-m", "scorch.conll", bench.work.file("gold"), gold],
        [python, "-m", "scorch.conll", bench.work.file("a"), system],
        [python, "-m", "scorch.main", gold, system],
    ]
    jobs = [_ours(bench, "score")], converted_and_scored, [_perl_all(bench)]
    ours, scorch, perl = bench.in_turn(*jobs)
    for metric, name in _PERL_METRICS.items():
        f1 = figure(rf"METRIC {metric}:.*?Coreference:.*?F1: ([\d.]+)", perl.output)
        # The Perl scorer cuts its figures off where we round.
        check(name, figure(rf"{name} +\S+ +\S+ +([\d.]+)", ours.output), f1, 0.011)
    yield time_row("`score`", "the Perl scorer's `all`", ours, perl, most=1 / 15)
    yield time_row("`score`", "scorch with its converter", ours, scorch, most=1 / 2)


def errors(bench: Bench) -> Iterator[Row]:
    (ours,) = bench.in_turn([_ours(bench, "errors")])
    out = bench.work.folder / "berkeley"
    analyser = bench.peers["berkeley"] / "classify_coreference_errors.py"
    theirs = bench.cost(
        _perl_all(bench),
        [COREFSCOPE[0], analyser, out, bench.work.gold_folder(), bench.work.file("a"), "T"],
        *(
            _perl(bench, metric, Path(f"{out}.gold"), Path(f"{out}.corrected.{fixed}"))
            for fixed in _CORRECTED
            for metric in ("muc", "bcub", "ceafe")
        ),
    )
    summary = Path(f"{out}.summary").read_text(encoding="utf-8")
    for kind in ErrorType:
        count = figure(rf"(\d+) +{kind.label}", summary)
        check(kind.label, figure(rf"{kind.label} +([\d,]+)", ours.output), count, 0)
    beside = "the Perl scorer's `all`, the Berkeley analyser and 24 Perl passes"
    yield time_row("`errors`, with impacts", beside, ours, theirs, most=1 / 50)


def compare(bench: Bench) -> Iterator[Row]:
    gold, a, b = (bench.work.file(side) for side in ("gold", "a", "b"))
    ours, twice = bench.in_turn(
        [[*COREFSCOPE, "compare", gold, a, b, "--samples", "10000"]],
        [[*COREFSCOPE, "errors", gold, system] for system in (a, b)],
    )
    yield time_row("`compare`, 10,000 samples", "two calls of `errors`", ours, twice, most=1)


def scaling(bench: Bench) -> Iterator[Row]:
    for joined, grown in ((False, "ten times the documents"), (True, "ten times as long a text")):
        beside = "the work as one document" if joined else "the work"
        for command in ("score", "errors"):
            (small,) = bench.in_turn([_ours(bench, command, joined=joined)])
            large = bench.cost(_ours(bench, command, 10, joined=joined))
            name = f"`{command}`, {grown}"
            yield time_row(name, beside, large, small, most=12)
            yield Row(f"{name}: memory", beside, large.megabytes, small.megabytes, 12, unit="MB")
