"""A workbook (xlsx or ods) to rows of text, keeping what the spreadsheet did to each cell."""

import datetime
import io
import zipfile
import zlib
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from fitsheet.errors import DataError
from fitsheet.limits import MAX_TABLE_BYTES
from fitsheet.tables.cells import Grid, StoredDate, StoredNumber, StoredThousands, listed, quote
from fitsheet.tables.formats import Formats, number_formats

_COVER_CELLS = 3
_BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError)
_BAD_CONTENT = (CalamineError, ExpatError, LookupError, ValueError, ArithmeticError)


def split_workbook(path: Path, data: bytes) -> Grid:
    """The rows of the first visible sheet that is more than a cover."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_TABLE_BYTES:
                raise DataError(f"{path} unpacks to more than {MAX_TABLE_BYTES:,} bytes. Save the one sheet as CSV.")
            formats = number_formats(path, archive)
        return _first_sheet(path, CalamineWorkbook.from_filelike(io.BytesIO(data)), formats)
    except DataError:
        raise
    except (*_BAD_ARCHIVE, *_BAD_CONTENT):
        raise DataError(
            f"{path} is not a readable workbook: it is damaged, has a password or is another kind of file. "
            "Save it again as .xlsx, .ods or CSV."
        ) from None


def _first_sheet(path: Path, book: CalamineWorkbook, formats: dict[str, Formats]) -> Grid:
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    filled = [name for name in names if sheets[name].height]
    if not filled:
        return Grid([])
    name = next((name for name in filled if sheets[name].height * sheets[name].width > _COVER_CELLS), filled[0])
    cells: Sequence[Sequence[object]] = sheets[name].to_python(skip_empty_area=False, preserve_errors=True)
    shown = formats.get(name, {})
    rows = [
        tuple([_text(cell, shown.get((down, across), "")) for across, cell in enumerate(row)])
        for down, row in enumerate(cells)
    ]
    others = [quote(other) for other in filled if other != name]
    return Grid(rows, notes=[f"Read the sheet {quote(name)} of {path.name}, not {listed(others)}."] if others else [])


def _text(cell: object, number_format: str) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        return _number(cell, number_format)
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime.timedelta):
        return StoredDate(f"{cell // datetime.timedelta(hours=1)}:{cell.seconds // 60 % 60:02}:{cell.seconds % 60:02}")
    return StoredDate(cell)


def _number(value: float, number_format: str) -> str:
    digits = repr(value).removesuffix(".0")
    if "%" in number_format:
        return StoredNumber(f"{Decimal(digits).scaleb(2):f}%")
    if number_format.startswith("00") and digits.isdigit():
        return StoredNumber(digits.zfill(len(number_format)))
    if number_format == "#,##0" and digits.lstrip("-").isdigit() and abs(value) < 1e6:
        return StoredThousands(digits)
    return StoredNumber(digits)
