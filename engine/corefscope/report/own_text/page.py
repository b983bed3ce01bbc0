"""The page Your text: run systems on a text, read and download what they make of it, and judge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

import pandas as pd

from corefscope.analysis.compare.edits import AFTER, Edit, is_an_edit
from corefscope.analysis.errors.diagnosis import anchor_of
from corefscope.documents import Clustering, Corpus, Document, Run, Span
from corefscope.problems import Notice, counted
from corefscope.report import viewer
from corefscope.report.elements.links import to
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.signing import Stamp, documents_of
from corefscope.report.elements.tables import Table
from corefscope.report.own_text.passages import asked_passage
from corefscope.report.own_text.resolved import pieces_html
from corefscope.report.pages.blocks import (
    Block,
    Card,
    Empty,
    Part,
    Text,
    Wait,
    Widget,
    bar,
    row,
    signed,
)
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection
from corefscope.resolving.replacing import Resolution, resolve_run
from corefscope.resolving.settings import MIN_PROBABILITY, Mode, Resolving
from corefscope.store import CorpusInfo
from corefscope.syntax import CorpusSyntax
from corefscope.version import VERSION

PAGE = "text"
FORM, PROGRESS, DOWNLOADS, JUDGING = "form", "progress", "downloads", "judging"
"""The page's widgets."""

_SECTIONS = {
    "write": "Paste or upload",
    "entities": "Entities",
    "resolved": "Resolved text",
    "judge": "Judge blind",
}
_MODES = {"pronouns": "Replace pronouns", "index": "Also add names, for search"}


def page(chosen: Selection | None, kept: Sequence[CorpusInfo], query: Query) -> Iterator[Block]:
    """Yield the blocks of the "Your text" page.

    `kept` are the user's stored texts. The other sections take any corpus, with gold or not.
    """
    section = query.tabs(_SECTIONS, clears=("edit", "error", "entity", "tab"))
    if section.value == "write" or chosen is None:
        yield bar(section)
        yield Widget(FORM, {"passage": chosen and asked_passage(chosen, query)})
        yield from _kept(kept)
        return
    keys = [AFTER] if is_an_edit(chosen.gold) else list(chosen.gold.by_key)
    which = query.choice("Document", "document", keys, dropdown=True, clears=("error", "entity"))
    document = chosen.gold.by_key[which.value]
    edit = Text("", links=[to(PAGE, edit=document.key).named("Edit and rerun")])
    if section.value == "judge":
        yield bar(section)
    else:
        yield Part(blocks=[section, *([which] if keys[1:] else []), edit], layout="bar")
    yield Widget(PROGRESS)
    if len(chosen.systems) < (needed := 2 if section.value == "judge" else 1):
        title = "Judging takes two runs" if needed == 2 else "No run is chosen"
        advice = "Choose from the runs above, or run a system on the text."
        yield Empty(title, advice, [to(PAGE, edit=document.key).named("Run systems on it")])
    elif section.value == "judge":
        yield Widget(JUDGING)
    elif section.value == "resolved":
        yield from _resolved(chosen, document, query)
    else:
        stamp = Stamp(f"corefscope:{VERSION}", documents=documents_of(chosen.gold))
        shown = _edited(chosen, query) if is_an_edit(chosen.gold) else _entities(chosen, document)
        yield from signed([*shown, _runs_table(chosen, keys)], stamp)


def _kept(kept: Sequence[CorpusInfo]) -> Iterator[Block]:
    if not kept:
        return
    newest = sorted(kept, key=lambda info: info.path.stat().st_mtime, reverse=True)
    frame = pd.DataFrame(
        {"Texts": [len(info.fingerprints) for info in newest], "Words": [i.words for i in newest]},
        pd.Index([info.name for info in newest], name="Name"),
    )
    yield Table(
        "Your kept texts",
        frame,
        note="The newest is first. The Data page removes a text with its runs.",
        link=lambda cell: to(PAGE, section="entities", corpus=cell.row, runs=None, a=None, b=None),
        height=280,
        signature=f"corefscope:{VERSION}",
        documents="your store",
    )


def _entities(chosen: Selection, document: Document) -> Iterator[Block]:
    pair = chosen.systems[:2]
    found = {run.name: run.entities(document.key) for run in pair}
    oracles = [run.name for run in pair if run.provenance.oracle]
    yield viewer.entities_view(document, found, slots=chosen.slots[:2], oracles=oracles)
    if chosen.systems[2:]:
        yield Text("The first two of the chosen runs are drawn.", "hint")


