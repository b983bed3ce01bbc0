"""One of our own models as a system. Torch is imported only when it runs."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Lock
from time import perf_counter
from typing import TYPE_CHECKING

from corefscope.documents import Corpus, Run
from corefscope.neural.catalog import find_model, require_models
from corefscope.neural.languages import check_language
from corefscope.problems import Notice
from corefscope.store import Store
from corefscope.store.names import suggest_name
from corefscope.systems.protocol import Progress, SystemOptions, ignore, words_per_second

if TYPE_CHECKING:
    from corefscope.neural.model import Model


class ModelSystem:
    def __init__(self, model: str | Path, store: Store, options: SystemOptions) -> None:
        require_models()
        self.card = find_model(model, store)
        self.name = suggest_name(self.card.name)
        self.description = self.card.description
        self._options, self._store = options, store
        self._lock = Lock()  # The dashboard's tabs share a model, and a tokeniser serves one.

    @cached_property
    def model(self) -> "Model":
        from corefscope.neural.model import load_model

        asked = self._options
        return load_model(
            self.card.folder, device=asked.device, precision=asked.precision, encoder=asked.encoder
        )

    def check(self, corpus: Corpus) -> tuple[Notice, ...]:
        """Refuse a text in another language, without loading the model."""
        return check_language(self.card, corpus, self._options.reading.language, self._store)

    def run(self, corpus: Corpus, progress: Progress = ignore) -> Run:
        cautions = self.check(corpus)
        from corefscope.neural.prediction import predict_run

        with self._lock:
            model = self.model
            start = perf_counter()
            run = predict_run(model, corpus, name=self.name, progress=progress)
            speed = words_per_second(corpus, perf_counter() - start)
        provenance = replace(run.provenance, words_per_second=speed)
        return replace(run, provenance=provenance, notices=(*run.notices, *cautions))
