import re

import pytest

from corefscope.documents import Span, clustering
from corefscope.formats import ReadOptions, limits, read_corpus, read_run
from corefscope.problems import InputError
from support.format_samples import CLUSTERS, CONLL, TEXTS, WORDS, columns, texts

LENIENT = ReadOptions(lenient=True)


def test_the_layers(gold):
    (document,) = gold.documents
    assert (gold.name, document.key, document.genre) == ("gold", "nw/ferry_0", "nw")
    assert document.tags[:3] == ("NNP", "NNP", "VBD")
    assert document.tree_bits[:2] == ("(TOP(S(NP*", "*)")
    assert document.speakers == ("Ann",) * 6 + ("Bo",) * 4
    assert document.named_entities == {Span(0, 1): "PERSON"}


def relaid(keep, separator="\t", empty="-"):
    def row(line):
        cells = line.split()
        kept = [cells[index] for index in keep if index < len(cells) - 1]
        return separator.join([*kept, empty if cells[-1] == "-" else cells[-1]])

    return "\n".join(row(line) if line[:2] == "nw" else line for line in CONLL.split("\n"))


@pytest.mark.parametrize("empty", ["-", "_", ""])
@pytest.mark.parametrize("separator", ["\t", " ", "    ", " \t ", "\t\t"])
@pytest.mark.parametrize(
    "keep", [[3], [2, 3], [0, 3], [0, 2, 3], [2, 3, 4], *map(range, range(4, 12)), range(20)]
)
def test_any_columns(keep, separator, empty, saved):
    (document,) = read_corpus(saved(relaid(keep, separator, empty))).documents
    assert (list(document.words), texts(document)) == (WORDS, TEXTS)
    assert document.sentence_starts == (0, 6)


@pytest.mark.parametrize("keep", [[0, 1, 2], [0, 2], [2], []])
def test_columns_without_words(keep, saved, gold):
    path = saved(relaid(keep))
    assert read_run(path, gold=gold).entities("nw/ferry_0") == clustering(CLUSTERS)
    wordless = read_corpus(path)
    assert "no words" in wordless.warnings[0]
    assert read_run(saved(CONLL), gold=wordless).entities("nw/ferry_0") == clustering(CLUSTERS)


def test_without_words_the_lengths_must_agree(saved, gold):
    with pytest.raises(InputError, match="9 words and the gold has 10"):
        read_run(saved(relaid([0, 1, 2]).replace("nw/ferry\t0\t5\t-\n", "")), gold=gold)


@pytest.mark.parametrize(
    ("header", "key"),
    [
        ("#begin document (a/b); part 012", "a/b_12"),
        ("#begin document (a (1)); part 0", "a (1)_0"),
        ("#begin document (a);", "a"),
        ("# begin document GUM_bio_a", "GUM_bio_a"),
        ("# begin document ", "dev"),
        ("", "d_0"),
    ],
)
def test_headers(header, key, saved):
    corpus = read_corpus(saved(columns("a (1)", "b (1)", header=header), name="dev.conll"))
    assert list(corpus.by_key) == [key]


@pytest.mark.parametrize(
    ("cells", "entities"),
    [
        (["(1(2)", "1)", "(2)"], [[(0, 1)], [(0, 0), (2, 2)]]),
        (["(1", "(1", "1)", "1)"], [[(0, 3), (1, 2)]]),
        (["(1", "(2", "1)", "2)"], [[(0, 2)], [(1, 3)]]),
        (["(person-1(place-2-New_York)", "person-1)"], [[(0, 1)], [(0, 0)]]),
        (["(1", "", "1)"], [[(0, 1)]]),
    ],
    ids=["no bars", "nested", "crossing", "words for ids", "across sentences"],
)
def test_brackets(cells, entities, saved):
    corpus = read_corpus(saved(columns(*(cell and f"w {cell}" for cell in cells))))
    assert (corpus.documents[0].entities, corpus.warnings) == (clustering(entities), ())


def test_closing_and_opening_on_one_word_follows_the_reference_scorer(saved):
    corpus = read_corpus(saved(columns("a (1", "b 1)|(1", "c 1)")))
    assert corpus.documents[0].entities == clustering([[(0, 2), (1, 1)]])
    assert "closes and opens" in corpus.warnings[0]


def test_of_repeated_spans_the_first_to_open_stays(saved):
    path = saved(columns("a (2)", "b (3(2(3", "c 2)3)3)", "d (3)|(3)"))
    corpus = read_corpus(path)
    expected = clustering([[(0, 0)], [(1, 2), (3, 3)]])
    (warning,) = corpus.warnings
    assert "3 repeated spans" in warning and "“b c”" in warning
    assert corpus.documents[0].entities == read_run(path, gold=corpus).entities("d_0") == expected


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("b (4", "entity 4 has an opening bracket that is never closed"),
        ("b 4)", "entity 4 has a closing bracket that was never opened"),
        ("b 4", "the last column has “4”"),
        ("b (4))", "the last column has “(4))”"),
    ],
)
def test_broken_brackets(row, message, saved):
    path = saved(columns("a (1)", row, "c (1)"), name="g.conll")
    with pytest.raises(InputError, match=re.escape(f"g.conll, line 3: in document d_0, {message}")):
        read_corpus(path)
    corpus = read_corpus(path, LENIENT)
    assert texts(corpus.documents[0]) == [["a", "c"]]
    assert "1 broken mention" in corpus.warnings[0]


