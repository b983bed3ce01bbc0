"""The formats in which a single table can be exported."""

from collections.abc import Callable
from typing import NamedTuple

from corefscope.report.elements.tables import Table
from corefscope.report.writers.delimited import csv_bytes
from corefscope.report.writers.latex import latex_table
from corefscope.report.writers.markdown import markdown_table
from corefscope.report.writers.workbook import workbook_bytes

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class TableFormat(NamedTuple):
    label: str
    suffix: str
    media_type: str
    write: Callable[[Table], bytes]


TABLE_FORMATS = (
    TableFormat("CSV", ".csv", "text/csv", csv_bytes),
    TableFormat("XLSX", ".xlsx", XLSX, lambda table: workbook_bytes([table])),
    TableFormat("LaTeX", ".tex", "application/x-tex", lambda table: latex_table(table).encode()),
    TableFormat("Markdown", ".md", "text/markdown", lambda table: markdown_table(table).encode()),
)
