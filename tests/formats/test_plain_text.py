import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefscope.documents import Document, Span
from corefscope.formats import read_text, text_document
from corefscope.formats.plain_text import running_text
from corefscope.problems import CorefscopeError, InputError


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            "Dr. Lind's well-run ferry didn't sink. It cost $3.50!",
            ["Dr. Lind 's well - run ferry did n't sink .", "It cost $ 3.50 !"],
        ),
        ('He left. "Why?" she asked. "No."', ["He left .", '" Why ? " she asked .', '" No . "']),
        ("A title\r\n\r\nOne line\r\nand the next", ["A title", "One line and the next"]),
        ("他说：“好。”她笑了。", ["他 说 ： “ 好 。 ”", "她 笑 了 。"]),
        ("هل أنت بخير؟ نعم.", ["هل أنت بخير ؟", "نعم ."]),
        ("मैं घर गया। वह आया।", ["मैं घर गया ।", "वह आया ।"]),
        ("ที่นี่", ["ที่ นี่"]),
        ("!" * 5000, ["!" * 5000]),
        (
            "she’d, it’s, SHE'D, Tom’ll, they’d’ve, can’t, O’Neil’s, o'clock",
            ["she ’d , it ’s , SHE 'D , Tom ’ll , they ’d ’ve , ca n’t , O’Neil ’s , o'clock"],
        ),
        (
            "# Crew\r\nThey are:\r\n- Ida steers\r\n  at night\r\n* her son\r\n1. Tom\r\n2) it",
            ["# Crew", "They are :", "- Ida steers at night", "* her son", "1 . Tom", "2 ) it"],
        ),
        ("Ask [Tom](x) about it[1]", ["Ask [ Tom ] ( x ) about it [ 1 ]"]),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_words_and_sentences(text, sentences):
    document = text_document("d", text)
    assert [document.text(sentence) for sentence in document.sentences] == sentences


@given(st.text("aB'’s.1-#| \r\n\t\ufeff\u200b\u0301😀他[", max_size=40))
@settings(derandomize=True, deadline=None, max_examples=100)
def test_every_word_keeps_its_place_in_the_untouched_text(tail):
    document = text_document("d", text := f"\ufeffA{tail}")
    assert document.original.text == text
    assert tuple(text[start:end] for start, end in document.original.bounds) == document.words
    assert "".join(document.words) == re.sub(r"[\s\ufeff\u200b]", "", text)
    assert sum(sentence.width for sentence in document.sentences) == len(document.words)


def test_a_file_keeps_its_line_ends(saved):
    assert read_text(saved(b"One.\r\nTwo.\r")).documents[0].original.text == "One.\r\nTwo.\r"


def test_words_are_joined_up_where_there_is_no_original():
    words = "Ida -LRB- 40 -RRB- did n't see Tom 's ferry , she said .".split()
    joined = running_text(Document("d", tuple(words)))
    assert joined.text == "Ida (40) didn't see Tom's ferry, she said."
    assert joined.slice(Span(7, 9)) == "Tom's ferry"


def test_the_text_of_any_pair_of_offsets():
    document = text_document("d", "Ida saw the ferry.")
    assert document.text((0, 3)) == document.text([0, 3]) == "Ida saw the ferry"
    for wrong in ((0, 5), (-1, 2), (3, 1), 3, (1, 2, 3), "ab"):
        with pytest.raises(CorefscopeError, match="each from 0 to 4"):
            document.text(wrong)


def test_a_folder_of_texts(saved, tmp_path):
    saved("Zoë left.".encode(), name="texts/a.txt")
    saved("Zoë came.".encode("utf-16"), name="texts/more/a.txt")
    saved(b"\n", name="texts/blank.txt")
    corpus = read_text(tmp_path / "texts")
    assert {document.key: document.words for document in corpus.documents} == {
        "a": ("Zoë", "left", "."),
        "blank": (),
        "more/a.txt": ("Zoë", "came", "."),
    }


@pytest.mark.parametrize(("data", "cause"), [(b" \n", "no text"), (b"%PDF-1.7", "not plain text")])
def test_what_is_not_text(data, cause, saved):
    with pytest.raises(InputError, match=cause):
        read_text(saved(data))
