"""What the lab page's numbers open: examples, or the offer to fetch the text that they need."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from corefscope.lab.measures import confusion
from corefscope.lab.measures.conflations import KINDS
from corefscope.lab.study.arms import ARMS, ORIGINAL, Arm
from corefscope.lab.study.results import ConflationsRow, ConfusionRow, Study
from corefscope.options import Scoring, Singletons
from corefscope.report.compare.evidence import passage_table
from corefscope.report.elements.links import Link, here, to
from corefscope.report.elements.runs import marked
from corefscope.report.elements.tables import Cell
from corefscope.report.lab import confusion as tables
from corefscope.report.lab.choice import LabChoice
from corefscope.report.pages.blocks import Block, Evidence, Part, Text, Widget, bar
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection
from corefscope.report.viewer import Passage
from corefscope.store.names import split_label
from corefscope.store.public.corpora import PUBLIC

EXAMPLES = ("conflation", "singletons_of", "errors_of", "example")
"""The parameters that name a list of examples, and one in it."""
FETCH = "fetch"
"""The widget that fetches the corpus `label`."""

_CLOSE = here(**dict.fromkeys(EXAMPLES)).named("Close")


def opening(name: str, *values: str) -> Link:
    """Link to this page with one list of examples open, in place of any other."""
    return here(**{**dict.fromkeys(EXAMPLES), name: values})


@dataclass(frozen=True)
class Examples:
    """Makes the links from the lab's figures to examples, and shows the open one."""

    choice: LabChoice
    query: Query

    def asked_for(self, name: str) -> list[str]:
        """The values of one of `EXAMPLES`. Of several in one address, the first is open."""
        first = next((each for each in EXAMPLES if each in self.query.parameters), None)
        return self.query.parameters[name] if name == first else []

    def errors(
        self, place: str, label: str, arm: Arm, name: str = "type", values: Sequence[str] = ()
    ) -> Link | None:
        """Link to an arm's errors that meet a condition.

        If their text is not in the store, link to the offer to fetch it at `place`.
        """
        if not (study := self.choice.study(label)):
            return None
        if run := self.choice.run(study, arm):
            scoring = {"singletons": "drop", "matching": "exact"}
            return to("errors", corpus=study.corpus, runs=run, **scoring, **{name: values})
        return opening("errors_of", place, label, arm.name, name, *values)

    def offer_at(self, place: str) -> Iterator[Block]:
        """Offer to fetch the text that the figure at `place` needs, or link on once it is here."""
        match self.asked_for("errors_of"):
            case [at, label, arm, ("type" | "fault") as name, *values] if (
                at == place and arm in ARMS
            ):
                study, link = (
                    self.choice.study(label),
                    self.errors(at, label, ARMS[arm], name, values),
                )
                if study and link and link.page:
                    onward = Text("", links=[link.named("Read these errors")])
                    yield self._panel(f"{study.corpus} is here now", "", onward)
                elif study:
                    yield self._lack(study)

    def conflations(self, study: Study, row: ConflationsRow, kind: str) -> Block:
        if not (opened := self._open(study, ARMS[row.name], "drop")):
            return self._lack(study)
        passages = []
        for conflation in (example for example in row.examples if example.kind == kind):
            spans = conflation.later, conflation.earlier
            later, earlier = map(opened.gold.by_key[conflation.document].text, spans)
            text = f"“{later}” was linked to “{earlier}”, which is another entity."
            passages.append(Passage(conflation.document, spans, KINDS[kind].label, text))
        title = f"Wrong links of {study.name}: {KINDS[kind].label}"
        return self._list(opened, passages, title, KINDS[kind].rule)

    def singletons(self, study: Study, row: ConfusionRow, part: str) -> Block:
        if not (opened := self._open(study, ORIGINAL, "keep")):
            return self._lack(study)
        return self._singletons(opened, study.name, row, part, row.name)

    def any_run(self) -> Iterator[Block]:
        """The confusion index of runs that the user picks. Nothing is read until then."""
        offered = {label: each for label, each in self.choice.sources.items() if each.runs}
        gold = self.query.choice(
            "Gold with singletons",
            "gold",
            {label: source.title for label, source in offered.items()},
            placeholder="A gold with singletons",
            clears=("systems", *EXAMPLES),
        )
        if not gold.value:
            yield gold
            return
        source = offered[gold.value]
        labels = {name: marked(name, provenance) for name, provenance in source.runs.items()}
        runs = self.query.several("Runs", "systems", labels, source.default_runs, clears=EXAMPLES)
        yield bar(gold, runs)
        opened = source.open(runs.value, _as_scored("keep"))
        for warning in dict.fromkeys(notice.message for notice in opened.notices):
            yield Text(warning, "caution")
        measure = partial(confusion.run_confusion, gold=opened.gold)
        rows = [
            (r, opened.remember(("lab", r.name), partial(measure, run=r))) for r in opened.systems
        ]

        def singletons_of(cell: Cell) -> Link | None:
            if cell.column != tables.RECALLED_SINGLETONS or not cell.value:
                return None
            return opening("singletons_of", "run", opened.names[cell.row[0]], cell.row[1])

        if rows:
            yield replace(tables.runs_table(opened.gold, rows), link=singletons_of)
        for run, row in rows:
            for part in tables.parts_of(row):
                if self.asked_for("singletons_of") == ["run", run.name, part]:
                    alone = source.open([run.name], _as_scored("keep"))
                    yield self._singletons(alone, run.name, row, part, "linker")

    def _singletons(
        self, opened: Selection, name: str, row: ConfusionRow, part: str, source: str
    ) -> Evidence:
        recalled = confusion.SOURCES[source].recalled
        text = f"The gold has no other mention of this entity, but {recalled}."
        passages = [
            Passage(key, (span,), "Singleton", text)
            for key, span in tables.singletons_behind(opened.gold, row, part)
        ]
        return self._list(opened, passages, f"Singletons that {name} recalls: {part}", "")

    def _open(self, study: Study, arm: Arm, singletons: Singletons) -> Selection | None:
        if run := self.choice.run(study, arm):
            opened = self.choice.sources[study.corpus].open([run], _as_scored(singletons))
            if opened.systems and opened.gold.fingerprint == study.setup.gold_fingerprint:
                return opened
        return None

    def _lack(self, study: Study) -> Part:
        """Why a study's examples cannot be shown, and the way to get them."""
        label = study.corpus
        if label in self.choice.sources:
            note = f"They need {label} and the lab's run on it, as they were scored."
            return self._panel("These examples are not stored", note)
        way: Block = Text("", links=[to("data").named(f"Add {label}")])
        if split_label(label)[0] in PUBLIC:
            way = Widget(FETCH, {"label": label})
        note = "The results hold positions only, and no text."
        return self._panel(f"These examples need {label}", note, way)

    def _panel(self, title: str, note: str, *blocks: Block) -> Part:
        close = Text("", links=[_CLOSE])
        return Part(
            title, blocks, note, controls=[close], name="lab-examples", asked=self._asked + title
        )

    def _list(self, opened: Selection, passages: list[Passage], title: str, note: str) -> Evidence:
        table = opened.stamp.on(replace(passage_table(opened.gold, passages, title), note=note))
        return Evidence(
            opened.evaluations,
            passages,
            table,
            self._asked,
            "example",
            linked=False,
            links=[_CLOSE],
        )

    @property
    def _asked(self) -> str:
        return str([self.query.all(name) for name in EXAMPLES if name != "example"])


def _as_scored(singletons: Singletons) -> Scoring:
    """The lab matches mentions exactly, on any corpus."""
    return Scoring(singletons=singletons, match="exact")
