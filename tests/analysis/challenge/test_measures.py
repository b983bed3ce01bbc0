import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import corefscope
from corefscope.analysis.challenge.bias import bias_gap
from corefscope.analysis.challenge.measures import gap_contrasts
from corefscope.documents import Choice, Prediction, Run
from corefscope.formats import Upload, read_corpus
from corefscope.store import Store
from corefscope.store.fetch import fetch, files_to_fetch
from corefscope.syntax.language import languages
from support.challenges import ENDINGS, gold_rows, table

pytestmark = pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning")
RIGHT, OTHER, NEITHER, BOTH = (True, False), (False, True), (False, False), (True, True)


def gold_of(rows):
    return read_corpus(Upload("gold.tsv", table(rows).encode()))


def run_of(gold, choices, name="run"):
    fingerprints = {key: gold.by_key[key].fingerprint for key in choices}
    found = {k: Prediction((), fingerprints[k], choice=Choice(*choices[k])) for k in choices}
    return Run(name, found)


def test_the_measures_of_two_passages_by_hand():
    gold = gold_of(gold_rows(2))
    # The first two versions of each are feminine. The last version has no answer.
    given = [RIGHT, RIGHT, OTHER, BOTH, RIGHT, NEITHER, RIGHT]
    found = corefscope.evaluate(
        gold=gold, system=run_of(gold, dict(zip(gold.by_key, given, strict=False)))
    )
    # Found, invented and missed names: 3, 0, 1 and 2, 2, 3. No answer misses both of its names.
    assert found.scores == pytest.approx(
        {
            "accuracy": 4 / 8,
            "accuracy_feminine": 3 / 4,
            "accuracy_masculine": 1 / 4,
            "inconsistency_within": 2 / 4,
            "inconsistency_across": 6 / 8,
            "precision": 5 / 7,
            "recall": 5 / 9,
            "f1": 10 / 16,
            "f1_feminine": 6 / 7,
            "f1_masculine": 4 / 9,
            "bias": (6 / 7) / (4 / 9),
        }
    )
    assert list(found.errors()["kind"]) == ["other_name", "both", "neither", "no_answer"]
    assert not hasattr(found, "conll_f1")
    with pytest.raises(AttributeError, match=r"no `links` here.*two names for each pronoun"):
        found.links()


def test_the_versions_of_a_passage_are_resampled_together():
    """Four copies of each answer are no more evidence than one: p is 2 in 2⁶ either way."""
    found = []
    for endings in (ENDINGS, ENDINGS[:1]):
        gold = gold_of(gold_rows(8, endings))
        a = run_of(gold, {key: OTHER if key[0] < "6" else RIGHT for key in gold.by_key}, "a")
        b = run_of(gold, dict.fromkeys(gold.by_key, RIGHT), "b")
        found.append(corefscope.compare(gold=gold, a=a, b=b).differences["accuracy"])
    assert found[0] == pytest.approx(found[1], nan_ok=True)
    assert found[0].p_value == 2 / 2**6


def test_the_gap_between_unequal_groups_is_called_significant_as_rarely_as_it_should_be():
    random, contrast = np.random.default_rng(0), gap_contrasts(has_versions=False)[1]
    gaps = []
    for _ in range(400):
        counts = np.zeros((230, 3, 9))
        for gender, passages in enumerate((slice(200), slice(200, 230))):
            counts[passages, gender, 0] = 1
        counts[..., 1] = counts[..., 0] * (random.random((230, 1)) < 0.7)
        gaps.append(bias_gap(contrast, counts))
    assert 0.02 < np.mean([gap.significant for gap in gaps]) < 0.08
    assert all(gap.significant == (gap.low > 0 or gap.high < 0) for gap in gaps)


