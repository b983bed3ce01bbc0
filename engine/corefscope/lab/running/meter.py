"""Turns the trainings and steps that are left into one share of the work, and a time estimate."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from corefscope.documents import Corpus
from corefscope.lab.running.jobs import Job
from corefscope.lab.study.steps import Step
from corefscope.problems import counted

# Work is counted in words trained on. To predict a word takes about a third as long, and these
# experiments read a prediction that another has made.
_PREDICTION_COST, _REUSE_COST = 1 / 3, 1 / 15
_LEAST_FOR_A_PACE = 0.02  # Before that, most of the time went on loading.
_REUSING = ("impact", "operations", "confusion_index", "conflations")


class Status(NamedTuple):
    """The lab's progress: its current task, the share done and the time left."""

    task: str
    done: float
    """The share of all the work."""
    seconds_left: float | None
    """At the pace so far; None until there is one."""
    milestone: bool = False
    """The plan, a trained model or a stored row: what is worth a line in a log."""


class Meter:
    """Tracks the progress of a lab job, and estimates the time that is left."""

    def __init__(
        self,
        job: Job,
        todo: Sequence[Step],
        n_trainings: int,
        report: Callable[[Status], object],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._report, self._clock = report, clock
        self._training_cost = job.recipe.training.epochs * _words(job.training)
        self._dev_words = _words(job.dev)
        self._total = n_trainings * self._training_cost + sum(map(self._cost, todo))
        self._done, self._started = 0.0, clock()
        plan = (
            f"{counted(len(todo), 'result')} to measure, {counted(n_trainings, 'model')} to train"
        )
        self._tell(f"{plan}, {len(job.steps) - len(todo)} stored already", milestone=True)

    @contextmanager
    def training(self, name: str) -> Iterator[Callable[[str, int, int], None]]:
        def progress(stage: str, done: int, total: int) -> None:
            if stage == "Training":
                self._tell(f"Training {name}", self._training_cost * done / total)
            else:  # Encoding is done once, so it says nothing of the pace.
                self._started = self._started if self._done else self._clock()
                self._tell(f"{stage} {done} of {total}")

        self._tell(f"Training {name}")
        yield progress
        self._done += self._training_cost
        self._tell(f"Trained {name}", milestone=True)

    @contextmanager
    def measuring(self, step: Step) -> Iterator[None]:
        self._tell(f"Measuring {step.experiment}: {step.name}")
        yield
        self._done += self._cost(step)
        self._tell(f"Stored {step.experiment}: {step.name}", milestone=True)

    def _cost(self, step: Step) -> float:
        return self._dev_words * (_REUSE_COST if step.experiment in _REUSING else _PREDICTION_COST)

    def _tell(self, task: str, more: float = 0, *, milestone: bool = False) -> None:
        done = min(1.0, (self._done + more) / self._total) if self._total else 1.0
        left = (
            (self._clock() - self._started) * (1 - done) / done
            if done >= _LEAST_FOR_A_PACE
            else None
        )
        self._report(Status(task, done, left, milestone))


def _words(corpus: Corpus | None) -> int:
    return sum(len(document.words) for document in corpus.documents) if corpus else 0
