"""Tables and charts about the data itself: what is stored, and where a run came from."""

from collections.abc import Sequence

import pandas as pd

from corefscope import glossary
from corefscope.documents import Provenance
from corefscope.formats import Description
from corefscope.neural.catalog import ModelCard
from corefscope.problems import counted
from corefscope.report.elements import palette
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.links import Link, here
from corefscope.report.elements.runs import marked
from corefscope.report.elements.tables import Cell, Table
from corefscope.store import CorpusInfo, RunInfo

_SIGNATURE = "corefscope's store"
_FROZEN: dict[bool | None, str] = {True: "frozen", False: "fine-tuned"}


def _state(info: CorpusInfo | RunInfo) -> str:
    if info.problem:
        return "cannot be opened"
    owner = "shipped" if info.shipped else "yours"
    return f"{owner}, {counted(len(info.notices), 'warning')}" if info.notices else owner


def corpora_table(corpora: Sequence[CorpusInfo]) -> Table:
    rows = [
        (info.name, ", ".join(info.splits) or None, _state(info), info.documents, info.words)
        for info in corpora
    ]
    frame = pd.DataFrame(rows, columns=["Corpus", "Splits", "State", "Documents", "Words"])
    note = (
        "A corpus is a set of texts with their gold entities: the answers that systems are scored"
        " on."
    )

    def link(cell: Cell) -> Link | None:
        return here(of=corpora[cell.row].name, show=None) if cell.column == "Corpus" else None

    return Table("Corpora", frame, note, signature=_SIGNATURE, link=link)


def _encoder(provenance: Provenance) -> str:
    """Without its owner on the hub: `roberta-base, frozen`."""
    name = provenance.encoder.rpartition("/")[2]
    return ", ".join(filter(None, (name, name and _FROZEN.get(provenance.frozen))))


def runs_table(runs: Sequence[RunInfo]) -> Table:
    rows = [
        (
            marked(info.name, info.provenance),
            info.corpus_label,
            _state(info),
            info.provenance.system or None,
            _encoder(info.provenance) or None,
            info.provenance.training_data or None,
        )
        for info in runs
    ]
    frame = pd.DataFrame(rows, columns=["Run", "On", "State", "System", "Encoder", "Trained on"])
    if frame["System"].isna().all():
        del frame["System"]
    note = f"{glossary.RUN} Choose one to see where it came from."
    if any(info.provenance.oracle for info in runs):
        note += f" {glossary.ORACLE}"

    def link(cell: Cell) -> Link | None:
        run = runs[cell.row]
        return here(of=run.corpus_label, show=run.name) if cell.column == "Run" else None

    return Table("Runs", frame, note, signature=_SIGNATURE, link=link, height=520)


def corpus_facts(info: CorpusInfo) -> dict[str, str]:
    facts = {
        "Size": f"{counted(info.documents, 'document')}, {counted(info.words, 'word')}, "
        + counted(info.mentions, "mention"),
        "Splits": ", ".join(f"{split} ({len(keys):,})" for split, keys in info.splits.items()),
        "Conventions": info.conventions,
        "Credit": info.credit,
    }
    return {label: text for label, text in facts.items() if text}


def provenance_facts(provenance: Provenance) -> dict[str, str]:
    """What is known of a run's origin, by label."""
    size = provenance.encoder_parameters
    facts = {
        "Helped by the gold": provenance.oracle,
        "Imported from": provenance.source,
        "Model": provenance.model,
        "Encoder": provenance.encoder + (f" ({size / 1e6:,.0f}M parameters)" if size else ""),
        "In training": {
            True: "frozen: only a head on top of the encoder learned",
            False: "fine-tuned: the encoder learned too",
            None: "",
        }[provenance.frozen],
        "Segments": provenance.segment_length and counted(provenance.segment_length, "subtoken"),
        "Trained on": provenance.training_data,
        "Its conventions": provenance.training_conventions,
        "Taught on": provenance.taught_on,
        "Recipe": provenance.recipe,
        "System": provenance.system,
        "Step": provenance.step,
        "Seed": provenance.seed,
        "Command": provenance.command,
        "Hardware": provenance.hardware,
        "Words a second": provenance.words_per_second and f"{provenance.words_per_second:,.1f}",
        "Credit": provenance.credit,
        "corefscope": provenance.version,
    }
    return {label: str(value) for label, value in facts.items() if value not in ("", None)}


def training_curve(card: ModelCard) -> Chart:
    """Dev F1 by epoch; the loss instead, for a training that had no dev documents."""
    scored = [epoch for epoch in card.history if epoch.dev_f1 is not None]
    epochs = scored or card.history
    measure = "CoNLL F1 on dev" if scored else "Loss"
    line = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": [epoch.epoch for epoch in epochs],
        "y": [epoch.loss if epoch.dev_f1 is None else 100 * epoch.dev_f1 for epoch in epochs],
        "customdata": [epoch.loss for epoch in epochs],
        "line": {"color": palette.ACCENT.light},
        "marker": {"size": [11 if epoch.epoch == card.best_epoch else 4 for epoch in epochs]},
        "hovertemplate": f"Epoch %{{x}}<br>{measure}: %{{y:.1f}}"
        + ("<br>Loss: %{customdata:.1f}" if scored else "")
        + "<extra></extra>",
    }
    axes = {"xaxis": {"title": {"text": "Epoch"}}, "yaxis": {"title": {"text": measure}}}
    kept = f" The large dot is epoch {card.best_epoch}, which was kept." if card.best_epoch else ""
    return Chart(
        "Training curve",
        {"data": [line], "layout": {"height": 220, "showlegend": False, **axes}},
        f"An epoch is one pass over the training documents.{kept}",
        name=f"{card.name} training curve",
        signature=f"{card.name}: {card.description}",
    )


def file_facts(description: Description) -> dict[str, str]:
    """What was understood of a file."""
    entities = counted(description.entities, "entity", "entities")
    return {
        "Format": description.format,
        "Text": f"{counted(description.documents, 'document')}, "
        + counted(description.words, "word"),
        "Found": f"{counted(description.mentions, 'mention')} in {entities}",
        "Singletons": f"{description.singletons:,} (entities with only one mention)",
    }
