"""However a file was saved, it gives the clean file's result."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
from pathlib import Path

import pytest

from corefscope.documents import clustering
from corefscope.formats import ReadOptions, read_corpus, read_run, write_corpus
from corefscope.formats.records import objects as records
from corefscope.problems import InputError
from support.format_samples import CLUSTERS, CONLL, RECORDS, SAMPLES, TEXTS, record, texts

WAYS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "CRCRLF": lambda text: text.replace("\n", "\r\r\n"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 LE without a mark": lambda text: text.encode("utf-16-le"),
    "UTF-16 BE without a mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "no final newline": str.rstrip,
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n") + "\n\t\n",
    "trailing white space": lambda text: text.replace("\n", " \t\n"),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "title": lambda text: "Results of 3 May (final)\n" + text,
    "title with a tab": lambda text: "Results\tMay\n" + text,
    "title like a row": lambda text: "2024 (3)\n" + text,
    "comment": lambda text: "# made on Monday\n" + text,
    "code fence": lambda text: f"```text\n{text}```",
    "bzip2, least packed": lambda text: bz2.compress(text.encode(), 1),
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip of UTF-16": lambda text: gzip.compress(text.encode("utf-16")),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


@pytest.mark.parametrize("format", SAMPLES)
def test_saved_in_any_way(format, saved, gold):
    clean = read_corpus(saved(SAMPLES[format], name="x"))
    for way, save in WAYS.items():
        path = saved(save(SAMPLES[format]), name="x")
        # One accent is too little to detect a code page by.
        options = ReadOptions(encoding="cp1252" if way == "Windows-1252" else None)
        assert read_corpus(path, options) == clean, way
        run = read_run(path, gold=gold, options=options)
        assert run.entities("nw/ferry_0") == clustering(CLUSTERS), way


@pytest.mark.parametrize("buffer", [7, 1 << 22])
@pytest.mark.parametrize(
    "dump",
    [
        json.dumps,
        lambda objects: json.dumps(objects, indent=2),
        lambda objects: "\n".join(json.dumps(one, indent=4) for one in objects),
        lambda objects: "".join(f"\ufeff{json.dumps(one)},\n" for one in objects),
    ],
    ids=["array", "pretty array", "pretty objects", "joined files"],
)
def test_json_in_any_shape(dump, buffer, saved, monkeypatch):
    monkeypatch.setattr(records, "_BUFFER", buffer)
    for format, fields in RECORDS.items():
        corpus = read_corpus(saved(dump([fields, fields])))
        assert [texts(document) for document in corpus.documents] == [TEXTS, TEXTS], format


@pytest.mark.parametrize("suffix", ["conll", "conllu"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", "\t,;")
def test_saved_by_a_spreadsheet(separator, quoting, suffix, saved, tmp_path):
    said = record("d_0", 'She said " 1,000 ; # , " to her', [[[0, 0], [9, 9]], [[2, 7], [5, 5]]])
    plain = tmp_path / f"x.{suffix}"
    write_corpus(read_corpus(saved(said)), plain)
    rows = [line.split("\t") for line in plain.read_text(encoding="utf-8").splitlines()]
    width, sheet = max(map(len, rows)), io.StringIO()
    writer = csv.writer(sheet, delimiter=separator, quoting=quoting)
    writer.writerows(row + [""] * (width - len(row)) for row in rows)
    corpus = read_corpus(saved(sheet.getvalue().encode("utf-8-sig"), name="x.csv"))
    assert texts(corpus.by_key["d_0"]) == [["She", "her"], ['" 1,000 ; # , "', "#"]]
    assert corpus == read_corpus(plain)


@pytest.mark.parametrize("words", [['"Hi"', "there", "you"], ['"', '","', '"']])
def test_quotation_marks_that_no_spreadsheet_added_stay(words, saved):
    text = "".join(f"{word}\t(1)\n" for word in words)
    assert texts(read_corpus(saved(text)).documents[0]) == [words]


@pytest.mark.parametrize("format", ["conll", "corefud"])
def test_files_joined_without_their_final_newlines(format, saved):
    corpus = read_corpus(saved(SAMPLES[format].rstrip() * 2))
    assert [texts(document) for document in corpus.documents] == [TEXTS, TEXTS]


def test_a_folder(saved, tmp_path):
    saved(CONLL, name="dev/nw/one.conll")
    saved(gzip.compress(SAMPLES["allennlp"].encode()), name="dev/two.json.gz")
    saved("# Results\n\nThe output of our model (dev)\n", name="dev/README.md")
    saved(b"\x00\x01", name="dev/.DS_Store")
    corpus = read_corpus(tmp_path / "dev")
    assert (corpus.name, list(corpus.by_key)) == ("dev", ["nw/ferry_0", "two"])
    assert corpus.warnings == ("dev: skipped 1 file in no known format: README.md.",)


def test_a_damaged_file_in_a_folder_is_not_skipped(saved, tmp_path):
    saved(CONLL, name="dev/one.conll")
    saved(CONLL.replace("2)\n", "-\n", 1), name="dev/two.conll")
    with pytest.raises(InputError, match=r"two\.conll, line 5"):
        read_corpus(tmp_path / "dev")


def test_paths_that_lead_nowhere(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_corpus(tmp_path / "absent")
    with pytest.raises(InputError, match="holds no file"):
        read_corpus(tmp_path)


def test_compressed_and_cut_short(saved):
    with pytest.raises(InputError, match="damaged or cut off"):
        read_corpus(saved(gzip.compress(CONLL.encode())[:-20]))


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="no path leads to a pipe here")
def test_a_pipe():
    out, into = os.pipe()
    os.write(into, CONLL.encode())
    os.close(into)
    assert texts(read_corpus(f"/dev/fd/{out}").documents[0]) == TEXTS
    os.close(out)


def test_only_a_newline_ends_a_line(saved):
    words = ["a\u2028b", "c\x85d", "10\xa0000"]
    text = "#begin document\n" + "".join(f"{word}\t(1)\n" for word in words) + "#end document"
    assert texts(read_corpus(saved(text)).documents[0]) == [words]
    fields = {**record("d", "", [[[0, 0]]]), "sentences": [words]}
    assert read_corpus(saved(fields)).documents[0].words == tuple(words)
