"""What a training job will read and write, checked before any long work. It needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corefscope.documents import Corpus
from corefscope.neural.catalog import ModelCard, model_folder
from corefscope.neural.settings import Recipe
from corefscope.neural.training.splits import check_usable, training_and_dev
from corefscope.neural.training.teaching import Teaching, plan_teaching
from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.store.names import check_name, folded, suggest_name
from corefscope.store.opening.texts import unless_stored


def epoch_name(model: str, epoch: int) -> str:
    """Name the run that holds one epoch's output on dev."""
    return f"{model}.epoch-{epoch}"


@dataclass(frozen=True)
class Plan:
    """A checked training job: its name, folder, recipe and documents."""

    name: str
    """Of the model's runs."""
    folder: Path
    recipe: Recipe
    training: Corpus
    dev: Corpus
    scored: tuple[Corpus, ...]
    """What the trained model is run on: dev, and the test split if there is one."""
    sources: tuple[Corpus, ...]
    """The corpora that these are parts of."""
    teaching: Teaching | None

    def to_store(self, part: Corpus, store: Store) -> Corpus | None:
        """The corpus that a run on `part` needs, if the store lacks it."""
        whole = next(source for source in self.sources if source.name == part.name)
        return unless_stored(whole, store)

    def own_runs(self, part: Corpus, store: Store) -> set[str]:
        """The runs that this model made earlier."""
        model = self.folder.resolve().name
        return {run.name for run in store.runs(part.name) if run.provenance.model == model}


def plan_training(
    recipe: Recipe,
    corpus: Corpus,
    other_dev: Corpus | None,
    store: Store,
    *,
    name: str = "",
    folder: Path | None = None,
    teachers: Sequence[ModelCard] = (),
    unlabelled: Sequence[Corpus] = (),
    overwrite: bool = False,
) -> Plan:
    name = name or suggest_name(folder.resolve().name if folder else f"{recipe.name}-{corpus.name}")
    check_name(name, "model")
    if folded(name) in {folded(shipped.name) for shipped in store.shipped.glob("models/*")}:
        raise CorefscopeError(f"A model called {name} comes with corefscope. Choose another name.")
    if folder and folder.exists() and not folder.is_dir():
        raise CorefscopeError(f"{folder} is a file.", "--out needs a folder.")

    training, dev = training_and_dev(corpus, other_dev, recipe.training.seed)
    check_usable(training, dev)
    tested = corpus.split is None and "test" in corpus.splits
    scored = (dev, corpus.select("test")) if tested else (dev,)
    sources = (other_dev, corpus) if other_dev else (corpus,)
    folder = folder or model_folder(name, store)
    if any(teacher.folder.resolve() == folder.resolve() for teacher in teachers):
        raise CorefscopeError(f"{name} would be written over its own teacher. Choose another name.")
    teaching = plan_teaching(teachers, unlabelled, training, scored) if teachers else None
    plan = Plan(name, folder, recipe, training, dev, scored, sources, teaching)
    epochs = [epoch_name(name, n + 1) for n in range(recipe.training.epochs)]
    check_name(epochs[-1], "run")
    for part in scored:
        plan.to_store(part, store)
        # A run that this model made earlier is made again; any other is kept.
        for run in {name, *(epochs if part is dev else ())}.difference(plan.own_runs(part, store)):
            if not overwrite:
                store.check_free(run, part.label)
    return plan
