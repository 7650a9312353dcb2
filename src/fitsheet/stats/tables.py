"""The statistical tables, as operations: exact values, and the range that printed tables give."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from fitsheet.working.operations import OPERATIONS, Operation, corners
from fitsheet.working.rounding import BINARY_NOISE, Interval, Rounding, hull, with_rounded
from fitsheet.working.terms import Array, Term, apply

# Every printed table has all the rows to 30, and then at least these.
LAST_FULL_ROW = 30
LAST_ROW = 120
SPARSE_ROWS = (30, 40, 60, LAST_ROW, 10**9)


def _by_distinct(function: Callable[..., Any]) -> Callable[[Array, Array], Array]:
    """Quantiles are slow, and a batch asks for the same few again and again."""

    def lookup(area: Array, df: Array) -> Array:
        pairs = np.asarray(area + 1j * df)
        distinct, where = np.unique(pairs, return_inverse=True)
        return np.asarray(function(distinct.real, distinct.imag)[where].reshape(pairs.shape))

    return lookup


t_quantile = _by_distinct(lambda area, df: -special.stdtrit(df, area))


def z_quantile(area: Array) -> Array:
    return np.asarray(-special.ndtri(area))


def _f_quantile(area: Array, top: Array, bottom: Array) -> Array:
    return np.asarray(special.fdtri(top, bottom, 1 - area))


def _neighbours(df: Array) -> Interval:
    """The rows on either side of `df` where tables skip it. The larger row comes first, as its value is smaller."""
    rows = np.array(SPARSE_ROWS, dtype=float)
    skipped = df > LAST_FULL_ROW
    above, below = rows[np.searchsorted(rows, df)], rows[np.searchsorted(rows, df, side="right") - 1]
    return np.where(skipped, above, df), np.where(skipped, below, df)


def _as_printed(rounding: Rounding, interval: Interval) -> Interval:
    """From a table with three or four decimals, or from a calculator."""
    return hull(with_rounded(interval, 3, 4), rounding.after_operation(interval))


def _t_range(rounding: Rounding, area: Interval, df: Interval) -> Interval:
    low, high = (t_quantile(area[0], row) for row in _neighbours(df[0]))
    return with_rounded(_as_printed(rounding, (low, high)), 3 - rounding.table_shortfall)


def _z_range(rounding: Rounding, area: Interval) -> Interval:
    # Read backwards from a table of Φ, 1.645 may come out as either of 1.64 and 1.65.
    z = z_quantile(area[0])
    return hull(_as_printed(rounding, (z, z)), (np.round(z - 0.002, 2), np.round(z + 0.002, 2)))


def _f_range(rounding: Rounding, area: Interval, top: Interval, bottom: Interval) -> Interval:
    low, high = (_f_quantile(area[0], top[0], row) for row in _neighbours(bottom[0]))
    return with_rounded(_as_printed(rounding, (low, high)), 2)


def _probability(function: Callable[..., Any], latex: str, exact: tuple[int, ...] = ()) -> Operation:
    def bounds(rounding: Rounding, point: Interval, *rows: Interval) -> Interval:
        low, high = rounding.after_operation(corners(lambda at: function(at, *(row[0] for row in rows)), point))
        # A far tail that is worked as 1 minus the rest keeps only the digits that the rest had.
        return with_rounded((low, high + BINARY_NOISE), 4)

    return Operation(function, latex, bounds=bounds, exact=exact)


OPERATIONS.update(
    t_upper=Operation(t_quantile, "t_{#2;#1}", bounds=_t_range, exact=(0, 1)),
    z_upper=Operation(z_quantile, "z_{#1}", bounds=_z_range, exact=(0,)),
    f_upper=Operation(_f_quantile, "F_{#2;#3;#1}", bounds=_f_range, exact=(0, 1, 2)),
    normal_cdf=_probability(special.ndtr, r"\Phi\left(#1\right)"),
    t_tail=_probability(lambda t, df: special.stdtr(df, -t), r"P\left(t_{#2} > #1\right)", (1,)),
    f_tail=_probability(lambda f, df: special.fdtrc(1, df, np.maximum(f, 0)), r"P\left(F_{1;#2} > #1\right)", (1,)),
)


def t_upper(area: Term | float, df: Term | float) -> Term:
    """The t value with `area` above it."""
    return apply("t_upper", area, df)


def z_upper(area: Term | float) -> Term:
    """The standard normal value with `area` above it."""
    return apply("z_upper", area)


def f_upper(area: Term | float, top: Term | float, bottom: Term | float) -> Term:
    return apply("f_upper", area, top, bottom)


def normal_cdf(z: Term) -> Term:
    """Φ(z), from a table that holds z to two decimals."""
    return apply("normal_cdf", apply("tabled", z))


def t_tail(t: Term, df: Term) -> Term:
    return apply("t_tail", t, df)


def f_tail(f: Term, df: Term) -> Term:
    """The area above `f` with 1 and `df` degrees of freedom."""
    return apply("f_tail", f, df)
