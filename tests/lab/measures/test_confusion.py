import json
import random

import pytest

from corefscope.documents import Corpus, Document, Prediction, Run, Span, clustering
from corefscope.lab.measures.confusion import classifier_confusion, confusion, pooled, run_confusion
from corefscope.lab.study.mentions import GoldMentions, gold_mentions
from corefscope.lab.study.results import Confusion
from corefscope.report.lab.confusion import SHARED, singletons_behind

# Anaphoric: Ann, she, The dog (at 2), it. Singletons: the dog (at 8), a very old bone, Rome.
WORDS = tuple("Ann fed The dog she likes it ; the dog had a very old bone in Rome".split())
ENTITIES = clustering([[(0, 0), (4, 4)], [(2, 3), (6, 6)], [(8, 9)], [(11, 14)], [(16, 16)]])
DOCUMENT = Document("d", WORDS, entities=ENTITIES)
GOLD = Corpus("gold", (DOCUMENT,))
LINKED = [[(0, 0), (4, 4)], [(2, 3), (8, 9)], [(16, 16)]]


def run_of(entities):
    return Run("system", {"d": Prediction(clustering(entities), DOCUMENT.fingerprint)})


def test_any_run_s_index_comes_from_the_mentions_that_it_links():
    row = run_confusion(gold=GOLD, run=run_of(LINKED))
    assert row.overall == Confusion(pytest.approx((1 / 3) / (3 / 4)), None, 3, 1, 4, 3)
    assert row.shared_text == Confusion(1.0, None, 1, 1, 1, 1)
    assert row.by_width["1"] == Confusion(0.0, None, 1, 0, 3, 2)  # Rome stands alone in the run.
    assert row.by_width["2"].index == 1.0
    assert pooled(row.by_width.values()) == pytest.approx(4 / 9)
    assert singletons_behind(GOLD, row, SHARED) == [("d", (8, 9))]
    assert singletons_behind(GOLD, row, "1 word") == []


def test_the_index_is_undefined_where_nothing_is_recalled_or_there_is_no_singleton():
    assert run_confusion(gold=GOLD, run=run_of([])).overall == Confusion(None, None, 3, 0, 4, 0)
    by_width = run_confusion(gold=GOLD, run=run_of(LINKED)).by_width
    assert by_width["4"].index is None
    assert by_width["12+"].index is None


def test_the_classifier_s_index_at_each_threshold():
    likely = {(0, 0): 0.92, (4, 4): 0.92, (2, 3): 0.55, (8, 9): 0.65, (16, 16): 0.15, (1, 1): 0.92}
    probabilities = {"d": {Span(*span): p for span, p in likely.items()}}
    row = classifier_confusion(GOLD, gold_mentions(GOLD, "annotated"), probabilities)
    found = {t: row.by_threshold[t].index for t in ("0.1", "0.5", "0.6", "0.9")}
    assert found == pytest.approx({"0.1": 8 / 9, "0.5": 4 / 9, "0.6": 2 / 3, "0.9": 0})
    assert row.by_threshold["0.95"].index is None
    assert row.overall == row.by_threshold["0.5"]


@pytest.mark.parametrize("rate", [0.2, 0.5, 0.9])
def test_a_random_classifier_s_index_is_near_1(rate):
    chance = random.Random(0)
    spans = [Span(word, word) for word in range(400)]
    mentions = {str(n): GoldMentions(frozenset(spans[:250]), frozenset(spans)) for n in range(60)}
    found = confusion(mentions, {k: {s for s in spans if chance.random() < rate} for k in mentions})
    # The standard error of the logarithm of a ratio of two binomial shares (Katz et al. 1978).
    error = ((1 - rate) / rate * (1 / (60 * 250) + 1 / (60 * 150))) ** 0.5
    assert found.index == pytest.approx(1, abs=3 * error)
    assert found.interval[1] - found.interval[0] == pytest.approx(2 * 1.96 * error, rel=0.3)


def _file(path, entities):
    record = {"doc_key": "d", "sentences": [WORDS], "clusters": entities}
    path.write_text(json.dumps(record) + "\n", encoding="utf-8")
    return path


def test_the_command_takes_any_system_s_file(cli, tmp_path):
    files = _file(tmp_path / "gold.jsonlines", ENTITIES), _file(tmp_path / "x.jsonlines", LINKED)
    record = json.loads(cli("lab", "confusion", *files, "--json").out)
    assert record["overall"]["index"] == pytest.approx(4 / 9)
    printed = cli("lab", "confusion", *files).out
    assert "0.444" in printed
    assert "undefined" in printed.partition("12+ words")[2]


def test_the_command_refuses_gold_without_singletons(cli, tmp_path):
    gold = _file(tmp_path / "gold.jsonlines", ENTITIES[:2])
    outcome = cli("lab", "confusion", gold, _file(tmp_path / "x.jsonlines", LINKED))
    assert outcome.status == 2
    assert "does not annotate singletons" in outcome.err
