"""Where a table starts, under any title rows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fitsheet.tables.cells import Row, fold, quote
from fitsheet.tables.numbers import is_missing, is_number, numeric_columns

# Units, and readings such as <0.1, are words but not names.
_UNIT = re.compile(
    r"[<>≤≥~≈].*|[(\[].*[)\]]|units?|%|°.?|[kcmµμ]?[mglsw][23²³]?(?:/\w+)?|min|h|years|days|eur|usd|dkk|[€$£]"
)


@dataclass(frozen=True)
class Start:
    """The positions of the header, if there is one, and of the first row of the body."""

    header: int | None
    body: int
    notes: tuple[str, ...] = ()


def best_row(rows: Sequence[Row], score: Callable[[Row], int]) -> int | None:
    """The first row with the most known headings, if any has one."""
    scores = [score(row) for row in rows]
    return scores.index(max(scores)) if max(scores) > 0 else None


def above_numbers(rows: Sequence[Row], names: Sequence[str] = ()) -> Start:
    """The header of a table of numbers: the row with the given `names`, or else the words just above the numbers."""
    width = Counter(map(len, rows[len(rows) // 2 :])).most_common(1)[0][0]
    full = [row for row in rows if len(row) == width]
    # The lower half speaks for a table that is shorter than its title rows.
    columns = sorted({*numeric_columns(full), *numeric_columns(full[len(full) // 2 :])})
    first = _first_numbers(rows, columns, width)
    wanted = {fold(name) for name in names or ("x", "y")}
    named = [at for at, row in enumerate(rows[: first + 1]) if wanted <= set(map(fold, row))]
    wordy = [at for at, row in enumerate(rows[:first]) if _is_wordy(row, columns)]
    if not named and not wordy:
        return _without_header(rows, columns, first)
    header = (named or wordy)[-1]
    if not named and header - 1 in wordy and _is_units(rows[header], columns):
        header -= 1
    if header + 1 in wordy:
        return Start(
            header, header + 2, (f"Left out the words under the header: {quote(' '.join(rows[header + 1]))}.",)
        )
    return Start(header, header + 1)


def _cells(row: Row, columns: list[int]) -> list[str]:
    return [row[column] for column in columns if column < len(row) and not is_missing(row[column])]


def _first_numbers(rows: Sequence[Row], columns: list[int], width: int) -> int:
    def is_data(row: Row) -> bool:
        # A longer row of nothing but numbers is data with a fault, which must be reported and not skipped.
        fits = len(row) == width or all(is_number(cell) or is_missing(cell) for cell in row)
        return fits and sum(map(is_number, _cells(row, columns))) >= min(2, len(columns))

    return next((at for at, row in enumerate(rows) if is_data(row)), 0)


def _is_wordy(row: Row, columns: list[int]) -> bool:
    words = sum(not is_number(cell) for cell in _cells(row, columns))
    has_numbers = words < len(_cells(row, columns))
    return words > len(columns) / 2 if has_numbers else words >= max(1, min(2, len(columns) - 1))


def _is_units(row: Row, columns: list[int]) -> bool:
    return all(_UNIT.fullmatch(cell.strip().lower()) for cell in _cells(row, columns))


def _without_header(rows: Sequence[Row], columns: list[int], first: int) -> Start:
    if not columns:
        return Start(0, 1)
    years = [[bool(re.fullmatch(r"\s*(19|20)\d\d\s*", cell)) for cell in _cells(row, columns)] for row in rows[first:]]
    if len(years) > 1 and len(years[0]) > 1 and all(years[0]) and not any(years[1]):
        return Start(first, first + 1)
    body = next((at for at, row in enumerate(rows) if any(map(is_number, _cells(row, columns)))), 0)
    return Start(None, body, (f"No header was found, so the data start at {quote(' '.join(rows[body]))}.",))
