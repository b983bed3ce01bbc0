"""Format version 2 holds zeros, gaps and unplaced mentions. It is written only for them."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from corefscope.documents import (
    Alignment,
    Corpus,
    Document,
    EmptyNode,
    Mention,
    Prediction,
    Run,
    Span,
    clustering,
)
from corefscope.store import Store
from support.stores import contents

VERSION_2 = Path(__file__).parents[1] / "version_2"

SHE = EmptyNode(4, False, 1, "ona", ((4, "nsubj"), (EmptyNode(4), "conj")))
ZERO = Mention(4, 4, nodes=(SHE,), zero=SHE)
GAPPED = Mention(1, 3, parts=(Span(1, 1), Span(3, 3)))
DOCUMENT = Document(
    "kniha",
    tuple("Eva knihu má novou Čte ji".split()),
    (0, 4),
    clustering([[(0, 0), ZERO], [GAPPED, (5, 5)]]),
    named_entities={ZERO: "person"},
    heads={GAPPED: 1},
    language="cs",
)
CORPUS = Corpus("kniha", (DOCUMENT,))
FOUND = Prediction(
    clustering([[(0, 0), ZERO], [(1, 3), Mention(5, 5, unplaced=1)]]),
    DOCUMENT.fingerprint,
    heads={Span(1, 3): 1},
    alignment=Alignment(changed=(5,), unplaced=1),
)
RUN = Run("made-up", {"kniha": FOUND}, "kniha", declares_documents=True)


def versions(home):
    return {json.loads(data)["format_version"] for data in contents(home).values()}


def test_a_store_of_format_version_2_opens(home):
    shutil.copytree(VERSION_2, home)
    corpus, run = Store().load_corpus("kniha"), Store().load_run("made-up", "kniha")
    assert (corpus, run) == (CORPUS, RUN)
    node = corpus.documents[0].entities[0][1].zero
    assert (node.form, node.dependencies) == (SHE.form, SHE.dependencies)


def test_zeros_and_gaps_come_back_and_only_the_corpus_keeps_a_zeros_form(home):
    corpus_file, run_file = Store().save(CORPUS, [RUN])
    assert versions(home) == {3}
    assert (Store().load_corpus("kniha"), Store().load_run("made-up", "kniha")) == (CORPUS, RUN)
    assert b'"ona"' in corpus_file.read_bytes()
    assert b'"ona"' not in run_file.read_bytes()


def test_a_raw_answer_is_kept_outside_the_run_that_is_passed_on(home):
    run = replace(RUN, predictions={"kniha": replace(FOUND, answer="Here: [Eva](#1) knihu")})
    assert b"Eva" not in Store().save(CORPUS, [run])[1].read_bytes()
    assert Store().load_run("made-up", "kniha") == run
    Store().save_run(replace(RUN, declares_documents=False), overwrite=True)
    assert not Store().load_run("made-up", "kniha").predictions["kniha"].answer
    assert not list(home.rglob("*.answers"))
    Store().save_run(run, overwrite=True)
    Store().remove_run("made-up", "kniha")
    assert list(contents(home)) == ["corpora/kniha.json"]
