"""How a student rounds, reads tables and types."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from random import Random

from scipy import stats

Round = Callable[[float], float]


def to_decimals(value: float, decimals: int) -> float:
    """Half away from zero, as taught at school."""
    return round(float(value) * (1 + 1e-15), decimals)


def unrounded(value: float) -> float:
    return float(value)


@cache
def by_rule(digits: int) -> Round:
    """At least so many decimals and so many significant digits."""
    return lambda value: to_decimals(value, max(digits, digits - 1 - math.floor(math.log10(abs(value) or 1))))


@cache
def decimals_only(decimals: int) -> Round:
    return lambda value: to_decimals(value, decimals)


@cache
def number_type(keep: Round) -> type[float]:
    """Numbers whose every operation is rounded by `keep`."""

    class Rounded(float):
        @classmethod
        def of(cls, value):
            return cls(keep(value))

        def __neg__(self):
            return Rounded(-float(self))

        def __abs__(self):
            return Rounded(abs(float(self)))

    for name in ("add", "sub", "mul", "truediv", "pow"):
        work = getattr(operator, name)
        setattr(Rounded, f"__{name}__", lambda a, b, work=work: Rounded(keep(work(float(a), float(b)))))
        setattr(Rounded, f"__r{name}__", lambda a, b, work=work: Rounded(keep(work(float(b), float(a)))))
    return Rounded


def _key(function: Callable[[float], float]) -> Callable[[float], float]:
    return lambda value: getattr(value, "of", float)(function(value))


sqrt, exp, ln, log10, tanh, atanh = map(_key, (math.sqrt, math.exp, math.log, math.log10, math.tanh, math.atanh))

_ROWS = ((30, 40, 60, 120, 10**8), (30, 35, 40, 45, 50, 60, 70, 80, 90, 100, 120, 1000, 10**8))
_t, _z, _f, _chi2 = (cache(law.isf) for law in (stats.t, stats.norm, stats.f, stats.chi2))
_phi = cache(stats.norm.cdf)


@dataclass(frozen=True)
class Tables:
    """A book of tables, or with no rows a calculator."""

    rows: tuple[int, ...] = ()
    # Where a row is missing: the one before it, or the one after.
    cautious: bool = True
    z_decimals: int = 3

    def _row(self, df: float) -> float:
        if not self.rows or df <= 30:
            return df
        return max(row for row in self.rows if row <= df) if self.cautious else min(r for r in self.rows if r >= df)

    def _printed(self, value: float, decimals: int) -> float:
        return to_decimals(value, decimals) if self.rows else float(value)

    def t(self, area: float, df: float) -> float:
        return self._printed(_t(area, self._row(df)), 3)

    def z(self, area: float) -> float:
        return self._printed(self._printed(_z(area), 3), self.z_decimals)

    def f(self, area: float, top: float, bottom: float) -> float:
        return self._printed(_f(area, top, self._row(bottom)), 2)

    def chi_squared(self, area: float) -> float:
        return self._printed(_chi2(area, 2), self.z_decimals)

    def phi(self, z: float) -> float:
        return self._printed(_phi(to_decimals(z, 2)), 4) if self.rows else math.erfc(-z / math.sqrt(2)) / 2


TYPISTS: tuple[Callable[[str], str], ...] = (
    lambda text: text,
    lambda text: text.replace(".", ","),
    lambda text: text.replace("-", "−"),
    lambda text: text.removeprefix("0") if text.startswith("0.") else text,
    lambda text: f"answer = {text} ",
    lambda text: f"{text} kg",
    lambda text: f"{float(text):.14e}",
)


@dataclass(frozen=True)
class Habits:
    # What is kept after each key press, of each named quantity, and of an answer.
    operation: Round = unrounded
    step: Round = unrounded
    answer: Round = unrounded
    # Whether later work starts from the answers as they were written.
    copies: bool = False
    tables: Tables = Tables()
    typist: Callable[[str], str] = TYPISTS[0]


def some_habits(rng: Random, keep: Round, *, every_operation: bool = True) -> Habits:
    """A student who never keeps less than `keep` does."""
    rounded = rng.choice(("answers", "copies", "steps", "steps", *["operations"] * 2 * every_operation))
    return Habits(
        operation=keep if rounded == "operations" else unrounded,
        step=keep if rounded in ("steps", "operations") else unrounded,
        answer=keep,
        copies=rounded != "answers",
        tables=Tables(rng.choice(((), *_ROWS)), rng.random() < 0.5, rng.choice((2, 3))),
        typist=rng.choice(TYPISTS),
    )
