"""The comparison itself: what it lets through, and what it stops."""

import pytest

from promises.recording import among, broken, figures, plain

ROWS = [{"id": f"e{n}", "size": n} for n in range(20)]


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ({"f1": 0.5}, {"f1": 0.5, "notices": []}),
        ({"warnings": ["One was dropped."]}, {"warnings": ["Dropped: one."]}),
        ({"warnings": []}, {"warnings": ["New."]}),
        ({"signature": "corefscope:1.0.0|a:b"}, {"signature": "corefscope:2.0.0|c:d|a:b"}),
        (ROWS, [row | {"new": 1} for row in ROWS]),
        (among(["--json"]), among(["--json", "--new"])),
        (figures("F1 77.6"), figures("77.6 is the F1 of 26 documents")),
    ],
)
def test_an_answer_may_grow_and_be_reworded(then, now):
    assert not list(broken(plain(then), plain(now)))


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ({"f1": 0.5}, {"F1": 0.5}),
        ({"f1": 0.5}, {"f1": 0.500001}),
        ({"f1": 0.5}, {"f1": "0.5"}),
        ({"warnings": ["One was dropped."]}, {"warnings": []}),
        ({"signature": "corefscope:1.0.0|a:b"}, {"signature": "corefscope:1.0.0|a:c"}),
        (ROWS, ROWS[:-1]),
        (ROWS, [*ROWS[:-1], {"id": "other", "size": 19}]),
        (ROWS, [*ROWS[:-1], {"id": "e19", "size": 18}]),
        (among(["--json"]), among(["--jsonl"])),
        (figures("F1 77.6"), figures("F1 77.65")),
    ],
)
def test_a_loss_or_a_change_is_found(then, now):
    assert list(broken(plain(then), plain(now)))
