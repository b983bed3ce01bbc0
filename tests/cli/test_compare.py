import json

import pytest
from markdown_it import MarkdownIt

WORDS = "Mara met Tom . She liked him and her dog .".split()
RIGHT = [[[0, 0], [4, 4], [8, 8]], [[2, 2], [6, 6]]]
WRONG = [[[0, 0], [8, 8]], [[2, 2], [4, 4], [6, 6]]]


@pytest.fixture
def write(tmp_path):
    def write(name, clusterings):
        lines = (
            json.dumps({"doc_key": f"d{at}", "sentences": [WORDS], "clusters": clusters})
            for at, clusters in enumerate(clusterings)
        )
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def files(write):
    sides = {"gold": RIGHT, "old": WRONG, "new": RIGHT}
    return [write(f"{name}.jsonl", [side] * 7) for name, side in sides.items()]


def test_an_unplaced_mention_is_reported_once(cli, files, tmp_path):
    gold, old, _ = files
    added = {"sentences": [[*WORDS[:5], "zzz", *WORDS[5:]]], "clusters": [[[0, 0], [5, 5]]]}
    own = tmp_path / "own.jsonl"
    own.write_text(json.dumps({"doc_key": "d3", **added}), encoding="utf-8")
    for command, *runs in (["score"], ["errors"], ["compare", old], ["rank", old]):
        _, out, err = cli(command, gold, *runs, own, "--syntax", "words")
        assert out.count("1 mention could not be placed") == 1 and "(first in d3)" in out
        assert "1 mention" not in err
    assert "could not find 1 mention" in cli("score", gold, own, "--json").err


def test_json(cli, files):
    status, out, _ = cli("compare", *files, "--json", "--syntax", "words")
    record = json.loads(out)
    # MUC is 2/3, B³ is 11/15 and CEAF-e is 4/5, in each of the seven documents.
    a = (2 / 3 + 11 / 15 + 4 / 5) / 3
    assert status == 0
    assert record["conll_f1"] == {
        "a": pytest.approx(a),
        "b": 1,
        "difference": pytest.approx(1 - a),
        "interval": pytest.approx([1 - a, 1 - a]),
        "p_value": 2 / 128,
        "significant": True,
    }
    divided = record["errors"]["divided_entity"]
    assert [divided[key] for key in ("a", "b", "only_a", "both", "only_b")] == [7, 0, 7, 0, 0]
    assert divided["p_holm"] == 7 * 2 / 128
    assert [record[key] for key in ("a", "b", "samples", "seed")] == ["old", "new", 10_000, 0]
    assert record["signature"].startswith("corefscope:")


def test_text_says_what_else_differs_after_the_result(cli, files):
    out = cli("compare", *files, "--syntax", "words").out
    assert out.index("has no record") > out.index("new is ahead of old, and the difference is sig")
    assert "says nothing about their training methods" in out
    assert " ".join(out.split()).count("paired randomisation test") == 1


def test_scores_equal_the_reference_scorers(cli, shared):
    folder = shared("cases/kitmus")
    names = ("c2f", "bert4coref")
    paths = [folder / f"{name}.jsonlines" for name in ("gold", *names)]
    out = cli("compare", *paths, "--json", "--singletons", "keep", "--syntax", "words").out
    a, b = (json.loads((folder / f"{n}.expected.json").read_bytes())["score"] for n in names)
    found = json.loads(out)["conll_f1"]
    assert (found["a"], found["b"]) == pytest.approx((a["conll_f1"], b["conll_f1"]))
    assert found["interval"][0] < b["conll_f1"] - a["conll_f1"] < found["interval"][1]


def test_one_document_has_no_interval(cli, write):
    files = write("gold.jsonl", [RIGHT]), write("a.jsonl", [WRONG]), write("b.jsonl", [RIGHT])
    found = json.loads(cli("compare", *files, "--json", "--syntax", "words").out)["conll_f1"]
    assert (found["interval"], found["significant"]) == (None, False)


def test_without_gold_nothing_is_called_an_error(cli, write):
    a, b = write("a.jsonl", [RIGHT, WRONG]), write("b.jsonl", [RIGHT, RIGHT])
    record = json.loads(cli("compare", a, a, b, "--no-gold", "--json").out)
    assert record["gold"] is None
    assert [row["document"] for row in record["by_document"]] == ["d1", "d0"]
    status, out, _ = cli("compare", a, a, b, "--no-gold")
    assert status == 0
    assert "error" not in out.lower()


def test_plain_text_is_taken_only_when_asked_for(cli, write, tmp_path):
    text = tmp_path / "d0.txt"
    text.write_text("Mara met Tom. She liked him and her dog.", encoding="utf-8")
    runs = write("a.jsonl", [WRONG]), write("b.jsonl", [RIGHT])
    assert cli("compare", text, *runs).status == 2
    record = json.loads(cli("compare", text, *runs, "--no-gold", "--json").out)
    assert record["agreement"] == pytest.approx((2 / 3 + 11 / 15 + 4 / 5) / 3)


def test_the_gate_fails_only_a_significantly_worse_b(cli, files, write):
    gold, old, new = files
    flags = "--fail-if-worse", "--syntax", "words"
    status, out, err = cli("compare", gold, new, old, *flags, "--json")
    assert (status, json.loads(out)["b_is_worse"]) == (1, True)
    assert "old scores significantly less. old minus new is −26.67 points" in err
    slipped = write("slipped.jsonl", [WRONG] * 3 + [RIGHT] * 4)
    assert [cli("compare", gold, a, b, *flags).status for a, b in ((old, new), (new, slipped))] == [
        0,
        0,
    ]
    assert cli("compare", gold, new, old, "--syntax", "words").status == 0
    assert cli("compare", gold, new, old, *flags, "--no-gold").status == 2


def test_markdown_has_the_difference_what_moved_and_new_errors_as_text(cli, write):
    names = "gold.jsonl", "old.jsonl", "@new_*x*.jsonl"
    files = [
        write(name, [side] * 7) for name, side in zip(names, (RIGHT, RIGHT, WRONG), strict=True)
    ]
    status, out, _ = cli("compare", *files, "--markdown", "--syntax", "words")
    html = MarkdownIt().enable("table").render(out)
    assert status == 0
    assert "<h3>old is ahead of @new_*x*, and the difference is significant</h3>" in html
    assert "| Divided entity | 0 | 7 | +7 | 0 | 7 |" in out
    assert "Span error" not in out
    assert html.count("Mara met Tom . <strong>She</strong> liked him") == 5
    assert cli("compare", *files, "--markdown", "--json").status == 2
