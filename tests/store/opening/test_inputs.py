"""From names, files and folders to a gold corpus and its runs."""

import gzip
from dataclasses import replace

import pytest

from corefscope.documents import clustering
from corefscope.options import ReadOptions
from corefscope.problems import CorefscopeError, Notice
from corefscope.store import open_inputs
from support.stores import document, lines_of, small_corpus, small_run, write


def test_a_system_file_that_covers_one_split_makes_it_the_gold(store, tmp_path):
    gold, (run,) = open_inputs("mine", [write(tmp_path / "out.jsonl", lines_of("goat", "clock"))])
    assert (gold.label, run.split, run.warnings) == ("mine:dev", "dev", ())
    assert "mine:dev is the gold" in gold.warnings[0]


def test_a_run_on_the_whole_corpus_is_narrowed_to_a_split(store):
    store.save_run(small_run())
    assert open_inputs("mine:dev", ["system"])[1] == [small_run(split="dev")]


@pytest.mark.parametrize(
    "warning",
    [
        Notice(
            "stored", "out.jsonl: the offsets look off by one: 0% of the mentions are the gold's"
        ),
        Notice("mentions_rarely_match", "The offsets likely count by sentence.", flags="Check it."),
    ],
)
def test_a_run_that_was_stored_with_shifted_offsets_is_scored_only_leniently(store, warning):
    sound = small_run(notices=(warning,))
    assert open_inputs("mine", [sound])[1] == [sound]
    late = {
        key: replace(found, entities=clustering([[(a + 1, b + 1) for a, b in found.entities[0]]]))
        for key, found in sound.predictions.items()
    }
    stored = replace(sound, predictions=late)
    store.save_run(stored)
    assert store.load_run("system", "mine") == stored
    with pytest.raises(CorefscopeError, match=r"system: the offsets are shifted.* --lenient"):
        open_inputs("mine", ["system"])
    [accepted] = open_inputs("mine", ["system"], options=ReadOptions(lenient=True))[1]
    assert accepted.predictions == stored.predictions
    assert open_inputs("mine", [accepted])[1] == [accepted]


def test_a_stored_run_is_refused_on_a_gold_with_a_copy_or_a_changed_document(store):
    copy = replace(document("goat"), key="goat#2")
    changed = replace(document("goat"), key="goat_0", words=document("goat").words[:-1])
    for odd, cause in (((document("goat"), copy), "has twice"), ((changed,), "other words")):
        gold = replace(small_corpus(), documents=(document("ferry"), document("clock"), *odd))
        with pytest.raises(CorefscopeError, match=cause):
            open_inputs(gold, [small_run()])


def test_a_document_without_a_prediction_is_named(store):
    store.save_run(small_run(keys=["ferry", "goat"]))
    gold, (run,) = open_inputs("mine", ["system"])
    assert len(gold.documents) == 3
    assert "without a prediction, scored as empty: clock" in run.warnings[0]


def test_another_warning_that_names_a_document_does_not_hide_that_it_is_missing(store):
    store.save_run(
        replace(small_run(keys=["ferry", "goat"]), notices=(Notice("odd", "clock.jsonl: odd."),))
    )
    assert (
        "without a prediction, scored as empty: clock"
        in open_inputs("mine", ["system"])[1][0].warnings[1]
    )


def test_a_stored_file_that_was_packed_is_recognised(store, tmp_path):
    packed = tmp_path / "system.json.gz"
    packed.write_bytes(gzip.compress(store.save_run(small_run()).read_bytes()))
    with pytest.raises(CorefscopeError, match=r"from a corefscope store\. .* unpacked"):
        open_inputs("mine", [packed])


def test_a_stored_run_is_found_for_a_gold_file_by_its_words(store, tmp_path):
    store.save_run(small_run(keys=["goat"]))
    file = write(tmp_path / "gold.jsonl", lines_of("goat").replace('"goat", "s', '"other", "s'))
    gold, (run,) = open_inputs(file, ["system"])
    assert list(gold.by_key) == ["other"]
    assert run.entities("other") == document("goat").entities[:1]


def test_a_run_made_on_other_words_is_refused(home):
    changed = replace(document("goat"), words=("Yes", *document("goat").words))
    with pytest.raises(CorefscopeError, match="made on other words than those of goat"):
        open_inputs(replace(small_corpus(), documents=(changed,)), [small_run()])


def test_a_path_wins_over_a_stored_name_with_a_warning(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "mine", lines_of("goat"))
    gold, _ = open_inputs("mine")
    assert list(gold.by_key) == ["goat"] and "both a path and a stored corpus" in gold.warnings[0]


def test_a_models_folder_does_not_hide_its_run(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "system" / "model.json", "{}")
    store.save_run(small_run())
    assert open_inputs("mine", ["system"])[1] == [small_run()]


def test_files_with_one_name_are_told_apart(store, tmp_path):
    a, b = (write(tmp_path / folder / "out.jsonl", lines_of()) for folder in "ab")
    assert [run.name for run in open_inputs("mine", [a, b, b])[1]] == ["a-out", "b-out", "b-out-2"]


@pytest.mark.parametrize(
    ("gold", "system", "message"),
    [
        ("mien", "system", "mien is not a file, a folder or a stored corpus. Stored corpora: mine"),
        ("mine", "sytsem", "sytsem is not a file or a folder. .* Its runs: system"),
        ("litbank", "system", "Run: corefscope fetch litbank"),
        ("", "system", "is not a file"),
    ],
)
def test_a_mistyped_name_lists_the_choices(store, gold, system, message):
    store.save_run(small_run())
    with pytest.raises(CorefscopeError, match=message):
        open_inputs(gold, [system])
