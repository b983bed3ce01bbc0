"""Comparison, task fit and the exports, on zeros, gaps and mentions of unknown type."""

import json
from dataclasses import replace

import pytest

from corefscope.analysis.compare.antecedents import link_differences, paired_links
from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.analysis.compare.records import comparison_record
from corefscope.analysis.compare.task_fit import PROXIES, TaskFit, TradeOff
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.formats import Upload
from corefscope.options import Scoring
from corefscope.report.compare import task_fit
from corefscope.report.compare.evidence import link_passages, passage_table, task_passages
from corefscope.report.compare.pair import Pair
from corefscope.report.compare.summary import markdown_summary
from corefscope.report.viewer import list_view
from corefscope.report.writers.contents import every_table
from corefscope.report.writers.whole import whole_file
from corefscope.store import open_inputs
from support.clusterings import document_of, evaluations_of
from support.corefud import conllu, random_pair


def opened(gold, *systems):
    files = [
        Upload(f"{name}.conllu", text.encode()) for name, text in zip("ab", systems, strict=True)
    ]
    return open_inputs(Upload("gold.conllu", gold.encode()), files)


def evaluated(texts, **scoring):
    corpus, runs = opened(*texts)
    found = evaluate_runs(gold=corpus, systems=runs, scoring=Scoring(**scoring))
    found[0].syntax.entity_types = lambda key: {}  # Keeps spaCy out of Table 4.6.
    return found


@pytest.mark.parametrize(
    ("match", "suffix"), [("exact", ".zip"), ("partial", ".xlsx"), ("head", ".html")]
)
def test_everything_is_made_from_random_zeros_and_gaps(match, suffix):
    a, b = evaluated([*random_pair(1, 4), random_pair(2, 4)[1]], match=match, singletons="keep")
    comparison = Comparison(a, b, samples=100)
    record = json.loads(json.dumps(comparison_record(comparison), allow_nan=False))
    assert {"zeros", "mention_overlap"} < record["metrics"].keys()
    assert (record["conll_f1"]["a"], record["conll_f1"]["b"]) == (a.conll_f1, b.conll_f1)
    links = paired_links(comparison, "entity")
    by_type = link_differences(comparison, "mention_type", links)["mentions"]
    assert by_type.to_dict() == links["mention_type"].value_counts().to_dict()
    assert by_type["zero"]
    passages = link_passages(a.gold, links, Pair("a", "b"))
    passages += task_passages(TaskFit(a), "pronouns", "all")[1]
    passages += task_passages(TaskFit(b), "largest", "entities")[1]
    assert len(passage_table(a.gold, passages, "All").frame) == len(passages)
    assert len(list_view([a, b], passages).payload["items"]) == len(passages)
    assert "New in b" in markdown_summary(comparison)
    assert whole_file([a, b], suffix)


def test_a_mention_with_the_right_head_is_right_under_head_match():
    wide = conllu("Old/(e1--2 Ana/e1) left", "_1:nsubj/(e1--1) Slept")
    narrow = conllu("Old Ana/(e1--1) left", "_1:nsubj/(e1--1) Slept")
    exact, head = (Comparison(*evaluated([wide, narrow, wide], match=m)) for m in ("exact", "head"))
    assert (exact.conll_f1.difference > 0, head.conll_f1.difference) == (True, 0)
    assert paired_links(head)[["mention_type", "right_a"]].to_numpy().tolist() == [["zero", True]]
    corpus, runs = opened(wide, wide, narrow)
    exact, head = (Disagreement(corpus, *runs, Scoring(match=m)) for m in ("exact", "head"))
    assert (exact.agreement < 1, head.agreement, head.ranked[0].same_entities) == (True, 1, 1)
    assert "match:head" in head.signature


def test_what_needs_mention_types_says_that_they_are_unknown():
    text = "[Marie]1 dort . [Elle]1 rêve ."
    a, b = evaluations_of(
        replace(document_of(text), language="fr"), text, "Marie dort . Elle rêve ."
    )
    tables = {table.name: table for table in every_table([a, b])}
    for name in ("A vs B, Task fit", "A vs B, By mention type", "Task fit, pronouns"):
        assert "are unknown" in tables[name].note
    assert tables["A vs B, Task fit"].frame["B − A"].isna().tolist() == [True, True, False]
    trade_offs = (TradeOff(Comparison(a, b), TaskFit(a), TaskFit(b), proxy) for proxy in PROXIES)
    said = [task_fit.weight_sentence(each, Pair("a", "b"), 1) for each in trade_offs]
    assert ["no cost to compare" in sentence for sentence in said] == [True, True, False]
