"""A process that holds one loaded model, and times it on each list of texts that it is sent.

    python predictor.py corefscope|fastcoref MODEL PRECISION

It runs in the peer's own environment too, so it imports each library only when that is asked for.
"""

import json
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib import import_module
from typing import Any

Predictor = Callable[[list[str]], list[Any]]
"""Gives each text's entities, in character offsets."""


def ours(model: str, precision: Any) -> Predictor:
    import corefscope
    from corefscope.documents import Corpus
    from corefscope.formats.plain_text import running_text, text_document

    system = corefscope.load_system(model, device="cpu", precision=precision)

    def predict(texts: list[str]) -> list[Any]:
        documents = tuple(text_document(str(n), text) for n, text in enumerate(texts))
        run = corefscope.predict(Corpus("texts", documents), model=system)
        return [
            [[*map(running_text(doc).characters, entity)] for entity in run.entities(doc.key)]
            for doc in documents
        ]

    return predict


def fastcoref(model: str, _: str) -> Predictor:
    """F-coref as its README uses it, with every setting at its default."""
    loaded = import_module("fastcoref").FCoref(model, device="cpu", enable_progress_bar=False)
    return lambda texts: [
        [[answer.char_map[span][1] for span in entity] for entity in answer.clusters]
        for answer in loaded.predict(texts)
    ]


if __name__ == "__main__":
    library, model, precision = sys.argv[1:]
    with redirect_stdout(sys.stderr):
        predict = {"corefscope": ours, "fastcoref": fastcoref}[library](model, precision)
    for line in sys.stdin:
        texts = json.loads(line)
        started = time.perf_counter()
        with redirect_stdout(sys.stderr):
            predict(texts)
        print(time.perf_counter() - started, flush=True)
