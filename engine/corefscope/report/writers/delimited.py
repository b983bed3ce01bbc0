"""A table as CSV."""

import csv
import io
import re

from corefscope.report.elements.tables import Table, is_number, plain

# A spreadsheet runs a cell that starts like this, even a quoted one.
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def csv_bytes(table: Table) -> bytes:
    """Write a table as CSV: one row of headings, then numbers in full precision.

    The last columns say what the numbers are.

    A column, unlike a comment line, reads in any tool and survives when files are joined. The
    byte-order mark makes Excel read UTF-8.
    """
    out = io.StringIO()
    writer = csv.writer(out)
    about = _about(table)
    headings = [*table.header(), *about]
    # With no row to hold them, they follow their headings: a row of their own would count.
    writer.writerow(map(_field, headings if table.values else [*headings, *about.values()]))
    for labels, values in zip(table.row_labels, table.values, strict=True):
        writer.writerow(map(_field, [*labels, *values, *about.values()]))
    return out.getvalue().encode("utf-8-sig")


def _about(table: Table) -> dict[str, str]:
    """A page prints a share as a percentage, and a file holds its fraction."""
    has_shares = any(spec.endswith("%") for spec in (table.number_format, *table.formats.values()))
    unit = "; ".join(filter(None, (table.unit, "shares are fractions of 1" if has_shares else "")))
    about = {"unit": unit, "filter": table.filter, "caution": table.caution}
    about |= {"based on": ", ".join(filter(None, (table.subject, table.documents)))}
    about |= {"signature": table.signature}
    return {heading: text for heading, text in about.items() if text}


def _field(value: object) -> object:
    if value is None or is_number(value):
        return value
    text = plain(value)
    return f"'{text}" if _FORMULA.match(text) else text
