"""The factorised, chunked network against the papers' equations, written out directly."""

from pathlib import Path

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from corefscope.neural.coarse_to_fine import detector, linker
from corefscope.neural.coarse_to_fine.detector import prune
from corefscope.neural.coarse_to_fine.reader import repeats
from corefscope.neural.devices import choose_runtime
from corefscope.neural.encoding.encoder import Encoder
from corefscope.neural.kernels.layers import Dense, Dropout, bucket
from corefscope.neural.kernels.quantisation import ByteLinear, quantise
from corefscope.neural.training.learner import new_card, seeded_model
from support.tiny_models import tiny_recipe, toy_corpus


def _random_pass(encoder, *changes, frozen):
    corpus = toy_corpus(1)
    recipe = tiny_recipe(encoder, *changes, frozen=frozen)
    reader = Encoder(recipe.encoder, choose_runtime("cpu", frozen=frozen))
    model = seeded_model(new_card(Path("random"), recipe, corpus), reader)
    for weight in model.head.parameters():
        nn.init.normal_(weight, std=0.1)
    passage = model.passage(corpus.documents[0])
    return model.head, model.head([passage], reader.encode(passage.segments))


@pytest.mark.parametrize("frozen", [True, False])
@torch.no_grad()
def test_the_scan_gives_each_span_the_score_of_its_whole_vector(encoder, monkeypatch, frozen):
    monkeypatch.setattr(detector, "rows_per_chunk", lambda *_: 7)
    head, found = _random_pass(encoder, frozen=frozen)
    encoded = found.encoded
    sentence, n_units = encoded.batch.sentence.tolist(), len(encoded.vectors)
    spans = torch.tensor(
        [
            (start, end)
            for start in range(n_units)
            for end in range(start, min(start + 5, n_units))
            if sentence[start] == sentence[end]
        ]
    )
    scan = head.detector.scan(encoded, 5)
    assert scan.isfinite().nonzero().cumsum(1).tolist() == spans.tolist()
    torch.testing.assert_close(scan[scan.isfinite()], head.detector(encoded, spans).scores)


@torch.no_grad()
def test_refined_links_follow_the_equations(encoder, monkeypatch):
    monkeypatch.setattr(linker, "rows_per_chunk", lambda *_: 3)
    changes = ("head.refinements=1", "head.max_antecedents=99")
    head, found = _random_pass(encoder, *changes, frozen=False)
    encoded, links = found.encoded, found.links
    candidates = head.detector(encoded, found.spans)
    net, n = head.linker, len(candidates.spans)
    index = torch.arange(n)
    distances = index[:, None] - index
    features = net.features(
        encoded.batch, candidates.spans[:, 0], index[:, None], index.expand(n, n)
    )
    weight = torch.cat([net.anaphor.weight, net.antecedent.weight, net.pair.weight], dim=1)

    def fine(g):
        own, other = g[:, None].expand(n, n, -1), g.expand(n, n, -1)
        pairs = torch.cat([own, other, own * other, features], dim=2)
        return net.scorer.output((pairs @ weight.T + net.anaphor.bias).relu())[..., 0]

    g, mention = candidates.vectors, candidates.scores
    prior = net.prior_output(net.prior_distance(bucket(distances)))[..., 0]
    coarse = mention[:, None] + mention + net.bilinear(g) @ g.T + prior
    coarse = coarse.masked_fill(distances < 1, -torch.inf)
    shares = nn.functional.pad(coarse + fine(g), (1, 0)).softmax(1)
    attended = shares[:, :1] * g + shares[:, 1:] @ g
    gate = net.gate(torch.cat([g, attended], dim=1)).sigmoid()
    expected = coarse + fine(gate * attended + (1 - gate) * g)

    torch.testing.assert_close(links.scores, expected.gather(1, links.antecedents))


_SPANS = st.tuples(st.integers(0, 12), st.integers(0, 5)).map(lambda s: (s[0], s[0] + s[1]))


@settings(max_examples=60)
@given(st.lists(_SPANS, unique=True, max_size=25), st.integers(0, 12))
def test_pruning_keeps_the_best_spans_that_cross_no_better_one(ranked, count):
    kept = []
    for a, b in ranked:
        if len(kept) < count and not any(a < c <= b < d or c < a <= d < b for c, d in kept):
            kept.append((a, b))
    pruned = prune(torch.tensor(ranked, dtype=torch.long).view(-1, 2), count)
    assert list(map(tuple, pruned.tolist())) == sorted(kept)


def test_repeats_say_how_near_a_word_or_pair_comes_again():
    forms = torch.tensor([0, 5, 7, 0, 5, 9, 7])  # the cat sat the cat was sat
    distances = (-600 * repeats(forms).log()).nan_to_num(posinf=0).round().T.tolist()
    assert distances == [
        [0, 0, 0, 0, 3, 0, 4],
        [0, 3, 4, 0, 0, 0, 0],
        [0, 0, 0, 3, 3, 0, 0],
        [3, 3, 0, 0, 0, 0, 0],
    ]


def test_distance_buckets():
    distances = torch.tensor([0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 31, 32, 63, 64, 900])
    assert bucket(distances).tolist() == [0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 9]


def test_the_quick_linear_layer_has_torchs_values_and_gradients():
    torch.manual_seed(0)
    plain, rows = nn.Linear(256, 256), torch.randn(2, 300, 256, requires_grad=True)
    results = []
    for layer in (plain, Dense.sharing(plain)):
        output = layer(rows)
        results.append(
            (output, torch.autograd.grad(output.sin().sum(), (rows, *plain.parameters())))
        )
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-3)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    output = Dropout(0.3)(torch.ones(100_001))
    assert float((output == 0).float().mean()) == pytest.approx(0.3, abs=0.01)
    assert float(output.mean()) == pytest.approx(1, abs=0.01)


@torch.no_grad()
def test_int8_stays_close_despite_outlying_dimensions_and_tokens():
    torch.manual_seed(0)
    network, rows = nn.Sequential(Dense(256, 256)), torch.randn(200, 256)
    rows[:, 3] = 80 + 10 * rows[:, 3]
    rows[150] *= 50
    expected = network(rows)
    quantise(network, lambda: network(rows[:100]))
    assert isinstance(network[0], ByteLinear)
    errors = (network(rows) - expected)[100:].norm(dim=1)
    sizes = (expected - expected.median(0).values)[100:].norm(dim=1)
    assert float((errors / sizes).median()) < 0.03
    assert float((errors / sizes).max()) < 0.06
