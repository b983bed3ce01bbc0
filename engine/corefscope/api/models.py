"""Running a model, and reading what the lab found out about one."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from corefscope.analysis.evaluation import Evaluation
from corefscope.api.inputs import Location, load_corpus, open_store, warn
from corefscope.documents import Corpus, Run
from corefscope.lab import storage
from corefscope.lab.measures.confusion import run_confusion
from corefscope.lab.study.results import EXPERIMENTS
from corefscope.options import ReadOptions
from corefscope.problems import CorefscopeError, choose_from
from corefscope.store.opening.inputs import open_gold
from corefscope.systems import System, SystemOptions, open_system
from corefscope.systems.opening import Model
from corefscope.systems.threshold import check_threshold, with_sure_links

if TYPE_CHECKING:
    from corefscope.neural.devices import Precision


def predict(
    corpus: Corpus | Location,
    *,
    model: Model = "roberta-base",
    min_probability: float = 0.0,
    store: Location | None = None,
    **options: Any,
) -> Run:
    """Run a system on a corpus, and return its `Run` without storing it.

    Give the result to `evaluate` or `show_entities`. Links whose probability is under
    `min_probability` are left out. `model` and `options` are those of `load_system`.
    """
    system = load_system(model, store=store, **options)
    check_threshold(system, min_probability)
    if not isinstance(corpus, Corpus):
        corpus = load_corpus(corpus, store=store)
    run = system.run(open_gold(corpus, options=ReadOptions(language=options.get("language"))))
    warn(run.warnings)
    return with_sure_links(run, min_probability)


def load_system(
    model: Model = "roberta-base",
    *,
    device: str = "auto",
    precision: "Precision" = "auto",
    base_url: str = "",
    prompt: Location | None = None,
    request: Mapping[str, Any] | None = None,
    parallel: int = 4,
    language: str | None = None,
    lenient: bool = False,
    store: Location | None = None,
) -> System:
    """Load a system once, so that it can be passed as `model` to many calls.

    `model` is the name or folder of one of our models; `openai:NAME`, with `base_url`;
    `python:MODULE:FUNCTION`; or such a function itself. The other arguments are the options of
    `corefscope predict`. Our models refuse a text in another language than their own, unless you
    state the text's `language`.
    """
    options = SystemOptions(
        ReadOptions(language=language, lenient=lenient),
        device=device,
        precision=precision,
        base_url=base_url,
        prompt=None if prompt is None else Path(prompt).expanduser(),
        request=request or {},
        parallel=parallel,
    )
    return open_system(model, open_store(store), options)


def lab_results(
    experiment: str,
    *,
    corpus: str | None = None,
    model: str | None = None,
    store: Location | None = None,
) -> pd.DataFrame:
    """Return the results of one of the lab's experiments, both the shipped ones and your own.

    `experiment` is a key of `corefscope lab show --json`, such as `"oracles"`.
    """
    if experiment not in EXPERIMENTS:
        advice = choose_from(EXPERIMENTS, experiment)
        raise CorefscopeError(f"Unknown experiment {experiment!r}. {advice}")
    studies, problems = storage.load_studies(open_store(store))
    warn(map(str, problems))
    chosen = storage.choose_studies(studies, corpus=corpus, model=model)
    return _flat(storage.studies_record(chosen, [experiment])[experiment])


def confusion_index(evaluation: Evaluation) -> pd.DataFrame:
    """Measure how well a run tells singletons from the mentions of larger entities.

    The index is the recall of the former divided by the recall of the latter: 0 is ideal, and 1 is
    chance. The gold must annotate singletons.
    """
    if not isinstance(evaluation, Evaluation):
        raise CorefscopeError(
            "Give one evaluation: what `evaluate` returned, or a comparison's `a`."
        )
    gold, run = evaluation.gold, evaluation.run
    row = run_confusion(gold=gold, run=run)
    return _flat([storage.confusion_record(row, gold.label, run.provenance.oracle)])


def _flat(rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """Nested figures become columns such as `overall.index`. Examples are left to the pages."""
    return pd.json_normalize([{k: v for k, v in row.items() if k != "examples"} for row in rows])
