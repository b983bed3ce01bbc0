import json
import re
import tomllib
from dataclasses import replace
from importlib.metadata import EntryPoint
from pathlib import Path

import pandas as pd
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import corefscope
from corefscope import CorefscopeError, CorefscopeWarning
from corefscope.documents import Link, Span
from corefscope.syntax import spacy_parser

STORY = "Ida left.\r\n\r\n  She’d  sold her ferry.\t"


def unmarked(marked):
    """`{1 Tom}` is a mention of entity 1. Returns the text, and the entities in characters."""
    text, entities, opened = "", {}, []
    for piece in re.split(r"(\{\d |\})", marked):
        if piece.startswith("{"):
            opened.append((piece, len(text)))
        elif piece == "}":
            entity, start = opened.pop()
            entities.setdefault(entity, []).append([start, len(text)])
        else:
            text += piece
    return text, list(entities.values())


def resolved(marked, **options):
    text, entities = unmarked(marked)
    return corefscope.resolve(text, model=lambda _: [entities], **options)[0]


def ida(texts):
    """Ida and every "she" and "her" are one entity."""
    return [[[m.span() for m in re.finditer(r"\b(Ida|[Ss]he|her)\b", text)]] for text in texts]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "{1 Ida} left. Tom saw {1 her} with {1 her} dog, {1 hers}. {1 She} hurt {1 herself}.",
            "Ida left. Tom saw Ida with Ida's dog, Ida's. Ida hurt herself.",
        ),
        (
            "{1 The sailors} came. We took {1 their} boat. {1 They} swam.",
            "The sailors came. We took the sailors' boat. The sailors swam.",
        ),
        (
            "{1 James}’s here. {1 He}’d lost {1 his} hat. WE SAW {1 HIM}.",
            "James’s here. James’d lost James’s hat. WE SAW JAMES.",
        ),
        (
            "{1 A red car that nobody wanted} stood there. Tom bought {1 it}.",
            "A red car that nobody wanted stood there. Tom bought the red car.",
        ),
        (
            "{1 The mayor} spoke. {1 Ada Lind, who is from Oslo,} sat. {1 Lind} knew {1 she} won.",
            "The mayor spoke. Ada Lind, who is from Oslo, sat. Lind knew Ada Lind won.",
        ),
        (
            "{1 Tom} met {2 {1 his} sister}. {2 She} smiled.",
            "Tom met Tom's sister. The sister smiled.",
        ),
        ("{1 Tom and Ida} left. We saw {1 them}.", "Tom and Ida left. We saw Tom and Ida."),
        ("{1 My father} left. {1 He} ran.", "My father left. My father ran."),
        ('"Ask {1 my aunt}," Tom said. {1 She} knew.', '"Ask my aunt," Tom said. The aunt knew.'),
        ("{1 Apples} fell. We ate {1 them}.", "Apples fell. We ate apples."),
        (
            "{1 The company} grew. {1 They} hired us, and {1 they} will pay {1 their} debts.",
            "The company grew. The company hired us, and the company will pay the company's debts.",
        ),
        ("{1 The company} grew. {1 They} are rich. {1 They}’re big. {1 They} also sell it.", None),
        ("{1 The company} grew. Are {1 they} rich? Don't {1 they} pay?", None),
        ("{1 The results} came. {1 It} was bad.", None),
        ("{1 Tom and Ida} left. {1 They} are ill.", "Tom and Ida left. Tom and Ida are ill."),
        (
            "{1 The owners of the boat} left. {1 They} are ill.",
            "The owners of the boat left. The owners of the boat are ill.",
        ),
        ("{1 The list} is long. Call `{1 it}` so:\n\n```\nfor {1 it} in x\n```\n", None),
        ("{1 A user} came. Then {1 he} or {1 she} lost {1 his}/{1 her} key.", None),
        ("{1 Ida} said ``go'' as {1 she} does, ``now''.", "Ida said ``go'' as Ida does, ``now''."),
        (
            "{1 Macy's} is a shop. {1 It} cut {1 its} prices.",
            "Macy's is a shop. Macy's cut Macy's prices.",
        ),
        ("{1 Google's} rivals fear {1 it}.", "Google's rivals fear Google."),
        ("The dog is {1 Ida's}. {1 She} feeds it.", "The dog is Ida's. Ida feeds it."),
        (
            "{1 The mayor, Ada Lind,} spoke. {1 She} sat.",
            "The mayor, Ada Lind, spoke. Ada Lind sat.",
        ),
        ("{1 Her brother James} left. {1 He} ran.", "Her brother James left. James ran."),
        ("{1 Apple Inc.} grew. We like {1 it}.", "Apple Inc. grew. We like Apple Inc."),
        ("{1 The students} said {1 they}'re tired.", None),
        ("{1 Ida} came. Tom gave {1 her} flowers.", None),
        ("{1 Ida} came. Tom gave {1 her} a rose.", "Ida came. Tom gave Ida a rose."),
        ("{1 He} left, and {1 he} ran.", None),
        ('{1 Ida} said, "{1 I} am here."', None),
        ("{1 Every child} loves {1 his} dog.", None),
        ("Prices {1 rose}. {1 It} hurt.", None),
    ],
)
def test_pronouns_are_replaced_with_care(marked, expected):
    row = resolved(marked)
    assert row["resolved"] == (expected or row["text"])


