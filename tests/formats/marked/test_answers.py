import json

import pytest

from corefscope.analysis.alignment import alignment_record
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Alignment, EmptyNode, Mention, Span, clustering
from corefscope.formats import ReadOptions, read_corpus, read_run
from corefscope.options import Scoring
from corefscope.problems import InputError
from support.answer_samples import ANSWERS, MARKED, STRINGS
from support.format_samples import CLUSTERS, TEXTS, record, texts

KEY = "nw/ferry_0"
XML = MARKED["xml"].strip()
SORRY = "I am sorry, but I cannot do that."


def only(run):
    (prediction,) = run.predictions.values()
    return prediction


def codes(run):
    return {notice.code: notice.count for notice in run.notices}


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("format", ANSWERS)
def test_each_form_as_a_system(format, named, saved, gold):
    options = ReadOptions(format if named else None)
    run = read_run(saved(ANSWERS[format]), gold=gold, options=options)
    assert (run.entities(KEY), run.warnings) == (clustering(CLUSTERS), ())


@pytest.mark.parametrize("format", [*MARKED, "crac-json"])
def test_each_form_as_gold(format, saved):
    corpus = read_corpus(saved(ANSWERS[format]))
    assert (corpus.format, texts(corpus.documents[0])) == (format, TEXTS)


@pytest.mark.parametrize(
    "wrapping",
    [
        "Sure! Here is the text:\n\n```text\n{}```\n\nLet me know if the marks need a change.",
        "<think>She is <e9>Zoë</e9>, [it](#cluster_4) the ferry.</think>\n{}",
        "\x1b[32m{}\x1b[0m",
        "Input: Zoë Lindqvist sold her ferry. She misses it.\nOutput: {}",
    ],
)
@pytest.mark.parametrize("format", [*MARKED, "strings"])
@pytest.mark.parametrize("in_json", [False, True])
def test_chat_is_no_change(wrapping, format, in_json, saved, gold):
    answer = wrapping.format(ANSWERS[format])
    run = read_run(saved({"id": KEY, "output": answer} if in_json else answer), gold=gold)
    assert (run.entities(KEY), run.warnings) == (clustering(CLUSTERS), ())
    assert (only(run).alignment, only(run).answer.strip()) == (None, answer.strip())


MESSAGE = {"role": "assistant", "content": XML}
BLOCKS = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": XML}]


@pytest.mark.parametrize(
    "fields",
    [
        {"response": XML, "prompt": "Mark <e1>this</e1>."},
        {"response": {"body": {"choices": [{"message": MESSAGE}, {"message": MESSAGE}]}}},
        {"response": {"body": {"output": [{"type": "reasoning"}, {"content": BLOCKS[1:]}]}}},
        {"result": {"type": "succeeded", "message": {"content": BLOCKS}}},
        {"response": {"candidates": [{"content": {"parts": [{"text": XML}]}}]}},
        {"messages": [{"role": "user", "content": "Mark <e1>this</e1>."}, MESSAGE]},
    ],
)
def test_the_answer_is_found_in_its_envelope(fields, saved, gold):
    run = read_run(saved({"id": "batch_7", "custom_id": KEY, **fields}), gold=gold)
    assert (run.entities(KEY), only(run).answer) == (clustering(CLUSTERS), XML)


@pytest.mark.parametrize(
    ("format", "old", "new"),
    [
        ("crac-text", "She|[e1]", "She|e1]"),
        ("crac-text", "She|[e1]", "She|e1"),
        ("crac-text", "She|[e1]", "She|[e1"),
        ("markdown", "[She]", "She]"),
        ("markdown", "[She](#cluster_0)", "[She](#cluster_)"),
        ("xml", "She</e1>", "She"),
        ("xml", "<e1>She", "She"),
        ("seq2seq", "She | 1", "She"),
        ("seq2seq", "<m> She", "She"),
        ("crac-json", "[6, 6]", "[6, 60]"),
    ],
)
def test_a_broken_mark_costs_its_mention(format, old, new, saved, gold):
    run = read_run(saved(ANSWERS[format].replace(old, new)), gold=gold)
    assert run.entities(KEY) == clustering([CLUSTERS[0][:2], CLUSTERS[1]])
    assert codes(run) == {"broken_mark": 1}


