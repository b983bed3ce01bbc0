"""The generated pages of the manual agree with the code."""

import runpy
from pathlib import Path

from corefscope import glossary
from corefscope.analysis.errors.taxonomy import ErrorType

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "build_reference.py"


def test_the_generated_pages_have_not_drifted():
    pages = runpy.run_path(str(SCRIPT))["pages"]()
    stale = [path.name for path, text in pages.items() if path.read_text("utf-8") != text]
    assert len(pages) == 3
    assert stale == [], "Run: python scripts/build_reference.py"


def test_the_manual_defines_the_error_types_as_the_pages_do():
    page = (SCRIPT.parents[1] / "docs/reference/errors.md").read_text("utf-8")
    for kind in ErrorType:
        assert f"| {kind.label} | {kind.definition.removesuffix('.')} |" in page


def test_every_definition_is_in_the_glossary_once():
    defined = [text for name, text in vars(glossary).items() if name.isupper() and name != "TERMS"]
    listed = [text for terms in glossary.TERMS.values() for text in terms.values()]
    assert sorted(listed) == sorted(defined)
