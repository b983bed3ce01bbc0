"""Training, step for step beside coref-hoi.

The losses are those of its own `Runner.train`, with the AdamW of transformers 2.4.1, which it
requires. It had the same checkpoint, the same two documents in the same order, and no dropout.
"""

from dataclasses import replace

import pytest
from torch import nn

from corefscope.formats import read_corpus
from corefscope.neural.conversion import convert_checkpoint
from corefscope.neural.model import load_model
from corefscope.neural.training.learner import Learner

AT_THE_PAPERS_RATES = """
    22.0823 2.15407 20.9565 1.87258 20.1841 1.63485 1.52399 19.3692 1.34151 18.9598
    1.21661 19.3189 19.1581 1.10748 18.8639 1.06488 1.04757 18.5858 1.02273 18.4976
"""
AT_HIGH_RATES = """
    22.0823 2.68851 17.5082 0.882796 10.5517 0.64683 0.506116 4.52795 0.319068 1.94781
    0.245347 0.931127 0.711631 0.168367 0.458584 0.127677 0.111911 0.322692 0.0932323 0.282719
"""


@pytest.mark.parametrize(
    ("encoder_rate", "head_rate", "losses"),
    [(1e-5, 2e-4, AT_THE_PAPERS_RATES), (1e-3, 1e-3, AT_HIGH_RATES)],
    ids=["the papers' rates", "high rates, at which any difference in the optimizers shows"],
)
def test_twenty_steps_have_coref_hois_losses(shared, tmp_path, encoder_rate, head_rate, losses):
    case = shared("cases/hoi-checkpoint")
    convert_checkpoint(case / "model.bin", str(case / "encoder"), tmp_path, case / "settings.json")
    model = load_model(tmp_path, device="cpu")
    for layer in model.trained_parts().modules():
        if isinstance(layer, nn.Dropout):
            layer.p = 0.0
    rates = (f"training.encoder_rate={encoder_rate}", f"training.head_rate={head_rate}")
    card = replace(model.card, recipe=model.card.recipe.changed(["training.epochs=10", *rates]))
    learner = Learner(replace(model, card=card), read_corpus(case / "gold.conll").documents[1:])
    expected = list(map(float, losses.split()))
    assert [learner.step() for _ in expected] == pytest.approx(expected, rel=1e-3)
