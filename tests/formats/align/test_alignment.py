import unicodedata
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefscope.documents import clustering
from corefscope.formats import ReadOptions, read_corpus, read_run
from corefscope.formats.align.characters import Text
from corefscope.problems import InputError
from support.format_samples import CLUSTERS, CONLL, columns, record, texts

PAIR = [[[0, 0], [2, 2]]]
TEXT = {"a_0": "Ida rows home", "b_0": "Bo sails far out", "c_1": "Cy swims too"}

LENIENT = ReadOptions(lenient=True)


@pytest.fixture
def three(saved):
    return read_corpus(saved(*(record(key, text, PAIR) for key, text in TEXT.items())))


def test_lacking_and_extra_documents_are_named(three, saved):
    run = read_run(saved(record("a_0", TEXT["a_0"], PAIR), record("z", "Eh", [])), gold=three)
    assert list(run.predictions) == ["a_0"]
    assert "lacks 2 gold documents, scored as empty: b_0, c_1." in run.warnings[0]
    assert "left out 1 document with no gold document to go with: z." in run.warnings[1]


def test_a_system_that_covers_one_split(three, saved):
    gold = replace(three, splits={"train": ("a_0", "b_0"), "dev": ("c_1",)})
    run = read_run(saved({"doc_key": "c_1", "clusters": PAIR}), gold=gold)
    assert (run.split, run.warnings) == ("dev", ())


def test_no_document_in_common(three, saved, cli):
    system = saved(record("z", "Other words here", PAIR))
    with pytest.raises(InputError, match=r"no document in common.*It has z; the gold has a_0, b_0"):
        read_run(system, gold=three)
    outcome = cli("score", saved(CONLL), system)
    assert (outcome.status, outcome.out) == (2, "")


@pytest.mark.parametrize(
    ("spelling", "key"),
    [
        ("(a); part 000", "a_0"),
        ("#begin document (c); part 001", "c_1"),
        ("a", "a_0"),
        ("A_000", "a_0"),
        ("a.txt", "a_0"),
        ("nw/b_0", "b_0"),
        ("c:1", "c_1"),
        ("c_1_0", "c_1"),
    ],
)
def test_keys_in_other_spellings(spelling, key, three, saved):
    run = read_run(saved({"doc_key": spelling, "clusters": PAIR}), gold=three)
    assert list(run.predictions) == [key]


def test_another_part_is_another_document(three, saved):
    with pytest.raises(InputError, match="no document in common"):
        read_run(saved({"doc_key": "c", "clusters": PAIR}), gold=three)


@pytest.mark.parametrize("keys", [[None] * 3, ["nw"] * 3, ["0", "1", "2"], ["a_0", "c_1", "b_0"]])
def test_missing_repeated_or_misleading_keys_match_by_text(keys, three, saved):
    documents = [(TEXT["c_1"], 2), (TEXT["b_0"], 1), (TEXT["a_0"], 0)]
    records = [record(k, text, [[[n, n]]]) for k, (text, n) in zip(keys, documents, strict=True)]
    run = read_run(saved(*records), gold=three)
    assert [run.entities(key)[0][0].start for key in TEXT] == [0, 1, 2]


def test_line_order_alone_matches_nothing(three, saved):
    with pytest.raises(InputError, match="no document in common"):
        read_run(saved(*[{"clusters": PAIR}] * 3), gold=three)


def test_conll_of_the_same_length_aligns_by_position(saved, gold):
    run = read_run(saved(CONLL.replace("0 4 ferry", "0 4 boat")), gold=gold)
    assert run.entities("nw/ferry_0") == clustering(CLUSTERS)
    assert "in 1 word; aligned by position" in run.warnings[0]
    assert "“boat” for “ferry”" in run.warnings[0]


def test_another_tokenisation(saved):
    rows = ["Zoë (1", "'s 1)", "well -", "- -", "run -", "-LRB- -", "café (2)", "-RRB- -", "/. -"]
    gold = read_corpus(saved(columns(*rows, "`` -", "cannot (3)", "'' -")))
    text = unicodedata.normalize("NFD", "Zoë’s well-run ( café ) . “ can not ”")
    run = read_run(saved(record(None, text, [[[0, 0], [3, 3]], [[1, 1], [7, 7]]])), gold=gold)
    assert texts(gold.documents[0], run.entities("d_0")) == [
        ["Zoë 's", "café"],
        ["well - run", "cannot"],
    ]
    assert "aligned 1 document by characters" in run.warnings[0]
    assert "widened 1 mention" in run.warnings[1] and "“can” became “cannot”" in run.warnings[1]


