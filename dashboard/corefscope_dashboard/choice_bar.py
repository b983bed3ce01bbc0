"""The bar in which the corpus, the runs and the scoring are chosen."""

import re
from collections.abc import Callable, Collection
from dataclasses import asdict, fields, replace
from html import escape
from typing import Any

import streamlit as st

from corefscope import glossary
from corefscope.analysis.compare.limits import is_limit
from corefscope.analysis.evaluation import on_their_own
from corefscope.documents import Provenance
from corefscope.options import Scoring, choices
from corefscope.problems import CorefscopeError, counted
from corefscope.report.elements.runs import letter_order, marked, run_badge, run_description
from corefscope_dashboard import address, controls, parsing, selection, sources, widgets
from corefscope_dashboard.export_menu import export_menu
from corefscope_dashboard.messages import caution_line, problems_shown
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.sources import CorpusSource
from corefscope_dashboard.views import challenge

_DESCRIBED = 4
_RUNS = f"{glossary.RUN} {glossary.ORACLE}"


def choose(*, picks_runs: bool, on_known: Callable[[], object]) -> None:
    """Draw the bar, and record its choice for this browser tab.

    `on_known` is called once links can carry the choice, before any long reading or parsing.
    """
    row = st.container(horizontal=True, vertical_alignment="bottom", key="choice")
    # One container holds what varies in length, so that the page below keeps its place.
    details = st.container(gap="xsmall", key="choice-details")
    with details, problems_shown():
        offered, default = _offered()
        if default is None:
            return
        source = offered[_valid("corpus", offered, "the corpus", [default.label])[0]]
        names = _valid("runs", source.runs, "a run", list(source.default_runs))
        scoring = _scoring()
        usual = asdict(sources.launch.scoring)
        other = {address.SCORING[n]: v for n, v in asdict(scoring).items() if v != usual[n]}
        pair = {side: name for side in "ab" if (name := address.read(side)) in names}
        weights = {name: address.read_all(name) for name in address.WEIGHTS}
        address.carry(corpus=source.label, runs=names or None, **other, **pair, **weights)
        on_known()
        with row, controls.row("choices"):
            _corpus_control(offered, source)
            if picks_runs:
                _runs_control(source, names)
            _scoring_controls(scoring, source)
        if not picks_runs:
            selection.make_current(selection.select(source, [], scoring))
            return
        with st.container(gap=None), st.spinner("Reading and scoring…"):
            made = {name: source.runs[name] for name in names}
            lettered = letter_order(made, **pair)
            chosen = selection.select(source, lettered, scoring)
            selection.make_current(chosen)
        if chosen.evaluations or (chosen.gold.is_partial and chosen.systems):
            with row:
                export_menu(chosen)
        if chosen.evaluations and not challenge.has_own_form(chosen):
            parsing.wait_with_progress(chosen)
        # Compare opens with what was left out, in full.
        said = address.page() == "compare"
        cautions = (notice for notice in chosen.notices if not (said and is_limit(notice)))
        widgets.show_html(_summary(chosen) + caution_line(cautions), key="summary")


def _offered() -> tuple[dict[str, CorpusSource], CorpusSource | None]:
    store = selection.store().as_listed()
    stored = sources.stored_sources(store)
    offered = {source.label: source for source in stored}
    asked = address.read("corpus")
    try:
        launched = sources.launched_sources(store)
        default = sources.launched_source(store)
    except CorefscopeError:
        # A file that has gone bad must not be replaced by another corpus without a word.
        if asked not in offered:
            raise
        launched, default = [], None
    offered = {source.label: source for source in launched} | offered
    return offered, default or sources.default_source(stored)


def _valid(name: str, options: Collection[str], what: str, default: list[str]) -> list[str]:
    if name == "runs" and address.read_raw(name) == [""]:
        return []
    return address.read_known(name, options, what) or default


def _corpus_control(offered: dict[str, CorpusSource], source: CorpusSource) -> None:
    titles = {
        label: f"{each.title} · {counted(len(each.runs), 'run')}" for label, each in offered.items()
    }
    # What the rest of the address names belongs to the corpus that is being left.
    kept = (*address.SCORING.values(), *address.WEIGHTS)
    controls.dropdown("Corpus", "corpus", titles, source.label, keeps=kept, width=270)


