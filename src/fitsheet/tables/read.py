"""The one table reader, for data, rosters and responses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from fitsheet.errors import DataError
from fitsheet.limits import MAX_CELL_CHARACTERS, MAX_TABLE_BYTES
from fitsheet.tables.cells import Grid, Row, check_size, clean, column_letter, long_cell, quote
from fitsheet.tables.delimited import split_text
from fitsheet.tables.header import Start, above_numbers

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1253")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HEAD_ROWS = 400


@dataclass(frozen=True)
class Table:
    """The rows under a header, all of one width, without the empty ones.

    `header` holds empty names when the file has none. `row_numbers` are the rows' numbers in a spreadsheet.
    `separator` is empty for a workbook or a single column.
    """

    path: Path
    header: Row
    rows: list[Row]
    row_numbers: list[int]
    titles: list[Row]
    separator: str
    notes: list[str]

    def column(self, index: int) -> list[str]:
        """A column's cells, from the top."""
        return [row[index] for row in self.rows]

    def name(self, index: int) -> str:
        """A column's heading, or else its letter."""
        return self.header[index] or column_letter(index)

    def error(self, row: int, column: int, problem: str) -> DataError:
        """An error that names the file, row, column and value of `rows[row][column]`."""
        place = f"{self.path}, row {self.row_numbers[row]}, column {quote(self.name(column))}"
        return DataError(f"{place}: {quote(self.rows[row][column])} {problem}")


def read_text(path: Path, max_bytes: int) -> str:
    """A text file in UTF-8, UTF-16, or the Windows Western or Greek encoding."""
    return _decode(path, _read_bytes(path, max_bytes))


def read_table(path: Path, find_start: Callable[[Sequence[Row]], Start] = above_numbers) -> Table:
    """A CSV, text, xlsx or ods file. `find_start` sees the first rows that are not empty, and finds the header."""
    grid = _read_grid(path)
    numbers = _filled(path, grid.rows)
    if not numbers:
        raise DataError(f"{path} is empty. Export or save the table again.")
    rows = [grid.rows[number - 1] for number in numbers]
    start = find_start(rows[:_HEAD_ROWS])
    body, numbers, width = rows[start.body :], numbers[start.body :], max(map(len, rows[start.body :]), default=0)
    header = ("",) * width if start.header is None else _aligned(tuple(map(clean, rows[start.header])), body, grid)
    check_size(path, len(body), max(width, len(header)))
    if set(map(len, body)) != {len(header)}:
        body = [_fit(path, number, row, len(header), grid) for number, row in zip(numbers, body, strict=True)]
    titles = [row for at, row in enumerate(rows[: start.body]) if at != start.header]
    return Table(path, header, body, numbers, titles, grid.separator, [*grid.notes, *start.notes])


def _read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = None if path.stat().st_size > max_bytes else file.read(max_bytes + 1)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}. Check the file's name and folder.") from None
    if data is None or len(data) > max_bytes:
        raise DataError(f"{path} is larger than the limit of {max_bytes:,} bytes. Keep only what is needed in it.")
    return data


def _decode(path: Path, data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError:
        raise DataError(f"{path} is not text in an encoding that can be read. Save it as UTF-8.") from None


def _read_grid(path: Path) -> Grid:
    data = _read_bytes(path, MAX_TABLE_BYTES)
    if data.startswith(_OLD_EXCEL):
        raise DataError(f"{path} is an old Excel file or has a password. Save it as .xlsx or CSV, without a password.")
    if data.startswith(_ZIP):
        from fitsheet.tables.workbook import split_workbook

        return split_workbook(path, data)
    return split_text(path, _decode(path, data).replace("\0", ""))


def _filled(path: Path, rows: list[Row]) -> list[int]:
    """The numbers of the rows that hold anything."""
    numbers = []
    for number, row in enumerate(rows, 1):
        text = "".join(row)
        if len(text) > MAX_CELL_CHARACTERS and max(map(len, row)) > MAX_CELL_CHARACTERS:
            raise long_cell(path, number)
        if text.strip() and not text.startswith("```"):
            numbers.append(number)
    return numbers


def _aligned(header: Row, body: list[Row], grid: Grid) -> Row:
    """The header over its own columns: R leaves out the heading of its row names, and `Data:` or `#` may lead."""
    widths = {len(row) for row in body[:_HEAD_ROWS]}
    as_r_writes = grid.quoted or grid.separator in (" ", "\t")
    if widths == {len(header) + 1} and as_r_writes and any(row[-1].strip() for row in body[:_HEAD_ROWS]):
        return ("", *header)
    if widths == {len(header) - 1} and grid.separator == " " and header[0].endswith((":", "#")):
        return header[1:]
    return header


def _fit(path: Path, number: int, row: Row, width: int, grid: Grid) -> Row:
    if "".join(row[width:]).strip():
        raise DataError(
            f"{path}, row {number} has {len(row)} cells but the header has {width}: "
            f"{quote(grid.separator.join(row))}. Name every column, and put quotation marks round any cell "
            "that contains the separator, such as a number with a decimal comma."
        )
    if grid.separator == " " and len(row) < width:
        raise DataError(
            f"{path}, row {number} has {len(row)} values but the table has {width} columns: {quote(' '.join(row))}. "
            "Write NA for a missing value, and put quotation marks round a name that contains a space."
        )
    return row[:width] + ("",) * (width - len(row))
