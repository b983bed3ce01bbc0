import errno
import io
import itertools
import os
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from torch.nn.modules.module import register_module_forward_hook

from corefscope.neural.catalog import WEIGHTS, read_card
from corefscope.neural.devices import Runtime
from corefscope.neural.encoding.encoder import Encoder
from corefscope.neural.model import load_model
from corefscope.neural.prediction import predict_run, run_f1
from corefscope.neural.settings import load_recipe
from corefscope.neural.training import loop
from corefscope.neural.training.learner import (
    Learner,
    _write_state,
    new_card,
    read_state,
    seeded_model,
)
from corefscope.neural.training.loop import STATE, train
from corefscope.neural.training.splits import training_and_dev
from corefscope.problems import CorefscopeError
from support.tiny_models import tiny_recipe, toy_corpus

TRAIN, DEV = toy_corpus(3), toy_corpus(2, seed=1, name="dev")
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch sees no CUDA GPU")


def _weights(folder):
    return (folder / WEIGHTS).read_bytes()


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
def test_fine_tuning_overfits_a_few_documents(encoder, tmp_path, device):
    changes = (
        "training.epochs=30",
        "training.head_rate=3e-3",
        "head.dropout=0",
        "head.max_width=3",
    )
    recipe = tiny_recipe(encoder, *changes, "head.spans_per_word=0.8", frozen=False)
    few = toy_corpus(3, n_pairs=2)
    card = train(recipe, training=few, dev=None, folder=tmp_path, device=device)
    model = load_model(tmp_path, device=device)
    assert model.runtime.precision == ("mixed" if device == "cuda" else "float32")
    assert card.history[-1].loss < card.history[0].loss / 10
    assert run_f1(predict_run(model, few), few) > 0.9
    before = Encoder(recipe.encoder, model.runtime).network
    name = "encoder.layer.0.attention.self.query.weight"
    assert not torch.equal(model.encoder.network.get_parameter(name), before.get_parameter(name))


def test_gradient_checkpointing_computes_layers_again_to_the_same_end(encoder, tmp_path):
    runs, attention = [], []
    for choice in ("false", "true"):
        recipe = tiny_recipe(encoder, f"training.gradient_checkpointing={choice}", frozen=False)
        with register_module_forward_hook(lambda m, *_: attention.append(type(m).__name__)):
            train(recipe, training=TRAIN, dev=None, folder=tmp_path / choice, device="cpu")
        runs.append(attention.count("BertSelfAttention"))
        attention.clear()
    assert runs[1] == 2 * runs[0] > 0
    assert _weights(tmp_path / "true") == _weights(tmp_path / "false")


def _learner(recipe, precision):
    encoder = Encoder(recipe.encoder, Runtime(torch.device("cpu"), precision))
    return Learner(seeded_model(new_card(Path("toy"), recipe, TRAIN), encoder), TRAIN.documents)


@pytest.mark.parametrize("frozen", [True, False])
def test_mixed_precision_trains_every_weight(encoder, frozen):
    """Autocast keeps the weights that it casts, and the scan casts them without gradients."""
    learner = _learner(tiny_recipe(encoder, "head.refinements=1", frozen=frozen), "mixed")
    learner.step()
    stepped = {id(weight) for optimizer in learner.optimizers for weight in optimizer.state}
    assert stepped == set(map(id, learner.objective.parameters()))


def test_a_float32_job_resumes_in_float16(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(Runtime, "half_type", torch.float16)
    first, second = (_learner(tiny_recipe(encoder), each) for each in ("float32", "mixed"))
    first.step()
    first.save(tmp_path / STATE, {})
    second.restore(read_state(tmp_path / STATE))
    assert second.scaler.is_enabled()
    assert second.steps_done == 1


def test_the_state_is_written_a_tensor_at_a_time_and_a_full_disk_is_named(encoder, tmp_path):
    learner = _learner(tiny_recipe(encoder, "head.hidden_size=500", frozen=False), "float32")
    learner.step()
    learner.save(tmp_path / STATE, {})
    tracemalloc.start()
    learner.save(tmp_path / STATE, {})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / STATE).stat().st_size / 2

    class Full(io.BytesIO):
        def write(self, data):
            if self.tell() > 50_000:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    with pytest.raises(OSError, match="No space left"):
        _write_state(read_state(tmp_path / STATE), Full())


def test_a_diverged_training_is_an_error_and_not_a_loss_of_0(encoder, tmp_path):
    recipe = tiny_recipe(encoder, "training.head_rate=1e30", frozen=False)
    with pytest.raises(CorefscopeError, match="no longer numbers"):
        train(recipe, training=TRAIN, dev=None, folder=tmp_path, device="cpu")


@needs_cuda
def test_a_gpu_is_taken_and_agrees_with_the_cpu(compact):
    on_gpu, on_cpu = load_model(compact), load_model(compact, device="cpu")
    assert on_gpu.runtime.device.type == "cuda"
    found = [predict_run(model, DEV) for model in (on_gpu, on_cpu)]
    assert all(found[0].entities(key) == found[1].entities(key) for key in DEV.by_key)


