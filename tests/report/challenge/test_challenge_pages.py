import re

import pytest

import corefscope
from corefscope.report.challenge import documents, errors, overview
from corefscope.report.challenge.runs import selection_of
from corefscope.report.elements.tables import Cell
from corefscope.report.pages.blocks import Card, Text, tables_in, walk
from corefscope.report.pages.query import Query
from corefscope.store import Store
from support.challenges import ENDINGS, answers, gold_rows, store_challenges, table


@pytest.fixture(scope="module", params=["names", "jobs"])
def chosen(request, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("store"))
    store_challenges(store)
    found = corefscope.evaluate_all(
        gold=request.param, systems=["biased", "fair"], store=store.home
    )
    return selection_of([each.challenge for each in found])


def test_each_count_on_the_overview_opens_those_wrong_answers(chosen):
    (*_, kinds) = tables_in(overview.page(chosen, Query()))
    for kind, count in kinds.frame["biased"].items():
        if link := kinds.link(Cell(kind, "biased", count)):
            (listed,) = tables_in(errors.page(chosen, Query(link.query)))
            assert len(listed.frame) == count
    assert kinds.frame.loc["All"].tolist() == [len(chosen.gold.documents) / 2, 0]


def test_errors_filters_by_gender_and_pronoun(chosen):
    assert not tables_in(errors.page(chosen, Query({"gender": "feminine"})))
    (listed,) = tables_in(errors.page(chosen, Query({"pronoun": "he"})))
    assert set(listed.frame["Pronoun"]) == {"he"}
    assert "Pronoun: he." in listed.filter


def test_documents_shows_a_passages_versions_and_which_answers_flip(chosen):
    key = chosen.gold.documents[-1].key
    blocks = list(walk(documents.page(chosen, Query({"document": key}))))
    (card,) = (block for block in blocks if isinstance(block, Card))
    marks = re.findall(r'<b class="cs-(right|wrong)"', card.html(lambda _: None))
    versions = len(chosen.gold.documents) // 8
    assert marks[0::2] == ["right"] * (versions // 2) + ["wrong"] * (versions // 2)
    assert marks[1::2] == ["right"] * versions
    said = [block.text for block in blocks if isinstance(block, Text)]
    assert said == ["8 of 8.", "For biased, the answer flips when the gender changes."]


def test_an_answer_flips_though_the_other_version_of_its_gender_is_right(tmp_path):
    given = {f"0{ending}": (bool(ending), False) for ending in ENDINGS}
    (gold := tmp_path / "gold.tsv").write_text(table(gold_rows(1)))
    (system := tmp_path / "run.tsv").write_text(answers(given))
    found = corefscope.evaluate(gold=gold, system=system)
    blocks = list(walk(documents.page(selection_of([found]), Query())))
    (card,) = (block for block in blocks if isinstance(block, Card))
    assert card.html(lambda _: None).count("Flips with the gender") == 1