def _edited(chosen: Selection, query: Query) -> Iterator[Block]:
    """One run at a time, with its entities before the edit beside those after it."""
    runs = {run.name: run for run in chosen.systems}
    which = query.choice("Run", "run", list(runs), clears=("error", "entity"))
    edit = Edit(chosen.gold, runs[which.value])
    changes, document = edit.changed_links, edit.document
    number = counted(len(changes), "link") if changes else "no link"
    answer = Text(f"The edit changes {number} of {which.value}", "answer")
    yield bar(which, answer) if len(runs) > 1 else answer

    sides = {"before the edit": edit.earlier_entities, "after the edit": edit.run.entities(AFTER)}
    syntax = CorpusSyntax(chosen.gold, "words")[AFTER]

    def words(antecedent: Span | None, entities: Clustering) -> str:
        """A pronoun says little, so it comes with its entity's name."""
        if antecedent is None:
            return "nothing"
        anchor = anchor_of(next(entity for entity in entities if antecedent in entity), syntax)
        named = syntax.is_pronoun(antecedent) and not syntax.is_pronoun(anchor)
        return document.text(antecedent) + (f" ({document.text(anchor)})" if named else "")

    if changes:
        rows = [
            (
                str(document.sentence_of(mention.start) + 1),
                document.text(mention),
                *map(words, antecedents, sides.values()),
            )
            for mention, *antecedents in changes
        ]
        yield Table(
            "Links that the edit changed",
            pd.DataFrame(
                rows, columns=["Sentence", "Mention", "Referred back to", "Now refers to"]
            ),
            subject=which.value,
            height=200,
        )
    yield viewer.entities_view(document, sides)
    yield Text("Both sides are drawn in the edited text. The system read both versions.", "note")


def _runs_table(chosen: Selection, keys: Sequence[str]) -> Table:
    rows = {}
    for run in chosen.systems:
        entities = [entity for key in keys for entity in run.entities(key)]
        rows[run_label(run)] = {
            "Entities": len(entities),
            "Mentions": sum(map(len, entities)),
            "Words a second": run.provenance.words_per_second,
        }
    return Table(
        "The runs",
        pd.DataFrame.from_dict(rows, orient="index").rename_axis("Run"),
        note="Speed was measured in this one run. A short text makes a system look slower than it"
        " is.",
    )


def _resolved(chosen: Selection, document: Document, query: Query) -> Iterator[Block]:
    mode = query.choice("What is replaced", "mode", _MODES)
    least = query.slider(
        "Replace only when this sure",
        "sure",
        0.0,
        1.0,
        MIN_PROBABILITY,
        0.05,
        help="The probability that a mention and its name corefer. A run without probabilities"
        " always replaces.",
    )
    yield bar(mode, least)
    how = Resolving(cast(Mode, mode.value), least.value)
    yield Wait("Resolving…")
    yield row(*(_one_run(chosen, document, run, how) for run in chosen.systems), name="resolved")


def _one_run(chosen: Selection, document: Document, run: Run, how: Resolving) -> Part:
    alone = Corpus(chosen.gold.name, (document,))

    def resolved(asked: Resolving) -> tuple[list[Resolution], list[Notice]]:
        key = ("resolved", document.key, run.name, asked)
        return chosen.remember(key, partial(resolve_run, alone, run, asked))

    (resolution,), notices = resolved(how)
    (unsure,), _ = resolved(replace(how, min_probability=0))
    whole = alone if is_an_edit(chosen.gold) else chosen.gold

    def every_text() -> list[Resolution]:
        return resolve_run(whole, run, how)[0]

    blocks: list[Block] = [Text(notice.message, "caution") for notice in notices]
    html = f'<div class="cs-reading">{pieces_html(resolution.pieces())}</div>'
    blocks.append(Card(lambda _: html, [resolution.resolved()]))
    if left_out := len(unsure.replacements) - len(resolution.replacements):
        more = counted(left_out, "more replacement is", "more replacements are")
        blocks.append(Text(f"{more} left out, as the run is not sure enough.", "note"))
    files = Widget(DOWNLOADS, {"run": run.name, "shown": resolution, "every_text": every_text})
    title = f"{run_label(run)}: {counted(len(resolution.replacements), 'replacement')}"
    return Part(title, blocks, controls=[files])
