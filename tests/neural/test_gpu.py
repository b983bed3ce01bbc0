"""The CUDA branches, on a simulated device."""

import random
import runpy
import subprocess
import sys
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import pytest
import torch
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from corefscope.documents import Corpus, Document
from corefscope.lab.measures.probe import Probe
from corefscope.neural.batching import span_scores
from corefscope.neural.model import load_model
from corefscope.neural.prediction import predict_run
from corefscope.neural.training import loop
from corefscope.neural.training.learner import Learner
from support.simulated_gpu import simulated_gpu
from support.tiny_models import tiny_recipe, toy_corpus, toy_document

SCRIPT = Path(__file__).parents[2] / "scripts" / "check_gpu.py"


@pytest.fixture(scope="module")
def tuned(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    changes = ("head.refinements=1", "head.max_antecedents=6")
    recipe = tiny_recipe(encoder, *changes, frozen=False)
    two = toy_corpus(2)
    documents = tuple(replace(d, genre=genre) for d, genre in zip(two.documents, "ab", strict=True))
    loop.train(
        recipe, training=replace(two, documents=documents), dev=toy_corpus(1, seed=4), folder=folder
    )
    return folder


@pytest.fixture(params=["compact", "committee", "tuned"])
def folder(request):
    return request.getfixturevalue(request.param)


def test_the_simulation_refuses_a_tensor_left_on_the_cpu_and_sees_waits():
    with simulated_gpu() as gpu:
        there = torch.ones(2, device="cuda") + torch.ones(2).to("cuda")
        assert (there.device.type, there[there > 0].tolist()) == ("cuda", [2, 2])
        assert gpu.waits == ["to cuda", "__getitem__", "tolist"]
        with pytest.raises(RuntimeError, match="found cuda and cpu"):
            there + torch.ones(2)


def test_documents_in_one_batch_get_what_each_gets_alone_on_the_cpu(folder, monkeypatch):
    monkeypatch.setattr("corefscope.neural.coarse_to_fine.linker.rows_per_chunk", lambda *_: 7)
    chance = random.Random(0)
    documents = [
        replace(toy_document(f"d{i}", chance, n_pairs), genre=chance.choice("ab"))
        for i, n_pairs in enumerate((1, 4, 2, 40, 3, 1, 5))
    ]
    documents[2:2] = [Document("empty", ()), Document("one", ("Anna",))]
    corpus = Corpus("mixed", tuple(documents))

    gold = Corpus("gold", tuple(replace(d, entities=d.entities or ()) for d in documents))

    def predict(device):
        model = load_model(folder, device=device, precision="float32").adjusted(window=100)
        model.head.link_bias.fill_(100)  # So that every best antecedent shows.
        probe, passes = Probe(gold, keeps_vectors=True), []
        model.head.linker.register_forward_hook(probe)
        model.head.register_forward_hook(lambda _, given, __: passes.append(len(given[0])))
        return predict_run(model, corpus), probe, passes, next(span_scores(model, documents))

    alone, alone_probe, alone_passes, alone_spans = predict("cpu")
    with simulated_gpu():
        batched, probe, passes, spans = predict("auto")
    assert batched.provenance.hardware == "Simulated GPU, float32"
    assert (set(alone_passes), passes[0], passes[-1]) == ({1}, 4, 3)
    assert all(alone.entities(f"d{i}") for i in range(7))
    assert spans == pytest.approx(alone_spans, abs=0.01)
    assert probe.correct_scores.value == pytest.approx(alone_probe.correct_scores.value, abs=0.01)
    assert probe.vectors["d5"] == pytest.approx(alone_probe.vectors["d5"], abs=0.01)
    for key in corpus.by_key:
        assert batched.entities(key) == alone.entities(key)
        ours, theirs = (run.predictions[key].detection.candidates for run in (batched, alone))
        assert [(c.span, c.antecedent) for c in ours] == [(c.span, c.antecedent) for c in theirs]
        expected = pytest.approx([c.link_score for c in theirs], abs=0.01)
        assert [c.link_score for c in ours] == expected


@pytest.mark.parametrize("n_documents", [1, 20])
def test_a_batch_waits_three_times_however_many_documents_it_has(folder, n_documents):
    """Once in transformers, which looks for padding; once to prune; once for the links."""
    with simulated_gpu() as gpu:
        model = load_model(folder)
        predict_run(model, toy_corpus(1))
        gpu.waits.clear()
        predict_run(model, toy_corpus(n_documents))
    assert len(gpu.waits) <= 4, gpu.waits  # The link bias is read once for the run.
    assert gpu.waits[-2:] == ["to cpu", "to cpu"]


def test_the_encoder_sees_few_shapes(tuned):
    shapes = set()
    with simulated_gpu():
        model = load_model(tuned)
        model.encoder.network.register_forward_pre_hook(
            lambda _, __, given: shapes.add(given["input_ids"].shape), with_kwargs=True
        )
        for n_pairs in range(1, 12):
            predict_run(model, toy_corpus(1, n_pairs=n_pairs))
    assert shapes == {(8, 32)}


@pytest.mark.parametrize("frozen", [True, False])
def test_training_runs_and_resumes_without_fetching_kernels(encoder, tmp_path, frozen):
    def stop(_):
        raise KeyboardInterrupt

    recipe = tiny_recipe(encoder, "head.refinements=1", "head.hidden_size=64", frozen=frozen)
    job = {"training": toy_corpus(2), "dev": toy_corpus(2, seed=1), "folder": tmp_path}
    with simulated_gpu():
        with pytest.raises(KeyboardInterrupt):
            loop.train(recipe, **job, observer=loop.Observer(epoch=stop))
        card = loop.train(recipe, **job)
        assert load_model(tmp_path).runtime.precision == ("float32" if frozen else "mixed")
    assert card.history[1].loss < card.history[0].loss


def test_the_gpu_check_runs_each_preset_and_fails_on_other_entities(capsys, monkeypatch):
    check = runpy.run_path(str(SCRIPT))
    arguments = ["--tiny", "--words", "100", "--steps", "1"]
    with simulated_gpu():
        assert check["main"](arguments) == 0
        printed = capsys.readouterr().out
        assert "Simulated GPU" in printed
        assert all(f"\n{name}: " in printed for name in check["preset_names"]())

        def shuffled(tensor, device):
            is_input = device.type != "cpu" and tensor.ndim == 2
            return (tensor.flip(0) if is_input else tensor).to(device)

        monkeypatch.setattr("corefscope.neural.encoding.encoder.send", shuffled)
        assert check["main"]([*arguments, "--preset", "cpu"]) == 1


def test_the_gpu_check_goes_on_after_a_preset_that_is_too_large(capsys, monkeypatch):
    def step(learner):
        if not learner.model.frozen:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return original(learner)

    original = Learner.step
    monkeypatch.setattr(Learner, "step", step)
    arguments = "--tiny --words 100 --steps 1 --device cpu --preset minilm --preset cpu".split()
    assert runpy.run_path(str(SCRIPT))["main"](arguments) == 1
    first, second = capsys.readouterr().out.split("\ncpu: ")
    assert "Out of memory" in first and "trains in float32" in second


def _with_requirements(*names):
    """Distributions, and all that installing them brings."""
    found, waiting = set(), list(names)
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found:
            found.add(name)
            needs = map(Requirement, metadata.requires(name) or ())
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return found


def test_the_gpu_check_needs_only_the_libraries_that_it_names():
    named = _with_requirements("torch", "transformers", "accelerate", "safetensors")
    absent = [
        module
        for module, owners in metadata.packages_distributions().items()
        if not {*named, "corefscope"} & set(map(canonicalize_name, owners))
        and module not in sys.stdlib_module_names
    ]
    assert {"scipy", "rapidfuzz", "platformdirs", "chardet", "pandas"} <= set(absent)
    code = f"import runpy, sys; sys.modules |= dict.fromkeys({absent}); "
    code += f"runpy.run_path({str(SCRIPT)!r}, run_name='__main__')"
    arguments = "--tiny --words 100 --steps 1 --preset cpu --device cpu".split()
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "words/s" in done.stdout
