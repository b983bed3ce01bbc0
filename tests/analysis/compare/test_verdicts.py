"""One verdict: every command, file and gate must say the same of the same two runs."""

import json
from dataclasses import replace

import pytest

import corefscope
from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.findings import findings
from corefscope.report.writers.contents import every_table
from support.many_runs import ANN, BOB, NO_BOB, RIGHT, write

pytestmark = pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning")
WORDS = "--syntax", "words"
GATE = "--fail-if-worse", *WORDS


@pytest.fixture
def files(tmp_path):
    """NO_BOB scores 2/3. `crashed` is perfect on the 7 of 20 documents that it has."""
    sides = {"gold": [RIGHT] * 20, "poor": [NO_BOB] * 20, "good": [RIGHT] * 20}
    sides["crashed"] = [RIGHT] * 7
    return {name: write(tmp_path / f"{name}.jsonl", side) for name, side in sides.items()}


def said_everywhere(cli, gold, a, b, tmp_path, *flags):
    """The texts that word the verdict, and the two JSON records."""
    arguments = gold, a, b, *WORDS, *flags
    texts = [cli("compare", *arguments, *more).out for more in ((), ("--markdown",))]
    texts += [cli("rank", *arguments, *more).out for more in ((), ("--latex",))]
    for name in ("all.tex", "all.html"):
        assert cli("export", *arguments, "--out", tmp_path / name, "--overwrite").status == 0
        texts.append((tmp_path / name).read_text(encoding="utf-8"))
    records = (json.loads(cli(each, *arguments, "--json").out) for each in ("compare", "rank"))
    return [" ".join(text.split()) for text in texts], *records


def test_a_figure_says_that_it_counts_the_documents_that_both_runs_lack(files, tmp_path):
    poor = write(tmp_path / "short.jsonl", [NO_BOB] * 7)
    pair = {"gold": files["gold"], "a": poor, "b": files["crashed"], "syntax": "words"}
    assert "7 documents, plus those that both lack" in corefscope.compare(**pair).verdict.figures
    assert corefscope.compare(**pair, documents="common").verdict.figures.endswith("7 documents).")


def test_lost_documents_give_no_winner_anywhere(cli, files, tmp_path):
    pair = files["gold"], files["poor"], files["crashed"]
    texts, compared, ranked = said_everywhere(cli, *pair, tmp_path)
    reason = "crashed lacks 13 of the 20 documents"
    in_terminal = texts[0], texts[2]
    for text in texts:
        if text in in_terminal:
            assert text.startswith("No winner is named. ") and text.count(reason) == 1
        else:
            assert f"No winner is named: {reason}" in text
        assert "On the 7 that every run has, poor scores 66.7 and crashed scores 100.0" in text
        assert "is ahead of" not in text and "The test compares these" not in text
    # Precision 1 and recall 7/20 under every metric: F1 is 14/27.
    assert compared["conll_f1"]["b"] == pytest.approx(14 / 27)
    assert (compared["verdict"]["outcome"], compared["b_is_worse"]) == ("withheld", True)
    assert (compared["conll_f1"]["p_value"], compared["conll_f1"]["significant"]) == (None, False)
    assert compared["verdict"]["limits"][0]["remedy"] == {"documents": "common"}
    assert (ranked["winner"], ranked["ties"], ranked["pairs"][0]["differs"]) == (None, [], False)
    common = json.loads(cli("compare", *pair, *WORDS, "--documents", "common", "--json").out)
    assert (common["verdict"]["winner"], common["documents"]) == ("crashed", 7)
    assert "These results cover 7 of the 20 documents" in common["verdict"]["text"]


@pytest.mark.parametrize(
    ("a", "b", "flags", "status"),
    [
        ("poor", "crashed", (), 1),
        ("poor", "crashed", ("--documents", "common"), 0),
        ("crashed", "poor", (), 2),
        ("crashed", "poor", ("--documents", "common"), 1),
        ("poor", "good", (), 0),
    ],
)
def test_the_gate(cli, files, a, b, flags, status):
    assert cli("compare", files["gold"], files[a], files[b], *GATE, *flags).status == status


def test_a_gate_that_cannot_fail_is_refused(cli, files, tmp_path):
    five = write(tmp_path / "five.jsonl", [RIGHT] * 5)
    silent = write(tmp_path / "silent.jsonl", [[]] * 20)
    for sides in ((five, five, five), (files["gold"], five, five), (files["gold"], silent, silent)):
        status, _, err = cli("compare", *sides, *GATE)
        assert (status, "The gate cannot fail" in err) == (2, True)
    assert cli("score", five, five, "--min", "0").status == 2


