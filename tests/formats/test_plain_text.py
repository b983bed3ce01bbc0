import pytest

from corefscope.formats import read_text, text_document
from corefscope.problems import InputError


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
    ],
    ids=["English", "quotes", "paragraphs", "Chinese", "Arabic", "Hindi", "Thai", "one long run"],
)
def test_words_and_sentences(text, sentences):
    document = text_document("d", text)
    assert [document.text(sentence) for sentence in document.sentences] == sentences


def test_a_folder_of_texts(saved, tmp_path):
    saved("Zoë left.".encode("cp1252"), name="texts/a.txt")
    saved("Zoë came.".encode("utf-16"), name="texts/more/a.txt")
    corpus = read_text(tmp_path / "texts")
    assert {document.key: document.words for document in corpus.documents} == {
        "a": ("Zoë", "left", "."),
        "more/a.txt": ("Zoë", "came", "."),
    }


@pytest.mark.parametrize(("data", "cause"), [(b" \n", "no text"), (b"%PDF-1.7", "not plain text")])
def test_what_is_not_text(data, cause, saved):
    with pytest.raises(InputError, match=cause):
        read_text(saved(data))
