"""Tables as LaTeX, with booktabs rules. They compile with pdfLaTeX, XeLaTeX and LuaLaTeX."""

import re
import unicodedata
from collections.abc import Sequence

from corefscope.report.elements.names import distinct, file_stem
from corefscope.report.elements.tables import Table

_SPELLINGS = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': "''",
    # Braced, so that the line break before a row cannot take them as its argument.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    **dict(zip("“”‘’–—", ("``", "''", "`", "'", "--", "---"), strict=True)),
    "†": r"\dag{}",
    "…": r"\dots{}",
    "·": r"\textperiodcentered{}",
    "³": r"\textsuperscript{3}",
    "²": r"\textsuperscript{2}",
    "−": "$-$",
    **{
        character: f"$\\{command}$"
        for character, command in zip(
            "φλΔα≥≤±×→≈",
            ("phi", "lambda", "Delta", "alpha", "geq", "leq", "pm", "times", "to", "approx"),
            strict=True,
        )
    },
}
_LONGEST_FLOAT = 45  # Rows. A longer table breaks across pages.
_WRAPPED = 32  # Characters. A column with longer text wraps.
_PACKAGES = r"\usepackage{array,booktabs,graphicx,longtable}"
# pdfLaTeX stops at a character that it has no font for; there it prints the code point instead.
_UNICODE = (
    r"\providecommand{\corefscopechar}[2]{\ifdefined\Umathcode#1\else{\scriptsize[U+#2]}\fi}" "\n"
)


