"""Format version 3 adds links, questions with their answers, and a document's untouched text."""

import json
import shutil
from pathlib import Path

from corefscope.documents import Corpus, Document, Link, Prediction, Run, Span, clustering
from corefscope.documents.corpus import Original
from corefscope.documents.questions import Choice, Question
from corefscope.problems import Notice
from corefscope.store import Store
from support.stores import contents

VERSION_3 = Path(__file__).parents[1] / "version_3"

ADA, EVA, SHE = Span(0, 0), Span(2, 2), Span(4, 4)
DOCUMENT = Document(
    "meeting",
    tuple("Ada met Eva . She smiled".split()),
    (0, 4),
    original=Original(
        "Ada met Eva.\r\nShe smiled", ((0, 3), (4, 7), (8, 11), (11, 12), (14, 17), (18, 24))
    ),
    question=Question(SHE, ADA, EVA, Choice(True, False)),
)
CORPUS = Corpus("meeting", (DOCUMENT,))
LINKED = Prediction(
    clustering([[ADA, SHE]]),
    DOCUMENT.fingerprint,
    links={SHE: Link(ADA, 0.75, 2.5, (Link(EVA, 0.25, 1.0), Link(None, 0.125, 0.0)))},
)
CHOSEN = Prediction((), DOCUMENT.fingerprint, choice=Choice(False, True))
RUNS = [
    Run("linked", {"meeting": LINKED}, "meeting", notices=(Notice("example", "A warning.", 2),)),
    Run("chosen", {"meeting": CHOSEN}, "meeting"),
]


def test_a_store_of_format_version_3_opens(home):
    shutil.copytree(VERSION_3, home)
    assert Store().load_corpus("meeting") == CORPUS
    assert [Store().load_run(run.name, "meeting") for run in RUNS] == RUNS


def test_format_version_3_is_what_is_written(home):
    """If this fails, the format has changed: give it a new version and fixtures of its own."""
    Store().save(CORPUS, RUNS)
    written, kept = (
        {name: json.loads(data) for name, data in contents(folder).items()}
        for folder in (home, VERSION_3)
    )
    assert written == kept
