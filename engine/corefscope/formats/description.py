"""What was understood of a file, to show before anything is stored."""

from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from corefscope.documents import Clustering, Corpus, Document, Run
from corefscope.formats.loading import Input, load, read_corpus, run_of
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
    """A summary of what a file holds: its format, its counts and some examples."""

    format: str
    """As a reader would call it: "CoNLL-2012"."""
    documents: int
    words: int
    entities: int
    mentions: int
    singletons: int
    notices: tuple[Notice, ...]
    examples: tuple[Example, ...]
    corpus: Corpus = field(repr=False)
    """The file as gold; for a system's file, the gold that it was aligned to."""
    run: Run | None = field(repr=False)


def describe(
    source: Input | Corpus | Run,
    *,
    gold: Corpus | None = None,
    options: ReadOptions = DEFAULT_READING,
) -> Description:
    """Describe a gold or, given `gold`, a system's output for it. A path is read first."""
    if isinstance(source, Run):
        assert gold
        corpus, run, format = gold, source, "A run from a corefscope store"
    elif gold is None:
        corpus = source if isinstance(source, Corpus) else read_corpus(source, options)
        run, format = None, FORMATS.get(corpus.format, "A corpus from a corefscope store")
    else:
        assert not isinstance(source, Corpus)
        loaded = load(source, options, "system")
        corpus, run, format = gold, run_of(loaded, gold), FORMATS[loaded.format]
    clusterings = [
        (document, _entities(document, run))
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
        format=format,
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
        corpus=corpus,
        run=run,
    )


def _entities(document: Document, run: Run | None) -> Clustering:
    """An answer to a partial gold's question is shown as the pronoun with the chosen names."""
    question = document.question
    choice = run.predictions[document.key].choice if run else question and question.answer
    if question and choice:
        return ((*question.names(choice), question.pronoun),)
    return run.entities(document.key) if run else document.entities
