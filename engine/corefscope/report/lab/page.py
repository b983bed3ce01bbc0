"""The Detector and linker page: the lab's answer, and then its results beside the paper's."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from corefscope import glossary
from corefscope.analysis.errors.faults import DETECTOR_AND_LINKER, FAULTS
from corefscope.lab.measures.conflations import KINDS
from corefscope.lab.measures.confusion import SOURCES
from corefscope.lab.storage import by_corpus
from corefscope.lab.study.arms import ARMS, ORIGINAL
from corefscope.lab.study.results import Study, by_name
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.links import Link, here
from corefscope.report.elements.tables import Cell, Table
from corefscope.report.lab import conflations, confusion, oracles, sweeps
from corefscope.report.lab.answer import answer, answer_chart, headrooms
from corefscope.report.lab.choice import Lab, LabChoice, usual_models
from corefscope.report.lab.examples import EXAMPLES, Examples, opening
from corefscope.report.lab.ladder import ladder_chart
from corefscope.report.lab.parts import ANAPHORIC
from corefscope.report.lab.tables import confusion_sources, findings_table
from corefscope.report.pages.blocks import Block, Empty, Part, Text, bar, row
from corefscope.report.pages.query import Control, Query

_CLICK = "Click a point, a bar or a number for its examples."


def page(lab: Lab, query: Query) -> Iterator[Block]:
    if not (groups := by_corpus(lab.studies)):
        yield Empty("There are no lab results", "The command corefscope lab run makes them.")
        return
    corpus = query.choice("Corpus", "on", list(groups), clears=(*EXAMPLES, "models", "of"))
    offered = {study.model: study.name for study in groups[corpus.value]}
    usual = usual_models(list(offered))
    models = query.several("Models", "models", offered, usual, pills=True, clears=(*EXAMPLES, "of"))
    yield bar(corpus, models)
    choice = LabChoice.of(lab, corpus.value, [name for name in offered if name in models.value])
    if not choice.studies:
        yield Empty("Choose a model", "Pick one or more from the list above.")
        return
    tabs = query.tabs({name: topic.label for name, topic in _TOPICS.items()}, clears=EXAMPLES)
    # An address that names no section shows those whose controls it sets.
    named = [name for name, topic in _TOPICS.items() if any(map(query.one, topic.parameters))]
    shown = named if named and not query.one("section") else [tabs.value]
    yield bar(replace(tabs, value=shown[0], default=shown[0]))
    for warning in dict.fromkeys(n.message for study in choice.here for n in study.notices):
        yield Text(warning, "caution")
    sections = _Sections(choice, query)
    for name in shown:
        blocks = list(_TOPICS[name].blocks(sections))
        advice = "The chosen models' studies lack this experiment. Choose another model or corpus."
        yield from blocks or [Empty("Not run yet", advice)]
    yield choice.legend()


@dataclass(frozen=True)
class _Sections(Examples):
    def answer(self) -> Iterator[Block]:
        studies = self.choice.having("oracles")
        halves: list[Block] = []
        yield from answer(studies)
        if headrooms(studies[:-1]):
            chart = self._opening_errors(answer_chart(studies, self.choice.slots), "answer")
            halves.append(chart)
        if indexed := self.choice.having("confusion_index"):
            table = confusion.summary_table(indexed, confusion_sources(indexed))
            link = replace(table, link=self._singletons_of_summary)
            more = here(section="anaphoricity", **dict.fromkeys(EXAMPLES)).named("By span width")
            halves.append(Part(blocks=[link, Text("", "hint", links=[more])]))
        if halves:
            yield row(*halves)
            yield from self.offer_at("answer")
            yield from self._singletons_asked(indexed)
            yield Text(f"{DETECTOR_AND_LINKER} {ANAPHORIC} {_CLICK}", "hint")

    def oracles(self) -> Iterator[Block]:
        if not (studies := self.choice.having("oracles")):
            return
        form = self._form("oracles")
        shown: Block
        if form.value == "table":
            shown = self._opening_arms(oracles.oracle_table(studies), "oracles")
        else:
            shown = self._opening_errors(ladder_chart(studies, self.choice.slots), "oracles")
        note = (
            f"{glossary.ORACLE} In a post-hoc experiment, the original linker gets the corrected"
            " candidates. In a re-trained one, a new linker is trained on them. The baseline called"
            f" fixed detector is a new linker trained on the uncorrected candidates. {ANAPHORIC}"
        )
        title = "What a perfect detector or linker would buy"
        yield Part(title, [shown, *self.offer_at("oracles")], note, _CLICK, [form])

    def errors_left(self) -> Iterator[Block]:
        if studies := self.choice.having("impact"):
            own = {study.model: study for study in studies[:-1]}
            names = {model: study.name for model, study in own.items()}
            model = self.query.choice("Model", "of", names, clears=EXAMPLES)
            table = self._opening_arms(
                oracles.impact_table([own[model.value], studies[-1]]), "left"
            )
            yield Part(
                "Which errors each oracle leaves",
                [table, *self.offer_at("left")],
                hint="Click a number for its errors.",
                controls=[model] if len(own) > 1 else [],
                name="heat-map",
            )

    def detector(self) -> Iterator[Block]:
        def missed(cell: Cell) -> Link | None:
            if not cell.value or cell.column[1] != "Errors":
                return None
            faults = [oracles.FAULT_OF_ROW[cell.row]] if cell.row != "All" else list(FAULTS)
            return self.errors("faults", cell.column[0], ORIGINAL, "fault", faults)

        if studies := self.choice.having("detector"):
            faults = replace(oracles.fault_table(studies), link=missed)
            blocks = [oracles.detector_table(studies), faults, *self.offer_at("faults")]
            yield Part("What the detector finds", blocks)
        if studies := self.choice.having("operations"):
            scored = self.choice.having("oracles")
            tables = [
                oracles.operations_table(studies),
                *([oracles.link_table(scored)] if scored else []),
            ]
            yield Part("Why precision and recall differ in worth", tables, folded=True)

    def sweeps(self) -> Iterator[Block]:
        if not (studies := self.choice.having("sweeps")):
            return
        form, slots = self._form("sweeps"), self.choice.slots
        blocks: list[Block]
        if form.value == "table":
            blocks = [sweeps.sweep_table(studies, each) for each in sweeps.PARAMETERS]
        else:
            blocks = [
                row(*(sweeps.sweep_chart(studies, each, slots) for each in sweeps.PARAMETERS))
            ]
        yield Part("Do more candidates help?", blocks, sweeps.LIMITS, controls=[form])

    def anaphoricity(self) -> Iterator[Block]:
        title = "Can a span alone tell whether it is anaphoric?"
        if studies := self.choice.having("confusion_index"):
            form = self._form("confusion")
            offered = {name: SOURCES[name].label for name in confusion_sources(studies)}
            by = self.query.choice("Recalled by", "by", offered, clears=EXAMPLES, labelled=True)
            blocks = list(self._confusion(studies, by.value, as_table=form.value == "table"))
            yield Part(title, blocks, confusion.INDEX, _CLICK, [by, form])
        if classified := self.choice.having("classifiers"):
            yield Part("" if studies else title, [confusion.classifier_table(classified)])

    def conflated(self) -> Iterator[Block]:
        if not (studies := self.choice.having("conflations")):
            return
        series = conflations.series(studies)

        def of_bar(point: Any) -> Link | None:
            study, found = series[point[0]]
            opens = found.counts.get(point[1]) and not study.published
            return opening("conflation", *point) if opens else None

        def of_cell(cell: Cell) -> Link | None:
            return of_bar((cell.column[0], conflations.KIND_OF_ROW.get(cell.row)))

        form, blocks = self._form("conflations"), list[Block]()
        if form.value == "table":
            blocks.append(replace(conflations.conflation_table(studies), link=of_cell))
        else:
            chart = conflations.conflation_chart(studies, self.choice.slots)
            blocks.append(replace(chart, link=of_bar))
        match self.asked_for("conflation"):
            case [name, kind] if name in series and kind in KINDS:
                blocks.append(self.conflations(*series[name], kind))
        note = (
            "A conflation joins mentions of different things. Here the candidates are exactly the "
            f"anaphoric mentions. {conflations.method_note(studies)}"
        )
        title = "What the linker gets wrong under a perfect detector"
        yield Part(title, blocks, note, _CLICK, [form])

    def findings(self) -> Iterator[Block]:
        if table := findings_table(self.choice.here):
            others = " or ".join(
                c for c in by_corpus(self.choice.studies) if c != self.choice.corpus
            )
            hint = (
                f"Choose {others} above to see whether the findings hold there." if others else ""
            )
            yield Part("Do the paper's findings hold here?", [table], hint=hint)

    def any_system(self) -> Iterator[Block]:
        note = (
            "On gold that annotates singletons, a mention counts as recalled if the run links it."
        )
        yield Part("The confusion index of any system", note=note)
        yield from self.any_run()

    def _form(self, name: str) -> Control[str]:
        return self.query.choice(f"Show {name} as", name, {"chart": "Chart", "table": "Table"})

    def _opening_errors(self, chart: Chart, place: str) -> Chart:
        return replace(chart, link=lambda point: self.errors(place, point[0], ARMS[point[1]]))

    def _opening_arms(self, table: Table, place: str) -> Table:
        def errors_of(cell: Cell) -> Link | None:
            label, column = cell.column
            kind = oracles.TYPE_OF_COLUMN.get(column)
            if not cell.value or not (kind or column == "CoNLL F1"):
                return None
            arm = oracles.ARM_OF_ROW[cell.row]
            return self.errors(place, label, arm, "type", [kind] if kind else [])

        return replace(table, link=errors_of)

    def _singletons_of(self, source: str, label: str, part: str) -> Link | None:
        return opening("singletons_of", source, label, part) if self.choice.study(label) else None

    def _singletons_of_summary(self, cell: Cell) -> Link | None:
        (source,) = (name for name, each in SOURCES.items() if each.label == cell.column)
        return self._singletons_of(source, cell.row, confusion.OVERALL) if cell.value else None

    def _singletons_asked(self, studies: list[Study]) -> Iterator[Block]:
        match self.asked_for("singletons_of"):
            case [source, label, part] if (study := self.choice.study(label)) in studies and study:
                found = by_name(study.confusion_index).get(source)
                if found and part in confusion.parts_of(found):
                    yield self.singletons(study, found, part)

    def _confusion(self, studies: list[Study], source: str, *, as_table: bool) -> Iterator[Block]:
        def of_cell(cell: Cell) -> Link | None:
            wanted = cell.value and cell.column == confusion.RECALLED_SINGLETONS
            return self._singletons_of(source, *cell.row) if wanted else None

        slots, thresholds = self.choice.slots, source == "classifier"
        if as_table:
            yield replace(confusion.index_table(studies, source), link=of_cell)
        else:
            chart = confusion.width_chart(studies, source, slots)
            widths = replace(chart, link=lambda point: self._singletons_of(source, *point))
            yield row(widths, *([confusion.threshold_chart(studies, slots)] if thresholds else []))
        yield from self._singletons_asked(studies)
        if as_table and thresholds:
            yield confusion.threshold_table(studies)


class _Topic(NamedTuple):
    label: str
    blocks: Callable[[_Sections], Iterator[Block]]
    parameters: tuple[str, ...] = ()
    """Those of its controls."""


_TOPICS = {
    "answer": _Topic("Answer", _Sections.answer),
    "oracles": _Topic("Every oracle", _Sections.oracles, ("oracles",)),
    "errors": _Topic("Errors left", _Sections.errors_left, ("of",)),
    "detector": _Topic("Detector", _Sections.detector),
    "sweeps": _Topic("More candidates", _Sections.sweeps, ("sweeps",)),
    "anaphoricity": _Topic("Singletons", _Sections.anaphoricity, ("confusion", "by")),
    "conflations": _Topic("Conflations", _Sections.conflated, ("conflations", "conflation")),
    "findings": _Topic("The paper's findings", _Sections.findings),
    "any": _Topic("Any system", _Sections.any_system, ("gold",)),
}