def test_a_data_frame_is_read_by_its_rows():
    frame = pd.DataFrame({"id": [7], "text": ["Ida said that she left."]})
    [row] = corefscope.resolve(frame, model=ida)
    assert (row["id"], row["resolved"]) == (7, "Ida said that Ida left.")


def test_possessives_without_a_tagger(monkeypatch):
    monkeypatch.setattr(spacy_parser, "installed_model", lambda _: "")
    row = resolved("{1 Ida} left. We saw {1 her} in {1 her} car and called {1 her}.")
    assert row["resolved"] == "Ida left. We saw Ida in Ida's car and called Ida."


def test_the_index_mode_adds_the_name_after_other_mentions():
    row = resolved(
        "{1 Ada Lind} won. {1 The mayor} knew {1 she} would. {1 Lind} sang.", mode="index"
    )
    assert row["resolved"] == (
        "Ada Lind won. The mayor (Ada Lind) knew Ada Lind would. Lind (Ada Lind) sang."
    )


def test_entities_of_one_name_are_joined():
    row = resolved("{1 Mr. Darcy} said {1 he} would. {2 Mr. Darcy} knew {2 he} had.")
    assert list(map(len, row["entities"])) == [4]


def test_a_pronoun_is_as_sure_as_the_links_that_lead_to_its_name():
    corpus = corefscope.load_corpus(text="She came. Ida sat. She ate. She left.")
    run = corefscope.predict(corpus, model=ida)
    she, name, second, third = (Span(word, word) for word in (0, 3, 6, 9))
    links = {name: Link(she, 0.7), second: Link(name, 0.9), third: Link(second, 0.5)}
    run = replace(run, predictions={"text": replace(run.predictions["text"], links=links)})

    def sure(least):
        (row,) = corefscope.resolve(corpus, run=run, min_probability=least)
        return [change["probability"] for change in row["replacements"]]

    assert [sure(0), sure(0.5), sure(0.8)] == [[0.7, 0.9, 0.45], [0.7, 0.9], [0.9]]


