"""Tables as an XLSX workbook, a sheet each."""

import io
import re
from collections.abc import Sequence
from functools import cache
from textwrap import shorten
from typing import Any

from corefscope.problems import CorefscopeError
from corefscope.report.elements import palette
from corefscope.report.elements.names import distinct
from corefscope.report.elements.tables import Table, is_number, plain

_MOST_ROWS = 1_048_576
_LONGEST_NAME = 31
_LONGEST_CELL = 32_767  # In UTF-16 units.
_TOP = 4  # Title, note, signature and a gap stand above each table.
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 14},
    "note": {"font_color": palette.MUTED.light, "valign": "top"},
    "wrap": {"text_wrap": True},
    "head": {"bold": True, "bg_color": palette.SURFACE.light, "bottom": 1},
    "centre": {"align": "center"},
    "right": {"align": "right"},
    "total": {"bold": True},
    "link": {"font_color": palette.ACCENT.light, "underline": 1},
}


def workbook_bytes(tables: Sequence[Table]) -> bytes:
    """Write the tables as a workbook.

    Numbers keep full precision, and text is never a formula or a link.
    """
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "nan_inf_to_errors": True}) as book:

        @cache
        def style(*kinds: str, number: str = "General") -> Any:
            properties = {key: value for kind in kinds for key, value in _STYLES[kind].items()}
            return book.add_format({**properties, "num_format": number})

        names = distinct(["Contents", *(_sheet_name(table) for table in tables)], _LONGEST_NAME)[1:]
        if len(tables) > 1:
            _write_contents(book.add_worksheet("Contents"), tables, names, style)
        for table, name in zip(tables, names, strict=True):
            _write_table(book.add_worksheet(name), table, style)
    return out.getvalue()


def _sheet_name(table: Table) -> str:
    name = " ".join(re.sub(r"[^\w.,()+-]", " ", table.sheet or table.name or table.title).split())
    name = shorten(name, _LONGEST_NAME, placeholder="") or name
    return "Table" if name.lower() in ("", "history") else name  # Excel keeps "History" for itself.


def _fitted(text: str) -> str:
    """What a cell cannot hold is cut, and the cell says so at its start, where it is seen."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * _LONGEST_CELL:
        return text
    said = f"[Cut from {len(text):,} characters, too many for a cell. The CSV has all.] "
    return said + units[: 2 * (_LONGEST_CELL - len(said))].decode("utf-16-le", "ignore")


def _number_format(specification: str) -> str:
    """Excel's spelling of a Python format specification."""
    parts = re.fullmatch(r"(± )?(\+?)(,?)(?:\.(\d+))?([df%])", specification)
    if parts is None:
        return "General"
    spread, sign, comma, decimals, kind = parts.groups()
    number = (f'"{spread}"' if spread else "") + ("#,##0" if comma else "0")
    number += "." + "0" * int(decimals) if int(decimals or 0) else ""
    number += "%" if kind == "%" else ""
    return f"+{number};-{number};{number}" if sign else number


def _write_contents(sheet: Any, tables: Sequence[Table], names: list[str], style: Any) -> None:
    sheet.hide_gridlines(2)
    sheet.fit_to_pages(1, 0)
    sheet.set_column(0, 0, 34)
    sheet.set_column(1, 1, 80)
    sheet.write_string(0, 0, "corefscope", style("title"))
    sheet.write_string(1, 0, tables[0].signature, style("note"))
    sheet.write_string(2, 0, _fitted(tables[0].caution))
    for column, title in enumerate(("Sheet", "Table")):
        sheet.write_string(3, column, title, style("head"))
    for row, (table, name) in enumerate(zip(tables, names, strict=True), start=4):
        sheet.write_url(row, 0, f"internal:'{name}'!A1", style("link"), name)
        sheet.write_string(row, 1, table.file_title)


def _write_table(sheet: Any, table: Table, style: Any) -> None:
    left, levels = len(table.row_titles), table.frame.columns.nlevels
    first = _TOP + levels
    if first + len(table.values) > _MOST_ROWS:
        raise CorefscopeError(f"{table.title} has more rows than a sheet holds. Export it as CSV.")
    widths = [len(title) for title in table.row_titles]
    widths += [len(str(labels[-1])) for labels in table.column_labels]
    _write_head(sheet, table, style, widths)

    for row, (labels, values) in enumerate(zip(table.row_labels, table.values, strict=True)):
        total = table.is_total(labels)
        for column, value in enumerate([*labels, *values]):
            kinds = ("total",) if total or (row, column - left) in table.best else ()
            if column >= left and is_number(value):
                number = _number_format(table.specification(row, column - left))
                sheet.write_number(first + row, column, value, style(*kinds, number=number))
            elif value is not None:
                sheet.write_string(first + row, column, _fitted(plain(value)), style(*kinds))
                widths[column] = max(widths[column], len(plain(value)))

    widths = [min(max(width, 8), 60) + 3 for width in widths]
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    _write_notes(sheet, table, style, widths)
    sheet.hide_gridlines(2)
    if sum(widths) > 100:
        sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    if levels == 1 and len(table.values) > 30:
        sheet.freeze_panes(first, 0)
        sheet.autofilter(_TOP, 0, first + len(table.values) - 1, len(widths) - 1)


def _write_head(sheet: Any, table: Table, style: Any, widths: list[int]) -> None:
    left, last = len(table.row_titles), table.frame.columns.nlevels - 1
    for level in range(last + 1):
        for column, title in enumerate(table.row_titles):
            sheet.write_string(_TOP + level, column, title * (level == last), style("head"))
        column = left
        for label, span in table.header_groups(level):
            right = ("right",) if table.numeric[column - left] else ()
            look = style("head", *(("centre",) if span > 1 else right))
            if span > 1:
                # Merged empty, since `merge_range` would read "=…" as a formula.
                sheet.merge_range(_TOP + level, column, _TOP + level, column + span - 1, "", look)
            sheet.write_string(_TOP + level, column, str(label), look)
            for covered in range(column, column + span):
                widths[covered] = max(widths[covered], len(str(label)) // span)
            column += span


def _write_notes(sheet: Any, table: Table, style: Any, widths: list[int]) -> None:
    sheet.write_string(0, 0, table.file_title, style("title"))
    # Notes wrap across as many columns as make a readable line.
    line = [*widths, *[9] * 12]
    last = next(at for at in range(1, len(line)) if sum(line[: at + 1]) >= 100)
    for row, text in enumerate((table.file_note, table.signature), start=1):
        sheet.merge_range(row, 0, row, last, "", style("note", "wrap"))
        sheet.write_string(row, 0, _fitted(text), style("note", "wrap"))
        sheet.set_row(row, 15 * (len(text) // sum(line[: last + 1]) + 1))
    below = _TOP + table.frame.columns.nlevels + len(table.values) + 1
    for row, (term, meaning) in enumerate(table.glossary.items(), start=below):
        sheet.write_string(row, 0, f"{term}: {meaning}", style("note"))
