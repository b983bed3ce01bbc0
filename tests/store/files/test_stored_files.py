import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefscope.documents import (
    Candidate,
    Corpus,
    Detection,
    Document,
    Prediction,
    Provenance,
    Run,
    Span,
    clustering,
)
from corefscope.formats import read_run
from corefscope.problems import CorefscopeError, Notice
from corefscope.store import Store, open_inputs
from corefscope.store.files.corpus_file import encode_corpus, read_corpus_file
from corefscope.store.files.run_file import encode_run, read_run_file
from support.clusterings import WORDS, clusterings
from support.format_samples import json_lines, record
from support.stores import SPLITS, small_corpus, small_run, write

# These files are never written again: every later release must open them.
VERSION_1 = Path(__file__).parents[1] / "version_1"
FERRY = Document(
    key="nw/ferry_0",
    words=("Zoë", "sold", "her", "ferry", ".", "It", "sank", "."),
    sentence_starts=(0, 5),
    entities=clustering([[(0, 0), (2, 2)], [(2, 3), (5, 5)]]),
    genre="nw",
    speakers=("Ann",) * 5 + ("Bo",) * 3,
    tags=("NNP", "VBD", "PRP$", "NN", ".", "PRP", "VBD", "."),
    universal_tags=("PROPN", "VERB", "PRON", "NOUN", "PUNCT", "PRON", "VERB", "PUNCT"),
    tree_bits=("(TOP(S(NP*)", "(VP*", "(NP*", "*))", "*))", "(TOP(S(NP*)", "(VP*)", "*))"),
    governors=(1, -1, 3, 1, 1, 6, -1, 6),
    relations=("nsubj", "root", "poss", "obj", "punct", "nsubj", "root", "punct"),
    named_entities={Span(0, 0): "PERSON"},
)
RAIN = Document("rain", ("It", "rains", "."))
HARBOUR = Corpus(
    "harbour",
    (FERRY, RAIN),
    {"dev": (FERRY.key,), "train": (RAIN.key,)},
    format="conll",
    conventions="ontonotes",
    credit="Made up for these tests.",
    notices=(Notice("stored", "harbour.conll: an example of a warning."),),
)
CANDIDATES = (Candidate(Span(0, 0), 1.5, -1, 0.0), Candidate(Span(2, 2), 0.25, 0, 2.125))
DETECTION = Detection(CANDIDATES, 30, (2, 1, 1, 1, 1, 1, 1, 1))
MADE_UP = Run(
    "made-up",
    {FERRY.key: Prediction(FERRY.entities[:1], FERRY.fingerprint, DETECTION)},
    "harbour",
    "dev",
    Provenance(
        encoder="tiny",
        frozen=False,
        seed=0,
        training_data="harbour:train",
        training_fingerprints=(RAIN.fingerprint,),
    ),
)


def test_a_store_of_format_version_1_opens(home):
    shutil.copytree(VERSION_1, home)
    assert Store().load_corpus("harbour") == HARBOUR
    assert Store().load_run("made-up", "harbour:dev") == MADE_UP


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.rstrip(),
        lambda data: data + b"\n" * 20,
        lambda data: json.dumps(json.loads(data), indent=2).encode(),
        lambda data: json.dumps(json.loads(data)).encode(),
    ],
    ids=["CRLF", "BOM", "no last newline", "blank lines", "indented", "one line"],
)
def test_a_file_that_was_saved_again_reads_the_same(home, resave):
    corpus_file, run_file = Store().save(HARBOUR, [MADE_UP])
    for path in (corpus_file, run_file):
        path.write_bytes(resave(path.read_bytes()))
    for inputs in [("harbour:dev", ["made-up"]), (corpus_file, [run_file])]:
        gold, runs = open_inputs(*inputs)
        assert (gold.documents, runs) == ((FERRY,), [MADE_UP])


@pytest.mark.parametrize("label", ["mine", "mine:dev"])
def test_lines_in_another_order_read_the_same(store, label):
    expected = open_inputs(label, [small_run()])
    for path in (store.corpus_info("mine").path, store.save_run(small_run())):
        first, *documents, last = path.read_bytes().rstrip().split(b"\n")
        reordered = b",\n".join(line.rstrip(b",") for line in reversed(documents))
        path.write_bytes(b"\n".join([first, reordered, last]))
    assert open_inputs(label, ["system"]) == expected


TEXT = st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from('\n\r"]},'), max_size=5)


