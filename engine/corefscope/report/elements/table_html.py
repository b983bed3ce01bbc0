"""A table as HTML, for the pages and the report. `page.css` holds its style."""

from html import escape
from math import isfinite
from typing import Any

from corefscope.report.elements.tables import Cell, CellLink, Table, is_number

_DEEPEST_SHADE = 38  # Per cent of the accent colour: text stays readable on it in both themes.


def table_html(table: Table, link: CellLink | None = None) -> str:
    """The table without its title and note."""
    shades = _shades(table)
    rows = "".join(_row(table, row, shades, link) for row in range(len(table.values)))
    return (
        f'<div class="cs-scroll"><table class="cs-table" aria-label="{escape(table.title)}">'
        f"<thead>{_head(table)}</thead><tbody>{rows}</tbody></table></div>{_glossary(table)}"
    )


def _glossary(table: Table) -> str:
    """The explanations again, for those who cannot hover."""
    terms = "".join(
        f"<dt>{escape(term)}</dt><dd>{escape(meaning)}</dd>"
        for term, meaning in table.glossary.items()
    )
    summary = "<summary>What the terms mean</summary>"
    return f'<details class="cs-terms">{summary}<dl>{terms}</dl></details>' if terms else ""


def _label(table: Table, label: Any) -> str:
    text = f"<bdi>{escape(str(label))}</bdi>"
    if label not in table.explanations:
        return text
    return f'<span class="cs-term" title="{escape(table.explanations[label])}">{text}</span>'


def _head(table: Table) -> str:
    last = table.frame.columns.nlevels - 1
    rows = []
    for level in range(last + 1):
        cells = [
            f'<th scope="col" class="cs-text">{_label(table, title)}</th>'
            if level == last and title
            else "<td></td>"
            for title in table.row_titles
        ]
        for position, (label, width) in enumerate(table.header_groups(level)):
            kind = "cs-group" if level < last else "" if table.numeric[position] else "cs-text"
            kind += " cs-aside" if label in table.asides else ""
            cells.append(
                f'<th scope="col" colspan="{width}" class="{kind if label != "" else ""}">'
                f"{_label(table, table.asides.get(label, label))}</th>"
            )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return "".join(rows)


def _row(
    table: Table, row: int, shades: dict[tuple[int, int], float], link: CellLink | None
) -> str:
    labels = table.row_labels[row]
    heading = table.row_heading(row)
    cells = [
        f'<th scope="row">{_label(table, label)}</th>' if shown else "<td></td>"
        for label, shown in zip(labels, heading, strict=True)
    ]
    for column, value in enumerate(table.values[row]):
        text = f"<bdi>{escape(table.text(row, column))}</bdi>"
        if isinstance(value, str) and value in table.tones:
            text = f'<span class="cs-tone cs-{table.tones[value]}">{text}</span>'
        href = link and link(Cell(table.frame.index[row], table.frame.columns[column], value))
        if href:
            text = f'<a href="{escape(href)}">{text}</a>'
        kinds = {
            "cs-text": not table.numeric[column],
            "cs-aside": table.column_labels[column][-1] in table.asides,
            "cs-total": table.is_total(table.column_labels[column]) or (row, column) in table.best,
            "cs-nothing": value is None or (is_number(value) and value == 0),
            "cs-below": shades.get((row, column), 0) < 0,
        }
        shade = abs(shades.get((row, column), 0)) * _DEEPEST_SHADE
        style = f' style="--shade:{shade:.0f}%"' if shade else ""
        cells.append(f'<td class="{" ".join(k for k in kinds if kinds[k])}"{style}>{text}</td>')
    opens_group = row > 0 and len(heading) > 1 and heading[0]
    kind = "cs-total" if table.is_total(labels) else "cs-first" if opens_group else ""
    return f'<tr class="{kind}">{"".join(cells)}</tr>'


def _shades(table: Table) -> dict[tuple[int, int], float]:
    """From -1 to 1, by position. Numbers printed in different ways never share a scale."""
    if table.shading == "none":
        return {}
    scales: dict[str, dict[tuple[int, int], float]] = {}
    for row, values in enumerate(table.values):
        for column, value in enumerate(values):
            labels = (table.row_labels[row], table.column_labels[column])
            apart = any(map(table.is_total, labels)) or labels[1][-1] in table.asides
            if is_number(value) and isfinite(value) and not apart:
                scale = scales.setdefault(table.specification(row, column), {})
                scale[row, column] = float(value)
    shades = {}
    for scale in scales.values():
        largest = max(map(abs, scale.values())) or 1
        shades.update({position: value / largest for position, value in scale.items()})
    return shades
