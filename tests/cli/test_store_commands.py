"""`import`, `list` and `remove`. The tests of `fetch` are beside the store's."""

import json

import pytest

from corefscope.store import Store
from support.stores import SPLITS, contents, document, lines_of, own, small_corpus, small_run, write


@pytest.fixture
def files(tmp_path):
    return {split: write(tmp_path / f"{split}.jsonl", lines_of(*SPLITS[split])) for split in SPLITS}


@pytest.fixture
def output(cli, files, tmp_path):
    """A system's file for the dev split of the stored corpus `mine`."""
    splits = [f"--split={split}={file}" for split, file in files.items()]
    assert cli("import", "corpus", "--name", "mine", *splits, "--conventions", "GUM").status == 0
    return write(tmp_path / "my output.jsonl", lines_of(*SPLITS["dev"], entities=slice(1)))


def test_what_is_imported_scores_as_its_files_do(cli, files, output):
    imported = cli("import", "run", output, "--corpus", "mine")
    assert imported == (0, "Stored the run my output on mine:dev: 2 documents.\n", "")
    by_name = json.loads(cli("score", "mine:dev", "my output", "--json").out)
    by_file = json.loads(cli("score", files["dev"], output, "--json").out)
    assert by_name["metrics"] == by_file["metrics"]
    assert by_name["conll_f1"] == pytest.approx(2 / 3)  # Half the entities, each of them right.


def test_list_shows_corpora_runs_and_provenance(cli, output):
    about = ["--encoder", "spanbert", "--fine-tuned", "--training-data", "mine", "--seed", "0"]
    cli("import", "run", output, "--corpus", "mine", "--name", "c2f", *about)
    table = cli("list", "mine").out
    assert "train (1), dev (2)" in table and "fine-tuned spanbert encoder, trained on mine" in table
    listed = json.loads(cli("list", "mine", "--json").out)
    (corpus,), (run,) = listed["corpora"], listed["runs"]
    assert (corpus["words"], corpus["splits"]) == (28, {"train": 1, "dev": 2})
    assert (run["name"], run["split"], run["mentions"]) == ("c2f", "dev", 4)
    provenance = Store().load_run("c2f", "mine").provenance
    assert (provenance.seed, provenance.training_conventions) == (0, "gum")
    assert provenance.training_fingerprints == (document("ferry").fingerprint,)
    assert provenance.source == "my output.jsonl"


def test_training_data_may_be_a_file(cli, output, tmp_path):
    ferry = document("ferry")
    record = {"doc_key": "other", "sentences": [ferry.words], "clusters": [[[0, 0], [1, 1]]]}
    for name, text, seen in (("a", json.dumps(record), (ferry.fingerprint,)), ("b", "?", ())):
        (tmp_path / "train.jsonl").write_text(text)
        about = ["--name", name, "--training-data", tmp_path / "train.jsonl"]
        status, _, err = cli("import", "run", output, "--corpus", "mine", *about)
        assert status == 0 and ("cannot be read" in err) == (not seen)
        assert Store().load_run(name, "mine").provenance.training_fingerprints == seen


def test_training_data_is_found_however_it_is_given(cli, output, tmp_path):
    def imported(training_data):
        about = ["--name", "a", "--overwrite", "--training-data", training_data]
        status, _, err = cli("import", "run", output, "--corpus", "mine", *about)
        return status, err, set(Store().load_run("a", "mine").provenance.training_fingerprints)

    ferry, goat, clock = (document(key).fingerprint for key in ("ferry", "goat", "clock"))
    assert imported("Wikipedia, mine:train+dev") == (0, "", {ferry, goat, clock})
    assert goat in imported(write(tmp_path / "uncased.jsonl", lines_of("goat").lower()))[2]
    assert imported("Mine:Train (5 epochs)")[2] == {ferry}
    assert imported(f"mine: its first part, {tmp_path / 'uncased.jsonl'}")[2] >= {ferry, goat}
    assert "cannot be read" in imported(tmp_path / "lost.jsonl")[1]
    assert imported("mine:train + PreCo + dev") == (0, "", {ferry})
    for mistyped in ("mine:trian", "gum:trian"):
        status, err, _ = imported(mistyped)
        assert (status, "Choose from: train, dev" in err) == (2, True), mistyped
    status, err, _ = imported("LitBank")
    assert (status, "litbank had not been fetched" in err) == (0, True)
    for both in (
        "Mine train+dev",
        "mine train and dev sets",
        "mine:train, validation",
        "mine train/dev",
        "mine (all splits)",
    ):
        assert imported(both) == (0, "", {ferry, goat, clock}), both
    for only_train in (
        "mine training data",
        "mine texts; mine dev used for model selection",
        f"{tmp_path}/train.jsonl, evaluated on {tmp_path}/dev.jsonl",
        f"{tmp_path}/train.jsonl with early stopping on {tmp_path}/dev.jsonl",
    ):
        assert imported(only_train) == (0, "", {ferry}), only_train
    assert imported("mine best checkpoint") == (0, "", set())
    assert imported(f"{tmp_path}/train.jsonl {tmp_path}/dev.jsonl")[2] == {ferry, goat, clock}
    assert imported(f"{tmp_path}/d*.jsonl")[2] == {goat, clock}
    assert goat in imported(write(tmp_path / "raw/a.txt", " ".join(document("goat").words)))[2]
    assert "cannot be read" in imported(tmp_path / "trian")[1]


