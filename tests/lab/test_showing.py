"""The lab's tables, and what its commands print."""

import json
from dataclasses import replace

import pytest

from corefscope.lab.published import CONLL_2012, PRECO
from corefscope.lab.running import runner
from corefscope.lab.storage import load_studies, save_study
from corefscope.lab.study.results import Misses, OracleRow
from corefscope.report.lab.answer import answer
from corefscope.report.lab.oracles import oracle_table
from corefscope.report.lab.tables import experiment_tables


@pytest.fixture(scope="module")
def shipped():
    found = load_studies(shipped_only=True)[0]
    return {study.corpus: study for study in found if study.model == "roberta-base"}


def printed(table):
    return {
        table.text(row, column)
        for row in range(len(table.values))
        for column in range(len(table.column_labels))
    }


@pytest.mark.parametrize(
    ("corpus", "experiment", "figures"),
    [
        ("gum:dev", "detector", {"85.04", "39.23", "98.40", "76.55", "95.98"}),
        ("gum:dev", "oracles", {"84.64", "95.09", "+10.45", "98.69"}),
        ("gum:dev", "classifiers", {"79.89", "54.32"}),
        ("ontogum:dev", "oracles", {"78.28", "80.05", "79.08", "+11.70"}),
        ("ontogum:dev", "sweeps", {"79.17", "78.76", "78.85"}),
    ],
)
def test_the_paper_s_scores_have_the_paper_s_digits(shipped, corpus, experiment, figures):
    assert figures <= printed(experiment_tables([shipped[corpus]], experiment)[0])


def test_an_interval_is_signed_like_its_gain():
    row = OracleRow("fixed-detector", 0.6, gain=-0.015, gain_interval=(-0.029, -0.0001))
    study = replace(PRECO, model="mine", published=False, oracles=(row,))
    assert {"−1.5", "−2.9 to 0.0"} <= printed(oracle_table([study]))


def test_the_faults_are_summed():
    faults = {"too wide": Misses(1, 1), "pruned": Misses(20, 39), "not linked": Misses(100, 360)}
    row = replace(CONLL_2012.detector[0], faults=faults)
    study = replace(CONLL_2012, model="mine", published=False, detector=(row,))
    table = experiment_tables([study], "detector")[1]
    assert list(table.frame.loc["All"]) == [400, 1, 121]
    assert "0.2%" in printed(table)


def test_show_takes_a_corpus_alone(cli, home, shipped):
    save_study(replace(shipped["gum:dev"], model="mine"), home)
    for name in ("gum", "gum:dev"):
        studies = json.loads(cli("lab", "show", name, "--json").out)["studies"]
        assert {study["corpus"] for study in studies} == {"gum:dev"}
        assert {study["model"] for study in studies} >= {"mine", "roberta-base"}


def test_show_prints_a_published_table_and_a_term_once(cli):
    text = cli("lab", "show", "roberta-base", "--only", "impact,operations").out
    assert text.count("F1 to gain from each error type") == 4  # Three studies and the paper.
    assert text.count("Fixed detector: A new linker is trained") == 1
    assert text.count("Perfect recall: ") == 1


@pytest.mark.parametrize(
    ("detector", "linker", "finding"),
    [
        (0.70, 0.90, "more is lost in the linker than in the detector"),
        (0.90, 0.70, "more is lost in the detector than in the linker"),
        (0.80, 0.83, "too close to tell apart"),
    ],
)
def test_the_answer_follows_the_figures_and_their_intervals(detector, linker, finding):
    def arm(name, f1):
        return OracleRow(name, f1, gain=f1 - 0.6, gain_interval=(f1 - 0.62, f1 - 0.58))

    arms = arm("post-hoc-anaphoric-both", detector), arm("oracle-linker", linker)
    study = replace(PRECO, published=False, oracles=(OracleRow("original", 0.6), *arms))
    headline, figures = answer([study])
    assert finding in headline.text
    assert f"{100 * linker:.1f} with a perfect linker" in figures.text
    assert list(answer([replace(study, oracles=arms[:1])])) == []


def test_a_model_that_the_lab_trained_is_never_shown_under_the_shipped_name(cli):
    lines = cli("lab", "show", "roberta-base", "ontogum", "--only", "detector").out.splitlines()
    for name, score in (("(lab's copy)", "62.11"), ("(as trained)", "67.47")):
        assert any(line.startswith(f"roberta-base {name}") and score in line for line in lines)


def test_a_stopped_run_says_how_to_go_on(cli, monkeypatch):
    def stop(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr(runner, "run_lab", stop)
    outcome = cli("lab", "run", "roberta-base", "sample", "--post-hoc", "--overwrite")
    assert outcome.status == 130
    assert "run the same command, without --overwrite" in outcome.out
