"""Two columns of numbers from a table."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fitsheet.errors import DataError, suggest
from fitsheet.limits import MAX_MAGNITUDE
from fitsheet.tables import numbers
from fitsheet.tables.cells import StoredDate, clean, fold, listed, quote, rows_named
from fitsheet.tables.header import above_numbers
from fitsheet.tables.read import Table, read_table

_HEAD_ROWS = 400
_ROW_NAMES = frozenset(["", "rownames", "unnamed0"])
_SUMMARY = re.compile(r"(grand)?totals?|sums?|means?|average|avg|sd|συνολο|αθροισμα|μεσοσοροσ|ialt|gennemsnit")
_MISSING_CODE = re.compile(r"missing(?: values?| data)?\s*[:=,]?\s*(-?\d{1,9}(?:\.\d{1,9})?)\s*$", re.IGNORECASE)


@dataclass(frozen=True)
class Sample:
    """The complete pairs of a file, and what was chosen or left out on the way."""

    x: NDArray[np.float64]
    y: NDArray[np.float64]
    x_name: str
    y_name: str
    notes: list[str]


def read_sample(path: Path, x: str | None = None, y: str | None = None) -> Sample:
    """The columns named `x` and `y`. Names are not needed if they are x and y, or only two columns hold numbers."""
    table = read_table(path, partial(above_numbers, names=[name for name in (x, y) if name]))
    table = _without_footer(table)
    if not table.rows:
        raise DataError(f"{path} has no rows of numbers under its header. Export or save the table again.")
    numeric = numbers.numeric_columns(table.rows[:: 1 + len(table.rows) // _HEAD_ROWS])
    notes = list(table.notes)
    x_column, y_column = _choose(table, numeric, x, y)
    x_name, y_name = table.name(x_column), table.name(y_column)
    if (x is None and fold(x_name) != "x") or (y is None and fold(y_name) != "y"):
        notes.append(f"Took column {quote(x_name)} as x and column {quote(y_name)} as y.")
    xs, ys = (_values(table, column, numeric, notes) for column in (x_column, y_column))
    missing = np.isnan(xs) | np.isnan(ys)
    if missing.all():
        raise DataError(f"{path} has no row with a number under both {quote(x_name)} and {quote(y_name)}.")
    if left_out := [table.row_numbers[row] for row in np.flatnonzero(missing)]:
        notes.append(f"Left out {len(left_out):,} of {len(xs):,} rows for a missing value: {rows_named(left_out)}.")
    return Sample(xs[~missing], ys[~missing], x_name, y_name, notes)


def _without_footer(table: Table) -> Table:
    """The table without the totals and remarks under it."""
    end = len(table.rows)
    while end > max(1, len(table.rows) - 10) and _is_footer(table, end - 1):
        end -= 1
    if end == len(table.rows):
        return table
    note = f"Left out {rows_named(table.row_numbers[end:])}, from {quote(' '.join(table.rows[end]))}, as a footer."
    return replace(table, rows=table.rows[:end], row_numbers=table.row_numbers[:end], notes=[*table.notes, note])


def _is_footer(table: Table, row: int) -> bool:
    filled = [cell for cell in table.rows[row] if not numbers.is_missing(cell)]
    if filled and _SUMMARY.fullmatch(fold(filled[0])):
        return filled[0] not in table.rows[0]
    return len(filled) == 1 and filled[0] == table.rows[row][0] and not numbers.is_number(filled[0])


def _choose(table: Table, numeric: list[int], x: str | None, y: str | None) -> tuple[int, int]:
    given = [None if name is None else _find(table, name) for name in (x, y)]
    for role, letter in enumerate("xy"):
        if given[role] is None and len(called := _called(table, letter)) == 1 and called[0] not in given:
            given[role] = called[0] if called[0] in numeric else None
    if len(numeric) > 2 and any(table.header) and fold(table.header[0]) in _ROW_NAMES:
        numeric = [column for column in numeric if column]
    free = [column for column in numeric if column not in given]
    if len(free) == given.count(None) or None not in given:
        x_column, y_column = (free.pop(0) if column is None else column for column in given)
        return x_column, y_column
    names = listed([quote(table.name(column)) for column in range(len(table.header))], 40)
    if len(numeric) < 2:
        raise DataError(f"{table.path} needs two columns of numbers and has {len(numeric)}. Its columns are {names}.")
    if len(table.rows) == 2 and not any(table.header) and 0 not in numeric:
        raise DataError(f"{table.path} has its variables in rows. Transpose it, so that each is a column.")
    names = listed([quote(table.name(column)) for column in numeric], 40)
    raise DataError(f"{table.path} has {len(numeric)} columns of numbers: {names}. Name the one for x and for y.")


def _called(table: Table, name: str) -> list[int]:
    """The columns with this name: exactly, or else in any letter case, or else with any punctuation."""
    for form in (clean, lambda text: clean(text).casefold(), fold):
        if found := [at for at in range(len(table.header)) if form(table.name(at)) == form(name) != ""]:
            return found
    return []


def _find(table: Table, name: str) -> int:
    found = _called(table, name)
    if len(found) > 1:
        raise DataError(f"{table.path} has {len(found)} columns called {quote(name)}. Give each a name of its own.")
    if not found:
        known = [table.name(at)[:60] for at in range(len(table.header))]
        raise DataError(f"{table.path} has no column {quote(name)}. {suggest(name, known)}")
    return found[0]


def _values(table: Table, column: int, numeric: list[int], notes: list[str]) -> NDArray[np.float64]:
    cells = table.column(column)
    text = numbers.typed_text(cells)
    mark = _decimal_mark(table, column, text, numeric)
    values = np.array(numbers.to_floats(cells, mark), dtype=np.float64)
    for row in np.flatnonzero(np.abs(values) > MAX_MAGNITUDE)[:1]:
        raise table.error(int(row), column, _problem(cells[row], values[row], mark))
    thousands = "," if mark == "." else "."
    if thousands in text and (row := _first_doubtful(cells, thousands)) is not None:
        notes.append(
            f"Read {quote(cells[row])} as {values[row]:.0f}, as other numbers have {quote(mark)} for decimals."
        )
    if percents := sum("%" in cell for cell in cells) if "%" in text or not table.separator else 0:
        if percents < np.count_nonzero(~np.isnan(values)):
            row = next(at for at, cell in enumerate(cells) if "%" in cell)
            raise table.error(row, column, "is a percentage, but other values in its column are not. Write all alike.")
        notes.append(f"Column {quote(table.name(column))} is in percent: 15% is read as 15.")
    for title in table.titles:
        if code := _MISSING_CODE.search(" ".join(title)[:200]):
            values[values == float(code[1])] = np.nan
    return values


def _first_doubtful(cells: list[str], mark: str) -> int | None:
    return next((row for row, cell in enumerate(cells) if numbers.has_two_meanings(cell, mark)), None)


def _decimal_mark(table: Table, column: int, text: str, numeric: list[int]) -> str:
    """The mark that the column itself proves, or else the one that the other columns prove."""
    marks = numbers.proven_marks(text)
    if marks:
        return min(marks, key=text.find)
    others = (row[at] for row in table.rows[:_HEAD_ROWS] for at in numeric if numbers.is_number(row[at]))
    marks = numbers.proven_marks(numbers.typed_text(others))
    if len(marks) == 1:
        return marks[0]
    cells = table.column(column)
    if "," not in text and re.search(r"\.\d{3}\.", text):
        return ","
    if re.search(r",\d{3},", text):
        return "."
    # Spreadsheets separate with semicolons where a point marks thousands.
    for mark in ",." if table.separator == ";" or marks else ",":
        if mark in text and (row := _first_doubtful(cells, mark)) is not None:
            cell = cells[row].strip()
            raise table.error(
                row,
                column,
                f"may have three decimals or be in the thousands. Write {cell}0 for decimals (one cell is enough), "
                f"or {cell.replace(mark, '')} and the rest without their thousands marks.",
            )
    return "."


def _problem(cell: str, value: float, mark: str) -> str:
    if isinstance(cell, StoredDate):
        return "is a date or a time. If the spreadsheet made it so, format the column as numbers and type it again."
    if np.isfinite(value):
        return f"is larger than the limit of {MAX_MAGNITUDE:.0e}. Use a larger unit."
    if numbers.is_number(cell):
        return f"is not a number with {quote(mark)} for decimals, as the others are. Write them all alike."
    return "is not a number. Correct it, or write NA if the value is missing."
