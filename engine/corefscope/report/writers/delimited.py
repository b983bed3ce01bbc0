"""A table as CSV."""

import csv
import io
import re

from corefscope.report.elements.tables import Table, is_number, plain

# A spreadsheet runs a cell that starts like this, even a quoted one.
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def csv_bytes(table: Table) -> bytes:
    """One row of headings, then numbers in full precision. The signature is the last column.

    A column, unlike a comment line, reads in any tool and survives when files are joined. The
    byte-order mark makes Excel read UTF-8.
    """
    out = io.StringIO()
    writer = csv.writer(out)
    signature = [table.signature] if table.signature else []
    headings = table.header() + ["signature"] * len(signature)
    # With no row to hold it, it follows its heading: a row for it alone would be counted.
    writer.writerow(map(_field, headings if table.values else headings + signature))
    for labels, values in zip(table.row_labels, table.values, strict=True):
        writer.writerow(map(_field, [*labels, *values, *signature]))
    return out.getvalue().encode("utf-8-sig")


def _field(value: object) -> object:
    if value is None or is_number(value):
        return value
    text = plain(value)
    return f"'{text}" if _FORMULA.match(text) else text
