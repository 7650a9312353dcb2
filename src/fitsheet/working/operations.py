"""What a formula may do. Each operation gives its value, its range over intervals and its LaTeX."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce
from typing import Any

import numpy as np

from fitsheet.working.rounding import Interval, Rounding, with_rounded
from fitsheet.working.terms import Array, Term, apply


class Binding(IntEnum):
    """How tightly printed mathematics holds together, which decides where brackets go."""

    ANY = 0
    SUM = 1
    NEGATIVE = 2
    PRODUCT = 3
    FRACTION = 4
    ATOM = 5


@dataclass(frozen=True)
class Operation:
    value: Callable[..., Any]
    # `#1` and `#2` stand for the arguments. Empty for an operation that no solution prints.
    latex: str = ""
    binding: Binding = Binding.ATOM
    brackets_below: tuple[Binding, ...] = ()
    # Called with the rounding and an interval an argument. Left out, the operation is monotonic and is rounded.
    bounds: Callable[..., Interval] | None = None
    # Arguments that pick a table's row or column: exact, and printed as one number.
    exact: tuple[int, ...] = ()

    def range(self, rounding: Rounding, *arguments: Interval) -> Interval:
        if self.bounds:
            return self.bounds(rounding, *arguments)
        return rounding.after_operation(corners(self.value, *arguments))


def corners(function: Callable[..., Any], first: Interval, second: Interval | None = None) -> Interval:
    """The range of a function that is monotonic in each argument."""
    values = [function(a, b) for a in first for b in second] if second else [function(a) for a in first]
    return reduce(np.minimum, values), reduce(np.maximum, values)


def _add(a: Array, b: Array) -> Array:
    total = a + b
    # What is left when equal numbers cancel is binary noise, and would print as 3.6e-15.
    return np.asarray(total * (abs(total) > 1e-14 * abs(a)) + 0.0)


def _magnitude(interval: Interval) -> Interval:
    low, high = interval
    return np.maximum(np.maximum(low, -high), 0), np.maximum(-low, high)


def _quotient(rounding: Rounding, top: Interval, bottom: Interval) -> Interval:
    low, high = rounding.after_operation(corners(np.divide, top, bottom))
    undefined = bottom[0] * bottom[1] <= 0
    return np.where(undefined, np.nan, low), np.where(undefined, np.nan, high)


def _root(rounding: Rounding, interval: Interval) -> Interval:
    return rounding.after_operation((np.sqrt(np.maximum(interval[0], 0)), np.sqrt(interval[1])))


def _slack(rounding: Rounding, interval: Interval) -> Interval:
    slack = rounding.unit(_magnitude(interval)[1]) / 2
    return -slack, slack


def _error(rounding: Rounding, interval: Interval) -> Interval:
    low, high = rounding.after_operation(interval)
    error = np.minimum(high - low, _slack(rounding, interval)[1])
    return -error, error


_B = Binding
OPERATIONS: dict[str, Operation] = {
    "add": Operation(
        _add, "#1 + #2", _B.SUM, (_B.ANY, _B.PRODUCT), lambda r, a, b: r.after_operation((a[0] + b[0], a[1] + b[1]))
    ),
    "sub": Operation(
        lambda a, b: _add(a, -b),
        "#1 - #2",
        _B.SUM,
        (_B.ANY, _B.PRODUCT),
        lambda r, a, b: r.after_operation((a[0] - b[1], a[1] - b[0])),
    ),
    "mul": Operation(np.multiply, r"#1 \cdot #2", _B.PRODUCT, (_B.NEGATIVE, _B.PRODUCT)),
    "div": Operation(np.divide, r"\frac{#1}{#2}", _B.FRACTION, bounds=_quotient),
    "neg": Operation(np.negative, "-#1", _B.NEGATIVE, (_B.PRODUCT,), lambda _, a: (-a[1], -a[0])),
    "square": Operation(
        np.square, "#1^{2}", _B.FRACTION, (_B.ATOM,), lambda r, a: r.after_operation(corners(np.square, _magnitude(a)))
    ),
    "power": Operation(np.power, "#1^{#2}", _B.FRACTION, (_B.ATOM, _B.ANY)),
    "sqrt": Operation(np.sqrt, r"\sqrt{#1}", _B.FRACTION, bounds=_root),
    "abs": Operation(np.abs, r"\left|#1\right|", bounds=lambda _, a: _magnitude(a)),
    "exp": Operation(np.exp, r"\exp\left(#1\right)", _B.FRACTION),
    "ln": Operation(np.log, r"\ln\left(#1\right)", _B.FRACTION),
    "log10": Operation(np.log10, r"\log_{10}\left(#1\right)", _B.FRACTION),
    "tanh": Operation(np.tanh, r"\tanh\left(#1\right)", _B.FRACTION),
    "sign": Operation(np.sign, r"\operatorname{sgn}\left(#1\right)", bounds=lambda _, a: corners(np.sign, a)),
    "pi": Operation(lambda: np.pi, r"\pi", bounds=lambda r: r.after_operation((np.array(np.pi), np.array(np.pi)))),
    "positive": Operation(lambda a: np.heaviside(a, 0), bounds=lambda _, a: corners(lambda b: np.heaviside(b, 0), a)),
    "tabled": Operation(lambda a: a, "#1", bounds=lambda _, a: with_rounded(a, 2, 3)),
    "error": Operation(np.zeros_like, bounds=_error),
    "slack": Operation(np.zeros_like, bounds=_slack),
}

PI = apply("pi")


def _function(name: str) -> Callable[[Term | float], Term]:
    return lambda argument: apply(name, argument)


sqrt, exp, ln, log10, tanh, sign = map(_function, ("sqrt", "exp", "ln", "log10", "tanh", "sign"))
# 1 where its argument is above 0, else 0: the answer to a yes-or-no question.
positive = _function("positive")
# Its argument, which a printed table holds to two or three decimals.
tabled = _function("tabled")
# Zero, give or take the rounding of its argument: what a long hand calculation adds to its short equivalent.
error = _function("error")
# The same for any number of about that size, such as each term of a sum.
slack = _function("slack")
