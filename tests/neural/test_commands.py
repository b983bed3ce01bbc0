import errno
import json
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import torch

from corefscope.cli.model_options import progress_bar
from corefscope.formats import write_corpus
from corefscope.neural import catalog
from corefscope.neural.catalog import WEIGHTS, find_model, read_card
from corefscope.neural.coarse_to_fine.network import CoarseToFine
from corefscope.neural.model import load_model
from corefscope.neural.prediction import predict_run, run_f1
from corefscope.store import Store
from support.tiny_models import toy_corpus

STORY = "Anna found the lamp. Then she sold it. Tom wanted the old map. Then he painted it.\n"


def _files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.stat().st_size)
    return {path: path.read_bytes() for path in found}


def test_train_keeps_the_curve_and_caches_a_run_that_score_finds(cli, toy_file, tiny_options):
    outcome = cli("train", toy_file, "--name", "mine", *tiny_options())
    assert outcome.status == 0, outcome.err
    card = find_model("mine")
    best = max(epoch.dev_f1 for epoch in card.history)
    assert len(card.history) == 2
    assert card.scores == {"toy:held-out-0": pytest.approx(best)}
    assert f"{100 * best:.2f}" in cli("score", "toy:held-out-0", "mine", "--singletons", "drop").out
    again = cli("train", toy_file, "--name", "mine", *tiny_options()).out
    assert again == outcome.out.replace("Training", "Reopening the finished training of", 1)
    status, out, err = cli("train", toy_file, "--name", "mine", *tiny_options(), "--epochs", "3")
    assert (status, out, "other settings" in err) == (2, "", True)


