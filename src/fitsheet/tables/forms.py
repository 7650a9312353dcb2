"""What is particular to exports from Google Forms and Microsoft Forms: their own columns, and the time of a row."""

import re
from collections.abc import Sequence

from fitsheet.tables.cells import fold
from fitsheet.tables.read import Table

_TIMESTAMP = frozenset(map(fold, ["Timestamp", "Χρονική σήμανση", "Tidsstempel"]))
_START_TIME = frozenset(map(fold, ["Start time", "Ώρα έναρξης", "Starttidspunkt"]))
_TIME = re.compile(r"(\d{1,4})[-/.](\d\d?)[-/.](\d{1,4})[ T,]+(\d\d?)[:.](\d\d)(?:[:.](\d\d))?(.*)", re.DOTALL)
_AFTERNOON, _MORNING = re.compile(r"p\.?m|μ\.?μ", re.IGNORECASE), re.compile(r"a\.?m|π\.?μ", re.IGNORECASE)


def time_column(table: Table) -> int | None:
    """The column of submission times: the first for Google, the third for Microsoft, none for a plain table."""

    def holds_times(column: int) -> bool:
        return bool(table.rows) and all(_TIME.fullmatch(row[column].strip()) for row in table.rows)

    header = [fold(heading) for heading in table.header]
    if header[0] in _TIMESTAMP or holds_times(0):
        return 0
    if len(header) > 2 and (header[1] in _START_TIME or (holds_times(1) and holds_times(2))):
        return 2
    return None


def quiz_columns(header: Sequence[str]) -> set[int]:
    """The columns that a quiz adds to a question `Q`, in any language: `Q [Score]`, `Points - Q` and the like."""
    titles = set(header)
    return {
        at
        for at, heading in enumerate(header)
        if (match := re.fullmatch(r"(.+) \[[^\[\]\d]+\]", heading) or re.fullmatch(r"\D+? [-–] (.+)", heading))
        and match[1] in titles
    }


def in_order_of_time(times: Sequence[str]) -> list[int]:
    """The positions from the earliest to the latest; the file's order if the times cannot settle it."""
    matches = [match for time in times if (match := _TIME.fullmatch(time.strip()))]
    in_file = list(range(len(times)))
    if len(matches) < len(times):
        return in_file
    orders = []
    for day_first in (True, False):
        moments = [_moment(match, day_first) for match in matches]
        if all(month <= 12 for _, month, *_ in moments):
            orders.append(sorted(in_file, key=moments.__getitem__))
    return orders[0] if orders and orders[0] == orders[-1] else in_file


def _moment(match: re.Match[str], day_first: bool) -> tuple[int, ...]:
    first, second, third, hour, minute, seconds = (int(part) for part in match.groups("0")[:6])
    if _AFTERNOON.search(match[7]):
        hour = hour % 12 + 12
    elif _MORNING.search(match[7]):
        hour %= 12
    if len(match[1]) == 4:
        return first, second, third, hour, minute, seconds
    return third, *((second, first) if day_first else (first, second)), hour, minute, seconds
