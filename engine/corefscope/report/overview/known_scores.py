"""A model's stored score on a real test set, to stand beside its score on another corpus."""

from corefscope.documents import Provenance
from corefscope.neural.catalog import available_models

TEST_SET = "ontogum:test"
TEST_SET_TITLE = "OntoGUM test"


def stored_test_score(provenance: Provenance) -> float | None:
    """CoNLL F1 as a fraction, if the model that made a run is at hand and records one."""
    if provenance.oracle or not provenance.model:
        return None
    for card in available_models():
        if card.name == provenance.model and _training(card.provenance) == _training(provenance):
            return card.scores.get(TEST_SET)
    return None


def _training(provenance: Provenance) -> tuple[object, ...]:
    """A name alone is not enough: a user may train another model under it."""
    return provenance.encoder, provenance.recipe, provenance.seed, provenance.training_data
