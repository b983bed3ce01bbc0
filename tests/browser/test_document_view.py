"""The document view on a page of its own, as in a saved file, a report or a notebook."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import corefscope
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Corpus, Document, Prediction, Run, clustering
from corefscope.options import Scoring
from corefscope.report import viewer
from corefscope.store import open_inputs
from support.awkward import KEYS, RUN_NAMES, TEXTS, awkward_evaluations
from support.clusterings import document_of, evaluations_of
from support.corefud import conllu, evaluation_of
from support.scenes import GOLD, A, B

SIGNS = """(box) => [
  getComputedStyle(box.querySelector(".number"), "::before").content.replace(/\\D/g, ""),
  getComputedStyle(box).borderTopStyle,
  box.classList.contains("flagged"),
  ...[...(box.nextSibling.querySelectorAll?.("[data-text]") ?? [])].map((n) => n.dataset.text),
]"""
"""A mention's number, its line, whether that is loud, and its badges."""


@pytest.fixture
def show(page, tmp_path):
    def open_view(view):
        view.save(tmp_path / "view.html")
        page.goto((tmp_path / "view.html").as_uri())
        page.locator(".sentence").first.wait_for()

    return open_view


@pytest.fixture
def harbour(page, show):
    show(viewer.document_view(evaluations_of(GOLD, A, B), "doc"))
    return page


def cell(page, sentence, column):
    return page.locator(f'[data-sentence="{sentence}"] > .cell').nth(column)


def sentences(page):
    return page.locator(".sentence > .gutter")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def test_errors_are_told_apart_without_colour(harbour):
    def signs(sentence, column, text):
        return cell(harbour, sentence, column).get_by_text(text, exact=True).evaluate(SIGNS)

    assert signs(2, 0, "She") == signs(2, 2, "She") == ["1", "solid", False]
    assert signs(2, 1, "She") == ["2", "solid", True, "conflated", "divided"]
    assert signs(6, 1, "the old vessel") == ["3", "dashed", True, "missing mention"]
    expect(cell(harbour, 1, 2).locator(".surplus")).to_have_text(".")
    counts = harbour.locator(".chip b")
    expect(counts).to_have_text(["1", "1", "1", "0", "1", "1", "2"])

    cell(harbour, 5, 1).get_by_text("he", exact=True).hover()
    master = "the harbour master"
    expect(harbour.locator(".lit")).to_have_text([master] * 3 + ["She"] + ["he"] * 3)


def test_stepping_lights_one_error_and_folds_the_rest(harbour):
    expect(sentences(harbour)).to_have_text(["1", "2", "5", "6"])
    press(harbour, "j j j j")
    expect(harbour.locator(".card[aria-pressed=true]")).to_contain_text("a licence")
    expect(sentences(harbour)).to_have_text(["5", "6"])
    lit = harbour.locator(".mention:not(.dimmed)")
    expect(lit).to_have_text(["a licence"] * 3 + ["the paper"] * 3)
    expect(harbour.locator(".chosen")).to_have_count(4)
    press(harbour, "k k")
    expect(harbour.locator(".chosen")).to_have_text("She")
    press(harbour, "Escape f")
    expect(sentences(harbour)).to_have_count(6)

    harbour.get_by_role("button", name="missing mention 1").click()
    expect(harbour.locator(".card")).to_have_count(1)
    press(harbour, "e")
    expect(harbour.locator(".fate").first).to_contain_text("Split in 2")
    harbour.get_by_role("button", name="a licence").click()
    expect(lit).to_have_count(6)


def test_the_keyboard_reaches_every_mention(harbour):
    focused = harbour.locator(".mention:focus")
    harbour.get_by_role("group", name="The text").focus()
    press(harbour, "ArrowRight ArrowRight")
    expect(focused).to_have_text("the harbour master")
    expect(harbour.locator(".lit")).to_have_count(7)
    press(harbour, "ArrowDown")
    expect(focused).to_have_text("he")
    press(harbour, "Enter")
    expect(cell(harbour, 1, 0).locator(".mention:not(.dimmed)")).to_have_text("the harbour master")
    expect(focused).to_have_text("he")
    harbour.get_by_role("group", name="Errors. ").focus()
    press(harbour, "ArrowDown ArrowDown")  # On from “he”, where the reader is.
    expect(harbour.locator(".chosen")).to_have_text("the old vessel")


