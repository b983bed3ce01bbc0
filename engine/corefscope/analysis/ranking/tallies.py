"""What a ranking needs of an evaluation, kept on disk: its count table, and its errors as numbers.

Nothing in the cache is text. A file is named by all that its content depends on.
"""

import io
import json
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import fields
from functools import cache
from hashlib import blake2b
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from corefscope.analysis.errors.identity import comparison_key
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.matched import is_corefud
from corefscope.documents import Mention, Prediction
from corefscope.folders import cache_folder
from corefscope.formats.atomic import write_atomic
from corefscope.metrics.counts import ROWS
from corefscope.metrics.overlaps import Floats
from corefscope.problems import CorefscopeError
from corefscope.syntax import CorpusSyntax, spacy_parser

Codes = NDArray[np.int64]

_FORMAT_VERSION = 1
_TYPE_BITS = 3
_TYPE_NUMBERS = {kind: number for number, kind in enumerate(ErrorType)}
_gold_digests: WeakKeyDictionary[CorpusSyntax, dict[str, bytes]] = WeakKeyDictionary()


class RunTally(NamedTuple):
    """A run's counts and errors on one dataset, as arrays that can be cached."""

    counts: Floats
    """The values of the count table."""
    errors: Codes
    """One for each error, in the order of the error table. The same error has the same code in
    every run."""
    documents: Codes
    """For each error, its document's position in the gold."""
    mentions: Codes
    """One for each mention of each error, whatever its type."""
    owners: Codes
    """For each of `mentions`, its error's position."""
    unmatched: Codes
    """The mentions that only one side has. An entity's anchor among them is in no error."""


def tally(evaluation: Evaluation) -> RunTally:
    """Give an evaluation's counts and errors as arrays, from the disk cache if possible."""
    return evaluation.remember("tally", lambda: _cached(evaluation))


def code_of(value: Hashable) -> int:
    """Hash a value to 63 bits, of which the lowest are left clear for an error's type."""
    digest = blake2b(ascii(value).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> (_TYPE_BITS + 1) << _TYPE_BITS


def of_type(errors: Codes, kind: ErrorType) -> Codes:
    return errors.compress(errors % (1 << _TYPE_BITS) == _TYPE_NUMBERS[kind])


def type_counts(errors: Codes) -> dict[ErrorType, int]:
    return {kind: len(of_type(errors, kind)) for kind in ErrorType}


def _cached(evaluation: Evaluation) -> RunTally:
    path = cache_folder("tallies") / f"{_key(evaluation)}.npz"
    with (
        suppress(OSError, ValueError, KeyError, EOFError, BadZipFile),
        np.load(io.BytesIO(path.read_bytes())) as stored,
    ):
        return RunTally(*(stored[name] for name in RunTally._fields))
    found, data = _count(evaluation), io.BytesIO()
    np.savez(data, **found._asdict())
    with suppress(CorefscopeError):  # A cache that cannot be written only costs time.
        write_atomic(path, data.getvalue())
    return found


def _count(evaluation: Evaluation) -> RunTally:
    errors: list[int] = []
    documents, mentions, owners, unmatched = [], [], [], []
    for position, (key, diagnosis) in enumerate(evaluation.diagnoses.items()):
        one_sided = set(chain(*diagnosis.gold)) ^ set(chain(*diagnosis.repaired))
        unmatched += [code_of((key, span)) for span in one_sided]
        for error in diagnosis.errors:
            same = comparison_key(error)
            mentions += [code_of((key, span)) for span in same[1]]
            owners += [len(errors)] * len(same[1])
            documents.append(position)
            errors.append(code_of((key, same)) + _TYPE_NUMBERS[error.type])
    columns = errors, documents, mentions, owners, unmatched
    return RunTally(evaluation.counts.values, *(np.array(each, np.int64) for each in columns))


def _key(evaluation: Evaluation) -> str:
    syntax, predictions = evaluation.syntax, evaluation.run.predictions
    # Whether the documents were narrowed shows in the documents themselves.
    scoring = evaluation.scoring.signature(documents="")
    key = blake2b(ascii((_FORMAT_VERSION, ROWS, scoring, is_corefud(evaluation.gold))).encode())
    # Runs that are evaluated together share their syntax, and so digest the gold once.
    digests = _gold_digests.setdefault(syntax, {})
    for document in evaluation.gold.documents:
        if document.key not in digests:
            layers = [getattr(document, field.name) for field in fields(document)]
            layers += [syntax.source_of(document.key), _parser(syntax.language(document.key))]
            digests[document.key] = blake2b(ascii(layers).encode()).digest()
        found = predictions.get(document.key)
        key.update(digests[document.key] + (_spelt(found).encode() if found else b"none"))
    return key.hexdigest()[:32]


@cache
def _parser(language: str) -> tuple[str, str, str | None]:
    model = spacy_parser.installed_model(language or "en")
    return language, model, model and spacy_parser.model_version(model)


def _spelt(prediction: Prediction) -> str:
    """JSON spells spans many times faster than `repr`, but only as pairs."""
    spans = enumerate(chain(*prediction.entities))
    more = [(at, span) for at, span in spans if isinstance(span, Mention)]
    return json.dumps(prediction.entities) + ascii((more, prediction.heads))
