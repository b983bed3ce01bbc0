"""The results that come with corefscope: complete, true to their runs, and shown without torch."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from corefscope.analysis.evaluation import evaluate_runs
from corefscope.lab.findings import FINDINGS
from corefscope.lab.storage import load_studies, read_study, save_study, study_path
from corefscope.lab.study.arms import ARMS, run_name
from corefscope.lab.study.results import EXPERIMENTS, by_name
from corefscope.options import Scoring
from corefscope.report.lab.tables import experiment_tables
from corefscope.report.writers.single import TABLE_FORMATS
from corefscope.store import Store
from corefscope.store.fetch import fetch

ON_BOTH = {"detector", "oracles", "impact", "operations"}


@pytest.fixture(scope="module")
def studies():
    found, problems = load_studies(shipped_only=True)
    assert not problems
    return {(study.model, study.corpus): study for study in found}


@pytest.mark.parametrize(
    ("model", "corpus", "keys"),
    [
        ("roberta-base", "ontogum:dev", {*ON_BOTH, "sweeps", "conflations"}),
        ("roberta-base", "gum:dev", {*ON_BOTH, "classifiers", "confusion_index"}),
        ("bert-base", "ontogum:dev", ON_BOTH),
        ("bert-base", "gum:dev", {*ON_BOTH, "confusion_index"}),
    ],
)
def test_the_shipped_studies_are_complete(studies, model, corpus, keys):
    study = studies[model, corpus]
    assert {key for key in EXPERIMENTS if study.rows(key)} >= keys
    in_full = model == "roberta-base"
    arms = {name for name, arm in ARMS.items() if in_full or not arm.trains_a_linker}
    assert {row.name for row in study.oracles} >= arms
    assert len(study.seed_scores) == 3 * in_full
    schedule = studies["roberta-base", "ontogum:dev"].schedule.recipe
    assert all(study.schedule.recipe[part] == schedule[part] for part in ("head", "training"))


def test_the_two_encoders_on_one_schedule_come_first(studies):
    models = [model for model, corpus in studies if corpus == "ontogum:dev"]
    assert models[:2] == ["roberta-base", "bert-base"]
    assert next(iter(studies)) == ("roberta-base", "ontogum:dev")


def test_the_docs_give_each_finding_with_the_shipped_figures(studies):
    text = (Path(__file__).parents[2] / "docs/reference/lab-findings.md").read_text(
        encoding="utf-8"
    )
    for finding in FINDINGS:
        (line,) = (line for line in text.splitlines() if line.startswith(f"| {finding.claim} |"))
        verdicts = [finding.verdict(studies["roberta-base", c]) for c in ("ontogum:dev", "gum:dev")]
        assert any(verdicts)
        for verdict in filter(None, verdicts):
            assert f"{verdict.outcome}: {verdict.figures}" in line.replace("**", "")


def test_the_shipped_runs_have_the_scores_of_their_rows(studies, shared, home, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_MIRROR", str(shared("data")))
    store = Store()
    for corpus in ("ontogum:dev", "gum:dev"):
        fetch(corpus, store=store)
        study = studies["roberta-base", corpus]
        arms = [arm for name, arm in ARMS.items() if not name.startswith("post-hoc-all")]
        runs = [store.load_run(run_name(study.model, arm), corpus) for arm in arms]
        scored = evaluate_runs(
            gold=store.load_corpus(corpus), systems=runs, scoring=Scoring(singletons="drop")
        )
        for arm, evaluation in zip(arms, scored, strict=True):
            assert evaluation.conll_f1 == pytest.approx(by_name(study.oracles)[arm.name].conll_f1)
            assert bool(evaluation.run.provenance.oracle) == arm.is_oracle


def test_show_prints_the_eight_keys_without_torch(home):
    code = (
        "import sys; sys.modules['torch'] = sys.modules['transformers'] = None\n"
        "from corefscope.cli.main import main; main(['lab', 'show'])"
    )
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", code], capture_output=True, encoding="utf-8"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert all(f"== {key}: " in done.stdout for key in EXPERIMENTS)
    assert "Not run yet" not in done.stdout


def test_show_gives_json_under_the_eight_keys(cli):
    record = json.loads(cli("lab", "show", "--json").out)
    assert list(record) == [*EXPERIMENTS, "studies"]
    assert all(record.values())
    one = json.loads(cli("lab", "show", "bert-base", "gum", "--only", "detector", "--json").out)
    assert [(row["model"], row["corpus"]) for row in one["detector"]] == [("bert-base", "gum:dev")]
    assert "Stored: roberta-base on" in cli("lab", "show", "nobody").err


def test_every_table_exports_with_the_paper_s_figures_marked(studies):
    for corpus in ("ontogum:dev", "gum:dev"):
        own = [studies[model, corpus] for model in ("roberta-base", "bert-base")]
        for key in EXPERIMENTS:
            tables = experiment_tables(own, key)
            files = [kind.write(table) for table in tables for kind in TABLE_FORMATS]
            assert all(files)
            assert any(b"(published)" in file for file in files) == bool(own[0].rows(key))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace('"conll_f1":', '"f1":'), "conll_f1: Field required"),
        (lambda text: text.replace('"format_version":1', '"format_version":2'), "newer"),
        (lambda text: text.replace('"pruned"', '"lost"'), "damaged"),
        (lambda text: text.replace('"span_error"', '"slip"'), "damaged"),
        (lambda text: "[]", "damaged"),
    ],
)
def test_a_damaged_study_is_named_and_the_others_are_shown(studies, cli, home, damage, message):
    study = studies["bert-base", "ontogum:dev"]
    save_study(study, home)
    path = study_path(home, study.model, study.corpus)
    assert read_study(path) == study
    path.write_text(damage(path.read_text(encoding="utf-8")), encoding="utf-8")
    outcome = cli("lab", "show", "roberta-base", "gum", "--only", "detector")
    assert outcome.status == 0
    assert path.name in outcome.err
    assert message in outcome.err
