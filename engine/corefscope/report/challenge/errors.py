"""The Errors page of a challenge set: one run's wrong answers, by kind."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corefscope.analysis.challenge.answers import Item, answer_row
from corefscope.analysis.challenge.slices import SLICINGS
from corefscope.problems import counted
from corefscope.report.challenge.passages import PAGE, columns_of, paged, passage_card, version_link
from corefscope.report.challenge.runs import evaluations_of, kinds_of, stamp_of
from corefscope.report.challenge.tables import answer_table
from corefscope.report.elements.links import Link, here
from corefscope.report.elements.runs import run_label
from corefscope.report.pages.blocks import Block, Empty, Files, Text, bar, signed
from corefscope.report.pages.query import Control, Query
from corefscope.report.pages.selection import Selection

_ALL = "all"


class Filters(NamedTuple):
    """What the address asks of the pronouns: a gender, a word, a distance or a subset."""

    controls: list[Control[str]]

    @staticmethod
    def of(items: Sequence[Item], query: Query) -> "Filters":
        """Read the filters from the address.

        The distance has a control only once a link sets it.
        """
        controls = []
        for name, slicing in SLICINGS.items():
            options = {value: label for value, label in slicing.present(items).items() if value}
            if options and (name != "distance" or query.one(name)):
                every = f"Any {slicing.label.lower()}"
                controls.append(
                    query.choice(slicing.label, name, options, placeholder=every, clears=[PAGE])
                )
        return Filters(controls)

    def allow(self, item: Item) -> bool:
        return all(not c.value or SLICINGS[c.name].value_of(item) == c.value for c in self.controls)

    @property
    def sentences(self) -> list[str]:
        return [f"{c.label}: {c.options[c.value]}." for c in self.controls if c.value]

    @property
    def cleared(self) -> Link:
        return here(**dict.fromkeys([*SLICINGS, "kind", PAGE])).named("Clear the filters")


def page(chosen: Selection, query: Query) -> Iterator[Block]:
    yield from signed(_blocks(chosen, query), stamp_of(evaluations_of(chosen)))


def _blocks(chosen: Selection, query: Query) -> Iterator[Block]:
    evaluations = evaluations_of(chosen)
    names = {each.run.name: run_label(each.run) for each in evaluations}
    run = query.choice("Run", "run", names, dropdown=True, clears=[PAGE])
    own = evaluations[list(names).index(run.value)]
    items, answers, filters = own.items, own.answers, Filters.of(own.items, query)
    wrong = [at for at, answer in enumerate(answers) if not answer.is_right]
    allowed = [at for at in wrong if filters.allow(items[at])]
    found, made = (Counter(answers[at].outcome.value for at in each) for each in (allowed, wrong))
    kinds = {kind.value: words for kind, words in kinds_of(own.gold).items() if kind.value in made}
    options = {name: f"{label} ({found[name]:,})" for name, (label, _) in kinds.items()}
    kind = query.choice("Kind", "kind", {_ALL: f"All ({len(allowed):,})", **options}, clears=[PAGE])
    listed = [at for at in allowed if kind.value in (_ALL, answers[at].outcome)]
    yield bar(kind, *[run] * (len(names) > 1), *filters.controls)
    if not wrong:
        yield Empty("No wrong answers", f"{run.value} is right about every pronoun.")
        return
    if not listed:
        yield Empty(
            "No such wrong answer", "No wrong answer meets all of the filters.", [filters.cleared]
        )
        return
    share = f"{len(listed):,} of the" if len(listed) < len(wrong) else "All"
    said = [f"{share} {counted(len(wrong), 'wrong answer')} of {run.value}."]
    said += [": ".join(kinds[kind.value])] if kind.value != _ALL else []
    said += filters.sentences
    rows = (answer_row(run.value, items[at], answers[at]) for at in listed)
    shown, pager = paged(listed, query)
    yield bar(
        Text(" ".join(said)), Files(answer_table("Wrong answers", rows, own.gold, " ".join(said)))
    )
    link = version_link(own.has_versions)
    yield passage_card(items, shown, columns_of(evaluations, chosen.slots), link=link)
    yield pager