def test_a_short_form_of_the_name_is_only_as_sure_as_its_link():
    corpus = corefscope.load_corpus(text="Ada Lind won. Lind sang.")
    run = corefscope.predict(corpus, model=lambda _: [[[(0, 8), (14, 18)]]])
    links = {Span(4, 4): Link(Span(0, 1), 0.8)}
    run = replace(run, predictions={"text": replace(run.predictions["text"], links=links)})
    (row,) = corefscope.resolve(corpus, run=run, mode="index")
    assert [change["probability"] for change in row["replacements"]] == [0.8]


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(["Ida", "she", "her", "the cat", "it", "’s", ".", "😀", "\r\n", " "])),
    st.sampled_from(["pronouns", "index"]),
    st.randoms(),
)
def test_only_the_replacements_change_the_text(pieces, mode, chance):
    text = " ".join(["Ida", *pieces])
    words = [word.span() for word in re.finditer(r"\S+", text)]
    spans = {(a[0], b[1]) for a, b in (sorted(chance.choices(words, k=2)) for _ in range(3))}
    spans = chance.sample(sorted(spans | set(words)), len(spans | set(words)))
    (row,) = corefscope.resolve([text], model=lambda _: [[spans[::2], spans[1::2]]], mode=mode)
    rebuilt, done = "", 0
    for change in row["replacements"]:
        assert done <= change["start"] <= change["end"]
        assert text[change["start"] : change["end"]] == change["text"]
        assert not {"she", "her", "it"} & set(change["replacement"].lower().split())
        rebuilt, done = (
            rebuilt + text[done : change["start"]] + change["replacement"],
            change["end"],
        )
    assert (row["text"], row["resolved"]) == (text, rebuilt + text[done:])


def test_another_language_is_left_as_it_is():
    text = "Ida kommt heute nicht mehr her, weil sie noch sehr lange in der Stadt arbeiten muss."
    with pytest.warns(CorefscopeWarning, match="only for English"):
        assert corefscope.resolve(text, model=ida)[0]["resolved"] == text


def test_the_command_on_rows_on_a_file_and_with_an_existing_run(cli, tmp_path):
    model = f"python:{__name__}:ida"
    out = tmp_path / "out.jsonl"
    rows = [
        {"id": 7, "text": STORY, "tokens": ["of", "a", "pipeline"]},
        {"id": "blank", "text": " "},
    ]
    (source := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert cli("resolve", source, "--model", model, "--out", out).status == 0
    first, blank = map(json.loads, out.read_text().splitlines())
    assert first == {
        "id": 7,
        "text": STORY,
        "resolved": "Ida left.\r\n\r\n  Ida’d  sold Ida’s ferry.\t",
        "entities": [[[0, 3], [15, 18], [27, 30]]],
        "replacements": [
            {
                "start": a,
                "end": b,
                "text": old,
                "replacement": new,
                "entity": 0,
                "probability": None,
            }
            for a, b, old, new in ((15, 18, "She", "Ida"), (27, 30, "her", "Ida’s"))
        ],
    }
    assert (blank["resolved"], blank["entities"]) == (" ", [])
    assert corefscope.resolve(rows, model=ida) == [first, blank]
    assert "exists already" in cli("resolve", source, "--model", model, "--out", out).err

    (story := tmp_path / "story.txt").write_bytes(STORY.encode())
    assert cli("resolve", story, "--model", model).out == first["resolved"]
    cli("predict", story, "--model", model)
    for texts in (story, "story"):
        assert cli("resolve", texts, "--run", "ida", "--out", out, "--overwrite").status == 0
        assert json.loads(out.read_text()) == {**first, "id": "story"}


@pytest.mark.parametrize(
    ("second", "cause"),
    [({"id": 1, "text": "B"}, "the id 1 is there twice"), ({"id": 2}, "“text” must be a string")],
)
def test_a_faulty_row_is_named(second, cause, cli, tmp_path):
    (source := tmp_path / "rows.jsonl").write_text(
        f'{{"id": 1, "text": "A"}}\n{json.dumps(second)}'
    )
    assert f"rows.jsonl, line 2: {cause}" in cli("resolve", source).err
    with pytest.raises(CorefscopeError, match=rf"texts\[1\]: {cause}"):
        corefscope.resolve([{"id": 1, "text": "A"}, second])


def test_the_spacy_component():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    EntryPoint("corefscope", project["entry-points"]["spacy_factories"]["corefscope"], "").load()
    nlp = spacy.blank("en")
    nlp.add_pipe("corefscope", config={"model": f"python:{__name__}:ida"})
    doc, empty = nlp.pipe(["Ida said she sold her ferry.", ""])
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Ida", "she", "her"]
    assert doc._.resolved_text == "Ida said Ida sold Ida's ferry."
    assert not empty.spans
    assert nlp(doc.text).spans.keys() == {"coref_clusters_1"}