def test_the_compact_head_learns_what_carries_over_to_new_documents(compact):
    unseen = toy_corpus(6, seed=5)
    assert run_f1(predict_run(load_model(compact), unseen), unseen) > 0.7


def test_the_saved_weights_are_those_of_the_best_epoch(encoder, tmp_path, monkeypatch):
    scores, saved = iter([0.2, 0.5, 0.3]), []
    monkeypatch.setattr(loop, "conll_f1", lambda **_: next(scores))
    recipe = tiny_recipe(encoder, "training.epochs=3", "training.link_biases=[1.5]")
    observer = loop.Observer(epoch=lambda _: saved.append(_weights(tmp_path)))
    train(recipe, training=TRAIN, dev=DEV, folder=tmp_path, observer=observer)
    card = read_card(tmp_path)
    assert [epoch.dev_f1 for epoch in card.history] == [0.2, 0.5, 0.3]
    assert card.best_epoch == 2
    assert saved[0] != saved[1] == saved[2]
    assert float(load_model(tmp_path).head.link_bias) == 1.5


class _Killed(BaseException):
    pass


@pytest.mark.parametrize("frozen", [True, False])
def test_killed_at_each_write_in_turn_it_ends_as_an_unbroken_run(
    encoder, tmp_path, monkeypatch, frozen
):
    recipe = tiny_recipe(encoder, "training.segments=1", frozen=frozen)
    job = {"training": toy_corpus(2), "dev": DEV, "device": "cpu"}
    unbroken = train(recipe, folder=tmp_path / "unbroken", **job)

    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_SAVES", -1)
    for kills in range(30):
        # An epoch ends in three writes: the weights, the card and the state.
        allowed, writes = (1, 2, 3)[kills % 3], itertools.count(1)

        def fsync(_, allowed=allowed, writes=writes):
            if next(writes) > allowed:
                raise _Killed

        monkeypatch.setattr(os, "fsync", fsync)
        try:
            resumed = train(recipe, folder=tmp_path / "broken", **job)
            break
        except _Killed:
            continue
    assert 4 <= kills < 29
    assert resumed.history == unbroken.history
    assert _weights(tmp_path / "broken") == _weights(tmp_path / "unbroken")
    assert not (tmp_path / "broken" / STATE).exists()


def test_another_job_needs_overwrite_and_another_seed_gives_other_weights(encoder, tmp_path):
    job = {"training": TRAIN, "dev": None, "folder": tmp_path}
    train(tiny_recipe(encoder), **job)
    first = _weights(tmp_path)
    with pytest.raises(CorefscopeError, match="--overwrite"):
        train(tiny_recipe(encoder, "training.seed=1"), **job)
    assert _weights(tmp_path) == first
    train(tiny_recipe(encoder, "training.seed=1"), overwrite=True, **job)
    assert _weights(tmp_path) != first


def test_a_corpus_without_splits_gets_a_seeded_one():
    corpus = toy_corpus(30)
    kept, held_out = training_and_dev(corpus, None, seed=0)
    assert (len(kept.documents), len(held_out.documents)) == (27, 3)
    assert kept.by_key.keys() | held_out.by_key.keys() == corpus.by_key.keys()
    backwards = replace(corpus, documents=corpus.documents[::-1])
    assert training_and_dev(backwards, None, seed=0)[1].by_key == held_out.by_key
    assert training_and_dev(corpus, None, seed=1)[1].by_key != held_out.by_key


def test_test_documents_are_not_trained_on_for_want_of_a_train_split():
    with pytest.raises(CorefscopeError, match="no train split"):
        training_and_dev(replace(TRAIN, splits={"test": tuple(TRAIN.by_key)}), None, seed=0)


def test_a_dev_document_in_the_training_data_is_an_error_under_any_key(encoder, tmp_path):
    dev = replace(DEV, documents=(replace(TRAIN.documents[1], key="renamed"),))
    with pytest.raises(CorefscopeError, match=r"also holds 1 dev document .* renamed"):
        train(tiny_recipe(encoder), training=TRAIN, dev=dev, folder=tmp_path)


@pytest.mark.parametrize(
    ("preset", "expected"),
    [
        ("bert-base", (128, 11, 1e-5, 2e-4)),
        ("spanbert-base-128", (128, 11, 2e-5, 1e-4)),
        ("spanbert-base", (384, 3, 2e-5, 1e-4)),
        ("spanbert-large", (512, 3, 1e-5, 3e-4)),
    ],
)
def test_presets_have_the_papers_settings(preset, expected):
    recipe = load_recipe(preset)
    head, plan = recipe.head, recipe.training
    assert (
        recipe.encoder.segment_length,
        plan.segments,
        plan.encoder_rate,
        plan.head_rate,
    ) == expected
    assert (head.max_width, head.spans_per_word, head.max_antecedents) == (30, 0.4, 50)
    assert (head.hidden_size, head.feature_size, head.dropout, plan.epochs) == (3000, 20, 0.3, 24)
    assert not recipe.encoder.frozen