def test_the_entity_view_says_when_it_leaves_wordings_out(page, show):
    text = "[a]1 [b]1 [c]1 [d]1 [e]1 [f]1 [g]2 [g]2"
    show(viewer.document_view(evaluations_of(text, text), "doc"))
    page.get_by_role("button", name="Entities", exact=True).click()
    expect(page.locator(".fate .words")).to_have_text(["a, b, c, d, e, …", "g×2"])


def test_nested_and_crossing_mentions_hold_exactly_their_words(page, show):
    document = document_of("a b c d e f | g h")
    spans = [(0, 3), (0, 1), (1, 2), (2, 5), (3, 4), (5, 6), (7, 7)]
    document = replace(document, entities=clustering([span] for span in spans))
    show(viewer.entities_view(document, {"one": document.entities}))
    for start, end in spans:
        parts = page.locator(f'[data-span="{start}-{end}"]').all_text_contents()
        assert " ".join(parts).split() == list(document.words[start : end + 1])
    expect(page.locator(".sentence > .cell")).to_have_text(["a b c d e f", "g h"])
    assert page.locator(".open-end").count() == page.locator(".open-start").count() > 0


def test_each_script_runs_its_own_way(page, show):
    text = (
        "[שרה]1 פגשה את [דן]2 היום . | [Google]3 [Maps]4 הודיעה על כך היום . | "
        "They all said [ليلى]5 [كتاب]6 to him . | [张三]7 说 [他]7 来 。"
    )
    document = document_of(text)
    show(viewer.entities_view(document, {"one": document.entities}))

    def first_is_left(sentence):
        first, second = (
            box.bounding_box() for box in cell(page, sentence, 0).locator(".mention").all()
        )
        return first["x"] < second["x"]

    assert [first_is_left(sentence) for sentence in (1, 2, 3, 4)] == [False, True, False, True]
    expect(cell(page, 2, 0)).to_have_attribute("dir", "rtl")
    expect(cell(page, 4, 0)).to_have_text("张三说他来。")


def test_the_corpus_stays_text(page, show):
    evaluations = awkward_evaluations()
    show(viewer.document_view(evaluations, KEYS[1]).at(fold="no"))
    expect(page.locator(".text .name")).to_have_text(["Gold", *RUN_NAMES])
    expect(page.locator(".sentence > .gutter + .cell")).to_have_text(
        [f"{t} said she left." for t in TEXTS]
    )
    expect(page.locator(".card").nth(1)).to_contain_text("<b>Bo</b>")
    show(viewer.list_view(evaluations, evaluations[1].errors(entity_types=False)))
    expect(page.locator(".line").last).to_contain_text(KEYS[1])
    expect(page.locator("u, i, mark b, .cell b")).to_have_count(0)


def test_views_in_a_notebook_keep_their_own_keys_and_follow_its_theme(page):
    evaluations = evaluations_of(GOLD, A)
    outputs = [
        viewer.document_view(evaluations, "doc"),
        viewer.document_view(evaluations, "doc", error="doc:divided_entity:13-13"),
        viewer.document_view(evaluations_of(GOLD, GOLD), "doc"),
    ]
    page.set_content("".join(view._repr_html_() for view in outputs))
    first, second, flawless = (page.locator(".viewer").nth(i) for i in range(3))
    first.press("k")
    expect(first.locator(".chosen")).to_have_text("the old vessel")
    expect(second.locator(".chosen")).to_have_text("She")
    expect(flawless).to_contain_text("None in this document")
    expect(sentences(flawless)).to_have_count(6)
    expect(first).to_have_attribute("data-theme", "light")
    page.evaluate("document.body.style.color = 'white'")
    expect(first).to_have_attribute("data-theme", "dark")


