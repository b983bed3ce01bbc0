"""The shared task's zeros: `##` as a word of its own, right after the word that governs it."""

from collections.abc import Iterable, Sequence

from corefscope.documents import Document, EmptyNode
from corefscope.formats.reading import Draft, Listed, Place
from corefscope.formats.shapes import add_shaped, shaped

ZERO = "##"


def in_lines(key: str, words: Sequence[str], line_starts: Iterable[int]) -> Document:
    """Make a document from an answer, with each line as a sentence."""
    starts = {0, *(start for start in line_starts if start < len(words))}
    return Document(key, tuple(words), tuple(sorted(starts)))


def draft_with_zeros(
    place: Place, tokens: Sequence[str], listed: Iterable[Listed], line_starts: Iterable[int] = ()
) -> Draft:
    """Make a document from tokens that include zeros.

    `listed` and `line_starts` count all the tokens.
    """
    words: list[str] = []
    nodes: dict[int, EmptyNode] = {}
    before = [0]
    for index, token in enumerate(tokens):
        if token.startswith(ZERO):
            number = nodes[index - 1].number + 1 if index - 1 in nodes else 1
            word, governor = max(0, len(words) - 1), len(words) - 1
            form = token.removeprefix(ZERO)
            nodes[index] = EmptyNode(word, bool(words), number, form, ((governor, "_"),))
        else:
            words.append(token)
        before.append(len(words))
    draft = Draft(place, in_lines(place.key, words, (before[at] for at in line_starts)), [])
    for start, end, entity in listed if words else ():
        first, last = before[start], before[end + 1] - 1
        if last - first == end - start:
            draft.mentions.append((first, last, entity))
            continue
        covered = tuple(nodes[index] for index in range(start, end + 1) if index in nodes)
        add_shaped(draft, shaped(range(first, last + 1), covered), entity)
    return draft
