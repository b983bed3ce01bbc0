"""The Czech pair, under the shared task's setting."""

from playwright.sync_api import expect

from support.dashboard import follow, settle, table, visit


def test_the_official_score_opens_its_zeros_and_its_slices(shared, start_dashboard, page):
    folder = shared("cases/czech")
    dashboard = start_dashboard(
        "--gold", folder / "gold.conllu", "--system", folder / "spoiled.conllu"
    )
    setting = "matching=head&singletons=drop"
    visit(page, dashboard.url)
    finding = page.get_by_role("listitem").filter(has_text="It scores 73.1 on zeros")
    finding.get_by_role("link", name="See them").click()
    settle(page)
    expect(page.get_by_text("43 of 388 errors")).to_be_visible()
    follow(page, f"./breakdowns?{setting}")
    expect(table(page, "Table 3.2")).to_contain_text("69.41")
    for section, title, row in [
        ("mentions", "Table 4.5", "Zero"),
        ("slices", "Recall by distance", "10–29"),
    ]:
        follow(page, f"./breakdowns?{setting}&section={section}")
        line = table(page, title).get_by_role("row").filter(has_text=row)
        cell = line.get_by_role("link").last
        number = cell.inner_text()
        cell.click()
        settle(page)
        expect(page.get_by_text(f"{number} of 388 errors")).to_be_visible()
