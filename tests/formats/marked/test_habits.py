"""What chat models, and the scripts that call them, do to an answer."""

import json
import re

import pytest

from corefscope.documents import clustering
from corefscope.formats import read_corpus, read_run
from support.answer_samples import CRAC_JSON, MARKED, STRINGS
from support.format_samples import CLUSTERS, record, texts

KEY = "nw/ferry_0"
XML, LINKS, LISTS = MARKED["xml"].strip(), MARKED["markdown"].strip(), json.loads(STRINGS)
OTHER = XML.replace("e2", "e1")
RIGHT = clustering(CLUSTERS)


def codes(run):
    return {notice.code: notice.count for notice in run.notices}


@pytest.mark.parametrize(
    "answer",
    [
        LINKS.replace("#cluster_", "e"),
        LINKS.replace("#cluster_", "Cluster "),
        LINKS.replace("_", "\\_"),
        LINKS.replace("[She]", "[**She**]"),
        XML.replace("<e1>She</e1>", "**<e1>She</e1>**"),
        re.sub(r"</e\d>", "</e>", XML),
        re.sub(r"</e\d>", "</entity>", re.sub(r"<e(\d)>", r'<entity id="\1">', XML)),
        XML.replace("ë", "&#235;"),
        MARKED["seq2seq"].replace(" ", "\xa0"),
        f"Perhaps <e7>She</e7>.\n</think>\n{XML}",
        f"<|channel|>analysis<|message|>{OTHER}<|end|><|channel|>final<|message|>{XML}",
        f"Original: Zoë Lindqvist sold a ferry. She misses it.\nAnnotated: {XML}",
        json.dumps({"annotated_text": XML.replace(". ", ".\n")}),
        {"annotated_text": XML},
        CRAC_JSON,
        f'[["Zoë", "it"]]\nOn second thought:\n{STRINGS}',
        {"e1": LISTS[0], "e2": LISTS[1]},
        {"clusters": [{"id": n, "mentions": strings} for n, strings in enumerate(LISTS)]},
        {"content": [{"type": "tool_use", "input": {"clusters": LISTS}}]},
        {"tool_calls": [{"function": {"arguments": json.dumps({"clusters": LISTS})}}]},
        [{"role": "assistant", "content": OTHER}, {"role": "assistant", "content": XML}],
    ],
)
def test_spellings_and_wrappings(answer, saved, gold):
    run = read_run(saved({"id": KEY, "response": answer}), gold=gold)
    assert (run.entities(KEY), run.warnings) == (RIGHT, ())


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}\n\nEntities:\n- <e1>Zoë Lindqvist</e1>: a person\n- <e2>her ferry</e2>: a boat",
        "Entities:\n1. <e1>Zoë Lindqvist</e1>\n2. <e2>her ferry</e2>\nText:\n{}",
        "Example: <e1>Tom</e1> lost <e1>his</e1> hat.\n"
        "Text: Zoë Lindqvist sold her ferry. She misses it.\nAnswer: {}",
    ],
)
def test_marks_in_the_chat_cost_nothing(wrapping, saved, gold):
    run = read_run(saved({"id": KEY, "response": wrapping.format(XML)}), gold=gold)
    assert (run.entities(KEY), codes(run)) == (RIGHT, {"mention_in_chat": 2})


@pytest.mark.parametrize("ours", ["prediction", "predict", "generated_text", "llm_output"])
@pytest.mark.parametrize("golds", ["output", "answer", "label"])
def test_each_side_of_a_line_that_has_both(golds, ours, saved):
    path = saved(
        {"id": KEY, golds: OTHER, ours: XML}, {"id": "b", golds: "<e1>Bo</e1>", ours: None}
    )
    gold = read_corpus(path)
    run = read_run(path, gold=gold)
    assert [len(document.entities) for document in gold.documents] == [1, 1]
    assert (run.entities(KEY), "b" in run.predictions) == (RIGHT, False)


def test_offsets_beside_an_answer(saved):
    line = {
        **record("d", "Bo said he left", [[[0, 0], [2, 2]]]),
        "output": "Bo <e1>said</e1> he left",
    }
    gold = read_corpus(path := saved(line))
    assert texts(gold.documents[0]) == [["Bo", "he"]]
    assert read_run(path, gold=gold).entities("d") == clustering([[(1, 1)]])
    both = saved({**line, "predicted_clusters": [[[3, 3]]]}, name="both.jsonl")
    assert read_run(both, gold=gold).entities("d") == clustering([[(3, 3)]])


def test_a_field_of_any_name(saved, gold):
    run = read_run(saved({"id": KEY, "prompt": OTHER, "run3": XML}), gold=gold)
    assert run.entities(KEY) == RIGHT


MILL = (
    "The miller bought a new wheel in the autumn and oiled it every morning before the sun was up"
)
MILL += " and the rest of the village was awake to hear it turn"


@pytest.fixture
def two(saved):
    stories = {"mill": MILL, "lake": "Ida rows home and she sings"}
    return read_corpus(saved(*(record(key, text, [[[0, 0]]]) for key, text in stories.items())))


def test_answers_by_key_in_two_notations(two, saved):
    answers = {"lake": "[Ida](#c1) rows home and she sings", "mill": f"<e1>{MILL}</e1>"}
    run = read_run(saved(answers), gold=two)
    assert ([len(run.entities(key)) for key in answers], run.warnings) == ([1, 1], ())


def test_a_refusal_that_quotes_the_text_and_has_no_gold_key(two, saved):
    answers = "<e1>Ida</e1> rows home and she sings", "I won't do “The miller bought a new wheel”."
    lines = ({"custom_id": f"request-{n}", "output": text} for n, text in enumerate(answers))
    assert codes(read_run(saved(*lines), gold=two)) == {"refused": 1}


def test_chat_after_a_cut_is_not_the_rest_of_the_text(two, saved):
    answer = "<e1>The miller</e1> bought a new wheel in the autumn and oiled it\n"
    answer += "[Shortened. Say so, should you want it to turn]"
    alignment = (
        read_run(saved({"id": "mill", "output": answer}), gold=two).predictions["mill"].alignment
    )
    assert (alignment.stops_at, alignment.changed) == (12, ())
