"""Where rounding can move a number, as a closed interval."""

from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

import numpy as np

from fitsheet.working.terms import Array

Interval: TypeAlias = tuple[Array, Array]
_DECADES = 10.0 ** np.arange(-24, 1)
# The share by which a few float operations can miss a decimal result.
BINARY_NOISE = 1e-14


def _with_multiples(interval: Interval, low_unit: Array | float, high_unit: Array | float) -> Interval:
    low, high = interval
    # A tie may go either way.
    half = 0.5 + 1e-7
    return np.minimum(low, np.ceil(low / low_unit - half) * low_unit), np.maximum(
        high, np.floor(high / high_unit + half) * high_unit
    )


def hull(first: Interval, second: Interval) -> Interval:
    return np.minimum(first[0], second[0]), np.maximum(first[1], second[1])


def with_rounded(interval: Interval, *decimals: int) -> Interval:
    """The interval and all that it can round to, at any of these numbers of decimals."""
    return reduce(hull, (_with_multiples(interval, 10.0**-places, 10.0**-places) for places in decimals))


def _with_rounded_above(interval: Interval, decimals: int, floor: float) -> Interval:
    low, high = with_rounded(interval, decimals)
    return np.where(np.abs(low) < floor, interval[0], low), np.where(np.abs(high) < floor, interval[1], high)


@dataclass(frozen=True)
class Rounding:
    """A student who keeps at least `decimals` decimals and significant digits, and may round after any key press."""

    decimals: int
    # How many digits fewer than usual the printed tables may have.
    table_shortfall = 0

    def unit(self, value: Array) -> Array:
        """The last place that the rule keeps."""
        return np.asarray(_DECADES[np.searchsorted(_DECADES[:-1], np.abs(value), side="right")] * 10.0**-self.decimals)

    def after_operation(self, interval: Interval) -> Interval:
        low_unit, high_unit = map(self.unit, interval)
        low, high = _with_multiples(interval, low_unit, high_unit)
        # Keeping more digits moves a number less, but perhaps the other way. A calculator ends six digits later.
        display = max(5e-6 * 10.0**-self.decimals, BINARY_NOISE)
        return (
            np.minimum(low, interval[0] - 0.05 * low_unit - display * np.abs(low)),
            np.maximum(high, interval[1] + 0.05 * high_unit + display * np.abs(high)),
        )

    def after_step(self, interval: Interval) -> Interval:
        # Many count only the decimals, which is as good while it leaves all but one of the significant digits.
        return _with_rounded_above(interval, self.decimals, 0.01)


class CoarseRounding(Rounding):
    """A student who keeps one decimal too few, and does not mind significant digits."""

    table_shortfall = 1

    def unit(self, value: Array) -> Array:
        return 10 * super().unit(value)

    def after_operation(self, interval: Interval) -> Interval:
        # Within a formula nobody rounds away all but a digit or two.
        place = 10.0**-self.decimals
        return hull(
            _with_rounded_above(interval, self.decimals - 1, 1000 * place),
            _with_rounded_above(interval, self.decimals, 10 * place),
        )

    def after_step(self, interval: Interval) -> Interval:
        return with_rounded(interval, self.decimals - 1, self.decimals)
