"""The numbers in a table's columns, with either decimal mark. Stricter than a typed answer: each has one meaning."""

import math
import re
from collections.abc import Iterable, Sequence

from fitsheet.tables.cells import Row, StoredNumber

_MISSING = frozenset(["", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", ".", "..", "-", "–", "—", "?"])
_GAPS = " \u00a0\u202f\u2009'’"
_SHAPE = re.compile(rf"[-+−–]?[€$£]?\s?[.,]?\d[\d.,{_GAPS}]*(?:[eE][-+−]?\d+)?\s?[%€$£]?")
_DATE = re.compile(r"\d\d?\.\d\d?\.\d+")
_WITH_POINT = re.compile(
    rf"([-+]?)[€$£]?\s?([1-9]\d{{0,2}}(?:[,{_GAPS}]\d{{3}})+|\d*)(\.\d*)?([eE][-+]?\d+)?\s?[%€$£]?"
)
_EITHER_MARK = re.compile(r"\D{0,3}[1-9]\d{0,2}[.,]\d{3}\s?[%€$£]?")
# A mark is surely decimal unless it has one to three digits before it and exactly three after, or comes twice.
_PROOF = {
    mark: re.compile(
        rf"\{mark}(?=\d)(?<![.,]\d\{mark})(?<![.,]\d\d\{mark})"
        rf"(?:(?!\d{{3}}(?![\deE]))(?!\d+[.,])|(?<!\d\{mark})|(?<=\D0\{mark})|(?<=\d{{4}}\{mark})"
        rf"|(?<=\d[{other}{_GAPS}]\d{{3}}\{mark}))"
    )
    for mark, other in (".,", ",.")
}
_TO_POINT = {
    ".": str.maketrans("−–", "--"),
    ",": str.maketrans("−–,.", "--.,"),
}


def is_missing(cell: str) -> bool:
    """Whether a cell says that there is no value."""
    return cell.strip().lower() in _MISSING


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number, with whichever marks."""
    cell = cell.strip()
    return len(cell) < 100 and bool(_SHAPE.fullmatch(cell)) and not _DATE.fullmatch(cell)


def numeric_columns(rows: Sequence[Row]) -> list[int]:
    """The columns in which at least half of the values are numbers. A stray word in one is reported later."""
    columns = [[cell for cell in column if not is_missing(cell)] for column in zip(*rows, strict=False)]
    return [at for at, cells in enumerate(columns) if cells and 2 * sum(map(is_number, cells)) >= len(cells)]


def typed_text(cells: Iterable[str]) -> str:
    """The cells whose marks are open to question, one a line."""
    return "\n" + "\n".join([cell for cell in cells if type(cell) is not StoredNumber])


def proven_marks(text: str) -> list[str]:
    """The decimal marks that some number in `typed_text` shows beyond doubt, as `2,5` does and `1,234` does not."""
    return [mark for mark, proof in _PROOF.items() if proof.search(text)]


def has_two_meanings(cell: str, mark: str) -> bool:
    """Whether `mark` in this cell could part either decimals or thousands."""
    return mark in cell and not isinstance(cell, StoredNumber) and bool(_EITHER_MARK.fullmatch(cell.strip()))


def to_floats(cells: Iterable[str], mark: str) -> list[float]:
    """The values under a decimal mark: NaN where one is missing, and infinity where a cell is not a number."""
    values = []
    for cell in cells:
        try:
            # Most cells need nothing more, and a million of them must not wait for a pattern.
            if mark == "," and "." not in cell:
                value = float(cell.replace(",", "."))
            elif mark == ".":
                value = float(cell)
            else:
                value = _formatted(cell, mark)
        except ValueError:
            value = _formatted(cell, mark)
        values.append(math.inf if "_" in cell else value)
    return values


def _formatted(cell: str, mark: str) -> float:
    if is_missing(cell):
        return math.nan
    text = cell.strip().translate(_TO_POINT["." if isinstance(cell, StoredNumber) else mark])
    if not is_number(text) or not (match := _WITH_POINT.fullmatch(text)):
        return math.inf
    sign, whole, decimals, exponent = match.groups("")
    return float(sign + "".join(filter(str.isdecimal, whole)) + decimals + exponent)
