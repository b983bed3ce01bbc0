"""The route that writes tags, notes and answers, with no session behind it."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.requests import Request

from corefscope_dashboard import saving

SUBJECT = ["f00d:span_error:beef", "tales", "one", "[3-4]"]
TAG = {"do": "tag", "id": "1", "subject": SUBJECT, "tag": "ambiguous", "on": True}


def post(*changes, store=None, body=None):
    sent = body or json.dumps({"store": store or saving.store_id(), "changes": changes}).encode()

    async def receive():
        return {"type": "http.request", "body": sent}

    with ThreadPoolExecutor(1) as pool:  # Playwright may have left a loop running in this thread.
        call = saving.ROUTE.endpoint(Request({"type": "http"}, receive))
        answer = pool.submit(asyncio.run, call).result()
    return json.loads(answer.body) if answer.status_code == 200 else answer.status_code


def tags():
    return saving.notebook().read().of(SUBJECT[0]).tags


def test_a_change_that_is_sent_again_counts_once(home):
    post(TAG, {**TAG, "id": "2", "on": False})
    assert post(TAG)["replies"] == [{"message": ""}]
    assert tags() == ()


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        ({**TAG, "id": "0", "tag": "a;b"}, "cannot hold"),
        ({**TAG, "id": "0", "subject": ["x"]}, "does not name the error"),
        ({"do": "undo", "step": ""}, "not a change"),
        (7, "not a change"),
    ],
)
def test_a_change_that_can_never_be_written_holds_up_no_other(home, bad, why):
    refused, written = post(bad, TAG)["replies"]
    assert why in refused["refusal"] and "refusal" not in written
    assert tags() == ("ambiguous",)


def test_another_stores_changes_and_other_requests_write_nothing(home):
    assert "another store" in post(TAG, store="elsewhere")["failure"]
    assert [post(body=body) for body in (b"{", b"[]", b"\xff")] == [400] * 3
    assert tags() == ()
