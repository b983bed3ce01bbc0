"""Every table and chart of a comparison can be built, whatever the runs are like."""

import json
import re
from dataclasses import replace

import pytest

from corefscope.analysis.compare.antecedents import paired_links
from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.records import comparison_record
from corefscope.analysis.compare.task_fit import PROXIES, TaskFit, TradeOff, Weights
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Provenance
from corefscope.options import Scoring
from corefscope.report.breakdowns.page import exported
from corefscope.report.compare import task_fit
from corefscope.report.compare.cards import settings_card, verdict_card
from corefscope.report.compare.evidence import link_passages, task_passages, telling_pronoun
from corefscope.report.compare.pair import Pair
from corefscope.report.elements.charts import Chart, chart_payload
from corefscope.report.elements.table_html import table_html
from corefscope.report.pages.blocks import tables_in, walk
from corefscope.report.pages.selection import Selection
from corefscope.report.writers.compared import Pairs
from support.clusterings import evaluations_of

GOLD = "[Mara]1 met [Tom]2 . [She]1 liked [him]2 ."
CROSSED = "[Mara]1 met [Tom]2 . [She]2 liked [him]1 ."
SILENT = "Mara met Tom . She liked him ."
CASES = {
    "two perfect runs": (GOLD, GOLD, GOLD),
    "two silent runs": (GOLD, SILENT, SILENT),
    "no pronoun and no name": ("[a cat]1 saw [a cat]1", "a cat saw a cat", "[a cat]1 saw [a cat]1"),
    "only singletons": ("[a cat]1 sat", "[a cat]1 sat", "a cat [sat]1"),
    "an empty document": ([GOLD, SILENT], [CROSSED, SILENT], [SILENT, SILENT]),
}


def exported_blocks(comparison):
    runs = [comparison.a, comparison.b]
    return list(Pairs(runs, [comparison], Weights(), {}).comparison_parts())


def comparison_charts(comparison):
    return [block for block in walk(exported_blocks(comparison)) if isinstance(block, Chart)]


def charts_of(comparison):
    a, b = comparison.a, comparison.b
    trade_offs = (TradeOff(comparison, TaskFit(a), TaskFit(b), proxy) for proxy in PROXIES)
    pair = Pair.compared(comparison)
    return [
        *comparison_charts(comparison),
        *(task_fit.trade_off_chart(t, pair) for t in trade_offs),
    ]


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_edge_cases(case):
    runs = evaluations_of(*case)
    for run in runs:  # Entity types of its own keep spaCy out of Table 4.6.
        run.syntax.entity_types = lambda key: {}
    comparison = Comparison(*runs, samples=100)
    tables = *tables_in(exported(Selection.of(runs))), *tables_in(exported_blocks(comparison))
    for table in (*tables, *(task_fit.proxy_table(list(map(TaskFit, runs)), p) for p in PROXIES)):
        assert "nan<" not in table_html(table)
    for chart in charts_of(comparison):
        assert "nan" not in json.dumps(chart_payload(chart)["figure"]["data"]) + chart.note
    json.dumps(comparison_record(comparison), allow_nan=False)


def test_evidence_reads_as_sentences():
    a, b = evaluations_of(GOLD, CROSSED, GOLD)
    first = link_passages(a.gold, paired_links(Comparison(a, b)), Pair("a", "b"))[0]
    assert first.title == "Only b is right"
    assert first.text == "“She” belongs with “Mara”. a linked it to “Tom”."
    title, passages = task_passages(TaskFit(a), "pronouns", "wrong")
    assert title == "Pronouns that a resolves wrongly"
    assert passages[0].text == "a resolves “She” to “Tom”; the gold, to “Mara”."
    for proxy in PROXIES:
        assert all(task_passages(TaskFit(a), proxy, row)[0] for row in task_fit.row_labels(proxy))


def test_a_telling_pronoun_is_the_nearest_that_only_one_run_resolves():
    crossed, right = map(TaskFit, evaluations_of(GOLD, CROSSED, GOLD))
    found = telling_pronoun(right, crossed)
    assert found.title == "Only b is right"
    assert found.text == "a resolves “She” to “Tom”; the gold, to “Mara”."
    assert telling_pronoun(crossed, right) is None


def test_names_and_settings_stay_text():
    markup = "<img src=x>"
    a, b = evaluations_of(GOLD, CROSSED, GOLD)
    odd = replace(a.run, name=markup, provenance=Provenance(encoder=markup))
    comparison = Comparison(
        *evaluate_runs(gold=a.gold, systems=[odd, b.run], scoring=Scoring(syntax="words"))
    )
    pair = Pair.of(odd, b.run)
    drawn = [json.dumps(chart.specification()) for chart in charts_of(comparison)]
    verdict = verdict_card(comparison, pair).html(lambda _: None)
    for text in (settings_card(odd, b.run, pair), verdict, *drawn):
        assert "&lt;img" in text
        assert "<img" not in text


def test_b_is_better_to_the_right_in_every_chart_of_differences():
    comparison = Comparison(*evaluations_of([GOLD] * 6, [CROSSED] * 6, [GOLD] * 6))
    for chart in comparison_charts(comparison)[:-1]:
        figure = chart_payload(chart)["figure"]
        left, right = figure["layout"]["xaxis"]["range"]
        assert "b better →" in figure["layout"]["annotations"][1]["text"]
        places = [(x - left) / (right - left) for x in figure["data"][0]["x"] if x]
        assert places and min(places) > 0.5


def test_costs_that_print_alike_are_called_the_same():
    comparison = Comparison(*evaluations_of([GOLD] * 6, [CROSSED] * 6, [GOLD] * 5 + [CROSSED]))
    trade_off = TradeOff(comparison, TaskFit(comparison.a), TaskFit(comparison.b), "pronouns")
    sentence = task_fit.weight_sentence(trade_off, Pair.compared(comparison), 1e-5)
    assert "the two runs cost the same" in sentence


def test_nothing_ranks_an_oracle():
    a, b = evaluations_of(GOLD, CROSSED, GOLD)
    b.run = replace(b.run, provenance=Provenance(oracle="gold mentions"))
    comparison = Comparison(a, b)
    pair, trade_off = (
        Pair.compared(comparison),
        TradeOff(comparison, TaskFit(a), TaskFit(b), "pronouns"),
    )
    sentence = task_fit.weight_sentence(trade_off, pair, 1)
    assert sentence.endswith("The runs are not ranked, since the gold helped b.")
    drawn = [
        json.dumps(chart_payload(chart), ensure_ascii=False) for chart in charts_of(comparison)
    ]
    for text in (sentence, task_fit.trade_off_table([trade_off], pair).note, *drawn):
        assert not re.search(r"(?<!Fewer is )better|wins|costs less|favours", text)
