"""Reads the tables and values of an exam file, and says where a wrong one is."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import inf
from typing import Any, TypeVar

import msgspec
import numpy as np

from fitsheet.errors import ExamError, suggest
from fitsheet.exam.stream import Stream
from fitsheet.limits import MAX_MAGNITUDE
from fitsheet.working.numerals import decimals_in, power_below
from fitsheet.working.terms import Array

_Table = TypeVar("_Table", bound=msgspec.Struct)
_AT_THE_TOP = ("seed", "language", "course", "date", "instructions", "paper", "variants", "formulas", "tables", "space")
_IN_AN_EXERCISE = ("ask", "story", "scenario", "pick", "show", "tidy", "study", "figure")
_PLAIN_TYPES = {
    "`str`": "text in quotes",
    "`int`": "a whole number",
    "`float`": "a number",
    "`bool`": "true or false",
    "`array`": "a [list]",
    "`object`": "a {table}",
}


@dataclass(frozen=True)
class Place:
    """A file and an exercise, and a field within it."""

    owner: str
    field: str = ""

    def __truediv__(self, name: str) -> "Place":
        return Place(self.owner, f"{self.field}.{name}" if self.field else name)

    def error(self, message: str) -> ExamError:
        return ExamError(f"{self.owner}, {self.field}: {message}" if self.field else f"{self.owner}: {message}")


def table(raw: Any, known: Collection[str], place: Place) -> Mapping[str, Any]:
    if not isinstance(raw, dict):
        raise place.error(f"expected a table with fields such as {', '.join(list(known)[:4])}, not {_shown(raw)}.")
    for name in raw:
        if name not in known:
            raise place.error(f'"{name[:60]}" is not a field here. {_remedy(name, known)}')
    return raw


def _remedy(name: str, known: Collection[str]) -> str:
    # In TOML a line belongs to the [table] above it, however it is indented.
    if name in _AT_THE_TOP:
        return "It belongs at the top of the file, above the first [table] or [[exercise]]."
    if name in _IN_AN_EXERCISE and "ask" not in known:
        return "It belongs right under [[exercise]], above any [exercise.table]."
    return suggest(re.sub("^(?:sigma|std)_", "sd_", re.sub("^mu_", "mean_", name)), known)


def record(kind: type[_Table], raw: Any, place: Place) -> _Table:
    """A table whose fields have plain types."""
    try:
        return msgspec.convert(table(raw, kind.__struct_fields__, place), kind)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$.")
        problem = re.sub(r"`([\w |]+)`", _plain_type, problem).replace("Expected", "expected")
        raise (place / path.rstrip("`")).error(f"{problem}. Correct the value.") from None


def _plain_type(found: re.Match[str]) -> str:
    return " or ".join(_PLAIN_TYPES.get(f"`{name}`", name) for name in found[1].split(" | ") if name != "null")


def _shown(raw: Any) -> str:
    return f'"{raw[:60]}"' if isinstance(raw, str) else str(raw).lower()[:60]


def required(fields: Mapping[str, Any], name: str, place: Place) -> Any:
    if name not in fields:
        raise place.error(f'"{name}" is missing. Add it.')
    return fields[name]


def one_among(fields: Mapping[str, Any], names: Collection[str], place: Place, default: str = "") -> str:
    """The one of these names that the table has."""
    present = [name for name in names if name in fields]
    if len(present) > 1:
        raise place.error(f"{' and '.join(present)} cannot both be given. Keep one.")
    if not present and not default:
        raise place.error(f"{' or '.join(names)} is missing. Add one.")
    return present[0] if present else default


def word(raw: Any, words: Collection[str], place: Place) -> str:
    if not isinstance(raw, str) or raw not in words:
        raise place.error(f"{_shown(raw)} is not known. {suggest(str(raw), words)}")
    return raw


def options(raw: Any, place: Place) -> list[Any]:
    """The values of `{ one_of = [...] }`, or the value itself."""
    if not isinstance(raw, dict):
        return [raw]
    values = required(table(raw, ["one_of"], place), "one_of", place)
    if not isinstance(values, list) or not values:
        raise place.error("one_of needs a list of at least one value, as in { one_of = [1, 2] }.")
    return values


def number(raw: Any, place: Place) -> float:
    if isinstance(raw, bool) or not isinstance(raw, int | float):
        raise place.error(f"expected a number, not {_shown(raw)}. Write it without quotes, with a decimal point.")
    if not abs(raw) <= MAX_MAGNITUDE or 0 < abs(raw) < 1 / MAX_MAGNITUDE:
        raise place.error(
            f"{_shown(raw)} cannot be used. Give 0 or a number from {1 / MAX_MAGNITUDE:g} to {MAX_MAGNITUDE:g} in size."
        )
    return float(raw)


@dataclass(frozen=True)
class Span:
    """A number of the exam file: one of `values`, or `values[0]` plus up to `steps` times `step`."""

    values: tuple[float, ...]
    step: float = 0.0
    steps: int = 0

    @property
    def is_fixed(self) -> bool:
        return not self.steps and len(set(self.values)) == 1

    @property
    def least(self) -> float:
        return min(self.values)

    @property
    def most(self) -> float:
        return round(max(self.values) + self.steps * self.step, self.decimals)

    @property
    def decimals(self) -> int:
        found = [decimals_in(np.array([value])) for value in (*self.values, self.step)]
        return max(15 if decimals is None else decimals for decimals in found)

    def draw(self, stream: Stream, label: str) -> Array:
        if self.steps:
            return np.round(self.values[0] + stream.indices(label, self.steps + 1) * self.step, self.decimals) + 0.0
        return np.array(self.values)[stream.indices(label, len(self.values))]


def span(raw: Any, place: Place, within: tuple[float, float] = (-inf, inf), *, whole: bool = False) -> Span:
    """A number, `{ between = [a, b], step = s }` or `{ one_of = [...] }`, inside an open interval."""
    if (
        isinstance(raw, dict)
        and one_among(table(raw, ["between", "step", "one_of"], place), ["between", "one_of"], place) == "between"
    ):
        found = _between(raw, place, whole)
    else:
        found = Span(tuple(number(value, place) for value in options(raw, place)))
    if whole and found.decimals:
        raise place.error("it must be a whole number.")
    for value in (found.least, found.most):
        if not within[0] < value < within[1]:
            limits = [
                f"{side} {limit:g}" for side, limit in zip(("above", "below"), within, strict=True) if abs(limit) < inf
            ]
            raise place.error(f"{value:g} cannot be used. It must be {' and '.join(limits)}.")
    return found


def _between(raw: Mapping[str, Any], place: Place, whole: bool) -> Span:
    if not isinstance(ends := raw["between"], list) or len(ends) != 2:
        raise place.error("between needs two numbers, as in { between = [1, 5] }.")
    low, high = (number(end, place) for end in ends)
    if low > high:
        raise place.error(f"between starts at {low:g}, above its end {high:g}. Put the smaller first.")
    if "step" in raw:
        step = span(number(raw["step"], place / "step"), place / "step", (0, inf)).least
    else:
        # Some 20 to 200 round values.
        step = 1.0 if whole or low == high else max(float(f"{power_below(np.array((high - low) / 20)):.0e}"), 1e-15)
    if (steps := (high - low) / step + 1e-9) > 2**52:
        raise place.error("the step is too small for this range. Give a larger one.")
    return Span((low,), step, int(steps))
