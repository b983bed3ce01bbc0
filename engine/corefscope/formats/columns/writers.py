"""The two formats that are written with a word on each line: CoNLL-2012 and CorefUD."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corefscope.documents import Corpus, Document, Run, Span
from corefscope.formats.align.keys import name_and_part
from corefscope.formats.columns.brackets import cells_of, writable
from corefscope.formats.reading import Oddity, Tally, cite, shorten

_ANY_SPACE = re.compile(r"[\s\ufeff]|\A\Z")
_ODD_SPACE = re.compile(r"[^\S ]|\ufeff|\A | \Z| (?= )|\A\Z")

SPACED = Oddity(
    "space_in_word", "word", "wrote “_” for the white space in {}, which a column cannot hold"
)
RENAMED = Oddity("space_in_key", "document key", "wrote “_” for the white space in {}")
RENUMBERED = Oddity(
    "renumbered_document", "document", "gave {} another part number, to keep the keys apart"
)
JOINED = Oddity(
    "joined_sentences",
    "mention",
    "joined the sentences under {}, as CorefUD keeps a mention in one",
)
EMPTY = Oddity("empty_document", "document", "left out {} without a word")


def _cells(
    layer: Sequence[str] | None, spaces: re.Pattern[str], absent: Sequence[str]
) -> list[str]:
    clean = {cell: spaces.sub("_", cell) for cell in set(layer or absent)}
    return [clean[cell] for cell in layer or absent]


def _words(document: Document, spaces: re.Pattern[str], tally: Tally) -> list[str]:
    words = _cells(document.words, spaces, ())
    for index, (written, word) in enumerate(zip(words, document.words, strict=True)):
        if written != word:
            tally.count(SPACED, cite(document, index, index))
    return words


def _key(document: Document, tally: Tally) -> str:
    if (key := _ODD_SPACE.sub("_", document.key)) != document.key:
        tally.count(RENAMED, shorten(key))
    return key


def conll_lines(corpus: Corpus, run: Run | None, tally: Tally) -> Iterator[str]:
    """The twelve columns of CoNLL-2012, with tabs: the reference scorer splits on nothing else."""
    taken: set[tuple[str, int]] = set()
    for document in corpus.documents:
        entities = run.entities(document.key) if run else document.entities
        name, part = name_and_part(_key(document, tally))
        while (name, part) in taken:
            part += 1
            tally.count(RENUMBERED, name)
        taken.add((name, part))
        blank = ["-"] * len(document.words)
        words = _words(document, _ANY_SPACE, tally)
        tags = _cells(document.tags, _ANY_SPACE, blank)
        trees = _cells(document.tree_bits, _ANY_SPACE, blank)
        speakers = _cells(document.speakers, _ANY_SPACE, blank)
        named = _named_entity_column(document)
        mentions = writable(document, entities, tally)
        cells = cells_of([(span, str(entity), str(entity)) for span, entity in mentions], "|")
        start_of_row = f"{_ANY_SPACE.sub('_', name)}\t{part}"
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
    for start, end in sorted(document.named_entities, key=lambda span: (span.start, -span.end)):
        if start >= free:
            label = re.sub(r"[\s()*]|\A\Z", "_", document.named_entities[Span(start, end)])
            cells[end] = "*)"
            cells[start] = f"({label})" if start == end else f"({label}*"
            free = end + 1
    return cells


def corefud_lines(corpus: Corpus, run: Run | None, tally: Tally) -> Iterator[str]:
    first_entity = 1  # CorefUD numbers entities through the whole file.
    for document in corpus.documents:
        entities = run.entities(document.key) if run else document.entities
        if not document.words:
            tally.count(EMPTY, document.key)
            continue
        key = _key(document, tally)
        mentions = writable(document, entities, tally)
        types = [_entity_type(document, entity) for entity in entities]
        labels = []
        for span, entity in mentions:
            name = f"e{first_entity + entity}"
            labels.append((span, f"{name}-{types[entity]}-{_head(document, span)}", name))
        first_entity += len(entities)
        yield f"# newdoc id = {key}"
        yield "# global.Entity = eid-etype-head-other"
        if document.genre:
            yield f"# meta::genre = {_ODD_SPACE.sub('_', document.genre)}"
        starts = _unbroken_sentences(document, [span for span, _ in mentions], tally)
        yield from _sentence_lines(document, key, starts, cells_of(labels, ""), tally)


def _sentence_lines(
    document: Document, key: str, starts: list[int], cells: dict[int, str], tally: Tally
) -> Iterator[str]:
    blank = ["_"] * len(document.words)
    words = _words(document, _ODD_SPACE, tally)
    universal_tags = _cells(document.universal_tags, _ANY_SPACE, blank)
    tags = _cells(document.tags, _ANY_SPACE, blank)
    relations = _cells(document.relations, _ANY_SPACE, blank)
    speakers = _cells(document.speakers, _ODD_SPACE, blank)
    governors = document.governors or (-1,) * len(words)
    for number, (start, stop) in enumerate(pairwise([*starts, len(words)]), 1):
        yield f"# sent_id = {re.sub(r'[ /]', '_', key)}-{number}"
        if speakers[start] not in ("-", "_"):
            yield f"# speaker = {speakers[start]}"
        yield f"# text = {' '.join(words[start:stop])}"
        for i in range(start, stop):
            head = governors[i] - start + 1 if start <= governors[i] < stop else 0
            misc = f"Entity={cells[i]}" if i in cells else "_"
            yield (
                f"{i - start + 1}\t{words[i]}\t_\t{universal_tags[i]}\t{tags[i]}\t_\t{head}\t"
                f"{relations[i]}\t_\t{misc}"
            )
        yield ""


def _unbroken_sentences(document: Document, spans: list[Span], tally: Tally) -> list[int]:
    starts = [sentence.start for sentence in document.sentences]
    inside: set[int] = set()
    for start, end in spans:
        if broken := starts[bisect_right(starts, start) : bisect_right(starts, end)]:
            tally.count(JOINED, cite(document, start, end))
            inside.update(broken)
    return [start for start in starts if start not in inside]


def _entity_type(document: Document, entity: Sequence[Span]) -> str:
    """CorefUD gives a type to the entity, not to each mention."""
    labels = Counter(filter(None, map(document.named_entities.get, entity)))
    return re.sub(r"[\s()|=-]", "_", labels.most_common(1)[0][0]) if labels else ""


def _head(document: Document, span: Span) -> int:
    """1-based in the mention: its first word that depends on one outside, or else its first."""
    governors = (document.governors or ())[span.start : span.end + 1]
    outside = (i for i, head in enumerate(governors, 1) if not span.start <= head <= span.end)
    return next(outside, 1)
