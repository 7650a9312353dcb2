"""The textbook routes to the quantities that several questions use. A route's parameters name what it needs."""

import math

from students.habits import sqrt


def _about(first, second, first_mean, second_mean):
    return sum((a - first_mean) * (b - second_mean) for a, b in zip(first, second, strict=True))


def _products(first, second):
    return sum(a * b for a, b in zip(first, second, strict=True))


USUAL = {
    "sum_x": [lambda x: sum(x)],
    "sum_y": [lambda y: sum(y)],
    "sum_xx": [lambda x: _products(x, x)],
    "sum_yy": [lambda y: _products(y, y)],
    "sum_xy": [lambda x, y: _products(x, y)],
    "mean_x": [lambda sum_x, n: sum_x / n],
    "mean_y": [lambda sum_y, n: sum_y / n],
    "sxx": [
        lambda sum_xx, sum_x, n: sum_xx - sum_x**2 / n,
        lambda sum_xx, mean_x, n: sum_xx - n * mean_x**2,
        lambda x, mean_x: _about(x, x, mean_x, mean_x),
    ],
    "syy": [
        lambda sum_yy, sum_y, n: sum_yy - sum_y**2 / n,
        lambda sum_yy, mean_y, n: sum_yy - n * mean_y**2,
        lambda y, mean_y: _about(y, y, mean_y, mean_y),
    ],
    "sxy": [
        lambda sum_xy, sum_x, sum_y, n: sum_xy - sum_x * sum_y / n,
        lambda sum_xy, mean_x, mean_y, n: sum_xy - n * mean_x * mean_y,
        lambda x, y, mean_x, mean_y: _about(x, y, mean_x, mean_y),
    ],
    "var_x": [lambda sxx, n: sxx / (n - 1), lambda sd_x: sd_x**2],
    "var_y": [lambda syy, n: syy / (n - 1), lambda sd_y: sd_y**2],
    "sd_x": [lambda var_x: sqrt(var_x)],
    "sd_y": [lambda var_y: sqrt(var_y)],
    "cov": [lambda sxy, n: sxy / (n - 1), lambda mean_xy, mean_x, mean_y: mean_xy - mean_x * mean_y],
    "r": [
        lambda sxy, sxx, syy: sxy / sqrt(sxx * syy),
        lambda sxy, sxx, syy: sxy / (sqrt(sxx) * sqrt(syy)),
        lambda cov, sd_x, sd_y: cov / (sd_x * sd_y),
        lambda cov, var_x, var_y: cov / sqrt(var_x * var_y),
    ],
    "b1": [
        lambda sxy, sxx: sxy / sxx,
        lambda n, sum_x, sum_y, sum_xx, sum_xy: (n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x**2),
        lambda r, sd_x, sd_y: r * sd_y / sd_x,
        lambda cov, var_x: cov / var_x,
        lambda t_b1, se_b1: t_b1 * se_b1,
    ],
    "b0": [
        lambda mean_y, b1, mean_x: mean_y - b1 * mean_x,
        lambda sum_y, b1, sum_x, n: (sum_y - b1 * sum_x) / n,
        lambda t_b0, se_b0: t_b0 * se_b0,
    ],
    "ssr": [
        lambda b1, sxy: b1 * sxy,
        lambda b1, sxx: b1**2 * sxx,
        lambda sxy, sxx: sxy**2 / sxx,
    ],
    "sse": [
        lambda syy, ssr: syy - ssr,
        lambda syy, b1, sxy: syy - b1 * sxy,
        lambda x, y, b0, b1: sum((yi - (b0 + b1 * xi)) ** 2 for xi, yi in zip(x, y, strict=True)),
        lambda sum_yy, b0, sum_y, b1, sum_xy: sum_yy - b0 * sum_y - b1 * sum_xy,
    ],
    "r2": [lambda ssr, syy: ssr / syy, lambda sse, syy: 1 - sse / syy, lambda r: r**2],
    "s2": [lambda sse, n: sse / (n - 2)],
    "s": [lambda s2: sqrt(s2)],
    "se_b1": [lambda s, sxx: s / sqrt(sxx), lambda s2, sxx: sqrt(s2 / sxx), lambda b1, t_b1: b1 / t_b1],
    "se_b0": [
        lambda s, sum_xx, n, sxx: s * sqrt(sum_xx / (n * sxx)),
        lambda s, n, mean_x, sxx: s * sqrt(1 / n + mean_x**2 / sxx),
        lambda s2, n, mean_x, sxx: sqrt(s2 * (1 / n + mean_x**2 / sxx)),
        lambda b0, t_b0: b0 / t_b0,
    ],
    "det": [lambda var_x, var_y, cov: var_x * var_y - cov**2],
    "root": [
        lambda var_x, var_y, cov: sqrt((var_x - var_y) ** 2 + 4 * cov**2),
        lambda var_x, var_y, det: sqrt((var_x + var_y) ** 2 - 4 * det),
    ],
    "lambda1": [lambda var_x, var_y, root: (var_x + var_y + root) / 2],
    "lambda2": [lambda var_x, var_y, root: (var_x + var_y - root) / 2],
    "major_slope": [
        lambda var_x, var_y, root, cov: (var_y - var_x + root) / (2 * cov),
        lambda lambda1, var_x, cov: (lambda1 - var_x) / cov,
        lambda lambda1, var_y, cov: cov / (lambda1 - var_y),
    ],
    "minor_slope": [
        lambda var_x, var_y, root, cov: (var_y - var_x - root) / (2 * cov),
        lambda lambda2, var_x, cov: (lambda2 - var_x) / cov,
    ],
    "slope_yx": [lambda cov, var_x: cov / var_x, lambda r, sd_x, sd_y: r * sd_y / sd_x],
    "slope_xy": [lambda cov, var_y: cov / var_y, lambda r, sd_x, sd_y: r * sd_x / sd_y],
}

# Taken when all that they need is on the page already, or when no usual route is open.
SHORTCUTS = {
    "sxx": [lambda n, var_x: (n - 1) * var_x],
    "syy": [lambda n, var_y: (n - 1) * var_y, lambda ssr, sse: ssr + sse],
    "sxy": [lambda n, cov: (n - 1) * cov, lambda b1, sxx: b1 * sxx, lambda r, sxx, syy: r * sqrt(sxx * syy)],
    "cov": [lambda r, sd_x, sd_y: r * sd_x * sd_y],
    "r": [lambda b1, r2: math.copysign(1, b1) * sqrt(r2), lambda b1, sd_x, sd_y: b1 * sd_x / sd_y],
    "ssr": [lambda r2, syy: r2 * syy, lambda syy, sse: syy - sse],
    "sse": [lambda r2, syy: (1 - r2) * syy, lambda s2, n: (n - 2) * s2, lambda e: _products(e, e)],
    "s2": [lambda s: s**2],
    "se_b0": [lambda se_b1, sum_xx, n: se_b1 * sqrt(sum_xx / n)],
    "lambda2": [lambda var_x, var_y, lambda1: var_x + var_y - lambda1, lambda det, lambda1: det / lambda1],
    "minor_slope": [lambda major_slope: -1 / major_slope],
}

# From software output back to figures that the sheet does not print.
BACKWARDS = {
    "mean_y": [lambda b0, b1, mean_x: b0 + b1 * mean_x],
    "sxx": [lambda s, se_b1: (s / se_b1) ** 2, lambda ssr, b1: ssr / b1**2],
}

POSSIBLE = {"r": (-1, 1), "r2": (0, 1)} | dict.fromkeys(("sxx", "syy", "ssr", "sse", "s2"), (0, math.inf))