def test_of_a_book_only_what_is_near_the_screen_is_drawn(page, show, shared):
    books = shared("cases/books")
    gold, runs = open_inputs(books / "maverick.jsonl", [books / "booknlp.jsonl"])
    (book,) = gold.documents
    view = viewer.document_view(
        evaluate_runs(gold=gold, systems=runs, scoring=Scoring(syntax="words")), book.key
    )
    show(view.at(fold="no"))
    page.get_by_role("group", name="The text").press("End")
    expect(cell(page, len(book.sentences), 1)).to_be_in_viewport()
    assert page.locator(".sentence").count() < 40
    press(page, "k")
    expect(page.locator(".chosen").first).to_be_in_viewport()
    expect(page.locator(".card[aria-pressed=true]")).to_be_in_viewport()
    assert page.locator(".card").count() < 40


def test_an_oracle_is_marked_for_what_it_is_and_not_for_its_name(page, show):
    document = document_of(GOLD)
    runs = {"helped": document.entities, "plain (oracle)": document.entities}
    show(viewer.entities_view(document, runs, oracles=["helped"]))
    expect(page.locator(".head .name:visible")).to_have_text(["helped", "plain (oracle)"])
    expect(page.locator(".head .name + b:visible")).to_have_text([" (oracle)"])


def test_a_zero_stands_at_its_place_and_a_mention_with_a_gap_is_one(page, show):
    gold = conllu(
        "Eva/(e1--1) knihu/(e2[1/2]--1) má novou/(e2[2/2]--1)",
        "_1:nsubj/(e1--1) Čte ji/(e2--1) _1:obl/(e1--1)",
    )
    system = gold.replace("Entity=(e1--1)\n1\tČte", "Entity=(e2--1)\n1\tČte")
    assert system != gold
    show(viewer.document_view([evaluation_of(gold, system, match="head")], "doc").at(fold="no"))
    expect(cell(page, 2, 0)).to_have_text(re.compile(r"^∅\S* Čte ji ∅\S*$"))
    expect(cell(page, 2, 1).locator(".mention.flagged .zero")).to_have_count(1)
    parts = cell(page, 1, 0).locator('.mention[data-entity="2"]')
    expect(parts).to_have_text(["knihu", "novou"])
    expect(parts).to_have_class([re.compile("open-end"), re.compile("open-start")])
    assert len({part.get_attribute("data-span") for part in parts.all()}) == 1
    press(page, "j")
    expect(cell(page, 2, 1).locator(".chosen .zero")).to_have_count(1)


def test_changed_words_are_marked_and_the_raw_answer_is_text(page, show):
    words = "Ada met Tom at the old mill by the river . She liked him a lot that day .".split()
    gold = [{"doc_key": "d", "sentences": [words], "clusters": [[[0, 0], [11, 11]]]}]
    answer = (
        "<b>Sure</b>:\n[Ada](#1) met Tom at the odd mill by the river. "
        "[She](#1) liked him a lot that day."
    )
    with pytest.warns(corefscope.CorefscopeWarning):
        found = corefscope.evaluate(gold=gold, system=[{"doc_key": "d", "response": answer}])
    show(corefscope.show(found))
    expect(cell(page, 1, 1).locator(".changed")).to_have_text(["old"])
    expect(cell(page, 1, 0).locator(".changed")).to_have_count(0)
    page.get_by_role("button", name="Raw answer").click()
    assert page.locator(".answers pre").inner_text() == answer


def test_white_space_shows_where_it_is_the_error(page, show):
    words = ("Go", "\n", "Ada", "and", "she", "went")
    gold = Corpus("c", (Document("d", words, entities=clustering([[(2, 2), (4, 4)]])),))
    found = Prediction(clustering([[(1, 2), (4, 4)]]), gold.documents[0].fingerprint)
    runs = evaluate_runs(
        gold=gold, systems=[Run("r", {"d": found})], scoring=Scoring(syntax="words")
    )
    show(viewer.document_view(runs, "d"))
    expect(page.locator(".surplus")).to_have_text(["↵"])
    expect(page.locator(".card q")).to_have_text(["↵Ada"])


