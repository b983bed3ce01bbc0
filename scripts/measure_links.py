"""Prints the figures of docs/reference/links.md, from the shipped runs.

corefscope fetch ontogum && corefscope fetch litbank
python scripts/measure_links.py
"""

from collections import defaultdict

import numpy as np
from scipy.stats import mannwhitneyu, ttest_1samp

import corefscope
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.weak.kinds import slice_conditions
from corefscope.analysis.weak.search import LEVEL
from corefscope.analysis.weak.tables import all_outcomes, search_over

MODELS = ("roberta-large", "roberta-base", "distilroberta", "bert-base")
ON_LITBANK = ("roberta-base", "bert-base")
TRIALS = 1000


def print_calibration(evaluation: Evaluation) -> None:
    reliability, links = evaluation.reliability, evaluation.links()
    assert reliability is not None
    right, wrong = (links["score"][links["correct"] == side] for side in (True, False))
    of_scores = mannwhitneyu(right, wrong).statistic / len(right) / len(wrong)
    print(
        f"| `{evaluation.run.name}` | {evaluation.gold.label} | {reliability.precision:.1%}"
        f" | {links['probability'].mean():.1%} | {reliability.calibration_error:.3f}"
        f" | {reliability.auroc:.3f} | {of_scores:.3f} |"
    )


def p_value(evaluation: Evaluation, id: str) -> float:
    """The one-sided t-test, over documents, that a slice has an excess of wrong mentions."""
    mentions, conditions = all_outcomes(evaluation), slice_conditions(id).items()
    rate = np.mean([bool(outcome.errors) for outcome in mentions.values()])
    excess: defaultdict[int, float] = defaultdict(float)
    for (document, _), outcome in mentions.items():
        if conditions <= outcome.kind._asdict().items():
            excess[document] += bool(outcome.errors) - float(rate)
    return float(ttest_1samp(list(excess.values()), 0, alternative="greater").pvalue)


def print_slices(dev: Evaluation, test: Evaluation) -> None:
    """Shuffle dev's outcomes, overall and within documents, and try its slices on test."""
    mentions, chance = all_outcomes(dev), np.random.default_rng(0)
    search, wrong = (
        search_over(mentions, dev.gold),
        np.array([bool(o.errors) for o in mentions.values()]),
    )
    documents = np.array([document for document, _ in mentions])
    by_chance = [
        sum(
            bool(search.worst(wrong[np.lexsort((chance.random(len(wrong)), groups))]))
            for _ in range(TRIALS)
        )
        for groups in (0 * documents, documents)
    ]
    slice_ids = list(dev.weak_slices()["slice"])
    held = sum(p_value(test, id) * len(slice_ids) <= LEVEL for id in slice_ids)
    print(
        f"| `{dev.run.name}` | {by_chance[0] / TRIALS:.1%} | {by_chance[1] / TRIALS:.1%}"
        f" | {len(slice_ids)} | {held} |"
    )


def main() -> None:
    def evaluations(gold: str, models: tuple[str, ...] = MODELS) -> list[Evaluation]:
        found = corefscope.evaluate_all(gold=gold, systems=models, singletons="drop")
        return [each for each in found if isinstance(each, Evaluation)]

    dev, test = evaluations("ontogum:dev"), evaluations("ontogum:test")
    for evaluation in (*test, *evaluations("litbank", ON_LITBANK)):
        print_calibration(evaluation)
    print()
    for pair in zip(dev, test, strict=True):
        print_slices(*pair)


if __name__ == "__main__":
    main()
