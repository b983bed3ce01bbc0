import os
from dataclasses import replace

import pytest

from corefscope.options import Scoring
from corefscope.problems import CorefscopeError
from corefscope_dashboard import selection, sources
from support.awkward import awkward_inputs, write_jsonlines
from support.odd_store import fill_store

# MUC, B³ and CEAF-e all give the first awkward run a precision of 1 and a recall of 7/8.
GOOD = 14 / 15


@pytest.fixture
def store(home):
    return fill_store(home)


def stored(label):
    return next(source for source in sources.stored_sources() if source.label == label)


def scores(source, names):
    return {e.run.name: e.conll_f1 for e in selection.select(source, names, Scoring()).evaluations}


def test_an_oracle_is_offered_last_and_never_by_default(store):
    assert list(stored("odd").runs)[-1] == "helped"
    assert set(stored("odd").default_runs) == {"good", "poor", "torn"}


def test_an_empty_store_opens_on_the_sample_with_both_models(home):
    source = sources.default_source(sources.stored_sources())
    assert (source.label, source.default_runs) == ("sample", ("bert-base", "roberta-base"))


@pytest.mark.parametrize("damage", ["in the middle", "at the start"])
def test_a_damaged_run_is_reported_and_the_others_open(store, damage):
    if damage == "at the start":
        store.run_info("torn", "odd").path.write_bytes(b"\0\0")
    source = stored("odd")
    chosen = selection.select(source, source.default_runs, Scoring())
    assert [run.name for run in chosen.systems] == ["good", "poor"]
    assert [notice for notice in chosen.notices if "torn.json" in notice.text]


def test_a_stored_run_that_changes_is_scored_again(store):
    assert scores(stored("odd"), ["good"]) == {"good": pytest.approx(GOOD)}
    store.save_run(replace(store.load_run("exact", "odd-too"), name="good", corpus="odd"), True)
    assert scores(stored("odd"), ["good"]) == {"good": 1}


def test_a_file_is_read_again_even_with_its_old_size_and_date(store, tmp_path, monkeypatch):
    gold, (good, _) = awkward_inputs()
    path = write_jsonlines(tmp_path / "out.jsonlines", gold, good)
    monkeypatch.setattr(sources, "launch", sources.Launch("odd", [str(path)]))
    assert scores(sources.launched_source(), ["out"]) == {"out": pytest.approx(GOOD)}

    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"[7, 7]", b"[8, 8]"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert scores(sources.launched_source(), ["out"])["out"] < GOOD - 0.01

    path.write_text("{", encoding="utf-8")
    with pytest.raises(CorefscopeError, match=r"out\.jsonlines"):
        sources.launched_source()


def test_the_same_choice_is_computed_once(store):
    first, again, other = (
        selection.select(stored("odd"), ["good"], Scoring(p)) for p in ("auto", "auto", "keep")
    )
    assert first is again
    assert [chosen.evaluations[0].singletons for chosen in (first, other)] == ["drop", "keep"]
