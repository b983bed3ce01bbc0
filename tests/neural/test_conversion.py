import json
import pickle

import pytest
import torch

from corefscope.documents import clustering
from corefscope.formats import read_corpus
from corefscope.neural.conversion import _recipe, convert_checkpoint
from corefscope.neural.model import load_model
from corefscope.neural.prediction import predict_run
from corefscope.neural.training.loss import batch_labels, batch_loss


@pytest.fixture
def case(shared):
    return shared("cases/hoi-checkpoint")


@pytest.fixture
def convert(cli, case, tmp_path):
    """Converts the case's checkpoint with some weights added, replaced or (None) taken out."""

    def run(changes=None, settings=None):
        weights = torch.load(case / "model.bin", weights_only=True) | (changes or {})
        torch.save({k: v for k, v in weights.items() if v is not None}, tmp_path / "model.bin")
        options = ["--encoder", case / "encoder", "--out", tmp_path / "converted"]
        if settings is not None:
            (tmp_path / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
            options += ["--settings", tmp_path / "settings.json"]
        return cli("convert-checkpoint", tmp_path / "model.bin", *options)

    return run


def _gate():
    torch.manual_seed(0)
    return {"gate_ffnn.weight": torch.randn(116, 232) / 5, "gate_ffnn.bias": torch.randn(116)}


def test_a_converted_checkpoint_gives_coref_hois_own_output(case, tmp_path):
    _, assumed = convert_checkpoint(
        case / "model.bin", str(case / "encoder"), tmp_path, case / "settings.json"
    )
    assert not assumed
    model, gold = load_model(tmp_path, device="cpu"), read_corpus(case / "gold.conll")
    run = predict_run(model, gold)
    lines = (case / "expected.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) == len(gold.documents) > 1
    for expected in map(json.loads, lines):
        document = gold.by_key[expected["doc_key"]]
        passage = model.passage(document)
        assert list(passage.sizes) == expected["segment_lengths"]
        with torch.no_grad():
            features = model.encoder.encode(passage.segments)
            spans = model.head([passage], features).spans
            settings = model.card.recipe.training
            labels = batch_labels([passage], [document.entities])
            loss = batch_loss(model.head, [passage], features, [labels], settings)
        assert spans.tolist() == expected["top_spans"]
        assert float(loss) == pytest.approx(expected["loss"], abs=1e-4)
        found = run.predictions[document.key].detection.candidates
        assert [c.antecedent for c in found] == expected["antecedents"]
        mention_scores = [c.mention_score for c in found]
        assert mention_scores == pytest.approx(expected["mention_scores"], abs=1e-4)
        best_scores = [max(0, c.link_score) for c in found]
        assert best_scores == pytest.approx(expected["best_scores"], abs=1e-4)
        assert run.entities(document.key) == clustering(expected["clusters_in_words"])


def test_without_settings_it_says_what_it_assumed(convert, tmp_path):
    outcome = convert(_gate())
    assert outcome.status == 0
    assert "max_segment_len = 128" in outcome.err
    assert "higher_order = attended_antecedent" in outcome.err
    assert "entity_equalization" in outcome.err
    assert load_model(tmp_path / "converted").head.settings.refinements == 1
    assert "--overwrite" in convert().err


@pytest.mark.parametrize(
    ("changes", "settings", "message"),
    [
        ({"span_attn_ffnn.weight": torch.zeros(1, 116)}, None, "is span_clustering"),
        ({"cluster_score_ffnn.0.weight": torch.zeros(1)}, None, "is cluster_merging"),
        (_gate(), {"higher_order": "max_antecedent"}, "is max_antecedent"),
        (_gate(), {"higher_order": "entity_equalization"}, "is entity_equalization"),
        ({"emb_span_width.weight": None}, None, "use_features = false"),
        ({"coarse_bilinear.weight": None}, None, "not a coref-hoi model"),
        ({"coref_score_ffnn.0.weight": None}, None, "not a whole coref-hoi model"),
        ({"bert.embeddings.word_embeddings.weight": torch.zeros(9, 32)}, None, "does not fit"),
        (None, {"coref_depth": 2}, "does not fit"),
        (None, {"max_segment_len": "long"}, "max_segment_len must be a whole number"),
        (None, [128], "one JSON object"),
    ],
)
def test_other_checkpoints_are_refused_by_name(convert, tmp_path, changes, settings, message):
    outcome = convert(changes, settings)
    assert outcome.status == 2
    assert message in outcome.err
    assert not (tmp_path / "converted").exists()


@pytest.mark.parametrize(
    ("encoder", "length"), [("SpanBERT/spanbert-large-cased", 512), ("bert-large-cased", 384)]
)
def test_large_models_get_the_segments_of_coref_hois_configurations(case, encoder, length):
    weights = torch.load(case / "model.bin", weights_only=True)
    weights["mention_token_attn.weight"] = torch.zeros(1, 1024)
    weights["emb_segment_distance.weight"] = torch.zeros(3, 20)
    assert _recipe(weights, {}, encoder, None)[0].encoder.segment_length == length


class _Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_code_in_a_checkpoint_is_never_run(cli, encoder, tmp_path):
    (tmp_path / "model.bin").write_bytes(pickle.dumps(_Trap(tmp_path / "ran"), protocol=2))
    options = ("--encoder", encoder, "--out", tmp_path / "out")
    assert "more than weights" in cli("convert-checkpoint", tmp_path / "model.bin", *options).err
    assert not (tmp_path / "ran").exists()
