import gzip
import subprocess
import sys
import zlib

import pytest

from corefscope.formats import Upload, describe, limits, read_corpus, text_document
from corefscope.formats.records.word_counts import has_too_many_words
from corefscope.problems import InputError
from support.format_samples import CONLL, SAMPLES, WITH_TEXT

UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)
from corefscope.formats import read_corpus
from corefscope.problems import InputError
for path in sys.argv[1:]:
    try:
        read_corpus(path)
    except InputError as error:
        print(error.cause)
"""


def packed(start, piece, times):
    """Gzip members follow one another, so a huge file takes no time to make."""
    return gzip.compress(start.encode()) + gzip.compress(piece.encode(), 1) * times


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_the_real_limits_refuse_under_a_cap_of_2_gb(saved):
    large = saved(CONLL)
    with large.open("r+b") as file:
        file.truncate((1 << 30) + 1)
    paths = [
        large,
        saved(packed(CONLL, "\n" * (1 << 20), 3000)),
        saved(packed("#begin document\n", "word\t-\n" * 100_000, 100)),
        saved(packed('{"sentences": [["a"', ', "word"' * 100_000, 500)),
        saved(packed('{"text": "', "word " * 100_000, 500)),
        saved('{"clusters": ' + "[" * 1_000_000),
    ]
    command = [sys.executable, "-c", UNDER_A_CAP, *paths]
    causes = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    named = ["1 GiB", "1 GiB", *["2,000,000 words"] * 3, "64 levels"]
    assert all(f"limit of {limit}" in cause for limit, cause in zip(named, causes, strict=True))


def test_an_upload_has_a_lower_limit():
    with pytest.raises(InputError, match=r"big\.gz: is over the limit of 200 MB for an upload"):
        describe(Upload("big.gz", packed(CONLL, "\n" * 1_000_000, 200)))


def test_a_docbin_is_measured_after_decompression(saved, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 5000)
    with pytest.raises(InputError, match="limit of 5,000 bytes"):
        read_corpus(saved(zlib.compress(b"\x89\xa5attrs" + bytes(5000))))


@pytest.mark.parametrize("format", SAMPLES)
def test_every_reader_counts_words(format, saved, monkeypatch):
    path = saved(SAMPLES[format])
    monkeypatch.setattr(limits, "DOCUMENT_WORDS", 9)
    with pytest.raises(InputError, match="limit of 9 words"):
        read_corpus(path)


@pytest.mark.parametrize("format", ["jsonlines", "fastcoref", "corenlp", "huggingface"])
def test_json_is_measured_before_it_is_decoded(format, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_WORDS", 4)
    assert has_too_many_words(SAMPLES[format][:-5], 0)
    monkeypatch.setattr(limits, "DOCUMENT_WORDS", 10)
    assert not has_too_many_words(SAMPLES[format] * 5, 0)


def test_plain_text_counts_words(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_WORDS", 3)
    assert len(text_document("d", "Go home.").words) == 3
    with pytest.raises(InputError, match="limit of 3 words"):
        text_document("d", "Don't go.")


def test_64_levels_of_json_are_read_and_65_are_not(saved):
    def nested(levels):
        return saved(
            f'{{"x": {"[" * (levels - 1)}{"]" * (levels - 1)}, {WITH_TEXT["maverick"][1:]}'
        )

    assert read_corpus(nested(64)).documents
    with pytest.raises(InputError, match="64 levels"):
        read_corpus(nested(65))
