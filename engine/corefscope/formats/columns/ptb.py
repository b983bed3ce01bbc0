"""Penn Treebank brackets, as the parse column of CoNLL-2012."""

import re
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from corefscope.formats.source import open_file
from corefscope.problems import InputError

_TOKEN = re.compile(r"\(\s*+([^\s()]++)\s++([^\s()]++)\s*+\)|\(\s*+([^\s()]*+)|(\))|\S")


class TreeColumns(NamedTuple):
    """The columns read from a file's trees, each with one value for every word."""

    words: tuple[str, ...]
    tags: tuple[str, ...]
    tree_bits: tuple[str, ...]


def read_trees(path: str | PathLike[str]) -> TreeColumns:
    """The trees of a file. Function tags and traces go, and each root is called TOP."""
    return parse_trees(open_file(Path(path)).text().read(), str(path))


def parse_trees(text: str, file: str = "trees") -> TreeColumns:
    words: list[str] = []
    tags: list[str] = []
    bits: list[str] = []
    waiting: list[str] = []  # Labels opened since the last word.
    depth = 0
    for token in _TOKEN.finditer(text):
        tag, word, label, closing = token.groups()
        if word and depth:
            if tag != "-NONE-":
                words.append(word)
                tags.append(tag)
                bits.append("".join(waiting) + "*")
                waiting.clear()
        elif label is not None:
            is_root = not depth and label in ("", "ROOT")
            waiting.append("(TOP" if is_root else "(" + re.split(r"(?<=.)[-=]", label)[0])
            depth += 1
        elif closing and depth:
            depth -= 1
            if waiting:
                waiting.pop()
            else:
                bits[-1] += ")"
        else:
            line = text.count("\n", 0, token.start()) + 1
            raise InputError(file, line, f"“{token[0][:40]}” does not belong in a tree here.")
    if depth:
        raise InputError(file, text.count("\n") + 1, "the last tree is never closed.")
    return TreeColumns(tuple(words), tuple(tags), tuple(bits))