def test_the_texts_own_brackets_are_no_marks(saved):
    corpus = read_corpus(
        saved("[Ida [1]](#cluster_0) saw [ 2 ] [a [ b](#c1) and [c ] d](#c1) [3].")
    )
    assert texts(corpus.documents[0]) == [["Ida [1]"], ["a [ b", "c ] d"]]


@pytest.fixture
def three(saved):
    stories = {"a": "Ida rows home and she sings", "b": "Bo sails far", "c": "Cy swims as he can"}
    return read_corpus(saved(*(record(key, text, [[[0, 0]]]) for key, text in stories.items())))


@pytest.mark.parametrize("refusal", [SORRY, ""])
@pytest.mark.parametrize("kind", ["lines", "folder", "json"])
def test_a_refusal_is_an_empty_answer(kind, refusal, three, saved):
    answers = {"a": "<e1>Ida</e1> rows home and she sings", "b": refusal}
    answers["c"] = "<e1>Cy</e1> swims as he can"
    if kind == "folder":
        path = saved("# Notes", name="out/README.md").parent
        for key, text in answers.items():
            saved(text, name=f"out/{key}.txt")
    elif kind == "json":
        path = saved(*({"key": key, "response": answers[key]} for key in "bac"))
    else:
        path = saved("\n".join(answers.values()))
    run = read_run(path, gold=three)
    assert [len(run.entities(key)) for key in "abc"] == [1, 0, 1]
    assert run.predictions["b"].alignment == Alignment(refused=True)


def test_one_answer_about_another_text_does_not_stop_the_file(three, saved):
    other = {"key": "b", "response": "<e1>Mercury</e1> is the smallest planet of them all."}
    run = read_run(
        saved(other, {"key": "c", "response": "<e1>Cy</e1> swims as he can"}), gold=three
    )
    assert run.predictions["b"].alignment.refused and codes(run)["other_text"] == 1
    with pytest.raises(InputError, match="no answer has the text of its document"):
        read_run(saved(other, {**other, "key": "a"}), gold=three)


def test_a_file_that_is_one_answer_of_several_lines(three, saved):
    run = read_run(saved("Here:\n<e1>Ida\nrows</e1> home\nand <e1>she</e1> sings\n"), gold=three)
    assert run.entities("a") == clustering([[(0, 1), (4, 4)]])
    assert set(codes(run)) == {"missing_documents"}


def test_lines_keep_their_order_among_texts_that_are_alike(saved):
    text = "Ida rows home across the wide lake and then she sings a song of her own"
    gold = read_corpus(saved(*(record(f"d{n}", text, [[[0, 0]]]) for n in range(10))))
    words = text.replace("song", "sog").split()
    lines = [" ".join([*words[:n], f"{words[n]}|[e1]", *words[n + 1 :]]) for n in range(10)]
    run = read_run(saved("\n".join(lines)), gold=gold)
    assert [run.entities(f"d{n}") for n in range(10)] == [(((n, n),),) for n in range(10)]


def test_strings_are_placed_in_order(saved):
    gold = read_corpus(saved(record("d", "He met Tom and he said he knew Tom", [[[0, 0]]])))
    run = read_run(saved({"id": "d", "clusters": [["Tom", "he", "Tom"], ["He", "Rex"]]}), gold=gold)
    assert run.entities("d") == clustering(
        [[(2, 2), (4, 4), (8, 8)], [(0, 0), Mention(0, 0, unplaced=1)]]
    )
    assert codes(run) == {"ambiguous_mention": 2, "unplaced_mention": 1}