def _runs_control(source: CorpusSource, names: list[str]) -> None:
    runs = {name: marked(name, provenance) for name, provenance in source.runs.items()}
    controls.checklist(
        "Runs",
        "runs",
        runs,
        names,
        source.default_runs,
        help=_RUNS,
        placeholder="Choose a run" if runs else "This corpus has no run yet",
        clears=("error",),
        within=("a", "b", "run", "beside"),
    )


def _applies(option: str, source: CorpusSource) -> bool:
    """A partial gold has no entities to match, so only the choice of documents changes a score."""
    return option == "documents" or not source.is_partial


def _scoring_controls(scoring: Scoring, source: CorpusSource) -> None:
    with controls.menu("Scoring"):
        for option in (each for each in fields(Scoring) if _applies(each.name, source)):
            labels = {c: "spaCy" if c == "spacy" else c.capitalize() for c in choices(option)}
            controls.buttons(
                option.name.capitalize(),
                address.SCORING[option.name],
                labels,
                getattr(scoring, option.name),
                getattr(sources.launch.scoring, option.name),
                help=option.metadata["help"],
                clears=("entity",),
            )


def _scoring() -> Scoring:
    usual = asdict(sources.launch.scoring)
    if address.page() != "errors" and (match := address.read("match")):
        address.update(match=None, matching=match)  # Where it is no filter, it can mean only this.
    asked: dict[str, Any] = {
        o.name: _valid(
            address.SCORING[o.name], choices(o), f"the {o.metadata['noun']}", [usual[o.name]]
        )[0]
        for o in fields(Scoring)
    }
    return Scoring(**asked)


def _summary(chosen: Selection) -> str:
    whole = len(chosen.gold.documents)
    shown = chosen.evaluations
    if shown and address.page() == "compare":  # A third run takes no document from A and B.
        shown = on_their_own(shown[:2])
    scored = len(shown[0].gold.documents) if shown else whole
    facts = [("" if scored == whole else f"{scored:,} of ") + counted(whole, "document")]
    if chosen.evaluations:
        policy = "kept" if chosen.evaluations[0].singletons == "keep" else "dropped"
        note = escape(chosen.evaluations[0].singletons_note)
        facts.append(f'<span class="cs-term" title="{note}">singletons {policy}</span>')
    others = (each for each in chosen.scoring.chosen.items() if _applies(each[0], chosen.source))
    facts += [f"{name}: {value}" for name, value in others if name not in ("singletons", "match")]
    if chosen.evaluations and (note := escape(chosen.evaluations[0].match_note)):
        facts.append(f'<span class="cs-term" title="{note}">{chosen.scoring.match} match</span>')
    runs = "".join(
        f"<span>{run_badge(run, slot)} {_described(run.provenance)}</span>"
        for run, slot in zip(chosen.systems[:_DESCRIBED], chosen.slots, strict=False)
    )
    if more := len(chosen.systems[_DESCRIBED:]):
        runs += f"<span>and {counted(more, 'more run')}</span>"
    runs += _official(chosen)
    return f'<div class="cs-summary"><span>{", ".join(facts)}</span>{runs}</div>'


def _official(chosen: Selection) -> str:
    """On the CorefUD shared task's data, its own figure if another is shown, and the way to it."""
    scores = [each.official_conll_f1 for each in chosen.evaluations[:_DESCRIBED]]
    if not scores or None in scores or scores[0] == chosen.evaluations[0].conll_f1:
        return ""
    figures = ", ".join(f"{100 * (f1 or 0):.2f}" for f1 in scores)
    there = address.here(matching="head", singletons="drop", zeros=None, error=None, entity=None)
    return f"<span>{widgets.link(f'Official CorefUD score, by head: {figures}', there)}</span>"


def _described(provenance: Provenance) -> str:
    """Without the owner of a hub's encoder, so that two runs fit on a line."""
    encoder = provenance.encoder and re.sub(r"^[\w.-]+/(?=[\w.-]+$)", "", provenance.encoder)
    short = run_description(replace(provenance, encoder=encoder))
    return f'<span title="{escape(run_description(provenance))}">{escape(short)}</span>'
