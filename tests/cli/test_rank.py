import json
from dataclasses import replace

import pytest

import corefscope
from corefscope.documents import Provenance
from corefscope.store import Store
from support.many_runs import JOINED, NO_BOB, RIGHT, SHORT_ANN, write, write_suite

pytestmark = pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning")


@pytest.fixture
def ranked(cli):
    def run(*arguments):
        outcome = cli("rank", *arguments, "--syntax", "words", "--json")
        assert outcome.status == 0, outcome.err
        return json.loads(outcome.out)

    return run


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "gold.jsonl", [RIGHT] * 8)


def test_published_seeds_have_the_reference_scorers_means(ranked, shared):
    seeds = shared("cases/seeds")
    expected = json.loads((seeds / "expected.json").read_text())
    groups = [f"--group={name}={seeds}/{name}/*/predictions.jsonlines" for name in expected]
    found = ranked(seeds / "gold.jsonlines", *reversed(groups))
    assert [system["name"] for system in found["systems"]] == ["bert4coref", "c2f"]
    for system in found["systems"]:
        name, scores = system["name"], system["conll_f1"]
        assert system["runs"] == [f"{name}-{run}-predictions" for run in expected[name]["runs"]]
        assert scores["values"] == pytest.approx(list(expected[name]["runs"].values()), abs=1e-9)
        assert scores["mean"] == pytest.approx(expected[name]["mean"], abs=1e-9)
        assert scores["sd"] == pytest.approx(expected[name]["sd"], abs=1e-9)
    assert [pair["differs"] for pair in found["pairs"]] == [True]
    assert found["curves"] == []


@pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning")
def test_a_deviation_is_a_number_that_prints_with_its_sign(tmp_path):
    runs = [write(tmp_path / f"{at}.jsonl", [found]) for at, found in enumerate((RIGHT, NO_BOB))]
    board = corefscope.rank(gold=runs[0], groups={"a": runs}, syntax="words")
    assert board.tables()["Scores"]["CoNLL, SD"]["a"] == pytest.approx(100 / 3 / 2**0.5)
    assert r"83.33 & $\pm$ 23.57" in board.latex()


def test_halves_of_one_systems_seeds_are_tied(ranked, shared):
    seeds = shared("cases/seeds")
    halves = [f"--group={n}={seeds}/c2f/run_[{n}]/*.jsonlines" for n in ("123", "456")]
    found = ranked(seeds / "gold.jsonlines", *halves)
    assert found["ties"] == [["123", "456"]]
    assert [system["places"] for system in found["systems"]] == [[1, 2], [1, 2]]
    assert "tied with 456" in found["verdict"]


def test_command_api_and_single_scores_agree(ranked):
    found = ranked("sample")
    board = corefscope.rank(gold="sample", syntax="words")
    assert json.loads(json.dumps(board.to_dict())) == found
    for system in found["systems"]:
        alone = corefscope.evaluate(gold="sample", system=system["name"], syntax="words")
        assert system["conll_f1"]["mean"] == pytest.approx(alone.conll_f1)
        assert system["conll_f1"]["sd"] is None
        assert {kind: n["mean"] for kind, n in system["errors"].items()} == alone.error_counts
    assert "one_run" in [notice["code"] for notice in found["notices"]]
    assert board.tables()["Standings"].index.tolist() == [s["name"] for s in found["systems"]]


def test_stored_runs_group_by_their_system(ranked, home):
    store = Store()
    for name, source, provenance in (
        ("one", "bert-base", Provenance(system="mine")),
        ("two", "roberta-base", Provenance(system="mine")),
        ("helped", "bert-base", Provenance(system="mine", oracle="gold mentions")),
    ):
        store.save_run(replace(store.load_run(source, "sample"), name=name, provenance=provenance))
    for arguments in ([], ["mine"], ["--group", "mine=[ot]??"]):
        systems = {each["name"]: each["runs"] for each in ranked("sample", *arguments)["systems"]}
        assert systems["mine"] == ["one", "two"]
        assert ("bert-base" in systems) == (not arguments)


def test_runs_may_be_ranked_on_the_documents_that_all_have(ranked, gold, tmp_path):
    few = write(tmp_path / "few.jsonl", [RIGHT] * 6)
    found = ranked(gold, write(tmp_path / "all.jsonl", [NO_BOB] * 8), few, "--documents", "common")
    assert [(s["name"], s["conll_f1"]["mean"]) for s in found["systems"]] == [
        ("few", 1),
        ("all", pytest.approx(2 / 3)),
    ]
    assert (found["documents"], found["documents_left_out"]) == (6, 2)
    assert "few lacks 2 of the 8 documents" in found["warnings"][0]


def test_too_few_documents_give_no_verdict(ranked, tmp_path):
    files = [
        write(tmp_path / f"{at}.jsonl", [e] * 3) for at, e in enumerate([RIGHT, RIGHT, JOINED])
    ]
    found = ranked(*files)
    assert (found["pairs"][0]["p_value"], found["pairs"][0]["differs"]) == (None, False)
    assert "no test can tell" in found["verdict"]


