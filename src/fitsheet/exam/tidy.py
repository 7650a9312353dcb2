"""Moves a drawn sample a little, so that its means are whole numbers and its slope is short."""

from math import floor, gcd, log10

import numpy as np

from fitsheet.working.terms import Array

UNTIDY = (
    "no sample near the drawn one has whole-number means and a short slope. "
    "Use values of x whose mean can be whole and units in which the spreads exceed 1, or drop `tidy`"
)


def tidy_rows(x: Array, y: Array, decimals: tuple[int, int], move_x: bool) -> Array:
    """Tidy each row in place. Returns the rows where that could not be done."""
    failed = np.ones(len(x), bool)
    scale_x, scale_y = (10**digits for digits in decimals)
    for row, present in enumerate(~np.isnan(x) & (np.abs(x * scale_x) < 1e6) & (np.abs(y * scale_y) < 1e6)):
        if not present.any() or (present != ~np.isnan(x[row])).any():
            continue
        xs, ys = (
            np.rint(values[row, present] * scale).astype(np.int64) for values, scale in ((x, scale_x), (y, scale_y))
        )
        if _centre(xs, scale_x, move_x) and _centre(ys, scale_y, True) and _tilt(xs - xs.sum() // len(xs), ys):
            x[row, present], y[row, present], failed[row] = xs / scale_x, ys / scale_y, False
    return failed


def _centre(counts: Array, scale: int, may_move: bool) -> bool:
    """Spread over the values what their mean lacks to be whole."""
    n = len(counts)
    lack = round(counts.mean() / scale) * scale * n - int(counts.sum())
    if lack and (not may_move or abs(lack) / n > counts.std()):
        return False
    counts += lack // n
    counts[: lack % n] += 1
    return True


def _tilt(deviations: Array, ys: Array) -> bool:
    """Move units of y from one point to another until the slope has at most two significant digits."""
    s_xx, s_xy, spacing = int(deviations @ deviations), int(deviations @ ys), int(np.gcd.reduce(np.diff(deviations)))
    if not s_xx or not s_xy:
        return False
    power = floor(log10(abs(s_xy) / s_xx)) - 1
    top, bottom = s_xx * 10 ** max(power, 0), 10 ** max(-power, 0)
    # A move changes Sxy by a multiple of the spacing of x, so only every so many short slopes can be reached.
    every = spacing * bottom // gcd(top, spacing * bottom)
    if every > 10:
        return False
    gap = round(s_xy * bottom / top / every) * every * top // bottom - s_xy
    few = np.unique(deviations, return_index=True)[1]
    few = few[:: 1 + len(few) // 40]
    gains = deviations[few, None] - deviations[few]
    whole, rest = divmod(abs(gap), s_xx)
    ys += np.sign(gap) * whole * deviations
    gap = int(np.sign(gap)) * rest
    moved = np.zeros(len(few))
    for _ in range(60 * len(few)):
        if not gap:
            return True
        # Among the moves that bring the gap down, prefer points that have moved least.
        left = np.abs(gap - gains)
        cost = np.where(left < abs(gap), moved[:, None] + moved + left / abs(gap), np.inf)
        if np.isinf(cost).all():
            return False
        up, down = np.unravel_index(np.where(left == 0, -1, cost).argmin(), cost.shape)
        ys[few[up]] += 1
        ys[few[down]] -= 1
        moved[[up, down]] += 1 / np.maximum(np.abs(deviations[few[[up, down]]]), 1)
        gap -= int(gains[up, down])
    return False
