"""What a run weighed, from Overview to Errors and Documents, and the threshold on Breakdowns."""

from playwright.sync_api import expect

from corefscope import evaluate
from support.dashboard import chart, follow, settle, table, visit
from support.error_pages import unfold_filters


def test_overview_leads_to_the_wrong_antecedent_beside_the_right_one(sample_dashboard, page):
    run = evaluate(gold="sample", system="roberta-base")
    visit(page, sample_dashboard.url)
    weak = run.weak_slices().iloc[0]
    row = table(page, "Weak spots").get_by_role("row").filter(has_text=weak["label"]).first
    expect(row.get_by_role("link").last).to_have_text(f"{weak['errors']:,}")

    page.get_by_role(
        "link", name="See the antecedents that it considered in one conflation"
    ).click()
    weighed = page.locator(".stage .weighed")
    own = weighed.locator(".options", has_text="roberta-base")
    expect(own.locator(".is-chosen:not(.is-right) .weight")).to_contain_text("%")
    expect(own.locator(".is-right .weight").first).to_contain_text("%")
    expect(weighed.locator(".options", has_text="bert-base")).to_be_visible()
    shown = own.locator(".option").all_inner_texts()
    page.get_by_role("link", name="Open in the document").click()
    own = page.locator(".document .weighed .options", has_text="roberta-base")
    expect(own.locator(".option")).to_have_text(shown, use_inner_text=True)
    page.get_by_role("button", name="Show the others").click()
    expect(own.locator(".option").nth(3)).to_be_visible()
    page.locator(".document .mention:not(.dimmed, .chosen)").first.click()
    page.wait_for_url("**mention=*")

    follow(page, "./errors?run=roberta-base&type=conflated_entities")
    unfold_filters(page)
    page.get_by_role("button", name="Surest first").click()
    surest = run.errors(type="conflated_entities", entity_types=False).nlargest(1, "confidence")
    settle(page)
    expect(page.locator(".line mark").first).to_have_text(surest["text"].item())

    follow(page, "./breakdowns?section=links&precision=97&runs=roberta-base")
    threshold = run.reliability.threshold_for(0.97)["threshold"]
    expect(page.get_by_text(f"a probability of at least {threshold:g}.")).to_be_visible()
    expect(chart(page, "Reliability diagram").locator(".point")).to_have_count(10)
