"""The figures that are measured from a sample itself, by centring, so that they hold at any scale."""

import numpy as np

from fitsheet.working.terms import Array

SUMS = ("n", "sum_x", "sum_y", "sum_xx", "sum_yy", "sum_xy")
# These have steps too, which a solution prints and the ranges follow.
CENTRED = ("mean_x", "mean_y", "s_xx", "s_yy", "s_xy")


def measure(x: Array, y: Array) -> dict[str, Array]:
    """Measure each row of `x` and `y`. A sample shorter than the row is padded with NaN."""
    present = ~np.isnan(x)
    n = present.sum(axis=-1).astype(float)
    x, y = np.where(present, x, 0), np.where(present, y, 0)
    (mean_x, dx), (mean_y, dy) = _centre(x, n, present), _centre(y, n, present)
    s_xx, s_yy, s_xy = _dot(dx, dx), _dot(dy, dy), _dot(dx, dy)
    with np.errstate(all="ignore"):
        slope = (s_xy / s_xx)[..., None]
        residuals = dy - slope * dx
        noise = n * (1e-15 * (np.abs(y) + np.abs(slope * x)).max(axis=-1)) ** 2
    sse = _dot(residuals, residuals)
    sums = (n, x.sum(axis=-1), y.sum(axis=-1), _dot(x, x), _dot(y, y), _dot(x, y))
    centred = (mean_x, mean_y, s_xx, s_yy, np.where(np.abs(s_xy) > 1e-14 * np.sqrt(s_xx * s_yy), s_xy, 0.0))
    return dict(zip((*SUMS, *CENTRED), (*sums, *centred), strict=True)) | {
        "sse": np.where(sse > noise, sse, 0.0),
        "x_min": np.where(present, x, np.inf).min(axis=-1),
        "x_max": np.where(present, x, -np.inf).max(axis=-1),
    }


def _centre(values: Array, n: Array, present: Array) -> tuple[Array, Array]:
    # Starting from the first value makes equal values centre to exactly zero.
    shifted = np.where(present, values - values[..., :1], 0)
    offset = shifted.sum(axis=-1) / n
    mean = values[..., 0] + offset
    return np.where(np.abs(mean) > 1e-14 * np.abs(offset), mean, 0.0), np.where(present, shifted - offset[..., None], 0)


def _dot(a: Array, b: Array) -> Array:
    return np.asarray((a * b).sum(axis=-1))


def degeneracies(values: dict[str, Array]) -> dict[str, Array]:
    """For each way in which figures leave nothing to estimate, where they do."""
    causes = {
        "s_xx": "all x are equal, so no line can be fitted",
        "s_yy": "all y are equal, so there is no variation to explain",
        "sse": "the fit is perfect (SSE is not above 0), so no error is left to estimate",
    }
    found = {cause: values[name] <= 0 for name, cause in causes.items() if name in values}
    if "r" in values:
        found["|rho| is not below 1, so the covariance matrix is not positive definite"] = abs(values["r"]) >= 1 - 1e-14
    return found
