"""What was understood of a file, to show before anything is stored."""

from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from corefscope.documents import Corpus, Run
from corefscope.formats.loading import Input, corpus_of, load, run_of
from corefscope.formats.reading import shorten
from corefscope.formats.table import FORMATS
from corefscope.options import DEFAULT_READING, ReadOptions
from corefscope.problems import Notice

_ENTITIES = 6
_MENTIONS = 6


class Example(NamedTuple):
    """The first mentions of one entity, as text. An offset that is off by one shows here."""

    document: str
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Description:
    format: str
    """As a reader would call it: "CoNLL-2012"."""
    documents: int
    words: int
    entities: int
    mentions: int
    singletons: int
    notices: tuple[Notice, ...]
    examples: tuple[Example, ...]
    holds_both: bool
    """Whether the file has both gold and predicted entities."""
    corpus: Corpus = field(repr=False)
    """The file as gold; for a system's file, the gold that it was aligned to."""
    run: Run | None = field(repr=False)


def describe(
    path: Input, *, gold: Corpus | None = None, options: ReadOptions = DEFAULT_READING
) -> Description:
    """Reads a file as the gold or, given `gold`, as a system's output for it."""
    loaded = load(path, options, "gold" if gold is None else "system")
    corpus = corpus_of(loaded) if gold is None else gold
    run = None if gold is None else run_of(loaded, gold)
    clusterings = [
        (document, run.entities(document.key) if run else document.entities)
        for document in corpus.documents
        if run is None or document.key in run.predictions
    ]
    sizes = [len(entity) for _, entities in clusterings for entity in entities]
    # From each document in turn, its largest entities first.
    largest = (
        [(document, entity) for entity in sorted(entities, key=len, reverse=True)[:_ENTITIES]]
        for document, entities in clusterings
    )
    chosen = islice(filter(None, chain.from_iterable(zip_longest(*largest))), _ENTITIES)
    return Description(
        format=FORMATS[loaded.format],
        documents=len(clusterings),
        words=sum(len(document.words) for document, _ in clusterings),
        entities=len(sizes),
        mentions=sum(sizes),
        singletons=sizes.count(1),
        notices=(run or corpus).notices,
        examples=tuple(
            Example(document.key, tuple(shorten(document.text(s)) for s in entity[:_MENTIONS]))
            for document, entity in chosen
        ),
        holds_both=loaded.reading.has_predictions,
        corpus=corpus,
        run=run,
    )
