"""Writing CorefUD, with its zeros, discontinuous mentions and heads."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from corefscope.documents import Clustering, Corpus, Document, EmptyNode, Mention, Run, Span
from corefscope.documents.mentions import parts_of
from corefscope.formats.columns.brackets import CROSSING, cells_of, crossing
from corefscope.formats.columns.conll_writer import (
    ANY_SPACE,
    ODD_SPACE,
    clean_cells,
    clean_key,
    clean_words,
)
from corefscope.formats.reading import NoticeKind, Tally, cite
from corefscope.formats.shapes import UNPLACED, runs

JOINED = NoticeKind(
    "joined_sentences",
    "mention",
    "joined the sentences under {}, as CorefUD keeps a mention in one",
)
EMPTY = NoticeKind("empty_document", "document", "left out {} without a word")

Row = int | EmptyNode


def lines(corpus: Corpus, run: Run | None, tally: Tally) -> Iterator[str]:
    first_entity = 1  # CorefUD numbers entities through the whole file.
    for document in corpus.documents:
        if not document.words:
            tally.count(EMPTY, document.key)
            continue
        entities = run.entities(document.key) if run else document.entities
        own = run.predictions.get(document.key) if run else None
        heads = {**document.heads, **(own.heads if own else {})}
        key, rows = clean_key(document, tally), _rows(document, entities)
        row_of = {row: index for index, row in enumerate(rows)}
        labels, spans = [], []
        for number, entity in enumerate(entities, first_entity):
            kind = _entity_type(document, entity)
            for span, covered in _sayable(document, entity, row_of, tally):
                spans.append(Span(_word(rows[covered[0]]), _word(rows[covered[-1]])))
                head = covered.index(row_of[_head(document, span, heads)]) + 1
                for count, piece in enumerate(pieces := runs(covered), 1):
                    name = f"e{number}[{count}/{len(pieces)}]" if pieces[1:] else f"e{number}"
                    labels.append((piece, f"{name}-{kind}-{head}", name))
        first_entity += len(entities)
        yield f"# newdoc id = {key}"
        yield "# global.Entity = eid-etype-head-other"
        if document.genre:
            yield f"# meta::genre = {ODD_SPACE.sub('_', document.genre)}"
        if document.language:
            yield f"# meta::language = {document.language}"
        starts = _unbroken_sentences(document, sorted(spans), tally)
        cells = {rows[index]: cell for index, cell in cells_of(labels, "").items()}
        yield from _sentence_lines(document, key, starts, rows, cells, tally)


def _word(row: Row) -> int:
    return row if isinstance(row, int) else row.word


def _rows(document: Document, entities: Clustering) -> Sequence[Row]:
    """The words, and the empty nodes that mentions need. `5.2` needs a `5.1` before it."""
    nodes = [n for e in entities for span in e if isinstance(span, Mention) for n in span.nodes]
    nodes += [g for node in nodes for g, _ in node.dependencies if isinstance(g, EmptyNode)]
    nodes += [EmptyNode(n.word, n.follows, i) for n in set(nodes) for i in range(1, n.number)]

    def place(row: Row) -> tuple[int, int, int]:
        return (row, 1, 0) if isinstance(row, int) else (row.word, 2 * row.follows, row.number)

    words = range(len(document.words))
    return sorted([*words, *dict.fromkeys(nodes)], key=place) if nodes else words


def _written_words(span: Span) -> list[int]:
    return [word for start, end in parts_of(span) for word in range(start, end + 1)]


def _sayable(
    document: Document, entity: Sequence[Span], row_of: Mapping[Row, int], tally: Tally
) -> Iterator[tuple[Span, list[int]]]:
    """The mentions that brackets can say, each with its rows."""
    covers: dict[Span, list[int]] = {}
    for span in entity:
        nodes = span.nodes if isinstance(span, Mention) else ()
        if isinstance(span, Mention) and span.unplaced:
            tally.count(UNPLACED, cite(document, *span))
        else:
            own: list[Row] = [*_written_words(span), *nodes]
            covers[span] = sorted(map(row_of.__getitem__, own))
    crossed = crossing(Span(rows[0], rows[-1]) for rows in covers.values())
    for span, rows in covers.items():
        if Span(rows[0], rows[-1]) in crossed:
            tally.count(CROSSING, cite(document, *span))
        else:
            yield span, rows


def _head(document: Document, span: Span, heads: Mapping[Span, int]) -> Row:
    """The one that is known; else the first word that depends on one outside, or the first."""
    if isinstance(span, Mention) and span.zero:
        return span.zero
    words = _written_words(span)
    if heads.get(span) in words:
        return heads[span]
    governors, inside = document.governors, set(words)
    return next((w for w in words if governors and governors[w] not in inside), words[0])


def _sentence_lines(
    document: Document,
    key: str,
    starts: list[int],
    rows: Sequence[Row],
    cells: dict[Row, str],
    tally: Tally,
) -> Iterator[str]:
    blank = ["_"] * len(document.words)
    words = clean_words(document, ODD_SPACE, tally)
    universal_tags = clean_cells(document.universal_tags, ANY_SPACE, blank)
    tags = clean_cells(document.tags, ANY_SPACE, blank)
    relations = clean_cells(document.relations, ANY_SPACE, blank)
    speakers = clean_cells(document.speakers, ODD_SPACE, blank)
    governors = document.governors or (-1,) * len(words)
    bounds = [*starts, len(words)]
    for number, sentence in groupby(rows, lambda row: bisect_right(starts, _word(row))):
        start, stop = bounds[number - 1 : number + 1]
        yield f"# sent_id = {re.sub(r'[ /]', '_', key)}-{number}"
        if speakers[start] not in ("-", "_"):
            yield f"# speaker = {speakers[start]}"
        yield f"# text = {' '.join(words[start:stop])}"
        ids = _ids(list(sentence))
        for row, id in ids.items():
            misc = f"Entity={cells[row]}" if row in cells else "_"
            if isinstance(row, int):
                word = f"{words[row]}\t_\t{universal_tags[row]}\t{tags[row]}"
                yield f"{id}\t{word}\t_\t{ids.get(governors[row], 0)}\t{relations[row]}\t_\t{misc}"
            else:
                deps = "|".join(f"{ids.get(g, 0)}:{name}" for g, name in row.dependencies)
                form, deps = ODD_SPACE.sub("_", row.form), ANY_SPACE.sub("_", deps)
                yield f"{id}\t{form}\t_\t_\t_\t_\t_\t_\t{deps}\t{misc}"
        yield ""


def _ids(sentence: list[Row]) -> dict[Row, str]:
    ids, word, node = {}, 0, 0
    for row in sentence:
        word, node = (word + 1, 0) if isinstance(row, int) else (word, node + 1)
        ids[row] = f"{word}.{node}" if node else str(word)
    return ids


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
