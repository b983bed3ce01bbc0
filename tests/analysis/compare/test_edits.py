import re

import pytest

import corefscope
from corefscope.analysis.compare.edits import AFTER, BEFORE, Edit
from corefscope.store.opening.keeping import pasted_corpus

STORY = "Tom met Ida . Then he left ."


def by_gender(texts):
    patterns = r"\b(Tom|the old man|he)\b", r"\b(Ida|she)\b"
    found = ([[m.span() for m in re.finditer(p, text)] for p in patterns] for text in texts)
    return [[entity for entity in entities if entity[1:]] for entities in found]


@pytest.mark.parametrize(
    ("edited", "changes"),
    [
        ("Tom met Ida . Then she left .", [("she", "Tom", "Ida")]),
        ("Tom met Ida . Then at last she left .", [("she", "Tom", "Ida")]),
        ("At noon , Tom met Ida . Much later he left .", []),
        ("the old man met Ida . Then he left .", []),
        ("Tom met Ida . Then he left , and she stayed .", [("she", None, "Ida")]),
        ("Bo met Ida . Then he left .", [("he", "Bo", None)]),
        ("Tom met Ida .", []),
    ],
)
def test_only_the_links_that_differ_are_changes(edited, changes):
    corpus = pasted_corpus({BEFORE: STORY, AFTER: edited})
    edit = Edit(corpus, corefscope.predict(corpus, model=by_gender))
    words = [tuple(span and edit.document.text(span) for span in c) for c in edit.changed_links]
    assert words == changes
