"""The signature and cautions that a table or a chart keeps when it is exported."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from corefscope.analysis.compare.limits import limits_of
from corefscope.analysis.compare.verdicts import caution
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Corpus
from corefscope.problems import counted
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.tables import Table

Figure = TypeVar("Figure", Table, Chart)


class Stamp(NamedTuple):
    """The signature, caution and documents that go with a table or a chart."""

    signature: str = ""
    caution: str = ""
    subject: str = ""
    """For the title, such as the two runs that are compared."""
    documents: str = ""
    """As `documents_of` words it."""

    @classmethod
    def of_runs(cls, evaluations: Sequence[Evaluation]) -> "Stamp":
        """Make the stamp of runs that were evaluated together."""
        first = evaluations[0]
        return cls(
            first.signature, caution(limits_of(evaluations)), documents=documents_of(first.gold)
        )

    def on(self, figure: Figure) -> Figure:
        """Stamp a table or chart, unless it has a stamp or another source's signature already."""
        if figure.documents or figure.signature not in ("", self.signature):
            return figure
        return replace(
            figure,
            subject=figure.subject or self.subject,
            documents=self.documents,
            signature=self.signature,
            caution=figure.caution or self.caution,
        )


def documents_of(gold: Corpus) -> str:
    return f"{gold.label} ({counted(len(gold.documents), 'document')})"
