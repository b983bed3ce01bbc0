"""Running a model, and reading what the lab found out about one."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from corefscope.analysis.evaluation import Evaluation
from corefscope.api.inputs import Location, load_corpus, open_store, warn
from corefscope.documents import Corpus, Run
from corefscope.lab import storage
from corefscope.lab.measures.confusion import run_confusion
from corefscope.lab.study.results import EXPERIMENTS
from corefscope.neural.catalog import find_model, require_models
from corefscope.neural.languages import check_language
from corefscope.options import ReadOptions
from corefscope.problems import CorefscopeError, choose_from
from corefscope.store.opening.inputs import open_gold

if TYPE_CHECKING:
    from corefscope.neural.devices import Precision


def predict(
    corpus: Corpus | Location,
    *,
    model: Location = "roberta-base",
    device: str = "auto",
    precision: "Precision" = "auto",
    language: str | None = None,
    store: Location | None = None,
) -> Run:
    """A model's entities, for `evaluate` or `show_entities`. Needs the `models` extra.

    A text in another language than the model's is refused, unless `language` states the text's.
    """
    require_models()
    from corefscope.neural.model import load_model
    from corefscope.neural.prediction import predict_run

    if not isinstance(corpus, Corpus):
        corpus = load_corpus(corpus, store=store)
    name = model if isinstance(model, str) else Path(model).expanduser()
    corpus = open_gold(corpus, options=ReadOptions(language=language))
    cautions = check_language(find_model(name, open_store(store)), corpus, language)
    loaded = load_model(name, device=device, precision=precision, store=open_store(store))
    run = predict_run(loaded, corpus)
    run = replace(run, notices=(*run.notices, *cautions))
    warn(run.warnings)
    return run


def lab_results(
    experiment: str,
    *,
    corpus: str | None = None,
    model: str | None = None,
    store: Location | None = None,
) -> pd.DataFrame:
    """The rows that `corefscope lab show --json` has under one key: shipped, and the user's."""
    if experiment not in EXPERIMENTS:
        advice = choose_from(EXPERIMENTS, experiment)
        raise CorefscopeError(f"Unknown experiment {experiment!r}. {advice}")
    studies, problems = storage.load_studies(open_store(store))
    warn(map(str, problems))
    chosen = storage.choose_studies(studies, corpus=corpus, model=model)
    return _flat(storage.studies_record(chosen, [experiment])[experiment])


def confusion_index(evaluation: Evaluation) -> pd.DataFrame:
    """Singleton recall over anaphoric recall, for any run on a gold that has singletons."""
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
