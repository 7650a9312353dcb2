"""CSV files and workbooks in which text stays text."""

import csv
import datetime
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from fitsheet.errors import OutputError

Cell = str | float | None

_FORMULA = re.compile(r"'*\s*[-=+@]")
_MAX_ROWS, _MAX_COLUMNS = 1_048_576, 16_384
_MEASURED_ROWS = 200
_NARROWEST, _WIDEST = 8, 60
# A fixed date makes equal tables equal files.
_CREATED = datetime.datetime(2000, 1, 1)


def write_csv(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    """UTF-8 with the mark that Excel needs. Text that would run as a formula gets an apostrophe before it."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([_for_csv(cell) for cell in row] for row in rows)


def write_workbook(path: Path, sheets: Mapping[str, Iterable[Sequence[Cell]]], *, text_columns: bool = False) -> None:
    """An xlsx file, written row by row. `text_columns` keeps a spreadsheet from converting what is typed into it."""
    import tempfile

    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": scratch})
            book.set_properties({"created": _CREATED})
            text = {"num_format": "@"} if text_columns else {}
            heading, body = book.add_format({"bold": True, **text}), book.add_format(text) if text else None
            try:
                for name, rows in sheets.items():
                    _write_sheet(path, book.add_worksheet(name), rows, heading, body)
                book.close()
            finally:
                for sheet in book.worksheets():
                    sheet.row_data_fh.close()
    except FileCreateError as error:
        # The OSError inside it, which the output folder explains.
        raise error.args[0] from None


def _for_csv(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) else cell
    return cell if cell is not None and math.isfinite(cell) else None


def _write_sheet(path: Path, sheet: Any, rows: Iterable[Sequence[Cell]], heading: Any, body: Any) -> None:
    widths: dict[int, int] = {}
    for down, row in enumerate(rows):
        if down >= _MAX_ROWS or len(row) > _MAX_COLUMNS:
            raise OutputError(f"{path} needs more rows or columns than a workbook can have. Build fewer variants.")
        style = body if down else heading
        for across, cell in enumerate(row):
            if isinstance(cell, str):
                _write_text(sheet, down, across, cell, style)
            elif cell is not None and math.isfinite(cell):
                sheet.write_number(down, across, cell, style)
            if down < _MEASURED_ROWS:
                widths[across] = max(widths.get(across, _NARROWEST), len(cell) if isinstance(cell, str) else 0)
    for across, width in widths.items():
        sheet.set_column(across, across, min(width, _WIDEST) + 2, body)
    sheet.freeze_panes(1, 0)


def _write_text(sheet: Any, down: int, across: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # The library would pass this on as its own XML.
        sheet.write_rich_string(down, across, text[0], text[1], text[2:], *([style] if style else []))
    elif text:
        sheet.write_string(down, across, text, style)