def test_training_documents_give_no_verdict_and_pass_no_gate(cli, files, tmp_path):
    """`leaky` is perfect on the 8 documents that it was trained on, and as `poor` on the rest."""
    train = write(tmp_path / "train.jsonl", [RIGHT] * 8)
    leaky = write(tmp_path / "leaky.jsonl", [RIGHT] * 8 + [NO_BOB] * 12)
    cli("import", "corpus", train, "--name", "train")
    cli("import", "corpus", files["gold"], "--name", "gold")
    cli("import", "run", leaky, "--corpus", "gold", "--training-data", "train")
    texts, compared, ranked = said_everywhere(cli, "gold", files["poor"], "leaky", tmp_path)
    assert all("No winner is named" in text for text in texts)
    assert all("leaky was trained on 8 of the 20 documents" in text for text in texts)
    assert "textbf" not in texts[3]
    assert (compared["verdict"]["winner"], ranked["winner"]) == (None, None)
    assert "pass --documents unseen" in texts[0]
    gates = (
        ("compare", "gold", files["poor"], "leaky", *GATE),
        ("score", "gold", "leaky", "--min", 0.6),
    )
    assert [cli(*gate).status for gate in gates] == [2, 2]
    assert [cli(*gate, "--documents", "unseen").status for gate in gates] == [0, 0]
    unseen = corefscope.compare(gold="gold", a=files["poor"], b="leaky", documents="unseen")
    assert (unseen.verdict.outcome, unseen.verdict.size) == ("level", 12)


def test_a_third_run_never_shrinks_a_pair(files):
    options = {"gold": files["gold"], "syntax": "words"}
    short = corefscope.evaluate(system=files["crashed"], **options).run
    short = replace(short, declares_documents=True, predictions={"d0": short.predictions["d0"]})
    systems = [files["good"], files["poor"], short]
    good, poor, _ = three = corefscope.evaluate_all(systems=systems, **options)
    assert len(good.gold.documents) == 1
    assert (Comparison(good, poor).verdict.size, Comparison(good, poor).verdict.winner) == (
        20,
        "good",
    )
    assert findings([good, poor])[0].verdict.size == 20
    gaps = corefscope.rank(systems=systems, **options).gaps
    assert [gap.verdict.size for gap in gaps.values()].count(1) == 2
    assert (gaps["good", "poor"].verdict.size, gaps["good", "poor"].differs) == (20, True)
    (table,) = (t for t in every_table(three) if t.name == "Difference in F1, good vs poor")
    assert ("20 documents" in table.documents, table.caution) == (True, "")


def test_one_run_has_one_interval_and_one_pair_one_test():
    runs = ["bert-base", "roberta-base"]
    board = corefscope.rank(gold="sample", systems=runs)
    both = corefscope.compare(gold="sample", a=runs[0], b=runs[1])
    shown = both.b.scores(intervals=True).set_index("metric").loc["conll"]
    assert board.interval(board.systems[0]) == pytest.approx((shown["f1_low"], shown["f1_high"]))
    assert board.gaps[runs[1], runs[0]].verdict.difference[:6] == pytest.approx(both.conll_f1[:6])
    assert both.metrics["conll", "f1"][:6] == pytest.approx(both.conll_f1[:6])
    assert "is the best run" in board.verdict
    assert board.tables()["Pairs"]["Verdict"].tolist() == ["runs differ"]


@pytest.mark.parametrize(("with_singleton", "policy"), [(2, "drop"), (3, "keep")])
def test_the_gold_alone_decides_on_singletons(cli, tmp_path, with_singleton, policy):
    """2 of 42 entities are under 5%, and 3 of 43 are over."""
    lone = [ANN, BOB, [[11, 11]]]
    gold = write(tmp_path / "gold.jsonl", [lone] * with_singleton + [RIGHT] * (20 - with_singleton))
    none, one = (write(tmp_path / f"{n}.jsonl", [lone] * n + [RIGHT] * (20 - n)) for n in (0, 1))
    records = [json.loads(cli("score", gold, run, "--json", *WORDS).out) for run in (none, one)]
    assert [record["singletons"] for record in records] == [policy, policy]
    assert records[1]["conll_f1"] >= records[0]["conll_f1"]
    assert records[0].get("conll_f1_without_singletons") == (1 if policy == "keep" else None)
    beside = "Without singletons, 0 scores 100.0" in cli("compare", gold, none, one, *WORDS).out
    assert beside == (policy == "keep")


def test_corefud_data_is_scored_as_in_its_shared_task(cli, shared):
    folder = shared("cases/defaults/corefud-headline")
    files = (folder / f"{name}.conllu" for name in ("gold", "spans", "heads"))
    record = json.loads(cli("compare", *files, "--json").out)
    assert (record["match"], record["singletons"]) == ("head", "drop")
    assert record["conll_f1"]["difference"] == pytest.approx(0.213, abs=0.0005)
    czech = (shared(f"cases/czech/{name}.conllu") for name in ("gold", "spoiled"))
    assert json.loads(cli("score", *czech, "--json").out)["conll_f1"] == pytest.approx(
        0.6941, abs=5e-5
    )
