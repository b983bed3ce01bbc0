import itertools

import pytest

from corefscope.formats import read_corpus
from support.format_samples import CONLL, json_lines


@pytest.fixture
def saved(tmp_path):
    """`saved(text)`, `saved(bytes)` or `saved(record, ...)` is a file whose name tells nothing."""
    numbers = itertools.count(1)

    def save(*content, name=None):
        data = json_lines(*content) if isinstance(content[0], dict) else content[0]
        path = tmp_path / (name or f"file{next(numbers)}.dat")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    return save


@pytest.fixture
def gold(saved):
    return read_corpus(saved(CONLL, name="gold.conll"))
