"""Cuts a document into the segments of subtokens that an encoder reads one by one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import TYPE_CHECKING

from corefscope.documents import Document

if TYPE_CHECKING:
    from transformers import PreTrainedTokenizerBase

_ONTONOTES_ESCAPES = {"/.": ".", "/?": "?"}
_TREEBANK_ESCAPES = _ONTONOTES_ESCAPES | {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
    "’": "'",
    "“": '"',
    "”": '"',
}
_CLITICS = ("'s", "'m", "'d", "'re", "'ve", "'ll", "n't")
_NO_SPACE_BEFORE = frozenset((*".,;:!?)]}%-", "...", *_CLITICS))
_NO_SPACE_AFTER = frozenset("([{$-")


@dataclass(frozen=True)
class Segment:
    """One input of the encoder: an opening token, context, the segment's words, a closing token."""

    ids: tuple[int, ...]
    words: range
    word_lengths: tuple[int, ...]
    """Subtokens in each of `words`."""
    context: int = 0
    """Subtokens repeated from the text before. They are read, and their vectors dropped."""


def as_written(words: Sequence[str]) -> Iterator[str]:
    """Each word with the space that it would have in running text.

    A frozen encoder cannot adapt to `do n't ,` or `-LRB-`: it was trained on ordinary text.
    """
    attached = quoting = False
    for original in words:
        word = _TREEBANK_ESCAPES.get(original, original).replace("’", "'")
        quote = word == '"'
        if quote:
            quoting = not quoting if original == '"' else original in ("``", "“")
        attached = attached or word.lower() in _NO_SPACE_BEFORE or (quote and not quoting)
        yield word if attached else " " + word
        attached = word in _NO_SPACE_AFTER or (quote and quoting)


def as_tokenised(words: Sequence[str]) -> Iterator[str]:
    return map(" ".__add__, map(_ONTONOTES_ESCAPES.get, words, words))


def split_document(
    document: Document,
    tokenizer: "PreTrainedTokenizerBase",
    *,
    length: int,
    context: int = 0,
    detokenise: bool = False,
    known: dict[str, list[int]] | None = None,
) -> tuple[Segment, ...]:
    """Segments of at most `length` subtokens that end with a sentence where they can.

    Every word is in exactly one segment, with at least one subtoken. `known` keeps each
    word's subtokens for the next document.
    """
    texts = list((as_written if detokenise else as_tokenised)(document.words))
    known = {} if known is None else known
    known |= _subtokens(set(texts).difference(known), tokenizer, limit=length - 2 - context)
    subtokens = [known[text] for text in texts]
    offsets = [0, *accumulate(map(len, subtokens))]
    boundaries = [*document.sentence_starts, len(texts)]
    opening, closing = _frame(tokenizer)

    segments = []
    start = 0
    while start < len(texts):
        # Each way, to the furthest sentence boundary in reach, or else to the furthest word.
        first = bisect_left(offsets, offsets[start] - context)
        if (boundary := boundaries[bisect_left(boundaries, first)]) < start:
            first = boundary
        repeated = offsets[start] - offsets[first]
        stop = bisect_right(offsets, offsets[first] + length - 2) - 1
        if start < (boundary := boundaries[bisect_right(boundaries, stop) - 1]) <= stop:
            stop = boundary
        ids = (opening, *chain.from_iterable(subtokens[first:stop]), closing)
        lengths = tuple(map(len, subtokens[start:stop]))
        segments.append(Segment(ids, range(start, stop), lengths, repeated))
        start = stop
    return tuple(segments)


def _subtokens(
    texts: Iterable[str], tokenizer: "PreTrainedTokenizerBase", *, limit: int
) -> dict[str, list[int]]:
    if not (distinct := list(texts)):
        return {}
    # Lone surrogates stop the tokenizer, and a word such as "[SEP]" is only a word.
    clean = [text.encode("utf-8", "replace").decode("utf-8") for text in distinct]
    encoded = tokenizer(
        clean,
        add_special_tokens=False,
        split_special_tokens=True,
        return_attention_mask=False,
        return_token_type_ids=False,
        verbose=False,
    )
    unknown = tokenizer.unk_token_id or 0
    return {
        text: ids[:limit] or [unknown]
        for text, ids in zip(distinct, encoded["input_ids"], strict=True)
    }


def _frame(tokenizer: "PreTrainedTokenizerBase") -> tuple[int, int]:
    """[CLS] and [SEP], or what the tokenizer has in their place."""
    opening = (tokenizer.cls_token_id, tokenizer.bos_token_id, tokenizer.pad_token_id, 0)
    closing = (tokenizer.sep_token_id, tokenizer.eos_token_id, tokenizer.pad_token_id, 0)
    return (
        next(id_ for id_ in opening if id_ is not None),
        next(id_ for id_ in closing if id_ is not None),
    )
