import json
import os
import shutil

import pytest
import torch
from transformers import BertConfig, BertModel

from corefscope.documents import Document
from corefscope.neural.devices import choose_runtime
from corefscope.neural.encoding import pretrained
from corefscope.neural.encoding.encoder import Encoder
from corefscope.neural.model import load_model
from corefscope.neural.settings import EncoderSettings
from corefscope.neural.training.loop import train
from corefscope.problems import CorefscopeError
from support.tiny_models import tiny_recipe, toy_corpus

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "The", "the", "Anna", "anna"]
SHAPE = {
    "vocab_size": 28996,
    "hidden_size": 8,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 8,
    "max_position_embeddings": 64,
    "type_vocab_size": 2,
}


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)


def _spanbert(folder, *, own_release, vocabulary):
    """Half-precision weights under `bert.`, with no pooler, in torch's older format."""
    torch.manual_seed(0)
    network = BertModel(BertConfig(**SHAPE), add_pooling_layer=False).half().float().eval()
    folder.mkdir()
    weights = {f"bert.{name}": tensor.half() for name, tensor in network.state_dict().items()}
    torch.save(weights, folder / "pytorch_model.bin", _use_new_zipfile_serialization=False)
    config = SHAPE | ({} if own_release else {"model_type": "bert"})
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
    if vocabulary:
        (folder / "vocab.txt").write_text("\n".join(PIECES), encoding="utf-8")
    return network


def _encoder(folder):
    return Encoder(EncoderSettings(str(folder), 32), choose_runtime("cpu", frozen=False))


@pytest.mark.parametrize(
    ("own_release", "vocabulary"), [(True, False), (True, True), (False, True)]
)
def test_spanbert_loads_in_either_layout_with_a_cased_vocabulary(
    tmp_path, monkeypatch, own_release, vocabulary
):
    _spanbert(tmp_path / "bert-cased", own_release=False, vocabulary=True)
    monkeypatch.setattr(pretrained, "_BERT_CASED", str(tmp_path / "bert-cased"))
    network = _spanbert(tmp_path / "spanbert", own_release=own_release, vocabulary=vocabulary)
    encoder = _encoder(tmp_path / "spanbert")
    features = encoder.features(encoder.split(Document("d", ("The", "Anna", "the"))))
    expected = network(torch.tensor([[2, 5, 7, 6, 3]])).last_hidden_state[0]
    torch.testing.assert_close(features, expected)

    recipe = tiny_recipe(tmp_path / "spanbert", "training.epochs=1", frozen=False)
    train(recipe, training=toy_corpus(1), dev=None, folder=tmp_path / "model")
    tuned = load_model(tmp_path / "model").encoder
    assert tuned.split(Document("d", ("The", "Anna")))[0].ids == (2, 5, 7, 3)


def test_without_the_hub_it_says_which_vocabulary_to_add(tmp_path, monkeypatch):
    monkeypatch.setattr(pretrained, "_BERT_CASED", "nobody/cased")
    _spanbert(tmp_path / "spanbert", own_release=True, vocabulary=False)
    with pytest.raises(CorefscopeError, match=r"beside it: vocab\.txt of nobody/cased"):
        _encoder(tmp_path / "spanbert")


def _changed(encoder, tmp_path, **changes):
    folder = shutil.copytree(encoder, tmp_path / "changed")
    config = json.loads((folder / "config.json").read_bytes()) | changes
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
    return folder


@pytest.mark.parametrize("name", ["model.safetensors", "pytorch_model.bin"])
@pytest.mark.parametrize("kept", [0, 5000, "a pointer"])
def test_damaged_weights_are_refused(encoder, tmp_path, name, kept):
    folder = tmp_path / "damaged"
    if name == "model.safetensors":
        shutil.copytree(encoder, folder)
    else:
        _spanbert(folder, own_release=True, vocabulary=True)
    whole = (folder / name).read_bytes()
    (folder / name).write_bytes(b"version 1\nsize 3\n" if kept == "a pointer" else whole[:kept])
    with pytest.raises(CorefscopeError, match="damaged cannot be read: the file is cut short"):
        _ = _encoder(folder).network


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"intermediate_size": 10}, r"gives encoder\.layer\.0\.intermediate\.dense\.bias another"),
        ({"vocab_size": 10}, "vocabulary in .* is another encoder's"),
    ],
)
def test_files_of_two_encoders_in_one_folder_are_refused(encoder, tmp_path, change, cause):
    with pytest.raises(CorefscopeError, match=cause):
        _ = _encoder(_changed(encoder, tmp_path, **change)).network


def test_an_encoders_own_code_is_refused_without_asking(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda *_: "y")
    folder = _changed(encoder, tmp_path, model_type="own", auto_map={"AutoConfig": "own.Config"})
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')", encoding="utf-8")
    with pytest.raises(CorefscopeError, match="custom code"):
        _encoder(folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("key", ["attn_implementation", "_attn_implementation"])
def test_no_kernel_is_fetched_even_if_the_configuration_names_one(encoder, tmp_path, key):
    network = _encoder(_changed(encoder, tmp_path, **{key: "nobody/attention"})).network
    assert (network.config._attn_implementation, network.use_kernels) == ("sdpa", False)


def test_the_hub_is_not_asked_to_convert_weights(encoder, monkeypatch):
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    load, seen = pretrained.AutoModel.from_pretrained, []

    def spy(*arguments, **options):
        seen.append(os.environ.get("DISABLE_SAFETENSORS_CONVERSION"))
        return load(*arguments, **options)

    monkeypatch.setattr(pretrained.AutoModel, "from_pretrained", spy)
    assert _encoder(encoder).network
    assert seen == ["1"]
