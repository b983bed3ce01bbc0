"""Trains each model that an experiment asks for, once, and runs it on the documents to score."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import cast

from corefscope.analysis.evaluation import Evaluation, evaluate_runs
from corefscope.documents import Corpus, Prediction, Run, Span, clustering, fingerprint
from corefscope.folders import cache_folder
from corefscope.lab.measures.probe import Probe
from corefscope.lab.running.jobs import Job
from corefscope.lab.study.arms import ORACLE_LINKER, ORIGINAL, Arm, run_name
from corefscope.lab.study.mentions import GoldMentions, Target, gold_mentions
from corefscope.lab.study.oracles import oracle_candidates, oracle_links
from corefscope.lab.study.results import Setup
from corefscope.lab.study.trainings import BASELINE, Training, for_arm, for_classifier
from corefscope.neural.batching import span_scores
from corefscope.neural.catalog import CARD
from corefscope.neural.devices import Precision
from corefscope.neural.model import Model, load_model
from corefscope.neural.prediction import predict_run
from corefscope.neural.training.loop import STATE, Observer, train
from corefscope.options import Scoring
from corefscope.problems import counted
from corefscope.syntax import CorpusSyntax
from corefscope.version import VERSION

_UNLIKELY = -5.0  # A logit below every threshold that is shown.


@dataclass(frozen=True)
class Output:
    """What one arm of an experiment produced on the documents to score."""

    evaluation: Evaluation
    probe: Probe | None = None


class Laboratory:
    """Trains and runs the models of one job.

    Trained models are kept in the cache folder, so a stopped lab loses at most one epoch.
    """

    def __init__(self, job: Job, setup: Setup) -> None:
        self._job, self._setup = job, setup
        self.dev, self.source = job.dev, setup.mention_source
        self.original = job.original.recipe if job.original else job.recipe
        self._syntax = CorpusSyntax(job.dev)
        self._outputs: dict[Arm, Output] = {}
        self._probabilities: dict[Target, dict[str, dict[Span, float]]] = {}

    @cached_property
    def mentions(self) -> Mapping[str, GoldMentions]:
        return gold_mentions(self.dev, self.source)

    def is_trained(self, training: Training) -> bool:
        if training == BASELINE and self._job.original:
            return True
        folder = self._folder(training)
        return (folder / CARD).is_file() and not (folder / STATE).exists()

    def train(self, training: Training, progress: Callable[[str, int, int], object]) -> None:
        corpus, oracle = self._training, None
        if training.target:
            corpus = _only_mentions(corpus, self._training_mentions, training.target)
        if training.arm:
            oracle = _candidates(training.arm, self._training_run, self._training_mentions)
        train(
            self._job.recipe.changed(training.changes),
            training=corpus,
            dev=None,
            folder=self._folder(training),
            oracle=oracle,
            device=self._job.device,
            precision=self._job.precision,
            observer=Observer(progress=progress),
        )

    def model(self, training: Training) -> Model:
        return self._baseline if training == BASELINE else self._load(training)

    def output(self, arm: Arm) -> Output:
        if arm not in self._outputs:
            self._outputs[arm] = self._link_by_gold() if arm == ORACLE_LINKER else self._link(arm)
        return self._outputs[arm]

    def evaluate(self, model: Model, arm: Arm = ORIGINAL) -> Evaluation:
        """Evaluate a model on an arm's candidates. In the original arm, the model finds its own."""
        oracle = None
        if arm != ORIGINAL:
            oracle = _candidates(arm, self.output(ORIGINAL).evaluation.run, self.mentions)
        run = predict_run(model, self.dev, oracle=oracle, cache=True)
        # The lab changes a model's limits and candidates, under which its calibration is void.
        bare = {key: replace(found, links={}) for key, found in run.predictions.items()}
        return self._scored(replace(run, predictions=bare), arm)

    def probabilities(self, target: Target) -> Mapping[str, Mapping[Span, float]]:
        """What a span classifier gives each span of each document, less the unlikeliest."""
        if target not in self._probabilities:
            scores = span_scores(self.model(for_classifier(target)), self.dev.documents, cache=True)
            self._probabilities[target] = {
                key: {span: 1 / (1 + math.exp(-x)) for span, x in logits.items() if x > _UNLIKELY}
                for key, logits in zip(self.dev.by_key, scores, strict=True)
            }
        return self._probabilities[target]

    def _link(self, arm: Arm) -> Output:
        if arm != ORIGINAL:
            self.output(ORIGINAL)  # Now, or this arm's probe would watch that pass too.
        model = self.model(for_arm(arm))
        probe = Probe(self.dev, keeps_vectors=arm.has_perfect_detector)
        with model.head.linker.register_forward_hook(probe):
            return Output(self.evaluate(model, arm), probe)

    def _link_by_gold(self) -> Output:
        run, gold = self.output(ORIGINAL).evaluation.run, self.dev.by_key
        predictions = {
            key: Prediction(oracle_links(spans, gold[key].entities), gold[key].fingerprint)
            for key, spans in candidate_spans(run).items()
        }
        return Output(self._scored(replace(run, predictions=predictions), ORACLE_LINKER))

    def _scored(self, run: Run, arm: Arm) -> Evaluation:
        name, recipe = self._job.name, self._job.recipe
        about = replace(run.provenance, oracle=arm.description if arm.is_oracle else "")
        if arm.trains_a_linker or not self._job.original:
            schedule = (
                f"{recipe.name}, cut to {counted(recipe.training.epochs, 'epoch')} by the lab"
            )
            about = replace(about, model=run_name(name, ORIGINAL), recipe=schedule)
        run = replace(run, name=run_name(name, arm), provenance=about)
        (scored,) = evaluate_runs(
            gold=self.dev,
            systems=[run],
            scoring=Scoring(singletons="drop", match="exact"),
            syntax=self._syntax,
        )
        return scored

    @cached_property
    def _baseline(self) -> Model:
        return self._load(BASELINE)

    @property
    def _training(self) -> Corpus:
        assert self._job.training is not None
        return self._job.training

    @cached_property
    def _training_mentions(self) -> Mapping[str, GoldMentions]:
        return gold_mentions(self._training, self.source)

    @cached_property
    def _training_run(self) -> Run:
        return predict_run(self._baseline, self._training, cache=True)

    def _load(self, training: Training) -> Model:
        job = self._job
        # That of training, and never int8: the experiments' models must differ in nothing else.
        precision = cast(Precision, self._setup.precision)
        return load_model(self._folder(training), device=job.device, precision=precision)

    def _folder(self, training: Training) -> Path:
        job, setup = self._job, self._setup
        if training == BASELINE and job.original:
            return job.original.folder
        facts = [VERSION, repr(job.recipe.tables()), self._training.fingerprint, setup.precision]
        facts += [setup.mention_source, setup.weights if training.arm else ""]
        return cache_folder("lab") / f"{training.name}-{fingerprint(facts)}"


def candidate_spans(run: Run) -> dict[str, set[Span]]:
    return {
        key: {candidate.span for candidate in found.detection.candidates}
        for key, found in run.predictions.items()
        if found.detection
    }


def _candidates(
    arm: Arm, original: Run, mentions: Mapping[str, GoldMentions]
) -> dict[str, set[Span]]:
    """The original system's candidates, with the arm's fix, whatever a new detector would keep."""
    if arm.fix is None:
        return candidate_spans(original)
    return {
        key: oracle_candidates(found.detection.candidates, mentions[key].of(arm.target), arm.fix)
        for key, found in original.predictions.items()
        if found.detection
    }


def _only_mentions(corpus: Corpus, mentions: Mapping[str, GoldMentions], target: Target) -> Corpus:
    documents = (
        replace(document, entities=clustering([span] for span in mentions[document.key].of(target)))
        for document in corpus.documents
    )
    return replace(corpus, documents=tuple(documents))
