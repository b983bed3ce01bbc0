"""The studies that the lab page shows, and the runs that their numbers open."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from corefscope.documents import Provenance
from corefscope.lab.published import CITATION, beside_the_paper
from corefscope.lab.storage import by_corpus
from corefscope.lab.study.arms import Arm, run_name
from corefscope.lab.study.results import AS_TRAINED, Study
from corefscope.options import Scoring
from corefscope.report.elements import palette
from corefscope.report.elements.runs import colour_slots
from corefscope.report.lab.parts import Slots, study_description
from corefscope.report.pages.blocks import Card
from corefscope.report.pages.selection import Selection

_DEFAULT_MODELS = 3


class Source(NamedTuple):
    """A corpus that the dashboard can open."""

    title: str
    runs: Mapping[str, Provenance]
    default_runs: Sequence[str]
    open: Callable[[Sequence[str], Scoring], Selection]


class Lab(NamedTuple):
    """What the lab page is about, as a `Selection` is for the others."""

    studies: Sequence[Study]
    sources: Mapping[str, Source]
    """By label."""


@dataclass(frozen=True)
class LabChoice:
    """The corpus and the studies that the lab page is showing."""

    corpus: str
    studies: Sequence[Study]
    """Of the chosen models, on every corpus."""
    slots: Slots
    sources: Mapping[str, Source]

    @classmethod
    def of(cls, lab: Lab, corpus: str, models: Sequence[str]) -> "LabChoice":
        # A model as it was trained keeps the colour that its run has on the other pages.
        names = {study.model for study in lab.studies}
        known = sorted(names, key=lambda name: (not name.endswith(AS_TRAINED), len(name), name))
        slots = dict(zip(models, colour_slots(models, known), strict=True))
        return cls(corpus, [s for s in lab.studies if s.model in models], slots, lab.sources)

    @property
    def here(self) -> list[Study]:
        return [study for study in self.studies if study.corpus == self.corpus]

    def having(self, experiment: str) -> list[Study]:
        """List the studies that have an experiment, followed by the paper's.

        They are on the chosen corpus, or else on the first that has the experiment.
        """
        groups = (self.here, *by_corpus(self.studies).values())
        return next(filter(None, (beside_the_paper(group, experiment) for group in groups)), [])

    def study(self, label: str) -> Study | None:
        return next((study for study in self.studies if study.label == label), None)

    def run(self, study: Study, arm: Arm) -> str | None:
        """The arm's run, if it and its text are in the store."""
        name, source = run_name(study.model, arm), self.sources.get(study.corpus)
        return name if source and name in source.runs else None

    def legend(self) -> Card:
        """What each study is, in its colour."""
        lines = [
            (s.name, f"run-{self.slots[s.model] % len(palette.RUNS)}", study_description(s))
            for s in self.here
        ]
        lines.append(("SpanBERT-large", "neutral", f"fine-tuned; published by {CITATION}"))
        html = "".join(
            f'<span><b class="cs-badge" style="--colour:var(--cs-{colour})">{escape(name)}</b> '
            f"{escape(text)}</span>"
            for name, colour, text in lines
        )
        sentences = [f"{name}: {text}." for name, _, text in lines]
        return Card(lambda _: f'<div class="cs-summary cs-studies">{html}</div>', sentences)


def usual_models(models: Sequence[str]) -> list[str]:
    """Choose one study for each model: the user's own, or else the fuller one."""
    first: dict[str, str] = {}
    for model in models:
        first.setdefault(model.removesuffix(AS_TRAINED), model)
    return list(first.values())[:_DEFAULT_MODELS]
