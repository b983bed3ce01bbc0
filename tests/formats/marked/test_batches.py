"""Batch results: failed requests, the token limit, tool calls and keys."""

import json

import pytest

from corefscope.documents import Corpus, Document, clustering
from corefscope.formats import read_run
from corefscope.problems import InputError

ENTITIES = clustering([[(0, 0), (3, 3)]])
KEYS = ("nw/a.b_0", "nw/c_0")
GOLD = Corpus(
    "gold",
    tuple(
        Document(key, (name, "left", ".", "She", "ran", "off", "."), entities=ENTITIES)
        for key, name in zip(KEYS, ("Ida", "Mara"), strict=True)
    ),
)
LISTS, MARKED = [["Ida", "She"]], "[Ida](#cluster_0) left . [She](#cluster_0) ran off ."
BOTH = clustering([[(0, 0), (3, 3)], [(1, 1), (4, 4)]])
OTHER = {"custom_id": "nw_c_0", "response": "[Mara](#cluster_0) left . [She](#cluster_0) ran off ."}


def openai(body, status=200):
    return {"response": {"status_code": status, "body": body}, "error": None}


def chat(reason="stop", **message):
    choice = {"message": {"role": "assistant", **message}, "finish_reason": reason}
    return openai({"choices": [choice]})


def anthropic(*content, reason="end_turn"):
    message = {"role": "assistant", "content": list(content), "stop_reason": reason}
    return {"result": {"type": "succeeded", "message": message}}


def google(*parts, reason="STOP"):
    candidate = {"content": {"role": "model", "parts": list(parts)}, "finishReason": reason}
    return {"response": {"candidates": [candidate]}}


def read(saved, row):
    run = read_run(saved({"custom_id": "nw_a_b_0", **row}, OTHER), gold=GOLD)
    assert run.entities(KEYS[1]) == ENTITIES
    return run.predictions.get(KEYS[0]), {notice.code for notice in run.notices}


def calls(arguments):
    text, preface = json.dumps(arguments), {"type": "text", "text": "I will call the tool."}
    return [
        anthropic(preface, {"type": "tool_use", "name": "f", "input": arguments}),
        google(preface, {"functionCall": {"name": "f", "args": arguments}}),
        chat(content="Calling.", tool_calls=[{"function": {"name": "f", "arguments": text}}]),
        chat(content=text),
        chat(content=None, tool_calls=[{"type": "custom", "custom": {"input": text}}]),
        openai({"output": [{"type": "function_call", "arguments": text}]}),
        openai({"output": [{"type": "custom_tool_call", "input": text}]}),
    ]


@pytest.mark.parametrize(
    ("arguments", "entities"),
    [
        ({"why": "Ida is she.", "groups": LISTS}, ENTITIES),
        ({"data": {"found": [{"mentions": LISTS[0]}]}}, ENTITIES),
        ({"groups": [{"label": "Ida", "spans": LISTS[0]}]}, ENTITIES),
        ({"clusters": [{"mentions": [{"text": m, "kind": "x"} for m in LISTS[0]]}]}, ENTITIES),
        ({"names": ["Ida"], "target_text": MARKED}, ENTITIES),
        ({"groups": []}, ()),
        ({"found": [{"text": m, "cluster_id": 7} for m in LISTS[0]]}, ENTITIES),
        ({"tokens": [["Ida", "left"]], "mentions": LISTS[0]}, ENTITIES),
        ({"clusters": LISTS, "events": [["left", "ran"]]}, BOTH),
        ({"entities": [["Ida"]], "chains": LISTS, "entity_types": [["person"]]}, ENTITIES),
        ({"mentions": LISTS[0], "tags": ["person"]}, ENTITIES),
        ({"ida": LISTS[0], "leaving": ["left", "ran"]}, BOTH),
        (
            {
                "x": [
                    {"text": m, "entity": "person", "cluster": len(m) == 4} for m in ("Ida", "left")
                ]
            },
            clustering([[(0, 0)], [(1, 1)]]),
        ),
        ({"people": LISTS, "events": [["left", "ran"]]}, BOTH),
        ({"draft": [*LISTS, ["left", "off"]], "final": [*LISTS, ["left", "ran"]]}, BOTH),
    ],
)
def test_a_tool_call_with_any_field_name(arguments, entities, saved):
    for row in calls(arguments):
        prediction, codes = read(saved, row)
        assert (prediction.entities, prediction.alignment, codes) == (entities, None, set()), row


FAILURES = [
    {"response": None, "error": {"code": "batch_expired", "message": "Too late."}},
    openai({"error": {"message": "Slow down.", "type": "rate_limit"}}, 429),
    openai({}, 500),
    openai({"status": "failed", "output": []}),
    {"result": {"type": "errored", "error": {"error": {"type": "overloaded_error"}}}},
    {"result": {"type": "expired"}},
    {"result": {"type": "canceled"}},
    {"error": {"code": 3, "message": "Invalid."}},
    {"status": {"code": 13, "message": "Internal."}},
    {"request": {"contents": [{"role": "user", "parts": [{"text": MARKED}]}]}, "status": "Bad"},
]


@pytest.mark.parametrize("row", FAILURES)
def test_a_failed_request_is_a_missing_document(row, saved):
    assert read(saved, row) == (None, {"failed_request", "missing_documents"})
    with pytest.raises(InputError, match="every request failed"):
        read_run(saved({"custom_id": "nw_c_0", **row}), gold=GOLD)


@pytest.mark.parametrize(
    ("row", "stops_at"),
    [
        (chat("length", content='[["Ida", "She"], ["ra'), 4),
        (chat("length", content=""), 0),
        (anthropic({"type": "text", "text": MARKED[:24]}, reason="max_tokens"), 3),
        (google({"text": '[["Ida"'}, reason="MAX_TOKENS"), 1),
        (openai({"incomplete_details": {"reason": "max_output_tokens"}, "output": []}), 0),
    ],
)
def test_an_answer_at_the_token_limit_is_cut_off_and_no_refusal(row, stops_at, saved):
    prediction, codes = read(saved, row)
    assert (prediction.alignment.stops_at, prediction.alignment.refused) == (stops_at, False)
    assert codes == {"token_limit", "cut_off"}


@pytest.mark.parametrize(
    "each",
    [
        [{"clusters": LISTS}, {"clusters": [["left", "ran"]]}],
        [{"words_of_one": LISTS[0]}, {"words_of_one": ["left", "ran"]}],
        [{"clusters": [*LISTS, ["left", "ran"]]}] * 2,
    ],
)
def test_the_calls_of_one_answer_are_joined(each, saved):
    for row in (
        anthropic(*({"type": "tool_use", "name": "f", "input": own} for own in each)),
        google(*({"functionCall": {"name": "f", "args": own}} for own in each)),
        chat(tool_calls=[{"function": {"arguments": json.dumps(own)}} for own in each]),
    ):
        prediction, codes = read(saved, row)
        assert (prediction.entities, codes) == (BOTH, set()), row


def test_a_refusal_is_still_the_models(saved):
    prediction, codes = read(saved, chat(content=None, refusal="I cannot help with that."))
    assert prediction.alignment.refused and codes == {"refused"}


def test_a_request_that_was_sent_again_and_answered_has_not_failed(saved):
    rows = ({"custom_id": "nw_a_b_0", **row} for row in (FAILURES[0], chat(content=MARKED)))
    run = read_run(saved(*rows, OTHER), gold=GOLD)
    assert (run.entities(KEYS[0]), run.notices) == (ENTITIES, ())
