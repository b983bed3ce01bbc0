"""The training loop: epochs, dev scores, the best epoch saved, and resuming."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from corefscope.documents import Corpus, Document, Prediction, Run, fingerprint, without_singletons
from corefscope.formats.atomic import UNFINISHED
from corefscope.metrics import conll_f1
from corefscope.neural.batching import best_links
from corefscope.neural.calibration import calibration_from
from corefscope.neural.catalog import CARD, Epoch, ModelCard, read_card, write_card
from corefscope.neural.coarse_to_fine.decoding import decide, entities_of
from corefscope.neural.coarse_to_fine.network import DIVERGED, Oracle
from corefscope.neural.devices import Precision, choose_runtime, memory_advice
from corefscope.neural.encoding.encoder import Encoder
from corefscope.neural.encoding.features import cached_features, feature_file
from corefscope.neural.model import Model, check_harmless, save_model
from corefscope.neural.prediction import Progress, ignore
from corefscope.neural.settings import Recipe
from corefscope.neural.training.labelling import labelled_texts
from corefscope.neural.training.learner import Learner, new_card, read_state, seeded_model
from corefscope.neural.training.plans import epoch_name
from corefscope.neural.training.splits import check_usable
from corefscope.neural.training.teaching import Teaching
from corefscope.neural.weighing import Weighing, calibrate
from corefscope.problems import CorefscopeError

STATE = "training-state.pt"
_SECONDS_BETWEEN_SAVES = 300
_LESS_MEMORY = (
    "Train on fewer segments at a time.",
    "Use --set training.segments=2 --overwrite, add --gradient-checkpointing, or use --preset cpu.",
)

Start = Literal["new", "resumed", "finished"]


@dataclass(frozen=True)
class Observer:
    """The callbacks through which training reports its start, progress, epochs and dev runs."""

    progress: Progress = ignore
    epoch: Callable[[Epoch], object] = ignore
    dev_run: Callable[[Run], object] = ignore
    """Given each epoch's entities on dev, before the epoch counts as done."""
    start: Callable[[Start], object] = ignore
    """Told how much of this job the folder holds already."""


_UNOBSERVED = Observer()


def train(
    recipe: Recipe,
    *,
    training: Corpus,
    dev: Corpus | None,
    folder: Path,
    teaching: Teaching | None = None,
    oracle: Oracle | None = None,
    device: str = "auto",
    precision: Precision = "auto",
    overwrite: bool = False,
    observer: Observer = _UNOBSERVED,
) -> ModelCard:
    """Trains into a folder; called again, it resumes, or returns at once if it had finished.

    The epoch that does best on `dev` is kept; without `dev`, the last. Its link probabilities are
    calibrated on `dev` too. With `teaching`, it also learns from the teachers' labels. An `oracle`
    replaces the candidates in training and on dev.
    """
    check_usable(training, dev)
    if precision == "int8":
        raise CorefscopeError("int8 is for prediction. Train in float32 or mixed precision.")
    runtime = choose_runtime(device, precision, frozen=recipe.encoder.frozen)
    card = new_card(folder, recipe, training, teaching)
    card = _signed(card, training, dev, teaching, runtime.n_processes)
    finished, state = (None, None) if overwrite else _earlier_work(card)
    observer.start("finished" if finished else "resumed" if state else "new")
    if finished:
        for epoch in finished.history:
            observer.epoch(epoch)
        return finished

    with memory_advice(*_LESS_MEMORY):
        encoder = Encoder(recipe.encoder, runtime)  # A wrong one is refused before any labelling.
        taught = labelled_texts(teaching, encoder, observer.progress) if teaching else []
        model = seeded_model(card, encoder)
        if model.frozen:
            texts = (*training.documents, *(text.document for text in taught))
            _fill_cache(model, (*texts, *(dev.documents if dev else ())), observer)
        job = _Job(Learner(model, training.documents, oracle, taught), dev, observer)
        runtime.gather([])  # Every process has looked at the folder before it is written to.
        if state:
            job.resume(state)
            del state  # A copy of all the weights and moments, which would stay to the end.
        else:
            job.begin()
        return job.run()


def _signed(
    card: ModelCard,
    training: Corpus,
    dev: Corpus | None,
    teaching: Teaching | None,
    n_processes: int,
) -> ModelCard:
    recipe = card.recipe
    # Gradient checkpointing changes no result, and is what one adds after running out of memory.
    schedule = replace(recipe.training, gradient_checkpointing=False)
    job = (recipe.encoder, recipe.head, schedule, training.fingerprint, dev and dev.fingerprint)
    facts = [repr(job), str(n_processes), *map(repr, recipe.outside_repr.items())]
    facts += [teaching.signature] if teaching else []
    return replace(card, signature=fingerprint(facts))


def _earlier_work(card: ModelCard) -> tuple[ModelCard | None, dict[str, Any] | None]:
    """The finished model in the folder, or else the state to resume from, if it has either."""
    folder = card.folder
    if (folder / STATE).exists():
        state = read_state(folder / STATE)
        if state["notes"]["signature"] == card.signature:
            return None, state
        if not state["steps"]:
            return None, None
    elif not (folder / CARD).exists():
        check_harmless(folder)
        return None, None
    elif (earlier := read_card(folder)).signature == card.signature:
        return None if earlier.unfinished else earlier, None
    raise CorefscopeError(
        f"{folder} holds a model with other settings, data or number of processes.",
        "Repeat its command to resume it, choose another name, or add --overwrite.",
    )


