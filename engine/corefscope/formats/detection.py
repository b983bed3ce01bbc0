"""The formats, and telling them apart by their content."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from corefscope.formats import conll, conllu, e2e
from corefscope.formats.fields import keyed
from corefscope.formats.reading import Draft, Reading, some
from corefscope.formats.records import Record, records, start_of_json
from corefscope.formats.source import Source
from corefscope.problems import CorefscopeError, InputError

FORMATS = {"conll": "CoNLL-2012", "conllu": "CoNLL-U", "jsonlines": "e2e-coref JSON lines"}


class UnknownFormatError(InputError):
    """The file is in none of the formats."""


def drafts_of(source: Source, reading: Reading) -> tuple[str, Iterator[Draft]]:
    if start_of_json(source.opening) is not None:
        return "jsonlines", e2e.read(map(keyed, records(source)), reading)
    if conllu.recognises(source.opening):
        return "conllu", conllu.read(source, reading)
    if conll.recognises(source.opening):
        return "conll", conll.read(source, reading)
    raise UnknownFormatError(source.name, None, "the format is unknown.")