@settings(max_examples=40)
@given(st.lists(TEXT, min_size=len(WORDS), max_size=len(WORDS)), TEXT, clusterings())
def test_any_corpus_and_run_come_back_as_they_were(tmp_path_factory, words, key, entities):
    path = tmp_path_factory.getbasetemp() / "stored.json"
    document = Document(key, tuple(words), entities=entities)
    corpus = Corpus("any", (document, replace(document, key=f"{key}2")), credit=key)
    path.write_bytes(encode_corpus(corpus))
    assert read_corpus_file(path) == corpus
    run = Run("any", {key: Prediction(entities, document.fingerprint)}, "any")
    path.write_bytes(encode_run(run))
    assert read_run_file(path) == run


def test_a_run_holds_no_corpus_text_even_in_its_warnings(tmp_path):
    lines = json_lines(
        record("goat", "A go at ate the map and it liked it .", [[[1, 1], [7, 7]], [[7, 7]]]),
        record(None, "Ida wound a watch", [[[0, 0]]]),
    )
    run = read_run(write(tmp_path / "out.jsonl", lines), gold=small_corpus(keys=["goat"]))
    assert "“go”" in " ".join(run.warnings) and "Ida" in " ".join(run.warnings)
    stored = encode_run(run).decode()
    assert len(json.loads(stored)["notices"]) == len(run.warnings)
    assert "“" not in stored and "Ida" not in stored


DAMAGE = {
    "empty": lambda data: b"",
    "zeros": lambda data: bytes(len(data)),
    "cut short": lambda data: data[:-30],
    "another JSON": lambda data: b"[1, 2]",
    "a line lost": lambda data: b"\n".join(data.split(b"\n")[:1] + data.split(b"\n")[2:]),
    "garbled inside": lambda data: data.replace(b'"entities":[[', b'"entities":[\xff', 1),
    "a span backwards": lambda data: data.replace(b'"entities":[[[0,0]', b'"entities":[[[4,0]'),
    "entities emptied": lambda data: re.sub(rb'"entities":.*?]]]', b'"entities":[]', data),
    "a line twice": lambda data: b"\n".join(data.split(b"\n")[i] for i in (0, 1, 1, 3, 4)),
    "a span too far": lambda data: data.replace(b'"entities":[[[0,0]', b'"entities":[[[0,99]'),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_one_damaged_run_is_reported_and_the_others_open(store, damage):
    path, _ = store.save(None, [small_run("bad"), small_run("good")])
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(CorefscopeError, match=r"bad.* is damaged"):
        open_inputs("mine", ["bad"])
    assert open_inputs("mine", ["good"])[1] == [small_run("good")]
    store.remove_run("bad", "mine")


@pytest.mark.parametrize(
    "damage", [*DAMAGE.values(), lambda data: data.replace(b"sold", b"told")], ids=[*DAMAGE, "word"]
)
def test_a_damaged_corpus_is_reported_and_can_be_replaced(store, damage):
    path = store.corpus_info("mine").path
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(CorefscopeError, match=r"mine\.json: this corpus is damaged"):
        store.load_corpus("mine")
    store.save_corpus(small_corpus(splits=SPLITS), overwrite=True)
    assert store.load_corpus("mine") == small_corpus(splits=SPLITS)


def test_a_provenance_of_the_wrong_type_is_damage(store):
    path = store.save_run(small_run(provenance=Provenance(encoder="tiny")))
    path.write_bytes(path.read_bytes().replace(b'"tiny"', b"7"))
    assert "this run is damaged" in store.run_info("system", "mine").problem


@pytest.mark.parametrize("kind", ["corpus", "run"])
def test_a_newer_format_version_is_named(store, kind):
    run_file = store.save_run(small_run())
    path = run_file if kind == "run" else store.corpus_info("mine").path
    write(path, json.dumps({"corefscope": kind, "format_version": 4, "layout": "unknown"}))
    message = f"this {kind} has format version 4, from a newer corefscope"
    assert message in store.run_info("system", "mine").problem
    with pytest.raises(CorefscopeError, match=message):
        open_inputs("mine", [run_file])


def test_a_score_that_is_not_a_number_is_refused(store):
    detection = Detection((Candidate(Span(0, 0), float("nan"), -1, 0.0),), 30)
    with pytest.raises(CorefscopeError, match="cannot be stored"):
        store.save_run(Run("nan", {"a": Prediction((), "", detection)}, "mine"))
