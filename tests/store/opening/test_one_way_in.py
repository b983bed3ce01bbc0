"""The commands, the API and the dashboard open the same files to the same figures."""

import json
import warnings

import pytest

import corefscope
from corefscope.options import ReadOptions, Scoring
from corefscope_dashboard import selection, sources
from support.stores import lines_of, write

# The system finds one of each document's two entities: in every metric P = 1 and R = 1/2.
HALF = 2 / 3


def files(folder):
    return write(folder / "gold.jsonl", lines_of("goat", "clock")), system(folder)


def system(folder):
    return write(folder / "out.jsonl", lines_of("goat", "clock", entities=slice(1)))


def folder_with_splits(folder):
    write(folder / "gold" / "train.jsonl", lines_of("ferry"))
    write(folder / "gold" / "dev.jsonl", lines_of("goat", "clock"))
    return folder / "gold", system(folder)


def folders_of_documents(folder):
    for key in ("goat", "clock"):
        write(folder / "gold" / f"{key}.jsonl", lines_of(key))
        write(folder / "out" / f"{key}.jsonl", lines_of(key, entities=slice(1)))
    return folder / "gold", folder / "out"


def stored_corpus(folder):
    return "mine", system(folder)


@pytest.mark.parametrize("make", [files, folder_with_splits, folders_of_documents, stored_corpus])
def test_every_way_in_gives_the_same_figures(make, store, tmp_path, cli, monkeypatch):
    gold, out = map(str, make(tmp_path))
    printed = json.loads(cli("score", gold, out, "--json", "--singletons", "keep").out)
    with warnings.catch_warnings(action="ignore"):
        called = corefscope.evaluate(gold=gold, system=out, singletons="keep")
        loaded = corefscope.evaluate(gold=corefscope.load_corpus(gold), system=out)
    launch = sources.Launch(gold, [out], Scoring("keep"), ReadOptions())
    monkeypatch.setattr(sources, "launch", launch)
    (shown,) = selection.select(sources.launched_source(), ["out"], launch.scoring).evaluations

    assert printed["conll_f1"] == pytest.approx(HALF)
    assert called.conll_f1 == loaded.conll_f1 == shown.conll_f1 == printed["conll_f1"]
    assert called.signature == shown.signature == printed["signature"]
    assert list(called.warnings) == list(shown.warnings) == printed["warnings"]


def test_a_file_with_both_sides_opens_in_the_dashboard_too(home, tmp_path, cli, monkeypatch):
    records = map(json.loads, lines_of("goat", "clock").splitlines())
    lines = (json.dumps(r | {"predicted_clusters": r["clusters"][:1]}) + "\n" for r in records)
    both = str(write(tmp_path / "both.jsonl", "".join(lines)))
    monkeypatch.setattr(sources, "launch", sources.Launch(both))
    (shown,) = selection.select(sources.launched_source(), ["both"], Scoring()).evaluations
    assert shown.conll_f1 == json.loads(cli("score", both, "--json").out)["conll_f1"]
    assert shown.conll_f1 == pytest.approx(HALF)


def test_json_gives_each_warning_as_data_too(home, tmp_path, cli):
    gold = write(tmp_path / "gold.jsonl", lines_of())
    record = json.loads(cli("score", gold, system(tmp_path), "--json").out)
    assert record["notices"] == [{"code": "missing_documents", "count": 1, "example": "ferry"}]
    assert "lacks 1 gold document" in record["warnings"][0]
