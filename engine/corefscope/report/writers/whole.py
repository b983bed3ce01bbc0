"""The formats in which a whole analysis can be exported."""

import io
import zipfile
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from corefscope.formats.atomic import write_output
from corefscope.problems import CorefscopeError
from corefscope.report.elements.names import distinct, file_stem
from corefscope.report.writers.contents import Exported, every_error, every_table
from corefscope.report.writers.delimited import csv_bytes
from corefscope.report.writers.html import report_html
from corefscope.report.writers.latex import latex_document
from corefscope.report.writers.parts import NO_FOCUS, Focus
from corefscope.report.writers.workbook import workbook_bytes

SUFFIXES = (".html", ".htm", ".xlsx", ".tex", ".zip")


def whole_file(
    evaluations: Exported,
    suffix: str,
    slots: Sequence[int] | None = None,
    focus: Focus = NO_FOCUS,
) -> bytes:
    """The file for one of `SUFFIXES`. `slots` are the runs' places in the palette."""
    if suffix == ".xlsx":
        return workbook_bytes([*every_table(evaluations, focus), every_error(evaluations)])
    if suffix == ".tex":  # Without the error list, which would run to many pages.
        title = f"Coreference on {evaluations[0].gold.label}"
        return latex_document(title, every_table(evaluations, focus)).encode("utf-8", "replace")
    if suffix == ".zip":
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in csv_files(evaluations, focus).items():
                archive.writestr(name, data)
        return out.getvalue()
    return report_html(evaluations, slots, focus).encode("utf-8", "replace")


def csv_files(evaluations: Exported, focus: Focus = NO_FOCUS) -> dict[str, bytes]:
    tables = [*every_table(evaluations, focus), every_error(evaluations)]
    stems = distinct((file_stem(table.name or table.title, 100) for table in tables), 100)
    return {f"{stem}.csv": csv_bytes(table) for stem, table in zip(stems, tables, strict=True)}


def check_target(path: Path, *, overwrite: bool) -> None:
    """Raise what `export` would for this path, before any work is done."""
    try:
        is_folder, exists = path.is_dir(), path.exists()
        taken = any(path.glob("*.csv")) if is_folder else exists
    except OSError as error:
        raise CorefscopeError(f"Cannot write {path}: {error.strerror or error}.") from error
    is_file = path.suffix.lower() in SUFFIXES
    if is_file and is_folder:
        raise CorefscopeError(f"{path} is a folder. Choose another name for the file.")
    if not is_file and not is_folder and (path.suffix or exists):
        raise CorefscopeError(
            f"Cannot tell what to write to {path}. End its name in .html (a report), .xlsx (a "
            "workbook), .tex (LaTeX) or .zip (CSV files), or name a folder for CSV files."
        )
    if taken and not overwrite:
        what = "holds CSV files" if is_folder else "exists"
        raise CorefscopeError(
            f"{path} {what} already.", "Choose another name, or pass --overwrite."
        )


def export(
    evaluations: Exported,
    path: str | PathLike[str],
    *,
    overwrite: bool = False,
    focus: Focus = NO_FOCUS,
) -> list[Path]:
    """Write the format that the suffix names, or CSV files to a folder. Returns what it wrote."""
    target = Path(path)
    check_target(target, overwrite=overwrite)
    if target.suffix.lower() in SUFFIXES:
        files = {target: whole_file(evaluations, target.suffix.lower(), focus=focus)}
    else:
        files = {target / name: data for name, data in csv_files(evaluations, focus).items()}
    for file, data in files.items():
        write_output(file, data)
    return list(files)
