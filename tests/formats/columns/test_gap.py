import pytest

from corefscope.documents import Choice, Question, Span
from corefscope.formats import ReadOptions, read_corpus, read_run
from corefscope.problems import InputError
from support.challenges import HEADER, answers, gap_row, gold_rows, table

ROWS = gold_rows(1)


def test_a_row_is_a_question_and_no_entities(saved):
    corpus = read_corpus(saved(table(ROWS)))
    first = corpus.documents[0]
    assert (corpus.format, corpus.is_partial, corpus.warnings) == ("gap", True, ())
    assert " ".join(first.words) == (
        '" Gate 0 is shut , " Ines told Marta \'s brother , so she waited .'
    )
    assert first.question == Question(Span(14, 14), Span(7, 7), Span(9, 9), Choice(True, False))
    assert (first.entities, first.original.text) == ((), ROWS[0][1])


@pytest.mark.parametrize(
    "text",
    [
        "\n".join("\t".join(map(str, row)) for row in [HEADER, *ROWS]),
        table(ROWS, delimiter=","),
        "\ufeff" + table(ROWS, delimiter=";").replace("\n", "\r\n") + "\r\n",
        table([["x", *row[::-1]] for row in ROWS], ["Book", *HEADER[::-1]]),
        table(ROWS).encode("utf-16"),
        table([[*r[:3], float(r[3]), *r[4:]] for r in ROWS], [f"{name} " for name in HEADER]),
    ],
    ids=["unquoted", "commas", "a spreadsheet's", "other columns", "UTF-16", "spaces and 48.0"],
)
def test_however_it_was_saved(saved, text):
    assert read_corpus(saved(text)).documents == read_corpus(saved(table(ROWS))).documents


def test_an_unquoted_text_that_is_one_quotation_keeps_its_marks(saved):
    row = gap_row("1", '"Ines told Marta that she won."', "she", "Ines", "Marta", (True, False))
    text = "\n".join("\t".join(map(str, cells)) for cells in [HEADER, row])
    assert read_corpus(saved(text)).documents[0].original.text == row[1]


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("A-offset", 3, "line 3: .*A-offset is 3, where the text has “te 0 ” and not “Marta”"),
        ("B-offset", "", "line 3: .*B-offset is “”, not a number"),
        ("A-coref", "0.93", "line 3: .*A-coref is “0.93”, not TRUE or FALSE"),
    ],
)
def test_a_broken_row_is_refused_with_its_line(saved, column, value, cause):
    rows = [list(row) for row in ROWS]
    rows[1][HEADER.index(column)] = value
    with pytest.raises(InputError, match=cause):
        read_corpus(saved(table(rows)))
    if "offset" in column:
        assert len(read_corpus(saved(table(rows)), ReadOptions(lenient=True)).documents) == 3


def test_answers_need_no_header_and_are_no_gold(saved, gold):
    passages = read_corpus(saved(table(ROWS)))
    text = answers({"0": (False, True), "0-swap-1": (True, True)})
    for each in (text, text.partition("\n")[2]):
        run = read_run(saved(each), gold=passages)
        choices = {key: found.choice for key, found in run.predictions.items()}
        assert choices == {"0": (False, True), "0-swap-1": (True, True)}
        with pytest.raises(InputError, match="A file of answers is a system's"):
            read_corpus(saved(each))
    with pytest.raises(InputError, match="the gold has no names"):
        read_run(saved(answers({"nw/ferry_0": (True, False)})), gold=gold)


@pytest.mark.parametrize(
    ("mention", "choice"),
    [
        ((2, 2), (True, False)),
        ((0, 3), (True, False)),
        ((1, 6), (True, True)),
        ((3, 4), (False, False)),
    ],
    ids=["inside", "around", "around both", "crossing"],
)
def test_entities_choose_a_name_by_nesting(mention, choice):
    question = Question(Span(9, 9), Span(2, 3), Span(6, 6), Choice(True, False))
    words = "Then young Ines Costa met old Marta and hid her hat".split()
    assert question.choice_of(((Span(*mention), Span(9, 9)),), words) == choice
    assert question.choice_of(((Span(*mention), Span(9, 10)),), words) == (False, False)
    for attached in (".", "'s"):
        entities = ((Span(*mention), Span(9, 10)),)
        assert question.choice_of(entities, [*words[:10], attached]) == choice


def test_two_different_answers_for_one_passage_are_refused(saved):
    passages, once = read_corpus(saved(table(ROWS))), answers({"0": (True, False)})
    assert read_run(saved(f"{once}0\tTRUE\tFALSE\n"), gold=passages).predictions["0"].choice.a
    with pytest.raises(InputError, match="again, with a different answer"):
        read_run(saved(f"{once}0\tFALSE\tTRUE\n"), gold=passages)