def test_an_import_says_how_much_of_the_training_data_it_knows(cli, output):
    for training_data, said in (
        ("mine:dev", "holds 2 of those"),
        ("mine:train+dve", "“dve” is not"),
        ("smaple", "No document of"),
    ):
        about = ["--corpus", "mine", "--overwrite", "--training-data", training_data]
        assert said in cli("import", "run", output, *about).out


def test_an_unfetched_corpus_is_known_by_its_documents_names(cli, tmp_path):
    text = lines_of("goat", "clock").replace('"goat", "sent', '"GUM_academic_art_0", "sent')
    file = write(tmp_path / "own.jsonl", text.replace('"clock", "sent', '"GUM_bio_byron", "sent'))
    assert cli("import", "corpus", file).status == 0
    for training_data, key in (("GUM", "goat"), ("ontogum:dev", "clock")):
        about = ["--corpus", "own", "--name", key, "--training-data", training_data]
        assert cli("import", "run", file, *about).err == ""
        seen = Store().load_run(key, "own").provenance.training_fingerprints
        assert seen == (document(key).fingerprint,)


def test_a_stored_training_corpus_is_known_in_another_case(cli, output, tmp_path):
    uncased = write(tmp_path / "uncased.jsonl", lines_of("goat").lower())
    assert cli("import", "corpus", uncased).status == 0
    about = ["--corpus", "mine", "--name", "a", "--training-data", "uncased"]
    assert cli("import", "run", output, *about).status == 0
    run = Store().load_run("a", "mine")
    assert [run.was_trained_on(document(key)) for key in ("goat", "clock")] == [True, False]


@pytest.mark.parametrize("training_data", ["OntoGUM", "ontogum:train"])
def test_a_training_split_that_was_not_fetched_is_not_taken_for_dev(training_data, cli, output):
    Store().save(small_corpus("ontogum", SPLITS["dev"], splits={"dev": SPLITS["dev"]}), [])
    about = ["--corpus", "ontogum", "--name", "a", "--training-data", training_data]
    status, _, err = cli("import", "run", output, *about)
    assert (status, err) == (0, "")
    assert Store().load_run("a", "ontogum").provenance.training_fingerprints == ()


def test_list_reports_a_damaged_run_beside_the_others(cli, output):
    path, _ = Store().save(None, [small_run("bad"), small_run("good")])
    path.write_bytes(path.read_bytes()[:-9])
    status, out, err = cli("list")
    assert status == 0 and "good" in out and "cannot be opened" in out
    assert "bad.json: this run is damaged (it is cut short)" in err


def test_an_import_overwrites_only_on_request(cli, files, output, home):
    cli("import", "run", output, "--corpus", "mine")
    before = contents(home)
    again = ("import", "corpus", files["train"], "--name", "mine")
    for command in (again, ("import", "run", output, "--corpus", "mine")):
        status, _, err = cli(*command)
        assert status == 2 and "--overwrite" in err
    assert contents(home) == before
    status, _, err = cli(*again, "--overwrite")
    assert status == 0 and "my output on mine:dev cannot be opened" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("corpus", "Give a file or a folder"),
        ("corpus absent.conll", "absent.conll"),
        ("corpus broken.jsonl", "broken.jsonl, line 2"),
        ("corpus dev.jsonl --name ../up", "cannot name a corpus"),
        ("corpus dev.jsonl --name sample", "comes with corefscope"),
        ("corpus --split dev=dev.jsonl", "needs --name"),
        ("corpus --name x --split dev.jsonl", "--split takes NAME=PATH"),
        ("corpus --name x --split a=dev.jsonl --split a=train.jsonl", "given twice"),
        ("run dev.jsonl --corpus yours", "Stored corpora: mine, sample"),
        ("run dev.jsonl --corpus mine:train", "no document in common"),
    ],
)
def test_a_bad_import_stores_nothing(cli, output, home, monkeypatch, arguments, message):
    monkeypatch.chdir(output.parent)
    write(output.with_name("broken.jsonl"), lines_of("goat") + '{"doc_key": ?}\n')
    before = contents(home)
    status, out, err = cli("import", *arguments.split())
    assert (status, out) == (2, "") and message in err
    assert contents(home) == before


def test_runs_chooses_another_store(cli, files, home, tmp_path):
    assert cli("import", "corpus", files["dev"], "--runs", tmp_path / "other").status == 0
    assert own(Store(tmp_path / "other").corpora()) == ["dev"] and not home.exists()


def test_remove_takes_only_what_is_named(cli, output, home):
    Store().save(None, [small_run(split="dev"), small_run(split="train"), small_run("single")])
    assert "Add --corpus" in cli("remove", "run", "system").err
    assert "There is no run 'absent'" in cli("remove", "run", "absent").err
    assert "--with-runs removes both" in cli("remove", "corpus", "mine").err
    assert cli("remove", "run", "single").out == "Removed the run single on mine.\n"
    assert cli("remove", "run", "system", "--corpus", "mine:dev").status == 0
    assert [run.split for run in Store().runs("mine")] == ["train"]
    assert cli("remove", "corpus", "mine", "--with-runs").status == 0
    assert contents(home) == {} and output.exists()
