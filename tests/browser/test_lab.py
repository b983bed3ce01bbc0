"""The Detector and linker page on the shipped results, without their corpora and with them."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from corefscope.lab.storage import load_studies
from corefscope.lab.study.results import by_name
from corefscope.store import Store
from corefscope.store.fetch import fetch
from support.dashboard import chart, click_point, download, follow, table, visit


@pytest.fixture(scope="module")
def studies():
    found = load_studies(shipped_only=True)[0]
    return {study.corpus: study for study in found if study.model == "roberta-base"}


def test_it_opens_with_its_answer_and_offers_the_fetch_at_each_number(
    page, sample_dashboard, studies
):
    page.set_viewport_size({"width": 1366, "height": 768})
    visit(page, f"{sample_dashboard.url}/lab")
    answer = page.get_by_role("heading", name="more is lost in the linker than in the detector")
    bars = chart(page, "with either part made perfect")
    for first in (answer, bars, table(page, "The confusion index")):
        expect(first).to_be_in_viewport(ratio=1)
    for name in ("roberta-base (lab's copy)", "SpanBERT-large on CoNLL-2012 (published)"):
        expect(bars).to_contain_text(name)
    linker = by_name(studies["ontogum:dev"].oracles)["oracle-linker"]
    expect(bars).to_contain_text(f"{100 * linker.conll_f1:.1f}")
    click_point(bars, 1)
    expect(page.get_by_role("button", name="Fetch ontogum:dev")).to_be_in_viewport()
    table(page, "The confusion index").get_by_role("link").first.click()
    expect(page.get_by_role("button", name="Fetch gum:dev")).to_be_in_viewport()

    follow(page, "./lab?section=errors")
    saved = download(table(page, "F1 to gain").get_by_role("button", name="CSV"))
    rows = csv.reader(io.StringIO(saved.decode("utf-8-sig")))
    (original,) = (row for row in rows if row[1:2] == ["Original"])
    impact = by_name(studies["ontogum:dev"].impact)["original"].impact
    expected = [100 * gain for gain in impact.values()] + [1.6, 3.1, 1.3, 3.1, 2.6, 2.1, 4.5]
    assert list(map(float, original[2:16])) == pytest.approx(expected, abs=0.051)

    table(page, "F1 to gain").get_by_role("link").first.click()
    expect(page.get_by_role("button", name="Fetch ontogum:dev")).to_be_in_viewport()


def test_with_the_text_numbers_open_their_examples(
    page, start_dashboard, studies, shared, monkeypatch
):
    monkeypatch.setenv("COREFSCOPE_MIRROR", str(shared("data")))
    fetch("ontogum:dev", store=Store())
    visit(page, f"{start_dashboard().url}/lab?section=conflations")
    examples = page.locator(".st-key-evidence")

    click_point(chart(page, "Kinds of conflation"), 0, trace=1)
    links = studies["ontogum:dev"].conflations[1].counts["pronoun_nominal"]
    expect(examples).to_contain_text(f"Pronoun with a nominal {links}")
    expect(examples.get_by_text("which is another entity").first).to_be_visible()
    expect(examples.get_by_role("link", name="Close")).to_be_in_viewport()

    follow(page, "./lab?section=anaphoricity")
    click_point(chart(page, "Confusion index by width"), 0)
    examples.get_by_role("button", name="Fetch gum:dev").click()
    recalled = by_name(studies["gum:dev"].confusion_index)["classifier"].overall.singletons_recalled
    expect(examples).to_contain_text(f"recalls: All {recalled:,}", timeout=120_000)
    expect(examples.get_by_role("link", name="Close")).to_be_in_viewport()

    follow(page, "./lab?gold=gum:dev&systems=roberta-base.lab")
    recalled = by_name(studies["gum:dev"].confusion_index)["linker"].overall.singletons_recalled
    table(page, "of the linked mentions").get_by_role("link").first.click()
    expect(examples).to_contain_text(f"recalls: All {recalled:,}")

    follow(page, "./lab?section=detector")
    pruned = studies["ontogum:dev"].detector[0].faults["pruned"].errors
    table(page, "Whose fault").locator("tr", has_text="Pruned").get_by_role("link").first.click()
    expect(page.get_by_text(re.compile(f"^{pruned:,} of .* errors"))).to_be_visible()
    expect(page.get_by_text("Fault: Pruned")).to_be_visible()
