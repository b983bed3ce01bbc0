"""Several members, and the encoder's own attention as evidence for links."""

import pytest
import torch
from transformers import AutoModel, DistilBertConfig, DistilBertModel

from corefscope.documents import Document
from corefscope.neural.coarse_to_fine.linker import Links, voted
from corefscope.neural.devices import choose_runtime
from corefscope.neural.encoding.encoder import Encoder
from corefscope.neural.encoding.features import feature_file
from corefscope.neural.model import load_model
from corefscope.neural.prediction import predict_run, run_f1
from corefscope.neural.training.loop import train
from corefscope.problems import CorefscopeError
from support.tiny_models import tiny_encoder, tiny_recipe, toy_corpus


def frozen(folder, *changes):
    return Encoder(tiny_recipe(folder, *changes).encoder, choose_runtime("cpu", frozen=True))


@torch.no_grad()
def test_the_features_give_back_the_encoders_own_attention(tmp_path):
    network = AutoModel.from_pretrained(tiny_encoder(tmp_path), attn_implementation="eager")
    for layer in network.encoder.layer:  # Or all words get much the same attention.
        layer.attention.self.query.weight.mul_(100)
    network.save_pretrained(tmp_path)
    reader = frozen(tmp_path, "encoder.layers=[0]", 'encoder.attention=["2:2", "1:1", "2:1"]')
    (segment,) = reader.split(Document("d", ("Anna", "found", "the", "lamp", "she", "sold")))

    queries, keys = reader.features([segment])[:, 1:].float().view(6, 2, 3, 16).permute(1, 2, 0, 3)
    layers = network(torch.tensor([segment.ids]), output_attentions=True).attentions
    expected = torch.stack([layers[1][0, 1], layers[1][0, 0], layers[0][0, 0]])[:, 1:-1, 1:-1]
    expected /= expected.sum(2, keepdim=True)
    assert expected.max() > 0.5
    torch.testing.assert_close((queries @ keys.mT / 4).softmax(2), expected, atol=0.01, rtol=0)


def test_a_vote_is_the_mean_of_the_members_probabilities():
    def opinion(antecedents, odds):
        return Links(torch.tensor(antecedents), torch.tensor(odds).log())

    first = opinion([[0, 1], [0, 1]], [[0.0, 0.0], [6.0, 3.0]])  # 10% none, 60%, 30%
    second = opinion([[0, 1], [2, 1]], [[0.0, 0.0], [1.0, 2.0]])  # 25% none, 25%, 50%
    links = voted([first, second], 4)
    assert links.antecedents[1].tolist() == [1, 0]
    assert links.scores.exp().flatten().tolist() == pytest.approx([0, 0, 40 / 17.5, 30 / 17.5])


def test_every_member_learns_and_has_a_say(committee):
    model, corpus = load_model(committee, device="cpu"), toy_corpus(8)
    assert run_f1(predict_run(model, corpus), corpus) > 0.7
    passage = model.passage(corpus.documents[0])
    features = model.encoder.features(passage.segments)
    with torch.no_grad():
        together = model.head([passage], features).links.with_dummy().softmax(1)[:, 0]
        for member in model.head.members:
            member.linker.scorer.output.bias.sub_(50)  # It now links nothing.
            fewer = model.head([passage], features).links.with_dummy().softmax(1)[:, 0]
            assert 0.4 < (fewer - together).max() < 0.51
            together = fewer


def test_other_heads_or_members_are_another_job(encoder, committee):
    readers = [frozen(encoder, f"encoder.attention={names}") for names in ([], ["1:1"], ["1:2"])]
    model = load_model(committee, device="cpu")
    passage = model.passage(toy_corpus(1).documents[0])
    assert len({feature_file(reader, passage) for reader in readers}) == 3
    other = model.card.recipe.changed(["head.members=3"])
    with pytest.raises(CorefscopeError, match="other settings"):
        train(other, training=toy_corpus(8), dev=None, folder=committee)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ('encoder.attention=["0:1"]', "takes layers and heads from 1"),
        ('encoder.attention=["3:1"]', "asks for 3:1; the encoder has 2 layers of 2 heads"),
        ('encoder.attention=["1:3"]', "asks for 1:3.* none with --set"),
        ("head.members=0", "must be above 0"),
    ],
)
def test_impossible_settings_are_refused(encoder, change, message):
    with pytest.raises(CorefscopeError, match=message):
        frozen(encoder, change)


def test_an_encoder_of_another_build_is_refused(tmp_path):
    config = DistilBertConfig(vocab_size=99, dim=16, n_layers=2, n_heads=2, hidden_dim=16)
    DistilBertModel(config).save_pretrained(tiny_encoder(tmp_path))
    reader = frozen(tmp_path, 'encoder.attention=["1:1"]')
    with pytest.raises(CorefscopeError, match="built as BERT and RoBERTa are"):
        reader.features(reader.split(toy_corpus(1).documents[0]))
