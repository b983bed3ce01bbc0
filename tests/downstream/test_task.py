import json
import re

import pytest

import corefscope
from corefscope.downstream.results import load_results
from corefscope.report.own_text.retrieval import retrieval
from corefscope.report.pages.blocks import Card, Widget, tables_in, walk
from corefscope.report.pages.query import Query
from corefscope.store import Store
from support.tiny_models import tiny_encoder

NAMES = ["Anna", "Maria", "Lena", "Nora", "Olga", "Rita", "Vera", "Zora"]
RIGHT, WRONG = (f"python:{__name__}:{name}" for name in ("right", "nothing"))


def right(texts):
    return [[[(0, text.index(" ")), re.search("She", text).span()]] for text in texts]


def nothing(texts):
    return [[] for _ in texts]


def squad(shift=0):
    """Only the first sentence of a paragraph has the name, and only the second has the answer."""
    paragraphs = []
    for year, name in enumerate(NAMES, 1901):
        context = f"{name} slept <b>. She sold boats in {year}."
        answer = {"text": str(year), "answer_start": context.index(str(year)) + shift}
        asked = [
            {"question": f"When {name} sold boats?", "answers": [answer]},
            {"question": "Why?", "answers": [], "is_impossible": True},
        ]
        paragraphs.append({"context": context, "qas": asked})
    return json.dumps({"data": [{"title": "Boats", "paragraphs": paragraphs}]})


@pytest.fixture
def questions(tmp_path):
    (tmp_path / "boats.json").write_text(squad())
    return tmp_path / "boats.json"


def test_resolving_wins_every_question_and_each_opens_its_replacement(cli, questions):
    command = ("downstream", questions, "--model", RIGHT, "--model", WRONG, "--embedding", "none")
    record = json.loads(cli(*command, "--json").out)
    # Unresolved, an answer ties with the seven other sales, and all lose to the name's sentence.
    assert [(r["retriever"], r["system"], r["top1"], r["mrr"]) for r in record["results"]] == [
        ("bm25", "none", 0, pytest.approx(1 / 9)),
        ("bm25", "right", 1, 1),
        ("bm25", "nothing", 0, pytest.approx(1 / 9)),
    ]
    tests = {(t["a"], t["b"]): t["p_value"] for t in record["tests"] if t["measure"] == "top1"}
    exact = 2 / 2**8  # Of all the ways to swap eight paragraphs, none and all are as extreme.
    assert tests == {("none", "right"): exact, ("none", "nothing"): 1, ("right", "nothing"): exact}
    assert "left out 8 questions without an answer" in record["warnings"][0]
    assert (
        "right is ahead of the plain text, and the difference is significant" in cli(*command).out
    )

    results, problems = load_results(Store())
    asked = Query({"retriever": "bm25", "resolver": "right", "outcome": "won"})
    blocks = list(retrieval(results, [RIGHT], asked))
    (html,) = (block.html(None) for block in walk(blocks) if isinstance(block, Card))
    assert re.findall(r"<del>She</del> <ins>(\w+)</ins>", html) == NAMES
    assert "slept &lt;b&gt;." in html
    assert tables_in(blocks)[1].values[0][2] == "[She → Anna] sold boats in 1901."
    assert not problems
    assert all(f.stat().st_mode & 0o077 == 0 for f in (Store().home / "downstream").rglob("*"))


def test_an_embedding_is_the_mean_of_the_last_layer(tmp_path, questions, home):
    torch = pytest.importorskip("torch")
    from transformers import AutoModel, AutoTokenizer

    from corefscope.neural.embedding import Embedder

    folder = tiny_encoder(tmp_path / "encoder")
    sentences = ["Anna sold it .", "Then she found the old map ."]
    found = Embedder(str(folder), "cpu").embed(sentences, print)
    tokens = AutoTokenizer.from_pretrained(folder)(sentences[0], return_tensors="pt")
    mean = AutoModel.from_pretrained(folder)(**tokens).last_hidden_state[0].mean(0).detach()
    assert torch.allclose(torch.tensor(found[0]), mean / mean.norm(), atol=1e-5)
    with pytest.warns(corefscope.CorefscopeWarning):
        study = corefscope.measure_downstream(questions, models=[right], embedding=folder)
    assert list(study.table().retriever) == ["bm25", "bm25", "embedding", "embedding"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (squad(shift=1), "8 answers whose text is not at its “answer_start”"),
        ('{"questions": []}', "there is no “data”"),
        ('{"data": [{"paragraphs": [{"qas": []}]}]}', "“context” is missing"),
        ('{"data": []}', "no question with an answer"),
    ],
    ids=["shifted", "no data", "no context", "empty"],
)
def test_what_is_not_squad(content, cause, cli, questions):
    questions.write_text(content)
    assert cause in cli("downstream", questions, "--model", RIGHT, "--embedding", "none").err


def test_a_damaged_result_is_reported_and_hides_no_other(home):
    (home / "downstream" / "x").mkdir(parents=True)
    (home / "downstream" / "x" / "y.json").write_text("[]")
    results, (problem,) = load_results(Store())
    assert "y.json: this downstream result is damaged" in str(problem)
    asked = Query({"retriever": "embedding", "resolver": "roberta-base", "outcome": "won"})
    assert any(isinstance(block, Widget) for block in walk(retrieval(results, [], asked)))


def test_xquad_is_fetched_and_is_what_the_shipped_results_were_run_on(cli, shared, monkeypatch):
    assert "has not been fetched" in cli("downstream", "xquad", "--model", WRONG).err
    monkeypatch.setenv("COREFSCOPE_MIRROR", str(shared("data")))
    assert cli("fetch", "xquad").status == 0
    done = cli("downstream", "xquad", "--model", WRONG, "--embedding", "none", "--json")
    assert (json.loads(done.out)["questions"], json.loads(done.out)["paragraphs"]) == (1190, 240)
    *shipped, own = load_results(Store())[0]
    assert shipped
    for result in shipped:
        assert (result.fingerprint, result.plain["bm25"]) == (own.fingerprint, own.plain["bm25"])
        assert result.changes is None


def test_an_export_has_the_scores_of_its_own_systems(cli, questions, tmp_path):
    cli("downstream", questions, "--model", RIGHT, "--embedding", "none")
    tables = corefscope.tables(corefscope.evaluate(gold="sample", system="roberta-base"))
    assert [name for name in tables if "Retrieval" in name] == ["Retrieval on xquad"]
    top1 = tables["Retrieval on xquad"].loc["Embedding", "Top-1 (%)"].round(1)
    assert top1.to_dict() == {"The text as it is": 69.8, "roberta-base": 73.0}
    assert cli("export", "sample", "roberta-base", "--out", tmp_path / "all.tex").status == 0
    assert "Retrieval on xquad" in (tmp_path / "all.tex").read_text()