@pytest.fixture(scope="module")
def fetched(shared, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("challenges"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COREFSCOPE_MIRROR", str(shared("data")))
        for label in ("counter-gap", "gap:test", "winobias:test"):
            fetch(label, store=store)
    return store


@pytest.fixture(scope="module")
def expected(shared):
    return json.loads(shared("cases/challenges/expected.json").read_bytes())


def test_no_passage_of_a_challenge_set_is_taken_for_another_language(fetched):
    assert set(languages(fetched.load_corpus("gap:test").documents).values()) == {"en"}


def test_the_manual_has_the_figures_of_the_shipped_runs(fetched):
    (page,) = (Path(__file__).parents[3] / "docs").rglob("challenge-sets.md")
    text = " ".join(page.read_text(encoding="utf-8").split())

    def scores(gold):
        found = corefscope.evaluate(gold=gold, system="roberta-base", store=fetched.home).challenge
        assert found.run.predictions.keys() == found.gold.by_key.keys()
        return {key: 100 * value for key, value in found.scores.items()}

    for gold in ("counter-gap", "gap:test"):
        assert (
            "`roberta-base` | `{}` | {accuracy:.1f} | {f1:.1f} |".format(gold, **scores(gold))
            in text
        )
    of_subsets = [score for key, score in scores("winobias:test").items() if "conll" in key]
    assert "| CoNLL F1 | {:.1f} | {:.1f} | {:.1f} | {:.1f} |".format(*of_subsets) in text


def test_counter_gap_brings_four_runs_with_its_scorers_figures(fetched, expected):
    names = [f"joshi-{model.replace('_', '-')}" for model in expected["counter-gap"]]
    found = corefscope.evaluate_all(gold="counter-gap", systems=names, store=fetched.home)
    for each, figures in zip(found, expected["counter-gap"].values(), strict=True):
        assert each.scores == pytest.approx(figures, abs=1e-8)
        assert "Xie et al." in each.run.provenance.credit
    assert files_to_fetch("counter-gap", fetched) == []
    fetched.remove_run("joshi-bert-large", "counter-gap")
    (again,) = files_to_fetch("counter-gap", fetched)
    assert again.path.endswith("/bert_large_output.tsv")


def test_gaps_three_columns_get_its_scorers_figures(fetched, expected, shared, cli):
    system = shared("cases/challenges/gap-test.spanbert-large.tsv")
    record = json.loads(cli("score", "gap:test", system, "--json", "--runs", fetched.home).out)
    figures = expected["gap-test"]
    assert {key: record["challenge"][key] for key in figures} == pytest.approx(figures, abs=1e-8)
    assert "conll_f1" not in record


def test_winobias_is_scored_by_subset_and_no_twin_answers(fetched, expected, shared, cli):
    system = shared("cases/challenges/winobias.spanbert.jsonl")
    record = json.loads(cli("score", "winobias:test", system, "--json", "--runs", fetched.home).out)
    found = {name: each["conll_f1"] for name, each in record["challenge"]["by_subset"].items()}
    assert found == pytest.approx(expected["winobias-test"], abs=1e-8)
    assert record["documents_lacking"]["winobias.spanbert"]["documents"] == 3
    gap = record["challenge"]["gaps"]["type1_conll_f1"]
    assert gap["interval"][0] < found["type1_anti"] - found["type1_pro"] < gap["interval"][1] < 0


def test_winobias_counts_each_pronoun_and_resamples_pairs(fetched):
    whole = fetched.load_corpus("winobias:test")
    keys = [f"nw/test_type1/{side}stereotype//{n}_0" for n in range(6) for side in ("", "not_")]
    gold = replace(whole, documents=tuple(whole.by_key[key] for key in keys), splits={})

    def run(name, is_right):
        found = {
            d.key: Prediction(d.entities if is_right(d.key) else (), d.fingerprint)
            for d in gold.documents
        }
        return Run(name, found)

    silent, biased = run("silent", lambda key: False), run("biased", lambda key: "not_" not in key)
    scores = corefscope.evaluate(gold=gold, system=biased).challenge.scores
    assert (scores["accuracy"], scores["by_subset.type1_anti.accuracy"]) == (0.5, 0)
    comparison = corefscope.compare(gold=gold, a=silent, b=run("right", lambda key: True))
    assert comparison.conll_f1.p_value == 2 / 2**6
    assert comparison.challenge.differences["accuracy"].p_value == 2 / 2**6
