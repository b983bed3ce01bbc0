from playwright.sync_api import expect

from corefscope.report.writers.whole import export
from support.awkward import RUN_NAMES, awkward_evaluations
from support.dashboard import download


def test_the_report_opens_offline_and_its_words_stay_text(new_page, tmp_path):
    evaluations = awkward_evaluations()
    (report,) = export(evaluations, tmp_path / "report.html")
    page = new_page(offline=True)
    page.goto(report.as_uri())
    expect(page.locator(".cs-plot:not([aria-label])")).to_have_count(0)
    expect(page.get_by_role("heading", level=1)).to_have_text("Coreference on <em>odd")
    expect(page.locator("main > section > h2")).to_have_text(
        [
            "The seven errors",
            "Examples",
            "Why it errs",
            "Scores",
            "Comparison",
            "Task fit",
            "Breakdowns",
        ]
    )
    expect(page.locator("#the-seven-errors .legendtext")).to_have_text(list(RUN_NAMES) * 2)
    expect(page.locator("#examples")).to_contain_text("Conflated")
    expect(page.locator("#examples").get_by_text("said").first).to_be_visible()
    expect(page.locator("main").locator("em, u, i:not(:empty)")).to_have_count(0)
    expect(page.locator("#task-fit")).to_contain_text("If a wrong link is as bad as a missing one")
    expect(page.locator("footer")).to_contain_text(evaluations[0].signature)

    block = page.locator(".cs-block").filter(has=page.get_by_role("heading", name="Table 4.8"))
    assert rb"\toprule" in download(block.get_by_role("link", name="LaTeX"))
    assert download(page.get_by_role("button", name="PNG").first).startswith(b"\x89PNG")
