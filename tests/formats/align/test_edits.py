import random
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefscope.documents import Alignment, Corpus, Document, EmptyNode, Mention, Span, clustering
from corefscope.formats import ReadOptions, read_corpus, read_run
from corefscope.formats.align.texts import prediction_of
from corefscope.formats.reading import Draft, Place, Reading
from corefscope.problems import InputError
from support.format_samples import CLUSTERS, CONLL, record

SENTENCES = [
    "Ida Brandt rowed the boat across the lake .",
    "She tied the boat to the old pier .",
    "She waved to the twins and gave them the oars .",
    "They carried both oars home .",
]
WORDS = tuple(" ".join(SENTENCES).split())
GOLD = Document("lake", WORDS, (0, 9, 18, 29))
TEXT = " ".join(WORDS)


def aligned(text, *spans, gold=GOLD, **more):
    """Each span is an entity of its own."""
    mentions = [(*span, str(number)) for number, span in enumerate(spans)]
    document = Document(gold.key, tuple(text.split()), heads=more.pop("heads", {}))
    draft = Draft(Place("f", 1), document, mentions, **more)
    return prediction_of(draft, gold, "", Reading("f", ReadOptions(), "system"))


def spans_of(prediction):
    return [span for entity in prediction.entities for span in entity]


@pytest.mark.parametrize(
    ("old", "new", "span", "place", "changed"),
    [
        ("Brandt", "Brant", (0, 1), (0, 1), (1,)),
        ("Ida", "Eva", (0, 1), (0, 1), (0,)),
        ("old pier", "old jetty", (14, 16), (14, 16), (16,)),
        ("old pier", "pier", (14, 15), (14, 16), (15,)),
        ("old pier", "very old pier", (14, 17), (14, 16), (14,)),
        ("gave them the", "gave the", (25, 26), (26, 27), (25,)),
        ("to the twins", "to twins", (21, 21), (22, 22), (21,)),
        (" home .", " home . The end .", (29, 29), (29, 29), (34,)),
    ],
)
def test_a_mention_keeps_its_place(old, new, span, place, changed):
    prediction = aligned(TEXT.replace(old, new), span)
    assert (spans_of(prediction), prediction.alignment) == ([place], Alignment(changed))


def test_a_skipped_sentence_does_not_take_the_next_ones_first_word():
    prediction = aligned(TEXT.replace(SENTENCES[1], ""), (9, 9))
    assert spans_of(prediction) == [(18, 18)]
    assert prediction.alignment == Alignment(tuple(range(9, 18)))


def test_a_mention_in_added_text_is_kept_and_matches_nothing():
    text = TEXT.replace("lake .", "lake . She sang loudly all day .")
    prediction = aligned(text, (9, 9), (15, 15))
    assert spans_of(prediction) == [Mention(8, 8, unplaced=1), Span(9, 9)]
    assert prediction.alignment == Alignment((8,), unplaced=1)


def test_a_loop_is_scored_once():
    prediction = aligned(TEXT + f" {SENTENCES[3]}" * 4, *((n, n) for n in range(29, 59, 6)))
    assert (spans_of(prediction), prediction.alignment) == ([(29, 29)], Alignment((34,)))


@pytest.mark.parametrize("length", range(1, 32))
def test_a_text_that_stops_early(length):
    prediction = aligned(" ".join(WORDS[:length]), (length - 1, length - 1))
    assert spans_of(prediction) == [(length - 1, length - 1)]
    assert prediction.alignment == Alignment(stops_at=length)


def test_text_without_spaces():
    words = ("小林", "卖", "了", "她", "的", "渡船", "。", "她", "很", "想念", "它", "。")
    prediction = aligned(
        "小林 卖掉了 她 的渡船。 她 想念 它 。", (4, 4), (6, 6), gold=Document("z", words)
    )
    assert spans_of(prediction) == [(7, 7), (10, 10)]


