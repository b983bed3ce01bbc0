"""What a table or a chart takes along when it leaves its page."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from corefscope.analysis.compare.basis import about_lacking
from corefscope.problems import Notice
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.tables import Table

Figure = TypeVar("Figure", Table, Chart)


class Stamp(NamedTuple):
    signature: str = ""
    caution: str = ""
    subject: str = ""
    """For the title, such as the two runs that are compared."""

    @classmethod
    def of(cls, signature: str, notices: Iterable[Notice]) -> "Stamp":
        """Of the notices, those about documents that a run lacks."""
        return cls(signature, " ".join(dict.fromkeys(n.text for n in notices if about_lacking(n))))

    def on(self, figure: Figure) -> Figure:
        """A figure that has a signature of its own comes from elsewhere, and stays as it is."""
        if figure.signature not in ("", self.signature):
            return figure
        return replace(
            figure,
            title=f"{figure.title} ({self.subject})" if self.subject else figure.title,
            name=figure.name or figure.title,
            signature=self.signature,
            caution=figure.caution or self.caution,
        )
