"""Which texts each step of training learns from."""

import math
import random
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from corefscope.documents import Clustering
from corefscope.neural.encoding.passage import TokenisedPassage
from corefscope.neural.settings import TrainingSettings

_WORDS_PER_STEP = 800
"""About the length of an annotated document, so that a step on either kind of text weighs alike."""


class Excerpt(NamedTuple):
    """A part of a text that one step learns from."""

    whole: TokenisedPassage
    entities: Sequence[Clustering]
    """The whole text's: those of its gold, or those of each teacher."""
    segments: range | None = None
    """None stands for a random run of segments, which is drawn anew in each epoch."""


Step = Sequence[Excerpt]


def taught_steps(texts: Iterable[Excerpt], most_segments: int) -> Iterator[Step]:
    """Join short texts and cut long ones, so that the steps are of about one size."""
    step: list[Excerpt] = []
    n_words = 0
    for text in texts:
        start, segments = 0, text.whole.segments
        for stop, segment in enumerate(segments, start=1):
            n_words += len(segment.words)
            full = n_words >= _WORDS_PER_STEP or stop - start == most_segments
            if full or stop == len(segments):
                step.append(text._replace(segments=range(start, stop)))
                start = stop
            if full:
                yield step
                step, n_words = [], 0
    if step:
        yield step


class Schedule:
    """Shuffles gold and taught steps together. The last `gold_epochs` have only gold steps."""

    def __init__(
        self,
        gold: Sequence[Step],
        taught: Sequence[Step],
        settings: TrainingSettings,
        n_processes: int,
    ) -> None:
        n_mixed = max(1, settings.epochs - settings.gold_epochs)
        self.epochs = [[*gold, *(taught if n < n_mixed else ())] for n in range(settings.epochs)]
        for number, steps in enumerate(self.epochs, start=1):
            random.Random(f"{settings.seed} epoch {number}").shuffle(steps)
        self.ends = list(accumulate(math.ceil(len(e) / n_processes) for e in self.epochs))
        """The number of steps that each process has taken by the end of each epoch."""
        self._n_processes = n_processes

    def step(self, steps_done: int, rank: int) -> tuple[Step, float]:
        """Give a process its next step, and that step's weight.

        A process with no step left repeats one at weight 0, to stay in time with the others.
        """
        epoch = bisect_right(self.ends, steps_done)
        order = self.epochs[epoch]
        position = (steps_done - (self.ends[epoch - 1] if epoch else 0)) * self._n_processes + rank
        return order[position % len(order)], float(position < len(order))
