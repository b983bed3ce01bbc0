"""What a process costs, and a row of the printed table."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarking.work import Work
from corefscope.problems import CorefscopeError

Command = Sequence[str | Path]
COREFSCOPE = (sys.executable, "-m", "corefscope")
HEADER = "| Ours | Beside | Ours | Theirs | Ratio | Target | Met |\n" + "|---" * 7 + "|"

# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCHER = """
import os, sys
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
peak = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
with open(sys.argv[1], "w") as file:
    print([used.ru_utime + used.ru_stime, peak], file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float
    output: str
    """Of the last command."""


@dataclass(frozen=True, eq=False)
class Bench:
    """Runs commands on the shared files, and measures what they cost."""

    work: Work
    peers: Mapping[str, Path]
    repeats: int
    cache: Path | None = None
    """A cache to keep between commands."""

    def cold(self) -> dict[str, str]:
        """Make an environment with an empty store, and an empty cache unless one is kept.

        Python may keep its bytecode, which pip gives any installed package, the peers too.
        """
        folder = Path(tempfile.mkdtemp(dir=self.work.folder))
        homes = {
            "COREFSCOPE_HOME": folder / "store",
            "COREFSCOPE_CACHE": self.cache or folder / "cache",
        }
        paths = {name: os.fspath(path) for name, path in homes.items()}
        return {**os.environ, **paths, "PYTHONDONTWRITEBYTECODE": ""}

    def cost(self, *commands: Command) -> Cost:
        """Measure what it costs to run the commands, one after another."""
        seconds, megabytes, outputs = zip(*map(self._cost, commands), strict=True)
        return Cost(sum(seconds), max(megabytes), outputs[-1])

    def in_turn(self, *jobs: Sequence[Command], repeats: int | None = None) -> list[Cost]:
        """Each job's median cost. They take turns, so that a busy spell falls on all alike."""
        rounds = [[self.cost(*job) for job in jobs] for _ in range(repeats or self.repeats)]
        return [_median(costs) for costs in zip(*rounds, strict=True)]

    def _cost(self, command: Command) -> Cost:
        report = self.work.folder / "cost.json"
        launched: Command = [sys.executable, "-S", "-c", _LAUNCHER, report, *command]
        done = subprocess.run(launched, env=self.cold(), capture_output=True, encoding="utf-8")
        if done.returncode:
            raise CorefscopeError(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
        seconds, megabytes = json.loads(report.read_bytes())
        return Cost(seconds, megabytes, done.stdout)


def _median(costs: Sequence[Cost]) -> Cost:
    seconds, megabytes, outputs = zip(*costs, strict=True)
    return Cost(median(seconds), median(megabytes), outputs[0])


@dataclass(frozen=True)
class Row:
    """One line of the results: our figure, the peer's, and the target for their ratio."""

    name: str
    beside: str
    ours: float
    theirs: float
    most: float
    """The target: the most that ours may be, as a multiple of theirs."""
    unit: str = "s"

    @property
    def met(self) -> bool:
        return self.ours <= self.most * self.theirs

    def __str__(self) -> str:
        def ratio(value: float) -> str:
            return f"1/{1 / value:.1f}" if self.most < 1 else f"{value:.2f}"

        digits = 0 if self.unit == "MB" else 2
        cells = [
            self.name,
            self.beside,
            *(f"{value:,.{digits}f} {self.unit}" for value in (self.ours, self.theirs)),
            ratio(self.ours / self.theirs),
            f"1/{1 / self.most:g}" if self.most < 1 else f"{self.most:g}",
            "yes" if self.met else "NO",
        ]
        return f"| {' | '.join(cells)} |"


def time_row(name: str, beside: str, ours: Cost, theirs: Cost, *, most: float) -> Row:
    return Row(name, beside, ours.cpu_seconds, theirs.cpu_seconds, most, unit="CPU s")
