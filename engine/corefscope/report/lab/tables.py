"""Every table of the lab by its experiment, and the paper's findings held against a study."""

from collections.abc import Iterator, Sequence

from corefscope.lab.findings import FINDINGS
from corefscope.lab.measures.confusion import SOURCES
from corefscope.lab.published import CITATION, beside_the_paper, counterpart
from corefscope.lab.storage import by_corpus
from corefscope.lab.study.results import EXPERIMENTS, Study
from corefscope.report.elements.tables import Table
from corefscope.report.lab import confusion, oracles
from corefscope.report.lab.answer import answer
from corefscope.report.lab.conflations import conflation_table
from corefscope.report.lab.parts import grid, origin, study_description
from corefscope.report.lab.sweeps import PARAMETERS, sweep_table
from corefscope.report.pages.blocks import Block, Part, Text

_MARKS = {"holds": "✓ Holds", "does not hold": "✗ Does not hold", "within noise": "≈ Within noise"}


def every_result(studies: Sequence[Study], keys: Sequence[str], *, whole: bool) -> Iterator[Block]:
    """Yield what `lab show` prints: the experiments of `keys`, and if `whole`, the findings too."""
    groups = by_corpus(studies).values()
    for group in groups if whole else ():
        yield from answer(group)
    for study in studies:
        yield Text(f"{study.label}: {study_description(study)}.")
    yield Text(f"Published figures are from {CITATION}.")
    for key in keys:
        tables = (table for group in groups for table in experiment_tables(group, key))
        distinct = {(table.title, table.frame.to_csv()): table for table in tables}
        blocks: list[Block] = list(distinct.values())
        yield Part(f"== {key}: {EXPERIMENTS[key]} ==", blocks or [Text("Not run yet.")])
    if whole and (verdicts := list(filter(None, map(findings_table, groups)))):
        yield Part("== The paper's findings ==", verdicts)


def experiment_tables(studies: Sequence[Study], experiment: str) -> list[Table]:
    """Make an experiment's tables for studies on one corpus, with the paper's figures beside them.

    Empty if none has any.
    """
    shown = beside_the_paper(studies, experiment)
    if not shown:
        return []
    match experiment:
        case "detector":
            return [oracles.detector_table(shown), oracles.fault_table(shown)]
        case "oracles":
            return [oracles.oracle_table(shown), oracles.link_table(shown)]
        case "impact":
            return [oracles.impact_table([study]) for study in shown]
        case "operations":
            return [oracles.operations_table(shown)]
        case "sweeps":
            return [sweep_table(shown, parameter) for parameter in PARAMETERS]
        case "classifiers":
            return [confusion.classifier_table(shown)]
        case "confusion_index":
            sources = confusion_sources(shown)
            tables = [confusion.index_table(shown, source) for source in sources]
            return (
                [*tables, confusion.threshold_table(shown)] if "classifier" in sources else tables
            )
    return [conflation_table(shown)]


def confusion_sources(studies: Sequence[Study]) -> list[str]:
    own = [study for study in studies if not study.published]
    return [name for name in SOURCES if any(study.has("confusion_index", name) for study in own)]


def findings_table(studies: Sequence[Study]) -> Table | None:
    """Check the paper's findings on studies of one corpus.

    None if their figures decide no finding.
    """
    paper = counterpart(studies[0])
    cells = {}
    for finding in FINDINGS:
        verdicts = {study.label: finding.verdict(study) for study in studies}
        row = {k: v and f"{_MARKS[v.outcome]}: {v.figures}" for k, v in verdicts.items()}
        if any(row.values()):
            published = finding.verdict(paper)
            cells[finding.claim] = row | {paper.label: published and published.figures}
    if not cells:
        return None
    return Table(
        f"The paper's findings on {studies[0].corpus}",
        grid(cells, "Finding"),
        note="Each verdict is computed from the figures beside it. A difference between two"
        " trainings counts as noise if the baseline's scores with different seeds differ by more.",
        explanations={finding.claim: finding.compares for finding in FINDINGS},
        name="Findings",
        **origin([*studies, paper]),
    )
