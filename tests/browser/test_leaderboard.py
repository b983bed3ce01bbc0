import csv
import io
import re

import pytest
from playwright.sync_api import expect

from support.dashboard import (
    chart,
    click_point,
    download,
    follow,
    running_dashboard,
    settle,
    table,
    visit,
)
from support.many_runs import JOINED, NO_BOB, RIGHT, SHORT_ANN, write, write_suite

HOSTILE = "<i>b&$x$"


@pytest.fixture(scope="module")
def board(module_page, tmp_path_factory):
    """Two systems of four seeds, which miss Bob in 1 to 4 and in 17 to 20 texts, and a training."""
    folder = tmp_path_factory.mktemp("seeds")
    for seed in range(1, 5):
        for system, missed in (("good", seed), ("poor", 16 + seed)):
            documents = [NO_BOB] * missed + [RIGHT] * (24 - missed)
            write(folder / system / f"seed{seed}" / "out.jsonl", documents)
    for epoch, last in enumerate([RIGHT, SHORT_ANN, JOINED], start=1):
        write(
            folder / "training" / f"epoch{epoch}.jsonl",
            [NO_BOB] * (5 - epoch) + [RIGHT] * (18 + epoch) + [last],
        )
    groups = {"good": "good/*/*", HOSTILE: "poor/*/*", "training": "training/*"}
    arguments = ["--gold", write(folder / "gold.jsonl", [RIGHT] * 24), "--syntax", "words"]
    arguments += [f"--group={name}={folder}/{pattern}" for name, pattern in groups.items()]
    with running_dashboard(*arguments, "--runs", folder / "store") as dashboard:
        visit(module_page, f"{dashboard.url}/leaderboard")
        yield module_page
        assert "Traceback" not in dashboard.log


def cell(page, title, row, column):
    return table(page, title).locator("tbody tr").nth(row).locator("td:has(bdi)").nth(column)


def test_a_dot_is_a_run_and_opens_it(board):
    follow(board, "./leaderboard")
    expect(board.get_by_role("heading", name="is tied with")).to_be_visible()
    dots = chart(board, "run by run")
    expect(dots).to_contain_text(f"{HOSTILE} ")
    expect(dots.locator(".cartesianlayer .trace").nth(2).locator(".point")).to_have_count(9)
    saved = download(table(board, "of each system").get_by_role("button", name="CSV"))
    rows = {row[0]: row for row in csv.reader(io.StringIO(saved.decode("utf-8-sig"))) if row}
    # With k of 48 entities missed, precision is 1 and recall 1 - k/48 under each metric.
    mean = sum(2 * (48 - k) / (96 - k) for k in (1, 2, 3, 4)) / 4
    assert float(rows["good"][3]) == pytest.approx(100 * mean, abs=0.005)
    click_point(dots, 8, trace=2)
    expect(board.locator(".cs-score")).to_contain_text("poor-seed4-out")
    expect(board.get_by_role("link", name="The Leaderboard has their means")).to_be_visible()


def test_a_count_of_persistent_errors_lists_them(board):
    follow(board, "./leaderboard?section=errors&systems=good")
    listed = board.locator(".st-key-evidence")
    expect(listed.get_by_role("heading").first).to_have_text("In every run of all systems 1")
    cell(board, "by persistence", 1, -1).click()
    expect(listed.get_by_role("heading").first).to_have_text("In some runs of good 3")
    settle(board)
    listed.get_by_role("link", name="Open in the document").click()
    expect(board).to_have_url(re.compile(r"documents\?.*runs=good-seed2-out.*document=d1"))


def test_checkpoints_are_curves_with_what_they_lost(board):
    follow(board, "./leaderboard?section=checkpoints")
    expect(chart(board, "Errors of training").locator(".cartesianlayer .trace")).to_have_count(7)
    cell(board, "The checkpoints of", 1, -2).click()
    listed = board.locator(".st-key-evidence")
    expect(listed).to_contain_text("Right one step before, and wrong at step 2 1")
    expect(listed).to_contain_text("Missing mention")


def test_the_overview_of_many_runs_ranks_them_and_details_a_few(board):
    runs = [f"runs={system}-seed{seed}-out" for system in ("good", "poor") for seed in range(1, 5)]
    follow(board, f"./?{'&'.join(runs)}")
    expect(board.get_by_role("heading", name="good is the best system")).to_be_in_viewport()
    expect(chart(board, "run by run")).to_be_in_viewport()
    expect(board.locator(".cs-score")).to_have_count(2)


def test_a_cell_of_a_suite_opens_its_dataset(page, start_dashboard, tmp_path):
    gold, whole, partial = write_suite(tmp_path)
    systems = ["--system", whole, "--system", partial]
    dashboard = start_dashboard("--gold", gold, *systems, "--by", "dataset", "--syntax", "words")
    visit(page, f"{dashboard.url}/leaderboard?section=datasets")
    latex = download(table(page, "by dataset").get_by_role("button", name="LaTeX")).decode()
    assert "Macro average & 88.89 & 66.67" in latex
    assert "No winner is named" in latex
    expect(cell(page, "by dataset", 2, 1).get_by_role("link")).to_have_count(0)
    cell(page, "by dataset", 1, 0).click()
    expect(page.locator(".cs-score")).to_contain_text("66.7")
    expect(page).to_have_url(re.compile("corpus=files/en_gum"))
    follow(page, "./leaderboard")
    page.get_by_role("link", name="Use the datasets that every run has").click()
    expect(page.get_by_role("heading", name="partial is the best run")).to_be_visible()