@pytest.mark.parametrize("opening", ["Ida Bran dt", "Ida von Brandt"])
def test_zeros_gaps_and_heads_are_carried(opening):
    node = EmptyNode(25, form="she", dependencies=((25, "nsubj"),))
    gap = Mention(4, 8, (Span(4, 5), Span(7, 8)))
    shaped = [(Mention(25, 25, (), (node,), node), "a"), (gap, "b")]
    heads = {Span(15, 17): 17, gap: 5}
    prediction = aligned(TEXT.replace("Ida Brandt", opening), (15, 17), shaped=shaped, heads=heads)
    moved, plain, zero = spans_of(prediction)
    assert (moved.parts, plain) == (((3, 4), (6, 7)), (14, 16))
    assert (zero.zero, zero.zero.dependencies) == (EmptyNode(24), ((24, "nsubj"),))
    assert prediction.heads == {plain: 16, moved: 4}


@given(st.integers(0, 10**6))
def test_words_that_were_left_alone_keep_their_place(seed):
    chance = random.Random(seed)
    words = tuple("".join(chance.sample("abcdefghijklmnop", 6)) for _ in range(120))
    skipped = range(start := chance.randrange(1, 90), start + chance.randrange(25))
    ours, kept = [], {}
    for index, word in enumerate(words):
        roll = chance.random()
        if index in skipped or roll < 0.03:
            continue
        if roll < 0.06:
            ours.append("xyzzy")
        if roll < 0.97:
            kept[len(ours)] = index
        ours.append(word if roll < 0.97 else word[1:])
    prediction = aligned(" ".join(ours), *((n, n) for n in kept), gold=Document("d", words))
    assert spans_of(prediction) == [(n, n) for n in kept.values()]


def test_a_key_of_another_kind_finds_its_edited_text(saved):
    other = Document("GUM_bio_brandt", WORDS[::-1])
    gold = Corpus("g", (other, replace(GOLD, key="GUM_bio_ida")))
    edited = TEXT.replace("Brandt", "Brant").replace("home", "hme")
    run = read_run(saved(record("bio/ida_0", edited, [[[0, 1], [9, 9]]])), gold=gold)
    assert list(run.predictions) == ["GUM_bio_ida"]


def test_a_short_twin_under_another_key_is_another_document(saved):
    gold = read_corpus(
        saved(record("pro_1", "The nurse called the cook as she was late", CLUSTERS))
    )
    twin = record("anti_1", "The nurse called the cook as he was late", CLUSTERS)
    with pytest.raises(InputError, match="no document in common"):
        read_run(saved(twin), gold=gold)


def test_clean_files_do_not_load_the_edit_library(saved):
    program = (
        "import sys; from corefscope.formats import read_corpus as c, read_run as r;"
        "r(sys.argv[1], gold=c(sys.argv[1])); sys.exit('rapidfuzz' in sys.modules)"
    )
    assert (
        subprocess.run([sys.executable, "-c", program, saved(CONLL)], check=False).returncode == 0
    )


def test_the_published_spanbert_run(shared):
    (gum,) = shared("data/amir-zeldes/gum").iterdir()
    (published,) = shared("data/yilunzhu/ontogum").iterdir()
    keys = ["GUM_bio_dvorak", "GUM_bio_jespersen", "GUM_news_nasa", "GUM_voyage_vavau"]
    files = (gum / "coref/ontogum/conllu" / f"{key}.conllu" for key in keys)
    gold = Corpus("g", tuple(read_corpus(file).documents[0] for file in files))
    run = read_run(published / "out/preds/json", gold=gold)
    expected = read_run(shared("cases/spanbert/in-gold-words.jsonlines"), gold=gold)
    assert [run.entities(key) for key in keys] == [clustering(expected.entities(k)) for k in keys]
    assert [key for key in keys if run.predictions[key].alignment] == keys[:3]


@pytest.mark.parametrize("word", ["xx", "o", "hmmm"])
def test_a_substitution_in_a_run_of_one_word(word):
    words = ["ha"] * 3000 + ["she", "laughed"]
    gold = Document("laugh", tuple(words))
    words[1000] = word
    spans = [(5, 5), (2000, 2001), (3000, 3000)]
    prediction = aligned(" ".join(words), *spans, gold=gold)
    assert (spans_of(prediction), prediction.alignment.changed) == (spans, (1000,))