def test_a_line_break_in_the_text_breaks_no_line_of_a_list(page, show):
    words = ("Go", "\n", "now", "Ada", "and", "she", "went")
    gold = Corpus("c", (Document("d", words, entities=clustering([[(3, 3), (5, 5)]])),))
    run = Run("r", {"d": Prediction((), gold.documents[0].fingerprint)})
    runs = evaluate_runs(gold=gold, systems=[run], scoring=Scoring(syntax="words"))
    show(viewer.list_view(runs, runs[0].errors()))
    expect(page.locator(".context .before")).to_have_text("Go ↵ now")


def test_entities_are_on_one_scale_open_in_full_and_can_be_found(page, show):
    def text(entity_of):
        anns = (f"[Ann{n}]{entity_of(n)} ." for n in range(200))
        return " ".join([*anns, *["[Bob - by]999 ."] * 20])

    runs = evaluations_of(text(lambda n: 1), text(lambda n: 1 + n // 2))
    show(viewer.document_view(runs, "doc"))
    page.get_by_role("button", name="Entities").click()
    widths = [bar.bounding_box()["width"] for bar in page.locator(".bar").all()[:4]]
    assert widths == pytest.approx([widths[0] * share for share in (1, 1, 0.1, 0.1)], abs=1)
    page.get_by_role("button", name="and 94 more pieces").click()
    expect(page.locator(".fate").first.locator(".piece")).to_have_count(1 + 100)
    page.get_by_role("searchbox").press_sequentially("BOB-by")
    expect(page.locator(".fate .verdict bdi")).to_have_text(["Bob-by"])


def test_an_extra_entity_has_one_number_whichever_runs_are_drawn_and_is_found(page, show):
    gold = "[Ann]1 met Jo - Lind and [her]1 cat , and he fed it ."
    cat = "[Ann]1 met Jo - Lind and [her]1 [cat]2 , and he fed [it]2 ."
    both = "[Ann]1 met [Jo - Lind]3 and [her]1 [cat]2 , and [he]3 fed [it]2 ."
    for runs in ([both], [cat, both]):
        show(viewer.document_view(evaluations_of(gold, *runs), "doc"))
        numbers = cell(page, 1, len(runs)).locator(".number").all()
        assert [number.get_attribute("data-text") for number in numbers[-2:]] == ["+1", "+2"]
    page.get_by_role("button", name="Entities", exact=True).click()
    for search, names in (("jo lind", ["Jo-Lind"]), ("+2", ["cat"])):
        page.get_by_role("searchbox").fill(search)
        expect(page.locator(".fate .verdict bdi")).to_have_text(names)


def test_the_search_finds_a_mention_that_only_a_run_has(page, show):
    gold, run = "[Ann]1 saw [her]1 old boat .", "[Ann]1 saw [her]1 [old boat]1 ."
    show(viewer.document_view(evaluations_of(gold, run), "doc").at(tab="", find="boat"))
    page.get_by_role("button", name="Entities", exact=True).click()
    expect(page.locator(".fate .verdict bdi")).to_have_text(["Ann"])


def test_j_goes_on_from_what_is_in_view_and_a_tick_opens_its_error(page, show):
    gold = " | ".join(f"[Ann{n}]{n + 1} said [so]{n + 1} ." for n in range(60))
    show(viewer.document_view(evaluations_of(gold, re.sub(r"\[|\]\d+", "", gold)), "doc"))
    place = page.locator(".side-head .note")
    ruler = page.locator(".ruler").last
    ruler.click(position={"x": ruler.bounding_box()["width"] * 30.1 / 60, "y": 7})
    expect(place).to_contain_text("31 of 60")

    press(page, "Escape")
    page.get_by_role("group", name="The text").press("End")
    expect(cell(page, 60, 1)).to_be_in_viewport()
    top = page.get_by_role("group", name="The text").bounding_box()["y"]
    rows = ((row, row.bounding_box()) for row in page.locator(".sentence").all())
    first = next(row for row, box in rows if box["y"] + box["height"] > top)
    number = first.get_attribute("data-sentence")
    press(page, "j")
    expect(place).to_contain_text(f"{number} of 60")
