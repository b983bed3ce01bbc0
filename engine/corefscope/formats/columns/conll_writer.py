"""Writing CoNLL-2012, and the cells of any format with a word on each line."""

import re
from collections.abc import Iterator, Sequence

from corefscope.documents import Corpus, Document, Run, Span
from corefscope.formats.align.keys import name_and_part
from corefscope.formats.columns.brackets import CROSSING, cells_of, crossing
from corefscope.formats.reading import NoticeKind, Tally, cite, shorten
from corefscope.formats.shapes import plain_entities

ANY_SPACE = re.compile(r"[\s\ufeff]|\A\Z")
ODD_SPACE = re.compile(r"[^\S ]|\ufeff|\A | \Z| (?= )|\A\Z")

SPACED = NoticeKind(
    "space_in_word", "word", "wrote “_” for the white space in {}, which a column cannot hold"
)
RENAMED = NoticeKind("space_in_key", "document key", "wrote “_” for the white space in {}")
RENUMBERED = NoticeKind(
    "renumbered_document", "document", "gave {} another part number, to keep the keys apart"
)


def clean_cells(
    layer: Sequence[str] | None, spaces: re.Pattern[str], absent: Sequence[str]
) -> list[str]:
    clean = {cell: spaces.sub("_", cell) for cell in set(layer or absent)}
    return [clean[cell] for cell in layer or absent]


def clean_words(document: Document, spaces: re.Pattern[str], tally: Tally) -> list[str]:
    words = clean_cells(document.words, spaces, ())
    for index, (written, word) in enumerate(zip(words, document.words, strict=True)):
        if written != word:
            tally.count(SPACED, cite(document, index, index))
    return words


def clean_key(document: Document, tally: Tally) -> str:
    if (key := ODD_SPACE.sub("_", document.key)) != document.key:
        tally.count(RENAMED, shorten(key))
    return key


def lines(corpus: Corpus, run: Run | None, tally: Tally) -> Iterator[str]:
    """Write the twelve columns of CoNLL-2012, with tabs, since the reference scorer splits on
    those.
    """
    taken: set[tuple[str, int]] = set()
    for document in corpus.documents:
        entities = run.entities(document.key) if run else document.entities
        name, part = name_and_part(clean_key(document, tally))
        while (name, part) in taken:
            part += 1
            tally.count(RENUMBERED, name)
        taken.add((name, part))
        blank = ["-"] * len(document.words)
        words = clean_words(document, ANY_SPACE, tally)
        tags = clean_cells(document.tags, ANY_SPACE, blank)
        trees = clean_cells(document.tree_bits, ANY_SPACE, blank)
        speakers = clean_cells(document.speakers, ANY_SPACE, blank)
        named = _named_entity_column(document)
        labels = []
        for number, entity in enumerate(plain_entities(document, entities, tally)):
            crossed = crossing(entity)
            labels += [(span, str(number), str(number)) for span in entity if span not in crossed]
            for span in sorted(crossed):
                tally.count(CROSSING, cite(document, *span))
        cells = cells_of(labels, "|")
        start_of_row = f"{ANY_SPACE.sub('_', name)}\t{part}"
        yield f"#begin document ({name}); part {part:03d}"
        for start, end in document.sentences:
            for i in range(start, end + 1):
                yield (
                    f"{start_of_row}\t{i - start}\t{words[i]}\t{tags[i]}\t{trees[i]}\t-\t-\t-\t"
                    f"{speakers[i]}\t{named[i]}\t{cells.get(i, '-')}"
                )
            yield ""
        yield "#end document"


def _named_entity_column(document: Document) -> list[str]:
    """The column is flat, so of nested labels the outermost stays."""
    cells, free = ["*"] * len(document.words), 0
    spans = (span for span in document.named_entities if type(span) is Span)
    for start, end in sorted(spans, key=lambda span: (span.start, -span.end)):
        if start >= free:
            label = re.sub(r"[\s()*]|\A\Z", "_", document.named_entities[Span(start, end)])
            cells[end] = "*)"
            cells[start] = f"({label})" if start == end else f"({label}*"
            free = end + 1
    return cells