def latex_text(text: str) -> str:
    """Escape text for LaTeX, so that nothing in it is a command."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    # A control character becomes {}, which keeps hyphens from fusing into a dash.
    return "".join(map(_character, re.sub("-(?=-)", "-\0", text)))


def _character(character: str) -> str:
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    if unicodedata.category(character) == "Cc":
        return "{}"
    if character.isascii() or _in_every_font(character):
        return character
    return f"\\corefscopechar{{{character}}}{{{ord(character):04X}}}"


def _in_every_font(character: str) -> bool:
    """Whether it is a Latin letter that LaTeX can build even in its default font encoding."""
    base, *accents = list(unicodedata.normalize("NFD", character))
    built = base.isascii() and len(accents) == 1 and accents != ["\u0328"]
    return character in "ßæÆøØœŒłŁ£§©°" or (built and ord(character) < 0x180)


def latex_table(table: Table) -> str:
    """One table to `\\input` into a paper."""
    body = _table(table, _label(table), "tbp")
    return f"% Needs {_PACKAGES}\n{_UNICODE if r'corefscopechar' in body else ''}{body}"


def latex_document(title: str, tables: Sequence[Table]) -> str:
    """A document that compiles as it is. Each table can be copied out of it.

    Tables that run over pages come last, so that they bury nothing. Empty ones are left out.
    """
    tables = sorted((table for table in tables if table.values), key=_is_long)
    labels = distinct(map(_label, tables), 60)
    return "\n".join(
        [
            r"\documentclass[a4paper]{article}",
            r"\usepackage[margin=2cm]{geometry}",
            _PACKAGES,
            _UNICODE + r"\begin{document}",
            f"\\section*{{{latex_text(title)}}}\n",
            # LaTeX holds only so many tables that wait for a place, and a long one overtakes them.
            *(
                ("\\clearpage\n" if number % 15 == 0 or _is_long(table) else "")
                + _table(table, label, "!htbp")
                for number, (table, label) in enumerate(zip(tables, labels, strict=True), start=1)
            ),
            "\\end{document}\n",
        ]
    )


def _is_long(table: Table) -> bool:
    return len(table.values) > _LONGEST_FLOAT


def _label(table: Table) -> str:
    return file_stem((table.name or table.title).encode("ascii", "ignore").decode())


def _table(table: Table, label: str, placement: str) -> str:
    table = table.for_paper()
    # LaTeX numbers the table itself.
    title = re.sub(r" · (Table [\d.]*\d)", r" (after \1 of Pani, 2021)", table.file_title)
    caption = f"\\caption{{{latex_text(title)}}}\\label{{tab:{label}}}"
    notes = [latex_text(text) for text in (table.file_note, table.signature) if text]
    footer = "\\par\\smallskip{\\footnotesize\\centering " + "\\par ".join(notes) + "\\par}"
    head = ["\\toprule", *_head(table), "\\midrule"]
    columns = _columns(table)
    body = _body(table, [column not in ("l", "r") for column in columns])
    layout = "".join(columns)
    if _is_long(table):
        lines = [
            f"{{\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\\begin{{longtable}}{{{layout}}}",
            f"{caption}\\\\",
            *head,
            "\\endfirsthead",
            *head,
            "\\endhead",
            *body,
            "\\bottomrule",
            "\\end{longtable}}",
            footer,
        ]
    else:
        lines = [
            f"\\begin{{table}}[{placement}]",
            "\\centering\\small",
            f"{caption}\\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            f"\\begin{{tabular}}{{{layout}}}",
            *head,
            *body,
            "\\bottomrule",
            "\\end{tabular}}",
            footer,
            "\\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _columns(table: Table) -> list[str]:
    """Text is set left and numbers right. Long text shares the width that the rest leaves."""
    left = len(table.row_titles)
    rows = [_titles(table), *(_cells(table, row) for row in range(len(table.values)))]
    lengths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    right = [False] * left + table.numeric
    long = {at for at, length in enumerate(lengths) if length > _WRAPPED and not right[at]}
    taken = sum(length + 2 for at, length in enumerate(lengths) if at not in long) / 115
    share = min(0.5, max(0.15, (0.96 - taken) / max(len(long), 1) - 0.015))
    wrapped = f">{{\\raggedright\\arraybackslash}}p{{{share:.2f}\\linewidth}}"
    return [wrapped if at in long else "lr"[right[at]] for at in range(len(lengths))]


def _head(table: Table) -> list[str]:
    left, last = len(table.row_titles), table.frame.columns.nlevels - 1
    lines = []
    for level in range(last):
        cells, rules, column = [""] * left, "", left + 1
        for label, span in table.header_groups(level):
            cells.append(f"\\multicolumn{{{span}}}{{c}}{{{latex_text(str(label))}}}")
            rules += f"\\cmidrule(lr){{{column}-{column + span - 1}}}" if label != "" else ""
            column += span
        lines.append(f"{' & '.join(cells)} \\\\ {rules}")
    return [*lines, _line([latex_text(title) for title in _titles(table)])]


def _titles(table: Table) -> list[str]:
    innermost = (labels[-1] for labels in table.column_labels)
    return [*table.row_titles, *(table.asides.get(label, str(label)) for label in innermost)]


def _cells(table: Table, row: int) -> list[str]:
    return table.row_heading(row) + [table.text(row, at) for at in range(len(table.numeric))]


def _body(table: Table, wraps: list[bool]) -> list[str]:
    left = len(table.row_titles)
    lines = []
    for row, labels in enumerate(table.row_labels):
        cells = [
            # A document's key is one long word.
            re.sub(r"\\_|/", r"\g<0>\\allowbreak{}", text) if wrap else text
            for text, wrap in zip(map(latex_text, _cells(table, row)), wraps, strict=True)
        ]
        for column in (column for at, column in table.best if at == row):
            cells[left + column] = f"\\textbf{{{cells[left + column]}}}"
        if row and table.is_total(labels) and not table.is_total(table.row_labels[row - 1]):
            lines.append("\\midrule")
        elif row and left > 1 and cells[0]:
            lines.append("\\addlinespace")
        lines.append(_line(cells))
    return lines


def _line(cells: list[str]) -> str:
    # A rule before the row would read an opening parenthesis as its own option.
    return f"{'{}' if cells and cells[0].startswith('(') else ''}{' & '.join(cells)} \\\\"