def test_the_progress_bar_leaves_redirected_output_alone(capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")  # Rich takes standard error for a terminal.
    with progress_bar():
        print("Epoch 1")
    assert capsys.readouterr().out == "Epoch 1\n"


def test_one_command_trains_two_presets_and_opens_their_test_runs(
    cli, tmp_path, tiny_options, monkeypatch
):
    for seed, split in enumerate(("train", "dev", "test")):
        write_corpus(toy_corpus(2, seed, split), tmp_path / "data" / f"{split}.jsonlines")
    opened = {}
    monkeypatch.setattr(
        "corefscope.cli.analyse.dashboard.command", lambda **asked: opened.update(asked)
    )
    options = (*tiny_options(frozen=False), "--preset", "spanbert-base-128", "--dashboard")
    outcome = cli("train", tmp_path / "data", *options)
    assert outcome.status == 0, outcome.err
    names = ["bert-base-data", "spanbert-base-128-data"]
    assert (opened["gold"], opened["system"]) == ("data:test", names)
    for split in ("dev", "test"):
        whole = [run for run in Store().runs(f"data:{split}") if run.provenance.step is None]
        assert sorted(run.name for run in whole) == names


def test_each_epochs_dev_run_is_kept_with_its_step_and_system(cli, toy_file, tiny_options):
    def train(*options):
        outcome = cli("train", toy_file, "--name", "mine", *tiny_options(), *options)
        assert outcome.status == 0, outcome.err
        return {r.name: (r.provenance.system, r.provenance.step) for r in Store().runs("toy")}

    epochs = {f"mine.epoch-{n}": ("toys", n) for n in (1, 2, 3, 4)}
    assert train("--epochs", 4, "--system", "toys") == {"mine": ("toys", None), **epochs}
    dev, card = Store().load_corpus("toy:held-out-0"), find_model("mine")
    assert card.provenance.system == "toys"
    assert len({epoch.dev_f1 for epoch in card.history}) > 1
    for epoch in card.history:
        run = Store().load_run(f"mine.epoch-{epoch.epoch}", dev.label)
        assert run_f1(run, dev) == pytest.approx(epoch.dev_f1)
        assert not any(found.detection for found in run.predictions.values())
    assert train("--epochs", 1, "--overwrite") == {"mine": ("", None), "mine.epoch-1": ("mine", 1)}


def test_another_run_is_not_replaced_by_an_epochs(cli, compact, toy_file, tiny_options):
    options = ("--dev", toy_file, "--name", "mine", *tiny_options())
    write_corpus(toy_corpus(2, seed=3, name="other"), other := toy_file.with_stem("other"))
    assert cli("predict", toy_file, "--model", compact, "--name", "mine.epoch-2").status == 0
    outcome = cli("train", other, *options)
    assert (outcome.status, "mine.epoch-2" in outcome.err, outcome.out) == (2, True, "")


def test_a_written_file_scores_as_the_cached_run(cli, compact, toy_file, tmp_path):
    assert cli("predict", toy_file, "--model", compact, "--out", tmp_path / "out.conll").status == 0
    assert not Store().runs("toy")
    assert cli("predict", toy_file, "--model", compact).status == 0
    written, cached = (
        json.loads(cli("score", toy_file, system, "--json", "--singletons", "drop").out)
        for system in (tmp_path / "out.conll", "compact")
    )
    assert written["conll_f1"] == cached["conll_f1"] > 0.7
    assert "--overwrite" in cli("predict", toy_file, "--model", compact).err
    assert "is the input" in cli("predict", toy_file, "--model", compact, "--out", toy_file).err


def test_plain_text_is_stored_with_its_run(cli, compact, tmp_path):
    (tmp_path / "story.txt").write_text(STORY, encoding="utf-16")
    outcome = cli("predict", tmp_path / "story.txt", "--model", compact)
    assert "Anna | she" in outcome.out
    assert Store().load_run("compact", "story").entities("story")[0] == ((0, 0), (6, 6))
    (tmp_path / "story.txt").write_text("Omar sold it.", encoding="utf-8")
    assert "another corpus" in cli("predict", tmp_path / "story.txt", "--model", compact).err


def test_an_edited_text_is_replaced_unless_another_run_needs_it(cli, compact, tmp_path):
    def predict(text, *options):
        (tmp_path / "story.txt").write_text(text, encoding="utf-8")
        return cli("predict", tmp_path / "story.txt", "--model", compact, *options)

    assert predict("Omar sold it.").status == predict(STORY, "--overwrite").status == 0
    assert Store().load_run("compact", "story").entities("story")[0] == ((0, 0), (6, 6))
    assert predict(STORY, "--name", "second").status == 0
    assert "remove corpus story --with-runs" in predict("Omar sold it.", "--overwrite").err
    assert Store().load_corpus("story").documents[0].words[0] == "Anna"


def test_a_stopped_training_says_so_when_used_and_resumed(cli, toy_file, tiny_options, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    train = ("train", toy_file, "--name", "mine", *tiny_options())
    predict = ("predict", toy_file, "--model", "mine", "--overwrite")
    with monkeypatch.context() as patch:
        patch.setattr("corefscope.cli.models.train._line", interrupt)
        assert cli(*train).status == 130
    assert "1 of its 2 epochs" in cli(*predict).err
    assert cli(*train).out.startswith("Resuming mine")
    assert cli(*predict).err == ""


def test_the_last_presets_encoder_is_checked_before_the_first_is_trained(cli, toy_file, encoder):
    options = ("--preset", "bert-base", "--preset", "cpu", "--set", "encoder.segment_length=72")
    outcome = cli("train", toy_file, "--encoder", encoder, *options)
    assert "asks for layer 11" in outcome.err
    assert not outcome.out


def test_another_encoder_of_the_same_width_is_refused(cli, compact, encoder, toy_file, tmp_path):
    copy = shutil.copytree(encoder, tmp_path / "copy")
    predict = ("predict", toy_file, "--model", compact, "--overwrite", "--encoder")
    assert cli(*predict, copy).status == 0
    for depth in (1, 3):
        config = json.loads((copy / "config.json").read_bytes()) | {"num_hidden_layers": depth}
        (copy / "config.json").write_text(json.dumps(config), encoding="utf-8")
        assert "Give a copy of" in cli(*predict, copy).err
    assert "There is no folder" in cli(*predict, tmp_path / "moved").err


def test_a_folder_named_as_a_stored_model_is_not_passed_over_in_silence(
    cli, home, compact, toy_file, tmp_path, monkeypatch
):
    shutil.copytree(compact, home / "models" / "twin")
    shutil.copytree(compact, tmp_path / "twin")
    monkeypatch.chdir(tmp_path)
    assert "write ./twin" in cli("predict", toy_file, "--model", "twin").err
    assert cli("predict", toy_file, "--model", "./twin", "--overwrite").err == ""


def test_the_users_encoder_is_not_written_over(cli, encoder, toy_file, tiny_options, tmp_path):
    own = shutil.copytree(encoder, tmp_path / "encoder")
    for command in (
        ("train", toy_file, *tiny_options(frozen=False)),
        ("convert-checkpoint", "model.bin", "--encoder", own),
    ):
        assert f"could write over {own}" in cli(*command, "--out", tmp_path).err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.txt", " \n", "there is no text"),
        ("prose.conll", STORY, "unknown format"),
        ("cut.txt", '{"sentences": [["Anna"', "--format text"),
    ],
)
def test_doubtful_input_is_refused(cli, compact, tmp_path, name, content, message):
    (tmp_path / name).write_text(content, encoding="utf-8")
    outcome = cli("predict", tmp_path / name, "--model", compact)
    assert (outcome.status, message in outcome.err) == (2, True)


@pytest.mark.parametrize("writes_that_fit", [0, 1])
def test_a_full_disk_leaves_the_store_as_it_was(
    cli, home, compact, toy_file, monkeypatch, writes_that_fit
):
    Store().save_corpus(replace(toy_corpus(1), name="other"))
    before, room = _files(home), iter(range(writes_that_fit))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    assert "No space left" in cli("predict", toy_file, "--model", compact).err
    assert _files(home) == before


