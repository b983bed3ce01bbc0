"""Runs the steps that a study lacks, and stores each row and run as soon as it is there."""

from collections.abc import Callable
from dataclasses import replace

from corefscope.analysis.cautions import cautions
from corefscope.analysis.coverage import run_notices
from corefscope.documents import Corpus, Prediction, Run
from corefscope.lab.running.experiments import MEASURES
from corefscope.lab.running.jobs import Job
from corefscope.lab.running.laboratory import Laboratory
from corefscope.lab.running.meter import Meter, Status
from corefscope.lab.storage import read_study, save_study, study_path
from corefscope.lab.study.arms import Arm
from corefscope.lab.study.mentions import mention_source
from corefscope.lab.study.results import Schedule, Setup, Study
from corefscope.lab.study.trainings import BASELINE
from corefscope.neural.catalog import ModelCard, weights_digest
from corefscope.neural.devices import choose_runtime
from corefscope.neural.encoding.pretrained import short_name
from corefscope.neural.settings import recipe_from
from corefscope.problems import CorefscopeError, Notice
from corefscope.store import Store
from corefscope.version import VERSION


def run_lab(
    job: Job,
    *,
    store: Store | None = None,
    overwrite: bool = False,
    report: Callable[[Status], object] = lambda progress: None,
) -> Study:
    """Run a job's experiments, and return the study.

    Rows that are stored already are not measured again. `overwrite` starts an empty study.
    """
    store = store or Store()
    study = _stored_or_new(job, store, overwrite)
    todo = [step for step in job.steps if not study.has(step.experiment, step.name)]
    todo.sort(key=lambda step: (step.needs != (BASELINE,), step.needs[-1].is_control))
    lab = Laboratory(job, study.setup)
    untrained = {t for step in todo for t in step.needs if not lab.is_trained(t)}
    meter = Meter(job, todo, len(untrained), report)
    saved: set[Arm] = set()
    for step in todo:
        for training in step.needs:
            if not lab.is_trained(training):
                with meter.training(training.name) as progress:
                    lab.train(training, progress)
        with meter.measuring(step):
            study = study.with_row(step.experiment, MEASURES[step.experiment](lab, step))
            if step.arm and step.arm not in saved:
                run = lab.output(step.arm).evaluation.run
                store.save_run(_to_store(run, step.arm, job.command), overwrite=True)
                saved.add(step.arm)
            save_study(study, store.home)
    return study


def _to_store(run: Run, arm: Arm, command: str) -> Run:
    """An oracle's candidates came from the gold, so they cannot say whose fault a miss is."""
    predictions = {
        key: replace(found, detection=None) if arm.is_oracle else found
        for key, found in run.predictions.items()
    }
    about = replace(run.provenance, command=command)
    return replace(run, predictions=predictions, provenance=about)


def _stored_or_new(job: Job, store: Store, overwrite: bool) -> Study:
    study = _new_study(job)
    path = study_path(store.home, study.model, study.corpus)
    if overwrite or not path.exists():
        return study
    stored = read_study(path)
    old, new = stored.schedule, study.schedule
    if old:  # JSON has no tuples, and a later release may have more settings.
        old = replace(old, recipe=recipe_from("", old.recipe).tables())
    if stored.setup != study.setup or (old and new and old != new):
        raise CorefscopeError(
            f"The lab has results for {stored.label} from other settings, weights or data.",
            "Choose another --name, or replace them all with --overwrite.",
        )
    return replace(stored, schedule=old or new)


def _new_study(job: Job) -> Study:
    original, training = job.original, job.training
    encoder = (original.recipe if original else job.recipe).encoder
    runtime = choose_runtime(job.device, job.precision, frozen=encoder.frozen)
    if runtime.n_processes > 1:
        raise CorefscopeError("The lab runs in one process. Start it without a launcher.")
    schedule = None
    if training:
        schedule = Schedule(training.label, training.fingerprint, job.recipe.tables())
    setup = Setup(
        short_name(encoder.name),
        encoder.frozen,
        mention_source(job.dev),
        job.dev.fingerprint,
        weights_digest(original)[:16] if original else "",
        runtime.precision,
    )
    return Study(
        job.name,
        job.dev.label,
        setup,
        schedule,
        len(job.dev.documents),
        hardware=runtime.hardware(),
        version=VERSION,
        notices=_model_notices(original, job.dev) if original else (),
    )


def _model_notices(card: ModelCard, dev: Corpus) -> tuple[Notice, ...]:
    """The warnings that a run of this model on `dev` would get, without the flags of `score`."""
    predictions = {doc.key: Prediction((), doc.fingerprint) for doc in dev.documents}
    run = Run(card.name, predictions, provenance=card.provenance)
    notices = (*run_notices(run, None, dev, dev), *cautions(dev, run))
    return tuple(replace(notice, flags="") for notice in notices)
