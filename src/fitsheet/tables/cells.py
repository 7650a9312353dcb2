"""What all table files have in common: cells are text, a grid is rows of them, and both have limits."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fitsheet.errors import DataError
from fitsheet.limits import MAX_CELL_CHARACTERS, MAX_TABLE_CELLS, MAX_TABLE_COLUMNS, MAX_TABLE_ROWS

Row = tuple[str, ...]


class StoredNumber(str):
    """A cell that a workbook holds as a number. Its point is a decimal point, whatever the file's language."""

    __slots__ = ()


class StoredThousands(StoredNumber):
    """A whole number shown with one thousands mark, which is what a spreadsheet makes of a typed `1,234`."""

    __slots__ = ()


class StoredDate(str):
    """A cell that a workbook holds as a date or a time, in ISO form."""

    __slots__ = ()


@dataclass
class Grid:
    """A file's rows, empty ones included, so that `rows[0]` is the spreadsheet's row 1."""

    rows: list[Row]
    separator: str = ""
    quoted: bool = False
    notes: list[str] = field(default_factory=list)


def clean(cell: str) -> str:
    """A name or an id without stray spaces and invisible marks, and with its accents composed."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\u200e\u200f\u202a-\u202e\ufeff]", "", cell)).split())


def fold(cell: str) -> str:
    """A heading reduced to its letters and digits, for comparing: `E-mail:` is `email`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", cell[:300]).casefold()))


def column_letter(index: int) -> str:
    """The spreadsheet's name for a column: 0 is A and 26 is AA."""
    before, last = divmod(index, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)


def quote(cell: str) -> str:
    """A cell, short and printable, for a message."""
    text = "".join(character if character.isprintable() else " " for character in cell[:61]).strip()
    return f'"{text[:60]}..."' if len(cell) > 60 else f'"{text}"'


def listed(items: Sequence[object], most: int = 10) -> str:
    """The first few items, for a message."""
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def rows_named(numbers: Sequence[int]) -> str:
    """`row 3` or `rows 3, 7`."""
    return ("row " if len(numbers) == 1 else "rows ") + listed(numbers)


def check_size(path: Path, rows: int, columns: int) -> None:
    """Refuse a table that is past the limits."""
    for count, limit, what in (
        (rows, MAX_TABLE_ROWS, "rows"),
        (columns, MAX_TABLE_COLUMNS, "columns"),
        (rows * columns, MAX_TABLE_CELLS, "cells"),
    ):
        if count > limit:
            raise DataError(f"{path} spans more than {limit:,} {what}. Save only the rows and columns that you need.")


def long_cell(path: Path, row: int) -> DataError:
    """The refusal of a cell that is past the limit."""
    return DataError(
        f"{path}, row {row}: a cell has more than {MAX_CELL_CHARACTERS:,} characters. "
        "Shorten it, or close the quotation mark that it opens."
    )
