"""What a user asks of the lab: a model, the documents to score and to train on, and how much."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from corefscope.documents import Corpus
from corefscope.lab.study.arms import ARMS, run_name
from corefscope.lab.study.results import AS_TRAINED, EXPERIMENTS, known_experiments
from corefscope.lab.study.steps import Scope, Step, steps
from corefscope.lab.study.trainings import BASELINE, EPOCHS, lab_recipe
from corefscope.neural.catalog import ModelCard, find_model
from corefscope.neural.settings import Recipe
from corefscope.neural.training.splits import check_usable, part_of, training_and_dev
from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.store.names import check_name, suggest_name
from corefscope.store.opening.texts import open_corpus

_HOLD_OUT_SEED = 0


@dataclass(frozen=True)
class Job:
    """A planned run of the lab: its steps, its recipe and its documents."""

    name: str
    """The study's."""
    steps: Sequence[Step]
    recipe: Recipe
    """What every arm is trained with."""
    dev: Corpus
    training: Corpus | None
    """None where no step trains anything."""
    original: ModelCard | None
    """A trained model to study as it is. Otherwise the lab trains its own original system."""
    command: str
    """For the provenance of its runs. It holds names only, never a path."""
    device: str = "auto"
    precision: Literal["auto", "float32", "mixed"] = "auto"


def plan_job(
    model: str | Path,
    corpus: str | Path | Corpus,
    *,
    training: str | Path | Corpus | None = None,
    experiments: Iterable[str] = EXPERIMENTS,
    scope: Scope | None = None,
    epochs: int = EPOCHS,
    changes: Sequence[str] = (),
    name: str | None = None,
    device: str = "auto",
    precision: Literal["auto", "float32", "mixed"] = "auto",
    store: Store | None = None,
) -> Job:
    """Plan a lab job, checking all that can be checked before the long work.

    `changes` are `section.key=value`.
    """
    store, scope = store or Store(), scope or Scope()
    wanted = known_experiments(experiments)
    card = find_model(model, store)
    name = name or suggest_name(card.name + ("" if scope.from_scratch else AS_TRAINED))
    check_name(name, "study")
    check_name(max((run_name(name, arm) for arm in ARMS.values()), key=len), "run")
    recipe = lab_recipe(card.recipe, epochs, changes)
    original = recipe if scope.from_scratch else card.recipe
    chosen = [step for step in steps(original, recipe, scope) if step.experiment in wanted]
    if not chosen:
        raise CorefscopeError(f"{' and '.join(wanted)} must train models.", "Leave out --post-hoc.")
    trains = scope.from_scratch or any(step.needs != (BASELINE,) for step in chosen)
    dev, taught = _corpora(_open(corpus, store), training, trains, store)
    as_trained = None if scope.from_scratch else card
    words = ["corefscope", "lab", "run", card.name, dev.label]
    words += ["--from-scratch"] if scope.from_scratch else []
    if taught:
        words += ["--train", taught.label, "--epochs", str(epochs)]
        words += [word for change in changes for word in ("--set", change)]
    return Job(name, chosen, recipe, dev, taught, as_trained, shlex.join(words), device, precision)


def _corpora(
    corpus: Corpus, training: str | Path | Corpus | None, trains: bool, store: Store
) -> tuple[Corpus, Corpus | None]:
    """The documents to score, and those to train on."""
    dev = part_of(corpus, "dev")
    check_name(dev.name, "corpus")
    if not any(len(entity) > 1 for document in dev.documents for entity in document.entities):
        raise CorefscopeError(f"{dev.label} has no gold entity of two or more mentions to score.")
    if not trains:
        return dev, None
    if training is None and dev.split:
        training = corpus if "train" in corpus.splits else f"{corpus.name}:train"
    if training is None:
        taught, dev = training_and_dev(corpus, None, _HOLD_OUT_SEED)
    else:
        try:
            taught = part_of(_open(training, store), "train")
        except CorefscopeError as error:
            flags = f"{error.flags} Name some with --train, or train nothing: --post-hoc.".strip()
            message = f"The lab needs documents to train on. {error.message}"
            raise CorefscopeError(message, flags) from error
    check_usable(taught, dev)
    return dev, taught


def _open(source: str | Path | Corpus, store: Store) -> Corpus:
    return source if isinstance(source, Corpus) else open_corpus(source, store, annotated=True)
