"""Turning a linker's overconfident scores into probabilities, by logistic regression on dev."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefscope.metrics.overlaps import Floats

LINK_FEATURES = (
    "bias",
    "no_antecedent_share",
    "own_share",
    "entity_share",
    "mention_score",
    "same_words",
    "antecedent_mention_score",
    "antecedent_no_antecedent_share",
    "antecedent_is_one_word",
    "antecedent_width",
)
NO_ANTECEDENT_FEATURES = ("bias", "own_share", "mention_score", "is_one_word", "width")
"""`weighing.Weighing` computes them."""

Weights = Mapping[str, float]

_SUREST = 0.999


class Calibration(NamedTuple):
    """The weights of three regressions, by feature."""

    chosen: Weights
    """For the antecedent that the linker chose."""
    passed_over: Weights
    """For its other antecedents."""
    no_antecedent: Weights


def calibration_from(stored: Mapping[str, Weights] | None) -> Calibration | None:
    """A calibration as a model's card holds it. A missing weight raises `KeyError`."""
    if stored is None:
        return None
    names = LINK_FEATURES, LINK_FEATURES, NO_ANTECEDENT_FEATURES
    return Calibration(
        *(
            {name: float(stored[part][name]) for name in features}
            for part, features in zip(Calibration._fields, names, strict=True)
        )
    )


def fitted(names: tuple[str, ...], features: Floats, right: NDArray[np.bool_]) -> Weights:
    """Fit a regression to `features`, [n_examples, n_names], with a unit normal prior."""
    from scipy.optimize import minimize

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = features @ weights
        value = (np.logaddexp(0, logits) - right * logits).sum() + weights @ weights / 2
        return float(value), features.T @ (_sigmoid(logits) - right) + weights

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-12).x
    return dict(zip(names, best.round(4).tolist(), strict=True))


def probabilities(weights: Weights, features: Floats) -> Floats:
    """Apply a regression, giving probabilities to three decimals that are never 0 or 1.

    The last axis of `features` follows `weights`.
    """
    exact = _sigmoid(features @ np.array(list(weights.values())))
    return exact.clip(1 - _SUREST, _SUREST).round(3)


def _sigmoid(logits: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -logits))