def test_the_text_has_the_verdict_and_the_curve(cli, gold, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    for step, entities in ((2, NO_BOB), (10, RIGHT), (30, SHORT_ANN)):
        write(tmp_path / f"checkpoint-{step}" / "dev.jsonl", [entities] * 8)
    outcome = cli("rank", gold, "--group", f"[b]ig={tmp_path}/*/dev.jsonl", "--syntax", "words")
    assert outcome.out.startswith("[b]ig scores ")
    assert "ranked by its last checkpoint, checkpoint-30-dev" in outcome.err
    rows = [line.split() for line in outcome.out.partition("The checkpoints of")[2].splitlines()]
    assert [(row[0], row[3], row[-1]) for row in rows if row and row[0].isdigit()][:2] == [
        ("2", "66.67", "–"),
        ("10", "100.00", "0"),
    ]


def test_a_suite_is_scored_by_the_mean_of_its_datasets(cli, tmp_path):
    gold, whole, partial = write_suite(tmp_path)
    found = json.loads(cli("score", gold, whole, "--by", "dataset", "--json").out)
    scores = {name: each["conll_f1"] for name, each in found["by_dataset"].items()}
    assert scores == {"cs.pdt": 1, "en_gum": pytest.approx(2 / 3), "fr": 1}
    assert found["macro_conll_f1"] == pytest.approx(8 / 9)
    assert [notice["example"] for notice in found["notices"]] == ["README.md", "fr.log"]
    outcome = cli("score", gold, partial, "--by", "dataset", "--min", "0.7")
    assert outcome.status == 1
    assert "partial lacks 1 of 3 datasets, counted as 0: fr." in outcome.err
    assert "Macro CoNLL F1 66.67" in " ".join(outcome.out.split())


def test_a_suite_is_ranked_and_set_for_a_paper(cli, ranked, tmp_path):
    gold, whole, partial = write_suite(tmp_path)
    found = ranked(gold, partial, whole, "--by", "dataset")
    assert [(s["name"], s["macro_conll_f1"], s["missing_datasets"]) for s in found["systems"]] == [
        ("whole", pytest.approx(8 / 9), {}),
        ("partial", pytest.approx(2 / 3), {"partial": ["fr"]}),
    ]
    # Both miss Bob in a document called d0, but on different datasets.
    assert found["hard_cases"]["missing_entity"] == 0
    latex = cli("rank", gold, partial, whole, "--by", "dataset", "--latex", "--syntax", "words").out
    assert r"fr & 100.00 & 0.00 \\" in latex
    assert "No winner is named: partial lacks 1 of 3 datasets" in latex
    common = "--by", "dataset", "--latex", "--documents", "common"
    latex = cli("rank", gold, partial, whole, *common, "--syntax", "words").out
    assert r"en\_gum & \textbf{100.00} & 66.67 \\" in latex
    assert "Datasets that some run lacks are left out: fr." in latex


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "There is no system to rank"),
        (["--group", "out/*.jsonl"], "is not a group"),
        (["--group", "out/epoch=*"], "is not a group"),
        (["--group", "a=nowhere/*"], "The group a is empty"),
        (["whole/fr.jsonl", "--group", "fr=partial/en*"], "names both a group and a system"),
        (["whole", "--by", "dataset"], "fr.jsonlines is not a folder"),
    ],
)
def test_a_wrong_request_is_explained(cli, tmp_path, monkeypatch, arguments, message):
    write_suite(tmp_path)
    for epoch in (1, 2):
        write(tmp_path / "out" / f"epoch={epoch}.jsonl", [RIGHT] * 4)
    monkeypatch.chdir(tmp_path)
    outcome = cli("rank", "gold/fr.jsonlines", *arguments)
    assert outcome.status == 2
    assert message in outcome.err


@pytest.mark.parametrize("has_text", [True, False])
def test_a_folder_of_seeds_is_pointed_to_group(cli, tmp_path, monkeypatch, has_text):
    monkeypatch.chdir(tmp_path)
    for seed in ("1", "2"):
        file = write(tmp_path / "out" / seed / "dev.jsonl", [RIGHT])
        if not has_text:
            file.write_text(json.dumps({"doc_key": "d0", "clusters": RIGHT}))
    outcome = cli("rank", write(tmp_path / "gold.jsonl", [RIGHT]), "out", "--syntax", "words")
    assert "give --group 'out=out/*'" in outcome.err


def test_checkpoints_of_one_file_name_are_imported_as_a_curve(cli, ranked, home, tmp_path):
    cli("import", "corpus", write(tmp_path / "mine.jsonl", [RIGHT]))
    for step, found in ((0, NO_BOB), (500, RIGHT)):
        file = write(tmp_path / str(step) / "dev.jsonl", [found])
        cli("import", "run", file, "--corpus", "mine", "--system", "big", "--step", step)
    (curve,) = ranked("mine")["curves"]
    assert [point["run"] for point in curve["checkpoints"]] == ["big-step0", "big-step500"]


def test_two_files_for_one_dataset_are_refused(cli, tmp_path):
    gold, whole, _ = write_suite(tmp_path)
    write(whole / "fr.old.jsonl", [JOINED] * 4)
    assert "fr.jsonl, fr.old.jsonl" in cli("score", gold, whole, "--by", "dataset").err


@pytest.mark.parametrize(
    ("of_gold", "of_system"),
    [(".gold", ".pred"), ("-corefud-dev", ""), ("-corefud-dev", "-corefud-dev_predictions")],
)
def test_files_pair_whatever_role_their_names_end_in(tmp_path, of_gold, of_system):
    for name, found in (("en", RIGHT), ("en_gum", NO_BOB)):
        write(tmp_path / "gold" / f"{name}{of_gold}.jsonl", [RIGHT])
        write(tmp_path / "mine" / f"{name}{of_system}.jsonl", [found])
    board = corefscope.rank(gold=tmp_path / "gold", systems=[tmp_path / "mine"], by="dataset")
    assert board.systems[0].conll_f1.mean == pytest.approx((1 + 2 / 3) / 2)