def test_nothing_is_stored_until_the_prediction_is_whole(cli, home, compact, toy_file, monkeypatch):
    """So a kill at any earlier moment leaves no trace."""
    seen, read = [], CoarseToFine.read
    monkeypatch.setattr(CoarseToFine, "read", lambda *a: seen.append(_files(home)) or read(*a))
    assert cli("predict", toy_file, "--model", compact).status == 0
    assert seen == [{}] * 6


def test_running_out_of_memory_gets_advice(cli, compact, toy_file, tiny_options, monkeypatch):
    monkeypatch.setattr(CoarseToFine, "read", lambda *_: torch.empty(2**60, dtype=torch.uint8))
    assert "Out of memory. Close" in cli("predict", toy_file, "--model", compact).err
    assert "--gradient-checkpointing" in cli("train", toy_file, *tiny_options()).err
    monkeypatch.setattr(CoarseToFine, "to", lambda *_: torch.empty(2**60, dtype=torch.uint8))
    monkeypatch.setattr(CoarseToFine, "read", None)
    assert "Out of memory. Close" in cli("predict", toy_file, "--model", compact).err


def test_a_missing_extra_gets_the_install_command(cli, monkeypatch):
    monkeypatch.setattr(catalog, "find_spec", lambda _: None)
    for command in ("train x", "predict x", "convert-checkpoint x --encoder x --out x"):
        advice = cli(*command.split()).err.splitlines()[-1]
        python, *words = shlex.split(advice, posix=False)
        assert python.strip('"') == sys.executable
        assert words[:3] == ["-m", "pip", "install"]
        packages = [word.strip('"').partition(">")[0] for word in words[3:]]
        assert packages == ["accelerate", "safetensors", "torch", "transformers"]


def test_an_encoder_that_cannot_be_had_gets_advice(cli, toy_file, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    outcome = cli("train", toy_file, "--encoder", "nobody/nothing")
    assert "nobody/nothing is not a folder here and could not be downloaded" in outcome.err


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("model.json", b'"version": 3', b'"version": 4', "upgrade corefscope"),
        ("model.json", b'"hidden_size": 32', b'"hidden_size": 64', "does not fit"),
        ("model.json", b'"history"', b"", "not a model's description"),
        (WEIGHTS, b"dtype", b"", "Copy it again"),
    ],
)
def test_a_damaged_model_is_named(cli, compact, toy_file, tmp_path, file, old, new, message):
    path = shutil.copytree(compact, tmp_path / "copy") / file
    path.write_bytes(path.read_bytes().replace(old, new))
    outcome = cli("predict", toy_file, "--model", path.parent)
    assert str(path.parent) in outcome.err
    assert message in outcome.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "head.width=3"], "[head] has no 'width'"),
        (["--set", "head.dropout=1"], "below 1"),
        (["--set", "encoder.layers=[7]"], "asks for layer 7"),
        (["--preset", "gpu"], "The presets: bert-base, "),
        (["--name", "../up"], "cannot name a model"),
        (["--device", "tpu"], "Choose from: auto, cpu"),
    ],
)
def test_bad_options_say_what_is_allowed(cli, toy_file, tiny_options, options, message):
    assert message in cli("train", toy_file, *tiny_options(), *options).err


COMMAND_THAT_LISTS_ITS_LAST_THREADS = """
import atexit, pathlib
from corefscope.cli.main import main

names = pathlib.Path("/proc/self/task")
atexit.register(lambda: print("Threads:", *(name.read_text() for name in names.glob("*/comm"))))
main()
"""


def test_two_processes_share_an_odd_number_of_documents(home, tmp_path, tiny_options):
    """Five documents to train on and three to predict, by the launcher's usual variables."""
    dev = toy_corpus(3, seed=1, name="dev")
    write_corpus(toy_corpus(5), tmp_path / "train.jsonlines")
    write_corpus(dev, tmp_path / "dev.jsonlines")
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--standalone"]
    (tmp_path / "command.py").write_text(COMMAND_THAT_LISTS_ITS_LAST_THREADS, encoding="utf-8")
    command = ["command.py", "train", "train.jsonlines", "--dev", "dev.jsonlines"]
    options = ["--out", "shared", "--epochs", "8", "--device", "cpu", *tiny_options()]
    done = subprocess.run(
        [*launch, "--local-addr=127.0.0.1", *command, *options],
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    # A thread of gloo's that outlives Python aborts the process, though only now and then.
    assert done.stdout.count("Threads:") == 2
    assert "gloo_runloop" not in done.stdout
    assert done.stdout.count("Stored the run") == 1
    card = read_card(tmp_path / "shared")
    assert card.history[-1].loss < 0.8 * card.history[0].loss
    # In training each process scored its share with its own weights, which must be the saved ones.
    assert card.scores["dev"] == pytest.approx(max(epoch.dev_f1 for epoch in card.history))
    stored = Store().load_run("shared", "dev")
    alone = predict_run(load_model(tmp_path / "shared", device="cpu"), dev)
    assert stored.provenance.hardware.startswith("2 × ")
    assert list(stored.predictions) == list(dev.by_key)
    assert all(stored.entities(key) == alone.entities(key) != () for key in dev.by_key)
