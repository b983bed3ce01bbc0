"""Views of a whole document."""

from collections.abc import Container, Mapping, Sequence
from typing import TYPE_CHECKING

from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Alignment, Clustering, Corpus, Document, Prediction
from corefscope.notes.subjects import mistakes
from corefscope.problems import CorefscopeError, counted
from corefscope.report.elements.runs import run_label
from corefscope.report.viewer.cards import ERROR_KINDS, error_cards, is_named
from corefscope.report.viewer.differences import difference_cards, difference_kinds
from corefscope.report.viewer.excerpts import PASSAGE_KIND, Passage, passage_card
from corefscope.report.viewer.fates import fates, outcome_of, verdict
from corefscope.report.viewer.lineup import Column, Lineup, against_gold
from corefscope.report.viewer.view import Payload, View
from corefscope.report.viewer.weighed import weighed
from corefscope.syntax import CorpusSyntax

if TYPE_CHECKING:
    import pandas as pd


def document_view(
    evaluations: Sequence[Evaluation],
    key: str,
    *,
    error: str | None = None,
    slots: Sequence[int] | None = None,
    places: Sequence[int] = (),
    passage: Passage | None = None,
) -> View:
    """The gold beside each run. `error` is an id from the error table, to open at.

    `places` letter the runs, if they are not A, B and so on. `passage` gets a card too.
    """
    lineup = against_gold(evaluations, key, places)
    errors = [evaluation.document_errors(key) for evaluation in evaluations]
    notes = [_size(lineup.reference)]
    found = [evaluation.run.predictions.get(key) for evaluation in evaluations]
    notes += map(_outcome, found, map(len, errors))
    cards = error_cards(lineup, errors)
    if error and not any(is_named(card, error) for card in cards):
        raise CorefscopeError(f"{key} has no error {error!r}. Take an id from the error table.")
    for card in cards:
        subject = mistakes(evaluations[card["columns"][0] - 1], key)[card["ids"][0]]
        card |= {"mistake": subject.id, "subject": subject[1:]}
    if passage:
        cards = sorted([passage_card(lineup, passage), *cards], key=lambda card: card["spans"][0])
    kinds = {**ERROR_KINDS, **(PASSAGE_KIND if passage else {})}
    view = _view(lineup, notes, slots, cards, kinds)
    runs = dict(zip(places or range(len(evaluations)), evaluations, strict=False))
    drawn = sorted({span for column in lineup.columns for span in column.labels})
    view.payload["scene"].update(weighed(runs, slots, key, drawn, with_text=False))
    columns = view.payload["scene"]["columns"][1:]
    for column, prediction in zip(columns, found, strict=True):
        if prediction and prediction.answer:
            column["answer"] = prediction.answer
    return view.at(error=error or "")


def entities_view(
    document: Document,
    clusterings: Mapping[str, Clustering],
    *,
    slots: Sequence[int] | None = None,
    places: Sequence[int] = (),
    oracles: Container[str] = (),
) -> View:
    """Draw one clustering, or two with their differences, without a gold.

    `oracles` names any such.
    """
    if len(clusterings) not in (1, 2):
        raise CorefscopeError(f"Without gold, draw one system or two, not {len(clusterings)}.")
    (name, entities), *others = clusterings.items()
    syntax = CorpusSyntax(Corpus("", (document,)), "words")[document.key]
    lineup = Lineup(
        document,
        syntax,
        name,
        entities,
        has_gold=False,
        oracle=name in oracles,
        language=document.language,
        places=places,
    )
    for name, entities in others:
        lineup.add(name, entities, {}, oracle=name in oracles)
    notes = [_size(column) for column in lineup.columns]
    cards, kinds = (difference_cards(lineup), difference_kinds(lineup)) if others else ([], {})
    return _view(lineup, notes, slots, cards, kinds)


def entity_table(evaluations: Sequence[Evaluation], key: str) -> "pd.DataFrame":
    """The entity view as a table: what each run made of each gold entity of a document."""
    import pandas as pd

    lineup = against_gold(evaluations, key)
    rows = []
    for label, entity in lineup.reference.entities.items():
        for column, evaluation in zip(lineup.columns[1:], evaluations, strict=True):
            outcome = outcome_of(lineup, column, label)
            counts = len(outcome.held), len(outcome.missed), outcome.merged, outcome.extra
            about = int(label), lineup.name_of(label), len(entity), run_label(evaluation.run)
            rows.append((*about, verdict(lineup, label, outcome), *counts))
    names = "entity anchor mentions run outcome pieces missed merged_in extra"
    return pd.DataFrame(rows, columns=names.split())


def _view(
    lineup: Lineup,
    notes: Sequence[str],
    slots: Sequence[int] | None,
    cards: list[Payload],
    kinds: Mapping[str, Mapping[str, str]],
) -> View:
    scene = lineup.payload(notes, slots, lineup.rows, cards) | {"fates": fates(lineup)}
    payload = {"view": "document", "kinds": kinds, "scene": scene}
    return View(lineup.document.key, payload)


def _outcome(prediction: Prediction | None, errors: int) -> str:
    """The number of errors, and what in the output's form may explain them."""
    text = counted(errors, "error") if errors else "no errors"
    if prediction is None:
        return f"no output, {text}"
    form = prediction.alignment or Alignment()
    if form.refused or form.stops_at is not None:
        return f"{'refused' if form.refused else 'cut off'}, {text}"
    return f"{text}, {counted(len(form.changed), 'word')} changed" if form.changed else text


def _size(column: Column) -> str:
    return counted(len(column.entities), "entity", "entities")
