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


@pytest.fixture
def files(saved, tmp_path):
    def save(name, content):
        if isinstance(content, str):
            return saved(content, name=f"{name}.txt")
        for file, text in content.items():
            saved(text, name=f"{name}/{file}")
        return tmp_path / name

    return lambda gold, system: (save("gold", gold), save("system", system or gold))