def test_a_word_may_look_like_a_comment_or_a_bracket(saved):
    text = "#begin document\n# a comment\n#\t(1)\n#tag\t-\n(a)\t\nNew York\t(1)\n#end document\n"
    (document,) = read_corpus(saved(text)).documents
    assert document.words == ("#", "#tag", "(a)", "New York")
    assert texts(document) == [["#", "New York"]]


def test_a_file_cut_short_is_noticed(saved):
    assert "looks cut off" in read_corpus(saved(CONLL[:-14]), LENIENT).warnings[0]


def test_rows_between_documents_are_not_skipped(saved):
    with pytest.raises(InputError, match="line 15: this row is outside any document"):
        read_corpus(saved(CONLL + CONLL.split("\n", 1)[1]))


def test_repeated_keys_are_told_apart(saved):
    corpus = read_corpus(saved(CONLL * 2))
    assert list(corpus.by_key) == ["nw/ferry_0", "nw/ferry_0#2"]
    assert "1 repeated document key" in corpus.warnings[0]


@pytest.mark.parametrize("number", ["{}.0", "{}E+00", "1-{}"])
def test_word_numbers_in_other_spellings_are_not_taken_for_words(number, saved):
    rows = [f"{number.format(i)}\t{word}\t(1)\n" for i, word in enumerate(WORDS)]
    (document,) = read_corpus(saved(f"#begin document\n{''.join(rows)}#end document")).documents
    assert list(document.words) == WORDS


def test_a_stray_line_is_not_taken_for_a_word(saved):
    path = saved(CONLL.replace("nw/ferry 0 2", "Loading the second batch ...\nnw/ferry 0 2"))
    with pytest.raises(InputError, match=r"line 4: .*no number in column 3"):
        read_corpus(path)


@pytest.mark.parametrize("separator", ",;")
def test_commas_or_semicolons_may_part_a_whole_file_only(separator, saved):
    text = relaid(range(4), separator)
    (document,) = read_corpus(saved(text)).documents
    assert (document.key, texts(document)) == ("nw/ferry_0", TEXTS)
    with pytest.raises(InputError, match=r"line 16: .*commas or semicolons"):
        read_corpus(saved(CONLL + text))


def test_a_bracket_that_a_spreadsheet_made_a_number(saved):
    with pytest.raises(InputError, match=r"line 3: .*a spreadsheet turns \(1\) into -1"):
        read_corpus(saved(columns("a (1", "b -2", "c 1)")))


@pytest.mark.parametrize("row", ["{w}", "{w} CD", "d {w}", "{i} {w} CD", "d 0 {w} CD"])
@pytest.mark.parametrize(
    "text", ["12 7.5 3 44 15 6 10 20 it 8", "1 2 3 10 20 30 40 50 it 60", "9 4 7 3 8 2 6 5 44 12"]
)
def test_words_that_are_mostly_numbers(row, text, saved):
    words = text.split()
    rows = [f"{row.format(i=i, w=w)} {'-' if i % 8 else '(1)'}\n" for i, w in enumerate(words)]
    (document,) = read_corpus(saved(f"#begin document\n{''.join(rows)}#end document")).documents
    assert (list(document.words), texts(document)) == (words, [[words[0], words[8]]])


def test_words_before_their_numbers(saved):
    assert list(read_corpus(saved(relaid([3, 2, 4]))).documents[0].words) == WORDS


def test_brackets_that_are_not_in_the_last_column_are_pointed_out(saved, gold):
    run = read_run(saved(re.sub(r"(?m)^nw.*", r"\g<0> -", CONLL)), gold=gold, options=LENIENT)
    assert "the brackets are all in the one before" in run.warnings[1]


def test_line_numbers_hold_from_one_passage_to_the_next(saved, monkeypatch):
    path = saved(CONLL + "# a comment\n" + CONLL.replace("* (2)", "* (2"))
    for size in (70, 150, 1000):
        monkeypatch.setattr(limits, "LINE_CHARACTERS", size)
        with pytest.raises(InputError, match=r"line 26: .*entity 2 has an opening bracket"):
            read_corpus(path)


@pytest.mark.parametrize(("row", "copies", "line"), [(3, 0, 4), (3, 2, 5), (8, 0, 9)])
def test_a_missing_or_repeated_row_is_told(row, copies, line, saved):
    lines = re.sub(r"(?m)\S+$(?<=[\d)])(?<!000)", "-", CONLL).split("\n")
    lines[1] = lines[1][:-1] + "(7)"
    assert not read_corpus(saved("\n".join(lines))).notices
    lines[row : row + 1] *= copies
    (notice,) = read_corpus(saved("\n".join(lines)), LENIENT).notices
    assert (notice.code, notice.count, notice.example) == ("word_numbers_skip", 1, f"line {line}")
