"""A notebook written against the Python API of 1.0."""

import inspect
import re
import zipfile
from pathlib import Path

import pytest

import corefscope
from promises.recording import among, figures

pytestmark = pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning")

WORDS = [["Ada", "met", "Tom", "."], ["She", "liked", "him", "."]]
GOLD = [{"doc_key": "d", "sentences": WORDS, "clusters": [[[0, 0], [4, 4]], [[2, 2], [6, 6]]]}]
OUTPUT = [{"doc_key": "d", "predicted_clusters": [[[0, 0], [4, 4], [6, 6]]]}]
DIFFERENCE = ("a", "b", "difference", "low", "high", "p_value", "significant")
METRICS = "conll muc b_cubed ceaf_e ceaf_m ceaf_phi1 ceaf_phi2 blanc lea mentions".split()
THESIS_TABLES = ("3.1", "3.2", *(f"4.{number}" for number in range(1, 13)))
CONDITIONS = {
    **{"run": "roberta-base", "type": ["missing_mention", "missing_entity"], "genre": "news"},
    **{"word": "it", "text": "it", "mention_type": "pronoun", "size": "2+", "names": 0},
    **{"nominals": 1, "pronouns": "1+", "rest_names": 1, "rest_nominals": 0, "rest_pronouns": 2},
    **{"composition": "0 1 0", "pattern": "0 1+ 0 | 0 1+ 1+", "match": "head", "fault": "pruned"},
    **{"entity_type": "PERSON", "entity_type_match": "matches", "span_text": "extra"},
    **{"span_label": "NP", "pronoun": "it", "pronoun_link": True},
}


@pytest.fixture(scope="module")
def both():
    return corefscope.compare(gold="sample", a="bert-base", b="roberta-base")


def members(value, names):
    return {name: getattr(value, name) for name in names}


def released(table):
    """The table without the rows of any metric that was added after 1.0."""
    metrics = table.reset_index().get("metric")
    known = [*METRICS, "blanc_links", "blanc_non_links"]
    return table if metrics is None else table[metrics.isin(known).to_numpy()]


def test_the_names(promised):
    promised("names", among(name for name in corefscope.__all__ if getattr(corefscope, name)))
    assert issubclass(corefscope.CorefscopeWarning, Warning)
    assert re.match(r"\d+\.\d+", corefscope.__version__)


@pytest.mark.parametrize("name", ["evaluate", "evaluate_all", "compare"])
def test_gold_and_system_cannot_be_swapped(name):
    with pytest.raises(TypeError):
        getattr(corefscope, name)(GOLD, OUTPUT)


def test_an_evaluation(both, promised):
    run = corefscope.evaluate(gold="sample", system="roberta-base")
    assert isinstance(run, corefscope.Evaluation)
    promised("evaluation", members(run, ("conll_f1", "signature", "warnings")))
    for by in (None, "document", "genre", "length"):
        promised(f"scores by {by}", released(run.scores(by=by)))
    promised("scores with intervals", released(run.scores(intervals=True)))
    for name in ("count_table", "error_summary", "operations", "errors", "documents"):
        promised(name, released(getattr(both.b, name)()))


def test_the_conditions(both, promised):
    first = both.b.errors().iloc[0]
    conditions = CONDITIONS | {"id": first["id"], "document": first["document"]}
    counts = {
        name: [len(both.b.errors(**{sign + name: value})) for sign in ("", "not_")]
        for name, value in conditions.items()
    }
    promised("conditions", counts | {"empty list": len(both.b.errors(type=[]))})
    for name in ("type", "document", "genre", "entity_type"):
        with pytest.raises(corefscope.CorefscopeError, match="nonesuch"):
            both.b.errors(**{name: "nonesuch"})


def test_a_corpus_and_a_run(both, promised):
    corpus, run = corefscope.load_corpus("sample"), both.b.run
    assert isinstance(corpus, corefscope.Corpus)
    assert isinstance(both.b.gold, corefscope.Corpus)
    assert isinstance(run, corefscope.Run)
    first = corpus.documents[0]
    assert isinstance(run.entities(first.key)[0], tuple)
    promised("corpus", {"name": corpus.name, "keys": [each.key for each in corpus.documents]})
    promised("document", members(first, ("key", "words", "entities")))
    promised("text of a span", first.text(first.entities[0][0]))
    promised("run", {"name": run.name, "entities": run.entities(first.key)})
    promised("provenance", members(run.provenance, ("encoder", "seed", "training_data", "oracle")))
    promised("objects", corefscope.evaluate(gold=corpus, system=run).conll_f1)
    promised("text", corefscope.load_corpus(text="Ada met Tom. She left.").documents[0].words)


