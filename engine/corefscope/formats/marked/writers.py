"""Writing marked text, for prompts and training data."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from corefscope.documents import Corpus, Document, EmptyNode, Mention, Run, Span
from corefscope.formats.columns import brackets
from corefscope.formats.marked.zeros import ZERO
from corefscope.formats.reading import NoticeKind, Tally, cite
from corefscope.formats.shapes import DISCONTINUOUS, UNPLACED, plain_entities, runs

CROSSING = brackets.CROSSING._replace(message="marks cannot hold {} crossing another")
SHORTENED = DISCONTINUOUS._replace(code="shortened_mention", anyway="writes each head's part alone")
LIKE_A_ZERO = NoticeKind("word_like_a_zero", "word", "wrote {} whose ## will be read as a zero")

_MARKDOWNS_OWN = re.compile(r"[][\\]|(?<=\*)\*")


class _Marked(NamedTuple):
    tokens: list[str]
    entities: list[list[Span]]
    """Spans of tokens."""


def markdown_lines(corpus: Corpus, run: Run | None, tally: Tally) -> Iterator[str]:
    return _a_line_each(_markdown, corpus, run, tally)


def crac_lines(corpus: Corpus, run: Run | None, tally: Tally) -> Iterator[str]:
    return _a_line_each(_crac_text, corpus, run, tally)


def crac_json_lines(corpus: Corpus, run: Run | None, tally: Tally) -> Iterator[str]:
    yield "["
    for number, document in enumerate(corpus.documents, 1):
        tokens, entities = _with_zeros(document, run, tally)
        fields = {
            "doc_id": document.key,
            "tokens": tokens,
            "clusters_token_offsets": entities,
            "clusters_text_mentions": [
                [" ".join(tokens[start : end + 1]) for start, end in entity] for entity in entities
            ],
        }
        yield json.dumps(fields, ensure_ascii=False) + (
            "," if number < len(corpus.documents) else ""
        )
    yield "]"


def _a_line_each(
    text_of: Callable[[Document, Run | None, Tally], str],
    corpus: Corpus,
    run: Run | None,
    tally: Tally,
) -> Iterator[str]:
    """Bare text has no keys, so a file that is named as JSON lines gets them."""
    keyed = re.search(r"\.jsonl(ines)?(\.gz)?$", tally.name, re.I)
    for document in corpus.documents:
        text = text_of(document, run, tally)
        fields = {"doc_key": document.key, "response": text}
        yield json.dumps(fields, ensure_ascii=False) if keyed else text


def _one_token(word: str) -> str:
    return re.sub(r"\s", "_", word) or "_"


def _uncrossed(
    spans: Mapping[Span, int], cited: Callable[[Span], str], tally: Tally
) -> Iterator[tuple[Span, int]]:
    """Outer before inner. Of two that cross, the later is left out."""
    ends: list[int] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        while ends and ends[-1] < span.start:
            ends.pop()
        if ends and ends[-1] < span.end:
            tally.count(CROSSING, cited(span))
        else:
            ends.append(span.end)
            yield span, spans[span]


def _markdown(document: Document, run: Run | None, tally: Tally) -> str:
    own = run.entities(document.key) if run else document.entities
    entities = plain_entities(document, own, tally)
    tokens = [_MARKDOWNS_OWN.sub(r"\\\g<0>", _one_token(word)) for word in document.words]
    spans = {span: number for number, entity in enumerate(entities) for span in entity}
    kept = list(_uncrossed(spans, lambda span: cite(document, *span), tally))
    for (start, end), number in reversed(kept):
        tokens[start] = f"[{tokens[start]}"
        tokens[end] += f"](#cluster_{number})"
    return " ".join(tokens)


def _crac_text(document: Document, run: Run | None, tally: Tally) -> str:
    tokens, entities = _with_zeros(document, run, tally)
    opening: dict[int, list[str]] = defaultdict(list)
    closing: dict[int, list[str]] = defaultdict(list)
    for number, entity in enumerate(entities, 1):
        for (start, end), _ in _uncrossed(dict.fromkeys(entity, 0), lambda _: document.key, tally):
            opening[start].append(f"[e{number}]" if start == end else f"[e{number}")
            if start != end:
                closing[end].append(f"e{number}]")
    for index in opening.keys() | closing.keys():
        tokens[index] += "|" + ",".join(sorted(opening[index] + closing[index]))
    return " ".join(tokens)


def _with_zeros(document: Document, run: Run | None, tally: Tally) -> _Marked:
    entities, heads = document.entities, document.heads
    if run:
        prediction = run.predictions.get(document.key)
        entities, heads = run.entities(document.key), prediction.heads if prediction else {}
    shaped = (span for entity in entities for span in entity if isinstance(span, Mention))
    after: dict[int, list[EmptyNode]] = defaultdict(list)
    for node in sorted({node for mention in shaped for node in mention.nodes}):
        after[_governing_word(node)].append(node)
    tokens: list[str] = []
    places: dict[int | EmptyNode, int] = {}
    for index in range(-1, len(document.words)):
        if index >= 0:
            places[index] = len(tokens)
            tokens.append(_one_token(document.words[index]))
            if tokens[-1].startswith(ZERO):
                tally.count(LIKE_A_ZERO, cite(document, index, index))
        for node in after.get(index, ()):
            places[node] = len(tokens)
            tokens.append(ZERO + _one_token(node.form).removeprefix("_"))

    def in_tokens(span: Span) -> Iterator[Span]:
        if not isinstance(span, Mention):
            yield Span(places[span.start], places[span.end])
        elif span.unplaced:
            tally.count(UNPLACED, cite(document, *span))
        else:
            pieces = _pieces(span, places)
            head = places[span.zero or heads.get(span, span.parts[0].start)]
            if len(pieces) > 1:
                tally.count(SHORTENED, cite(document, *span))
            yield next((piece for piece in pieces if piece.start <= head <= piece.end), pieces[0])

    written = ([piece for span in entity for piece in in_tokens(span)] for entity in entities)
    return _Marked(tokens, list(filter(None, written)))


def _governing_word(node: EmptyNode) -> int:
    """The forms have no dependencies, so a zero's place is what tells its governor."""
    governor = node.dependencies[0][0] if node.dependencies else -1
    if isinstance(governor, int) and governor >= 0:
        return governor
    return node.word if node.follows else node.word - 1


def _pieces(mention: Mention, places: Mapping[int | EmptyNode, int]) -> tuple[Span, ...]:
    words = (t for part in mention.parts for t in range(places[part.start], places[part.end] + 1))
    return runs([*words, *(places[node] for node in mention.nodes)])