def test_a_string_is_not_placed_inside_the_one_before_it(saved):
    gold = read_corpus(saved(record("d", "Tom Berg left and Tom came back", [[[0, 0]]])))
    run = read_run(saved({"id": "d", "output": '[["Tom Berg", "Tom"]]'}), gold=gold)
    assert (run.entities("d"), run.notices) == (clustering([[(0, 1), (4, 4)]]), ())


def test_an_empty_list_is_no_refusal(three, saved):
    lines = {"id": "a", "clusters": []}, {"id": "b", "clusters": [["Bo"]]}
    run = read_run(saved(*lines, {"id": "c", "output": "[]"}), gold=three)
    assert [(len(p.entities), p.alignment) for p in run.predictions.values()] == [
        (0, None),
        (1, None),
        (0, None),
    ]


def test_a_failed_request_is_not_answered_by_its_own_prompt(three, saved):
    failed = {"id": "b", "text": "Bo sails far", "clusters": [["Bo"]], "response": None}
    answered = {"id": "c", "response": "<e1>Cy</e1> swims as he can"}
    run = read_run(saved({"id": "a", "error": "timeout"}, failed, answered), gold=three)
    assert codes(run) == {"failed_request": 2, "missing_documents": 2}


def test_a_batchs_own_keys(three, saved):
    answers = "<e1>Ida</e1> rows hom and she sings", SORRY, "<e1>Cy</e1> swims as he can"
    lines = ({"custom_id": f"request-{n}", "output": text} for n, text in enumerate(answers))
    run = read_run(saved(*lines), gold=three)
    assert [len(run.entities(key)) for key in "abc"] == [1, 0, 1]
    assert run.predictions["b"].alignment.refused


def test_strings_are_no_gold(saved):
    with pytest.raises(InputError, match="can only be a system's"):
        read_corpus(saved(STRINGS))


def test_zeros_follow_their_governor(saved):
    (document,) = read_corpus(saved("Ana|[e1] dijo que|[e2 viene ##|[e1] ##lo|e2] .")).documents
    first, second = EmptyNode(3), EmptyNode(3, number=2)
    assert document.words == ("Ana", "dijo", "que", "viene", ".")
    (_, zero), (clause,) = document.entities
    assert (zero.zero, zero.parts, zero.zero.dependencies[0][0]) == (first, (), 3)
    assert clause == Mention(2, 3, (Span(2, 3),), (first, second))


CASES = ["crac-json-clean"] + [
    f"{form}-{state}"
    for form in ("crac-text", "markdown", "seq2seq", "xml")
    for state in ("clean", "changed")
]


@pytest.mark.parametrize("case", CASES)
def test_the_reference_scores(case, shared):
    folder = shared("cases/answers")
    expected = json.loads((folder / f"{case}.expected.json").read_text())
    gold = read_corpus(folder / expected["gold"])
    run = read_run(folder / expected["system"], gold=gold)
    (evaluation,) = evaluate_runs(gold=gold, systems=[run], scoring=Scoring(singletons="drop"))
    found = alignment_record(evaluation)
    assert evaluation.conll_f1 == pytest.approx(expected["conll_f1"], abs=1e-9)
    assert found["documents_changed"] == expected["documents_changed"]
    for name in ("cut_off", "refused"):
        assert found[name] == [f"{key}_0" for key in expected[name]]


@pytest.mark.parametrize("match", ["exact", "partial", "head"])
@pytest.mark.parametrize("file", ["spoiled.txt", "spoiled.json"])
def test_the_shared_tasks_own_scores(file, match, shared, cli):
    folder = shared("cases/czech")
    expected = json.loads((folder / "text2text.expected.json").read_text())[file][match]
    options = "--match", match, "--singletons", "drop", "--json"
    found = json.loads(cli("score", folder / "gold.conllu", folder / file, *options).out)
    assert found["conll_f1"] == pytest.approx(expected, abs=1e-9)