def test_as_many_words_cut_elsewhere(saved):
    gold = read_corpus(saved(record("d", "ab c d", PAIR)))
    run = read_run(saved(record("d", "a b cd", [[[0, 1], [2, 2]]])), gold=gold)
    assert run.entities("d") == clustering([[(0, 0), (1, 2)]])


@pytest.mark.parametrize("key", ["nw/ferry_0", None])
def test_another_text_shows_the_threshold_and_the_first_difference(key, saved, gold):
    text = "Zoë Lindqvist bought two big barges . Nobody knows why , though ."
    shown = "needs 50%.*word 2: .*sold her.*bought two"
    with pytest.raises(InputError, match=f"line 1: .*the text is not the gold's.*{shown}"):
        read_run(saved(record(key, text, PAIR)), gold=gold)


def test_singletons_on_one_side_are_dropped_and_said(saved, cli):
    gold = saved(record("d", "a b c", PAIR))
    outcome = cli("score", gold, saved(record("d", "a b c", [*PAIR, [[1, 1]]])))
    assert "100.00" in outcome.out.partition("CoNLL F1")[2]
    assert "dropped" in (outcome.out + outcome.err).lower()


@given(st.data(), st.text("abcé字", min_size=2, max_size=12))
def test_a_carried_span_is_the_least_that_covers_its_characters(data, text):
    def tokenised():
        cuts = [0, *sorted(data.draw(st.sets(st.integers(1, len(text) - 1)))), len(text)]
        return cuts, Text([text[a:b] for a, b in pairwise(cuts)])

    (cuts, ours), (other_cuts, theirs) = tokenised(), tokenised()
    start = data.draw(st.integers(0, len(cuts) - 2))
    end = data.draw(st.integers(start, len(cuts) - 2))
    low, high, exact = ours.carry(start, end, theirs)
    assert other_cuts[low] <= cuts[start] < other_cuts[low + 1]
    assert other_cuts[high] < cuts[end + 1] <= other_cuts[high + 1]
    assert exact == ({cuts[start], cuts[end + 1]} <= set(other_cuts))


def test_arabic_ontonotes_words_meet_their_plain_forms(saved):
    gold = read_corpus(saved(columns("هُوَ#huwa#hw#huwa (1)", "# -", "زَيْد#zayod#zyd#zayod (1)")))
    run = read_run(saved(record("d", "هُوَ # زَيْد", PAIR)), gold=gold)
    assert (run.entities("d_0"), run.warnings) == (clustering(PAIR), ())


@pytest.mark.parametrize(
    ("start", "end", "repair"),
    [
        (0, 1, "ended one word earlier"),
        (1, 1, "were one word earlier"),
        (-1, -1, "were one word later"),
        (1, 2, "started one word earlier and ended two earlier"),
        (0, 0, None),
    ],
)
def test_offsets_that_are_all_off_by_one_are_noticed(start, end, repair, saved):
    spans = [[first, first + 1] for first in range(1, 30, 5)]
    gold = read_corpus(saved(record("d", "w " * 31, [spans])))
    shifted = [[[first + start, last + end] for first, last in spans]]
    run = read_run(saved({"doc_key": "d", "clusters": shifted}), gold=gold, options=LENIENT)
    assert run.entities("d") == clustering(shifted)
    assert len(run.warnings) == bool(repair)
    assert all(f"100% would be if they {repair}." in warning for warning in run.warnings)


def test_word_offsets_that_could_pass_for_subtokens_are_noticed(saved):
    words, entities = list("abcdefghijklmnopqrstuvwxyz"), [[[n, n] for n in range(2, 26, 4)]]
    gold = read_corpus(saved(record("d", " ".join(words), entities)))
    fields = {"sentences": [["[CLS]", *words, "[SEP]"]], "subtoken_map": [0, *range(26), 25]}
    (warning,) = read_run(
        saved({**fields, "clusters": entities}), gold=gold, options=LENIENT
    ).warnings
    assert "are shifted" in warning and "--offsets" in warning


@pytest.mark.parametrize(
    ("span", "cause"),
    [
        (lambda first: [first + 1, first + 1], "likely head words"),
        (lambda first: [first, first + 4], "draws mention boundaries differently"),
        (lambda first: [first + 4, first + 5], "count something other than the gold's words"),
    ],
)
def test_mentions_that_almost_never_match_get_a_cause(span, cause, saved):
    firsts = range(1, 60, 8)
    text = " ".join(f"w{at}" for at in range(70))
    gold = read_corpus(saved(record("d", text, [[[first, first + 2] for first in firsts]])))
    run = read_run(
        saved({"doc_key": "d", "clusters": [list(map(span, firsts))]}), gold=gold, options=LENIENT
    )
    (notice,) = run.notices
    assert notice.code == "mentions_rarely_match"
    assert "only 0% of the mentions" in notice.text and cause in notice.text
