"""Rebuilds the shipped lab results and their runs in cached_runs/. Run rebuild_runs.py first.

    python scripts/rebuild_lab.py
    python scripts/rebuild_lab.py --study bert-base

The work is kept in the cache folder, so a stopped rebuild goes on where it was.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from corefscope.folders import cache_folder
from corefscope.lab.running.jobs import plan_job
from corefscope.lab.running.meter import Status
from corefscope.lab.running.runner import run_lab
from corefscope.lab.storage import save_study
from corefscope.lab.study.arms import ARMS, Arm, run_name
from corefscope.lab.study.results import AS_TRAINED, Study
from corefscope.lab.study.steps import Scope
from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.store.fetch import fetch

SHIPPED = Store(Path(__file__).resolve().parents[1] / "cached_runs")
# The paper's λ; and two segments a step, since the lab trains 29 models.
CHANGES = ("head.spans_per_word=0.4", "training.segments=2")
ORACLES = ("detector", "oracles", "impact", "operations")


class ShippedStudy(NamedTuple):
    model: str
    corpus: str
    experiments: Sequence[str]
    scope: Scope

    @property
    def study(self) -> str:
        return self.model if self.scope.from_scratch else self.model + AS_TRAINED


IN_FULL = Scope(from_scratch=True, sweeps="largest")
POST_HOC = Scope(from_scratch=True, post_hoc=True)
PARTS = (
    ShippedStudy("roberta-base", "ontogum", (*ORACLES, "conflations", "sweeps"), IN_FULL),
    ShippedStudy("roberta-base", "gum", (*ORACLES, "classifiers", "confusion_index"), IN_FULL),
    ShippedStudy("bert-base", "ontogum", (*ORACLES, "conflations"), POST_HOC),
    ShippedStudy("bert-base", "gum", ORACLES, POST_HOC),
    ShippedStudy("bert-base", "gum", ("confusion_index",), IN_FULL),
    ShippedStudy("roberta-base", "ontogum", (*ORACLES, "conflations"), Scope(post_hoc=True)),
    ShippedStudy("bert-base", "ontogum", (*ORACLES, "conflations"), Scope(post_hoc=True)),
)


def is_shipped(study: Study, arm: Arm) -> bool:
    """Whether an arm's run is worth its room. Its figures are in the study either way."""
    if study.setup.weights:  # The model's own run is shipped already.
        return arm.has_perfect_detector and study.has("conflations", arm.name)
    in_the_paper = (arm.kind, arm.target) != ("post-hoc", "all")
    return in_the_paper and study.has("oracles", arm.name)


def ship(study: Study, work: Store, texts: Store) -> None:
    gold = texts.load_corpus(study.corpus)
    for arm in ARMS.values():
        if is_shipped(study, arm):
            SHIPPED.save_run(work.load_run(run_name(study.model, arm), gold), overwrite=True)
    save_study(study, SHIPPED.home)


def report(progress: Status) -> None:
    if progress.milestone:
        print(f"{progress.done:4.0%}  {progress.task}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    names = list(dict.fromkeys(part.study for part in PARTS))
    parser.add_argument("--study", action="append", choices=names, help="default: all")
    wanted = parser.parse_args().study or names

    texts, work = Store(), Store(cache_folder("rebuild") / "lab")
    for part in (part for part in PARTS if part.study in wanted):
        print(f"{part.study} on {part.corpus}", flush=True)
        fetch(part.corpus, store=texts)
        job = plan_job(
            part.model,
            part.corpus,
            experiments=part.experiments,
            scope=part.scope,
            changes=CHANGES,
            device="cpu",
            store=texts,
        )
        ship(run_lab(job, store=work, report=report), work, texts)


if __name__ == "__main__":
    try:
        main()
    except CorefscopeError as error:
        sys.exit(f"Error: {error}")
