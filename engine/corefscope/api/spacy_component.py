"""Our spaCy component. spaCy imports this for every pipeline, so it must load quickly."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

if TYPE_CHECKING:
    from corefscope.systems import System


@Language.factory(
    "corefscope",
    assigns=["doc.spans"],
    default_config={
        "model": "roberta-base",
        "mode": "pronouns",
        "min_probability": None,
        "span_cluster_prefix": "coref_clusters",
        "options": {},
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    mode: str,
    min_probability: float | None,
    span_cluster_prefix: str,
    options: dict[str, Any],
) -> "Component":
    """Make the component for `nlp.add_pipe`. `model` and `options` are those of `load_system`."""
    from corefscope.api.models import load_system

    how = {"mode": mode} | ({} if min_probability is None else {"min_probability": min_probability})
    if language := options.get("language"):
        how["language"] = language
    return Component(load_system(model, **options), span_cluster_prefix, how)


class Component:
    """Fills `doc.spans["coref_clusters_1"]` and so on, and `doc._.resolved_text`."""

    def __init__(self, system: "System", prefix: str, how: dict[str, Any]) -> None:
        self._system, self._prefix, self._how = system, prefix, how
        if not Doc.has_extension("resolved_text"):
            Doc.set_extension("resolved_text", default=None)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 32) -> Iterator[Doc]:
        from corefscope.api.resolving import resolve

        for batch in minibatch(docs, batch_size):  # type: ignore[no-untyped-call]
            rows = resolve([doc.text for doc in batch], model=self._system, **self._how)
            for doc, row in zip(batch, rows, strict=True):
                for stale in [key for key in doc.spans if key.startswith(f"{self._prefix}_")]:
                    del doc.spans[stale]
                for number, entity in enumerate(row["entities"], 1):
                    # Where spaCy's tokens are coarser than our words, a mention takes whole ones.
                    spans = [doc.char_span(*ends, alignment_mode="expand") for ends in entity]
                    doc.spans[f"{self._prefix}_{number}"] = spans
                doc._.resolved_text = row["resolved"]
                yield doc
