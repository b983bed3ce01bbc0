"""Short files in every encoding: the words come back as they were written."""

import json

import pytest

from corefscope.formats import limits, read_corpus, read_text
from corefscope.problems import InputError

WESTERN = ["Zoë left", "naïve Tom", "He paid £ 5", "Tom ’s dog", "à Paris", "tête", "Þór kom"]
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
        (["Zoë left", "Tom ’s dog", "Il était une fois un garçon très âgé"], ["cp1252"], False),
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


@pytest.mark.parametrize(
    ("text", "encoding"), [*((text, "cp1252") for text in WESTERN), ("On to řekl", "cp1250")]
)
def test_one_kind_of_accent_reads_as_western_and_is_never_silently_wrong(text, encoding, saved):
    for content in files(text.split()):
        corpus = read_corpus(saved(content.encode(encoding)))
        right = corpus.documents[0].words == tuple(text.split())
        warned = [notice.code for notice in corpus.notices] == ["encoding"]
        assert right if encoding == "cp1252" else warned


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