def test_lists_of_dictionaries(promised):
    promised("dictionaries", corefscope.evaluate(gold=GOLD, system=OUTPUT).error_summary())
    for systems in ([OUTPUT], {"mine": OUTPUT, "perfect": GOLD}):
        runs = corefscope.evaluate_all(gold=GOLD, systems=systems)
        promised(f"{len(systems)} systems", {each.run.name: each.conll_f1 for each in runs})


def test_the_options(released, promised, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_HOME", "elsewhere")
    options = {"singletons": "drop", "syntax": "words", "offsets": "words", "store": "store"}
    options |= {"format": "jsonlines", "gold_format": "jsonlines", "gold": Path("dev.jsonlines")}
    with pytest.raises(corefscope.CorefscopeError, match=r"broken\.jsonlines"):
        corefscope.evaluate(system="broken.jsonlines", **options)
    options["lenient"] = True
    with pytest.warns(corefscope.CorefscopeWarning):
        one = corefscope.evaluate(system="broken.jsonlines", **options)
    [listed] = corefscope.evaluate_all(systems=["broken.jsonlines"], **options)
    pair = corefscope.compare(
        a="broken.jsonlines", b="dev.jsonlines", samples=200, seed=3, **options
    )
    for run in (one, listed, pair.a):
        promised("options", members(run, ("conll_f1", "signature", "warnings")))
    assert all(isinstance(warning, str) for warning in one.warnings)
    promised("samples and seed", members(pair.conll_f1, DIFFERENCE))
    tiny = corefscope.evaluate(gold="toy:dev", system="tiny", store="store", singletons="drop")
    promised("store", tiny.conll_f1)
    assert len(corefscope.load_corpus("toy:dev", store="store").documents) == 3
    assert len(corefscope.load_corpus("dev.jsonlines", format="jsonlines").documents) == 3
    assert len(corefscope.lab_results("oracles", corpus="toy", store="store"))


def test_a_comparison(both, promised):
    assert isinstance(both, corefscope.Comparison)
    promised("comparison", members(both.conll_f1, DIFFERENCE))
    promised("weighted_f1", members(both.weighted_f1(muc=3, b_cubed=1, ceaf_e=0), DIFFERENCE))
    for name in ("metric_differences", "error_differences", "by_genre", "by_document"):
        promised(name, released(getattr(both, name)()))


def test_the_breakdowns(both, promised):
    for table in THESIS_TABLES:
        promised(f"table {table}", corefscope.breakdown(both, table))
    promised("shares", corefscope.breakdown([both.a, both.b], "4.8", measure="share"))
    promised("rates", corefscope.breakdown(both.b, "4.1", "rate"))


def test_the_tables(both, promised):
    """Their headings follow the pages, so only names and figures are held."""
    tables = corefscope.tables(both)
    cells = {name: table.round(2).to_csv(sep=" ", header=False) for name, table in tables.items()}
    promised("tables", {name: figures(text) for name, text in cells.items()})


def test_the_views(both, tmp_path):
    error = both.b.errors(type="conflated_entities", names=0, nominals=0).iloc[-1]
    gold, key = both.b.gold, error["document"]
    words = next(each.words for each in gold.documents if each.key == key)
    views = [
        corefscope.show(both, key),
        corefscope.show([both.a, both.b], document=key),
        corefscope.show(both.b, error=error),
        corefscope.show(both.b, error=error["id"]),
        corefscope.show_entities(gold, both.b.run, document=key),
        corefscope.show_entities(gold, both.a.run, both.b.run, document=key),
    ]
    for number, view in enumerate(views):
        view.save(tmp_path / f"{number}.html")
        page = (tmp_path / f"{number}.html").read_text(encoding="utf-8")
        assert all(word in page for word in words if word.isascii() and word.isalpha())
        assert max(words, key=len) in view._repr_html_()


def test_export(released, promised):
    run = corefscope.evaluate(gold="dev.jsonlines", system="system.jsonlines", syntax="words")
    assert corefscope.export(run, "tables.zip") == [Path("tables.zip")]
    with pytest.raises(corefscope.CorefscopeError):
        corefscope.export(run, "tables.zip")
    corefscope.export(run, path="tables.zip", overwrite=True)
    with zipfile.ZipFile("tables.zip") as packed:
        promised("exported files", among(packed.namelist()))


def test_the_confusion_index(released, promised):
    run = corefscope.evaluate(gold="dev.jsonlines", system="system.jsonlines", syntax="words")
    promised("confusion_index", corefscope.confusion_index(run))


def test_the_default_model_and_the_shipped_studies(promised):
    assert inspect.signature(corefscope.predict).parameters["model"].default == "roberta-base"
    rows = corefscope.lab_results("oracles", corpus="ontogum", model="roberta-base")
    promised("columns of the shipped oracles", among(rows.columns))
