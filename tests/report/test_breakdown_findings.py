"""Each topic of the Breakdowns page opens with a finding."""

from corefscope.report.breakdowns.page import page
from corefscope.report.pages.blocks import Text
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection
from support.clusterings import evaluations_of

GOLD = "[Mara]1 met [Mara]1 . [She]1 liked [her]1 ."
SHY = "[Mara]1 met [Mara]1 . She liked her ."


def finding(section, *runs):
    blocks = page(Selection.of(evaluations_of(GOLD, *runs)), Query({"section": section}))
    return next(each.text for each in blocks if isinstance(each, Text))


def test_the_largest_group_of_the_first_run_is_stated():
    assert finding("summary", SHY, GOLD) == (
        "2 of the 2 errors of a are missing mentions. For b it is 0 of 0."
    )
    assert finding("mentions", SHY) == "2 of the 2 missing mentions of a are pronouns."


def test_nothing_is_claimed_where_there_is_nothing_to_count():
    for section in ("summary", "spans", "mentions", "entities", "pieces"):
        assert finding(section, GOLD) == "No kind of error stands out here for a."
    assert "too few mentions" in finding("slices", GOLD)
