"""The table of links, and the figures on how far their confidence holds."""

import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from corefscope import CorefscopeWarning, evaluate
from corefscope.report.links.reliability import reliability_blocks
from support.clusterings import evaluations_of
from support.links import linked_evaluation

GOLD = "[Mara]1 met [Ivo]2 . [She]1 liked [him]2 and [his]2 dog liked [her]1 ."
CHOICES = {"She": "Mara", "him": "She", "his": "Ivo", "her": "him"}


def evaluation_with(figures):
    answers = {word: [(CHOICES[word], *own)] for word, own in zip(CHOICES, figures, strict=True)}
    return linked_evaluation(GOLD, {"Mara": [], "Ivo": [], **answers})


def test_a_link_is_right_if_both_mentions_are_in_one_gold_entity():
    evaluation = evaluation_with([(0.9, 3), (0.6, 2), (0.5, 1), (0.2, 1)])
    columns = "document start end antecedent_start antecedent_end probability correct".split()
    assert evaluation.links()[columns].to_numpy().tolist() == [
        ["doc", 4, 4, 0, 0, 0.9, True],
        ["doc", 6, 6, 4, 4, 0.6, False],
        ["doc", 8, 8, 2, 2, 0.5, True],
        ["doc", 11, 11, 6, 6, 0.2, False],
    ]
    found = evaluation.reliability
    assert found.auroc == 3 / 4
    assert found.calibration_error == pytest.approx((0.1 + 0.6 + 0.5 + 0.2) / 4)
    assert found.threshold_for(0.6).tolist() == pytest.approx([0.5, 3, 2 / 3, 2 / 4])
    assert found.threshold_for(1).tolist() == [0.9, 1, 1, 1 / 4]


def test_raw_scores_are_ranked_and_are_no_probabilities():
    evaluation = evaluation_with([(None, 0.9), (None, 0.6), (None, 0.5), (None, 0.2)])
    with pytest.warns(CorefscopeWarning, match="raw scores can only put its links in order"):
        assert evaluation.links()["probability"].isna().all()
    found = evaluation.reliability
    assert (found.auroc, found.calibration_error) == (3 / 4, None)
    (row,) = evaluation.errors(type="conflated_entities").itertuples()
    assert (row.link_score, row.confidence) == (0.6, 3 / 4)
    assert np.isnan(row.probability)


def test_a_run_without_links_says_so_and_links_each_mention_to_the_one_before():
    (evaluation,) = evaluations_of("[Mara]1 , [Ivo]2 , [she]1", "[Mara]1 , [Ivo]1 , [she]1")
    with pytest.warns(CorefscopeWarning, match="a has no link probabilities"):
        assert evaluation.links()["antecedent_text"].tolist() == ["Mara", "Ivo"]
    assert evaluation.reliability is None


def test_the_auroc_is_scipys_with_ties():
    evaluation = evaluate(gold="sample", system="roberta-base")
    links = evaluation.links()
    right, wrong = (links["probability"][links["correct"] == side] for side in (True, False))
    expected = mannwhitneyu(right, wrong).statistic / len(right) / len(wrong)
    assert evaluation.reliability.auroc == pytest.approx(expected)


def test_links_without_a_probability_are_said_to_be_left_out():
    answers = {"Mara": [], "Ivo": [], "She": [("Mara", 0.8, 2)], "him": [("Ivo", None, None)]}
    evaluation = linked_evaluation("[Mara]1 met [Ivo]2 . [She]1 liked [him]2 .", answers)
    finding, note, *_ = reliability_blocks([evaluation], [0])
    assert finding.text.startswith("a gives a probability to 1 link,")
    assert note.text == "These figures leave out 1 link to which a gives no probability."
