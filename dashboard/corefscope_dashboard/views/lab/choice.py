"""The studies that the lab page shows, and the runs that their numbers open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

import streamlit as st

from corefscope.lab.published import CITATION, beside_the_paper
from corefscope.lab.storage import AS_TRAINED, by_corpus
from corefscope.lab.study.arms import Arm, run_name
from corefscope.lab.study.results import Study
from corefscope.report.elements import palette
from corefscope.report.elements.runs import colour_slots
from corefscope.report.lab.parts import Slots, study_description
from corefscope_dashboard import address, controls, sources, widgets
from corefscope_dashboard.messages import show_warnings
from corefscope_dashboard.sources import Offer

EXAMPLES = ("conflation", "singletons_of", "errors_of", "example")
"""The parameters that name a list of examples, and one in it."""

_DEFAULT_MODELS = 3


@dataclass(frozen=True)
class LabChoice:
    corpus: str
    studies: Sequence[Study]
    """Of the chosen models, on every corpus."""
    slots: Slots
    texts: Mapping[str, Offer]
    """The stored corpora, by label."""

    @property
    def here(self) -> list[Study]:
        return [study for study in self.studies if study.corpus == self.corpus]

    def having(self, experiment: str) -> list[Study]:
        """On the chosen corpus, or else on the first that has it; and then the paper's."""
        groups = (self.here, *by_corpus(self.studies).values())
        return next(filter(None, (beside_the_paper(group, experiment) for group in groups)), [])

    def study(self, label: str) -> Study | None:
        return next((study for study in self.studies if study.label == label), None)

    def run(self, study: Study | None, arm: Arm) -> str | None:
        """The arm's run, if it and its text are in the store."""
        if study is None or study.corpus not in self.texts:
            return None
        name = run_name(study.model, arm)
        return name if name in self.texts[study.corpus].runs else None

    def errors(self, label: str, arm: Arm, **conditions: address.Value) -> str | None:
        """The Errors page on an arm of the study with this label."""
        study = self.study(label)
        if study is None or not (run := self.run(study, arm)):
            return None
        return address.url("errors", corpus=study.corpus, runs=run, singletons="drop", **conditions)


def choose(stored: Sequence[Study]) -> LabChoice:
    """Draw the choice of corpus and models, and say what each study is."""
    groups = by_corpus(stored)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        corpus = controls.segments("Corpus", "on", list(groups), clears=(*EXAMPLES, "models", "of"))
        offered = [study.model for study in groups[corpus]]
        usual = _usual(offered)
        models = controls.multiselect(
            "Models", "models", offered, usual, pills=True, clears=(*EXAMPLES, "of")
        )
    models = [model for model in offered if model in models]
    # By the length of the name, as the other pages order runs, so that a model keeps its colour.
    known = sorted({study.model for study in stored}, key=lambda name: (len(name), name))
    choice = LabChoice(
        corpus,
        [study for study in stored if study.model in models],
        dict(zip(models, colour_slots(models, known), strict=True)),
        {source.label: source for source in sources.stored_sources()},
    )
    if models:
        _describe(choice)
        show_warnings(notice for study in choice.here for notice in study.notices)
    return choice


def _usual(models: Sequence[str]) -> list[str]:
    """Of two studies of one model, the first: the user's own, or else the fuller."""
    first: dict[str, str] = {}
    for model in models:
        first.setdefault(model.removesuffix(AS_TRAINED), model)
    return list(first.values())[:_DEFAULT_MODELS]


def _describe(choice: LabChoice) -> None:
    def line(name: str, colour: str, text: str) -> str:
        badge = f'<b class="cs-badge" style="--colour:var(--cs-{colour})">{escape(name)}</b>'
        return f"<span>{badge} {escape(text)}</span>"

    lines = [
        line(s.model, f"run-{choice.slots[s.model] % len(palette.RUNS)}", study_description(s))
        for s in choice.here
    ]
    lines.append(line("SpanBERT-large", "neutral", f"fine-tuned; published by {CITATION}"))
    lacking = " and ".join(
        label for label in by_corpus(choice.studies) if label not in choice.texts
    )
    needs = f" Some need {lacking}, which you have yet to add." if lacking else ""
    lines.append(f"<span>Click a point, a bar or a number for its examples.{escape(needs)}</span>")
    widgets.show_html(f'<div class="cs-summary cs-studies">{"".join(lines)}</div>', key="studies")
