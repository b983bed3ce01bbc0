"""Short files in every encoding: the words come back as they were written."""

import json
from itertools import product

import pytest

from corefscope.formats import ReadOptions, limits, read_corpus, read_text
from corefscope.problems import InputError

WESTERN = [
    "Zoë left",
    "naïve Tom",
    "He paid £ 5",
    "Tom ’s dog",
    "à Paris",
    "la tête nue",
    "Þór kom",
]
CZECH = ["Řekl , že přijde zítra večer", "Jiří viděl svého přítele"]
RUSSIAN = ["Иван сказал , что он придёт завтра", "Мама мыла раму"]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"]


def files(words):
    rows = "".join(f"d\t0\t{i}\t{word}\t(1)\n" for i, word in enumerate(words))
    yield f"#begin document (d); part 000\n{rows}#end document\n"
    row = "{}\t{}\t_\tNOUN\t_\t_\t0\troot\t_\tEntity=(e1-person-1)\n"
    yield "# newdoc id = d\n" + "".join(row.format(*pair) for pair in enumerate(words, 1))
    yield json.dumps({"sentences": [words], "clusters": [[[0, 0]]]}, ensure_ascii=False)


@pytest.mark.parametrize(
    ("texts", "encodings", "warned"),
    [
        (WESTERN + CZECH + RUSSIAN, UNICODE, False),
        (["Il était une fois un garçon très âgé"], ["cp1252"], True),
        (CZECH, ["cp1250"], True),
        (RUSSIAN, ["cp1251"], True),
        (["他 说 他 明天 会 来 北京 看 我们"], ["gb18030"], True),
    ],
)
def test_short_files(texts, encodings, warned, saved):
    for text, encoding in ((text, encoding) for text in texts for encoding in encodings):
        for content in files(text.split()):
            corpus = read_corpus(saved(content.encode(encoding)))
            assert corpus.documents[0].words == tuple(text.split()), (encoding, content)
            assert [notice.code for notice in corpus.notices] == ["encoding"] * int(warned)
        plain = read_text(saved(text.encode(encoding))).documents[0]
        assert "".join(plain.words) == text.replace(" ", ""), encoding


def test_old_code_pages_are_detected(shared):
    folder = shared("cases/defaults/encoding")
    for name, text in json.loads((folder / "expected.json").read_bytes()).items():
        assert read_corpus(folder / f"{name}.conll").documents[0].words == tuple(text.split())


@pytest.mark.parametrize("text", WESTERN)
def test_a_stated_encoding_settles_a_guess_and_leaves_utf_8_alone(text, saved):
    for content, encoding in product(files(text.split()), ("cp1252", "utf-8")):
        corpus = read_corpus(saved(content.encode(encoding)), ReadOptions(encoding="cp1252"))
        assert (corpus.documents[0].words, corpus.notices) == (tuple(text.split()), ())
    plain = read_text(saved(text.encode("cp1252")), "cp1252").documents[0]
    assert "".join(plain.words) == text.replace(" ", "")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_may_be_stated_without_its_byte_order(encoding, saved):
    for content in files(["Zoë", "left"]):
        corpus = read_corpus(saved(content.encode(encoding)), ReadOptions(encoding="UTF16"))
        assert corpus.documents[0].words == ("Zoë", "left")


def test_a_wrong_encoding_is_refused(cli, saved):
    file = saved("a\t(1)\ncafé\t(1)\n".encode("cp1252"))
    for name, cause in (("utf-8", "line 2: the text is not valid utf-8"), ("hex", "Unknown encod")):
        status, _, error = cli("score", file, file, "--encoding", name)
        assert (status, cause in error) == (2, True)


def test_ascii_is_never_taken_for_an_encoding_written_in_it(saved):
    for word in ("+AGEAYgBj-", "~{abcd~}"):
        assert read_corpus(saved(f"a\t(1)\n{word}\t(1)\n")).documents[0].words == ("a", word)


def test_one_accent_far_into_a_file(saved):
    text = "word\t(1)\n" * 150_000 + "café\t(1)\n"
    for encoding in ("cp1252", "utf-8"):
        assert read_corpus(saved(text.encode(encoding))).documents[0].words[-1] == "café"


def test_a_file_that_is_cut_inside_a_letter_is_called_cut_off(saved):
    data = "#begin document\nДом\t(1\nмой".encode()[:-1]
    with pytest.raises(InputError, match="cut off"):
        read_corpus(saved(data))


def test_a_file_in_two_encodings_is_pointed_out(saved):
    row = "café\t(1)\n"
    (notice,) = read_corpus(saved(row.encode() + row.encode("cp1252"))).notices
    assert notice.code == "encoding"


@pytest.mark.parametrize("before", range(12))
def test_the_line_limit_is_exact_wherever_the_line_starts(before, saved, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 40)
    start = "#begin document\n" + "a\t(1)\n" * before
    assert read_corpus(saved(start + "x" * 36 + "\t(1)\n#end document")).documents
    with pytest.raises(InputError, match=f"line {before + 2}: the line is over the limit of 40"):
        read_corpus(saved(start + "x" * 37 + "\t(1)\n#end document"))
