"""The formats in which one table can leave."""

from collections.abc import Callable
from typing import NamedTuple

from corefscope.report.export.delimited import csv_bytes
from corefscope.report.export.latex import latex_table
from corefscope.report.export.markdown import markdown_table
from corefscope.report.export.workbook import workbook_bytes
from corefscope.report.tables import Table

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