def _fill_cache(model: Model, documents: Sequence[Document], observer: Observer) -> None:
    runtime = model.runtime
    own = [d for d in documents if d.words][runtime.rank :: runtime.n_processes]
    for done, passage in enumerate(map(model.passage, own), start=1):
        if not feature_file(model.encoder, passage).exists():
            cached_features(model.encoder, passage)
            observer.progress("Encoding", done, len(own))
    runtime.gather([])


class _Job:
    def __init__(self, learner: Learner, dev: Corpus | None, observer: Observer) -> None:
        self.learner, self.dev, self.observer = learner, dev, observer
        self.card, self.runtime = learner.model.card, learner.model.runtime
        self.writes = self.runtime.rank == 0
        self.loss = self.seconds = 0.0
        """Of the epoch so far."""

    def begin(self) -> None:
        self._save_state()
        if self.writes:
            (self.card.folder / CARD).unlink(missing_ok=True)

    def resume(self, state: dict[str, Any]) -> None:
        self.learner.restore(state)
        notes = state["notes"]
        history = tuple(Epoch(**epoch) for epoch in notes["history"])
        self.card = replace(self.card, history=history, best_epoch=notes["best_epoch"])
        self.card = replace(self.card, calibration=calibration_from(notes.get("calibration")))
        self.loss, self.seconds = notes["loss"], notes["seconds"]
        for epoch in history:
            self.observer.epoch(epoch)

    def run(self) -> ModelCard:
        for epoch in range(len(self.card.history) + 1, self.learner.settings.epochs + 1):
            self._train_epoch(epoch)
            self._finish_epoch(epoch)
        if self.writes:
            for leftover in (*self.card.folder.glob(UNFINISHED), self.card.folder / STATE):
                leftover.unlink()
        self.runtime.gather([])
        return self.card

    def _train_epoch(self, epoch: int) -> None:
        learner = self.learner
        saved = time.monotonic()
        while learner.steps_done < learner.schedule.ends[epoch - 1]:
            started = time.monotonic()
            loss = learner.step()
            self.loss += sum(self.runtime.gather([loss]))
            self.seconds += time.monotonic() - started
            if not math.isfinite(self.loss):
                raise CorefscopeError(*DIVERGED)
            if time.monotonic() - saved > _SECONDS_BETWEEN_SAVES:
                self._save_state()
                saved = time.monotonic()
            self.observer.progress("Training", learner.steps_done, learner.n_steps)

    def _finish_epoch(self, number: int) -> None:
        """The model is written before the state: a kill between the two repeats the same work."""
        f1, bias, weighed = self._score_dev(self.dev, number) if self.dev else (None, 0.0, [])
        loss = self.loss / len(self.learner.schedule.epochs[number - 1])
        epoch = Epoch(number, loss, f1, bias, round(self.seconds, 1))
        best = f1 is None or all(f1 > (earlier.dev_f1 or 0) for earlier in self.card.history)
        self.card = replace(
            self.card,
            history=(*self.card.history, epoch),
            best_epoch=number if best else self.card.best_epoch,
            calibration=calibrate(weighed) if best else self.card.calibration,
        )
        self.loss = self.seconds = 0.0
        if self.writes and best:
            self.learner.result.head.link_bias.fill_(bias)
            save_model(replace(self.learner.result, card=self.card))
        elif self.writes:
            write_card(self.card)
        self._save_state()
        self.observer.epoch(epoch)

    def _score_dev(self, dev: Corpus, epoch: int) -> tuple[float, float, list[Weighing]]:
        """The best CoNLL F1 over the link biases, its bias, and the decisions under that bias."""
        own = dev.documents[self.runtime.rank :: self.runtime.n_processes]
        model, oracle = self.learner.result.as_saved(), self.learner.objective.oracle
        scored = dict(self.runtime.gather([*best_links(model, own, oracle=oracle, cache=True)]))
        links = [(key, prediction.detection.candidates) for key, prediction in scored.items()]
        gold = {document.key: without_singletons(document.entities) for document in dev.documents}
        by_bias = {
            bias: {key: entities_of(decide(candidates, bias)) for key, candidates in links}
            for bias in self.learner.settings.link_biases
        }
        scores = {bias: conll_f1(gold=gold, system=system) for bias, system in by_bias.items()}
        bias = max(scores, key=scores.__getitem__)
        if self.writes:
            name, hardware = self.card.name, self.runtime.hardware()
            about = replace(
                self.card.provenance, model=name, system=name, step=epoch, hardware=hardware
            )
            predictions = {
                d.key: Prediction(by_bias[bias][d.key], d.fingerprint) for d in dev.documents
            }
            self.observer.dev_run(
                Run(epoch_name(name, epoch), predictions, dev.name, dev.split, about)
            )
        weighed = [Weighing(document, scored[document.key], bias) for document in dev.documents]
        return float(scores[bias]), bias, [] if oracle else weighed

    def _save_state(self) -> None:
        if self.writes:
            notes = {
                "signature": self.card.signature,
                "history": [asdict(epoch) for epoch in self.card.history],
                "best_epoch": self.card.best_epoch,
                "calibration": self.card.calibration and self.card.calibration._asdict(),
                "loss": self.loss,
                "seconds": self.seconds,
            }
            self.learner.save(self.card.folder / STATE, notes)
