"""Numbers as a student would write them."""

from collections.abc import Callable
from decimal import Decimal
from math import floor, log10
from typing import Any

import numpy as np

from fitsheet.text import Numeral
from fitsheet.working.terms import Array

# A calculator shows this many digits more than the rule's decimals.
_DISPLAY_MARGIN = 6


def _places(magnitude: Any, digits: int, smaller: Callable[..., Any], larger: Callable[..., Any]) -> Any:
    shown = min(digits + _DISPLAY_MARGIN, 15)
    return smaller(larger(digits, digits - 1 - magnitude), shown - 1 - magnitude)


def places(value: float, digits: int) -> int:
    """The decimals that give `digits` decimals and `digits` significant digits, as far as a calculator shows them."""
    return int(_places(floor(log10(abs(value))) if value else 0, digits, min, max))


def all_places(values: Array, digits: int) -> Array:
    """`places` of each value."""
    size = np.abs(values)
    return np.asarray(
        _places(
            np.floor(np.log10(np.where((size > 0) & (size < np.inf), size, 1))).astype(int),
            digits,
            np.minimum,
            np.maximum,
        )
    )


def fixed(value: float, decimals: int) -> Numeral:
    """Rounded half away from zero, as by hand, where binary rounding would turn 2.675 into 2.67."""
    nudged = value * (1 + 4e-16)
    if value and (decimals < 0 or abs(value) < 1e-5) and (shown := decimals + floor(log10(abs(value)))) >= 0:
        mantissa, _, exponent = f"{nudged:.{shown}e}".partition("e")
        return Numeral(f"{mantissa}e{int(exponent)}")
    digits = f"{nudged:.{max(decimals, 0)}f}"
    return Numeral(digits if float(digits) else digits.lstrip("-"))


def rounded(value: float, digits: int) -> Numeral:
    """A worked value. It ends in zeros only if they were rounded to."""
    numeral = fixed(value, places(value, digits))
    return _trimmed(numeral.digits) if abs(float(numeral.digits) - value) <= 1e-13 * abs(value) else numeral


def stated(value: float | Decimal) -> Numeral:
    """A given value, in full."""
    if isinstance(value, Decimal):
        return _trimmed(f"{value:f}")
    digits = f"{value + 0.0:.15g}"
    if "e" in digits and 1e-9 < abs(value) < 1:
        return Numeral(f"{Decimal(digits):f}")
    return Numeral(digits)


def _trimmed(digits: str) -> Numeral:
    mantissa, e, exponent = digits.partition("e")
    return Numeral((mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent)


def to_multiple(values: Array, unit: Array | float) -> Array:
    """The nearest multiples of a power of ten, as the floats that their decimals are read as."""
    counts = np.rint(values / unit)
    return np.where(np.less(unit, 1), counts / np.rint(1 / np.minimum(unit, 1)), counts * unit) + 0.0


def power_below(size: Array) -> Array:
    """The largest power of ten that is not above `size`."""
    return np.asarray(10.0 ** np.floor(np.log10(size) + 1e-9))


def decimals_in(values: Array) -> int | None:
    """The fewest decimals that write all the values exactly, if 13 digits are enough."""
    largest = float(np.abs(values).max())
    for decimals in range(16):
        if largest * 10.0**decimals > 1e13 and decimals:
            break
        if np.array_equal(np.round(values[:100], decimals), values[:100]) and np.array_equal(
            np.round(values, decimals), values
        ):
            return decimals
    return None
