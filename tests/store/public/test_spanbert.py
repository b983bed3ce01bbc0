"""SpanBERT's published run, fetched from the mirror, against the expected scores."""

import json

import pytest

from corefscope.store import Store
from corefscope.store.fetch import fetch, files_to_fetch


@pytest.fixture(scope="module")
def fetched(shared, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("store"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COREFSCOPE_MIRROR", str(shared("data")))
        assert fetch("spanbert", store=store) == 31
    return store


@pytest.fixture(scope="module")
def expected(shared):
    return json.loads(shared("cases/spanbert/expected.json").read_bytes())


@pytest.mark.parametrize("split", ["dev", "test"])
def test_it_is_scored_on_its_own_documents_of_a_split(fetched, expected, cli, split):
    found = json.loads(
        cli("score", f"ontogum:{split}", "spanbert", "--json", "--runs", fetched.home).out
    )
    assert found["documents"] == expected[split]["documents"]
    assert found["conll_f1"] == pytest.approx(expected[split]["conll_f1"], abs=5e-5)


def test_it_leads_bert_on_the_documents_that_both_have(fetched, expected, cli):
    arguments = ("ontogum", "bert-base", "spanbert", "--samples", 100, "--runs", fetched.home)
    found = json.loads(cli("compare", *arguments, "--json").out)
    assert (found["documents"], found["documents_left_out"]) == (31, 29)
    assert found["conll_f1"]["b"] == pytest.approx(expected["dev_and_test"]["conll_f1"], abs=5e-5)
    assert found["conll_f1"]["a"] == pytest.approx(0.630, abs=5e-4)


def test_it_carries_its_credit_and_is_fetched_once(fetched):
    assert "Yilun Zhu" in fetched.run_info("spanbert", "ontogum").provenance.credit
    assert files_to_fetch("spanbert", fetched) == []
    assert fetch("spanbert", store=fetched) == 0
