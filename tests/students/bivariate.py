"""Section D: the bivariate normal. `w` is the student's page."""

import math

from students.habits import exp, ln, sqrt
from students.regression import normal_tail


def _is_correlated(w):
    return w.known["r"] if "r" in w.printed else w.cov


def moments(w):
    w.answer("mean_x", w.mean_x, "mean_x")
    w.answer("mean_y", w.mean_y, "mean_y")
    for name, total in (("var_x", "sxx"), ("var_y", "syy"), ("cov", "sxy")):
        w.answer(name, getattr(w, total) / w.known["n"] if w.errs("moments-divisor-n") else getattr(w, name), name)


def rho(w):
    w.answer("rho", w.cov / (w.var_x * w.var_y) if w.errs("variances-for-sds", _is_correlated(w)) else w.r, "r")


def covariance(w):
    if w.errs("variances-for-sds", "r" in w.printed and not w.has("n") and w.r):
        w.answer("cov", w.r * w.var_x * w.var_y)
    else:
        w.answer("cov", w.known["mean_xy"] if w.errs("means-not-subtracted", w.has("mean_xy")) else w.cov, "cov")


def _density(w, at, mean, variance):
    return w.either(
        lambda: exp(-((at - mean) ** 2) / (2 * variance)) / sqrt(2 * w.pi * variance),
        lambda: 1 / (w.step(sqrt(variance)) * sqrt(2 * w.pi)) * exp(-(w.step((at - mean) / sqrt(variance)) ** 2) / 2),
    )


def marginal_density(w, x0=None, y0=None):
    at, mean, variance = (x0, w.mean_x, w.var_x) if y0 is None else (y0, w.mean_y, w.var_y)
    if w.errs("variance-left-out"):
        w.answer("density", exp(-((at - mean) ** 2) / 2) / sqrt(2 * w.pi * variance))
    else:
        w.answer("density", _density(w, at, mean, variance**2 if w.errs("variance-for-sd") else variance))


def marginal_probability(w, variable, above=None, below=None):
    normal_tail(w, getattr(w, f"mean_{variable}"), getattr(w, f"sd_{variable}"), above, below)


def _mean_given(w, u, v, at):
    mean_u, mean_v, sd_u, sd_v = (getattr(w, f"{moment}_{name}") for moment in ("mean", "sd") for name in (u, v))
    return w.recall(
        ("mean", u, at),
        lambda: mean_v + w.r * sd_v / sd_u * (at - mean_u),
        lambda: mean_v + getattr(w, f"slope_{v}{u}") * (at - mean_u),
    )


def _variance_given(w, u, v):
    var_u, var_v = getattr(w, f"var_{u}"), getattr(w, f"var_{v}")
    return w.recall(("variance", u), lambda: var_v * (1 - w.r**2), lambda: var_v - w.cov**2 / var_u)


def conditional(w, x0=None, y0=None):
    u, v, at = ("x", "y", x0) if y0 is None else ("y", "x", y0)
    mean_u, mean_v, var_v = getattr(w, f"mean_{u}"), getattr(w, f"mean_{v}"), getattr(w, f"var_{v}")
    if w.errs("ratio-inverted", _is_correlated(w) and w.var_x != w.var_y):
        w.answer("mean", mean_v + w.r * getattr(w, f"sd_{u}") / getattr(w, f"sd_{v}") * (at - mean_u))
    elif w.errs("not-centred", _is_correlated(w)):
        w.answer("mean", mean_v + getattr(w, f"slope_{v}{u}") * at)
    else:
        w.answer("mean", _mean_given(w, u, v, at), ("mean", u, at))
    if w.errs("r-not-squared", _is_correlated(w)):
        w.answer("variance", var_v * (1 - w.r))
    elif w.errs("marginal-for-conditional", _is_correlated(w)):
        w.answer("variance", var_v)
    else:
        w.answer("variance", _variance_given(w, u, v), ("variance", u))


def _y_given(w, x0):
    if w.errs("marginal-for-conditional", _is_correlated(w)):
        return w.mean_y, w.var_y
    return _mean_given(w, "x", "y", x0), _variance_given(w, "x", "y")


def conditional_density(w, x0, y0):
    mean, variance = _y_given(w, x0)
    w.answer("density", _density(w, y0, mean, variance**2 if w.errs("variance-for-sd") else variance))


def conditional_probability(w, x0, above=None, below=None):
    mean, variance = _y_given(w, x0)
    normal_tail(w, mean, w.step(sqrt(variance)), above, below)


def _quadratic_form(w, x0, y0, cross):
    dx, dy = x0 - w.mean_x, y0 - w.mean_y
    zx, zy = w.step(dx / w.sd_x), w.step(dy / w.sd_y)
    return w.either(
        lambda: (zx**2 + cross * w.r * zx * zy + zy**2) / (1 - w.r**2),
        lambda: (w.var_y * dx**2 + cross * w.cov * dx * dy + w.var_x * dy**2) / w.det,
    )


def joint_density(w, x0, y0):
    margin = _density(w, x0, w.mean_x, w.var_x)
    if w.errs("product-of-marginals", _is_correlated(w)):
        w.answer("density", margin * _density(w, y0, w.mean_y, w.var_y))
        return
    height = exp(-_quadratic_form(w, x0, y0, 2 if w.errs("cross-term-sign", _is_correlated(w)) else -2) / 2)
    density = w.either(
        lambda: height / (2 * w.pi * w.sd_x * w.sd_y * sqrt(1 - w.r**2)),
        lambda: 1 / (2 * w.pi * sqrt(w.det)) * height,
        not w.mistake
        and (lambda: margin * _density(w, y0, _mean_given(w, "x", "y", x0), _variance_given(w, "x", "y"))),
    )
    w.answer("density", density)


def total_variance(w):
    if w.errs("r-not-squared", _is_correlated(w)):
        w.answer("unexplained", w.var_y - w.answer("explained", w.r * w.var_y))
        return
    explained = w.answer("explained", w.either(lambda: w.r**2 * w.var_y, lambda: w.cov**2 / w.var_x))
    w.answer("unexplained", w.either(lambda: w.var_y - explained, lambda: _variance_given(w, "x", "y")))


def regression_lines(w):
    first = w.answer("slope_yx", w.slope_yx, "slope_yx")
    second = w.answer("slope_xy", 1 / first if w.errs("slopes-inverse", _is_correlated(w)) else w.slope_xy, "slope_xy")
    w.answer("product", w.either(lambda: first * second, lambda: w.r**2))


def _contour(w, level):
    return w.either(lambda: -2 * ln(1 - level), lambda: w.tables.chi_squared(1 - float(level)))


def ellipse(w, level):
    c = w.answer("c", w.step(w.tables.z((1 - level) / 2)) ** 2 if w.errs("z-squared-for-c") else _contour(w, level))
    for box, eigenvalue in (("major", w.lambda1), ("minor", w.lambda2)):
        half_axis = sqrt(c * eigenvalue) if w.rng.random() < 0.5 else sqrt(c) * sqrt(eigenvalue)
        w.answer(box, c * eigenvalue if w.errs("axes-without-root") else half_axis)


def inside_ellipse(w, x0, y0, level):
    dropped, flipped = (w.errs(mistake, _is_correlated(w)) for mistake in ("cross-term-dropped", "cross-term-sign"))
    distance = w.answer("distance", _quadratic_form(w, x0, y0, 0 if dropped else 2 if flipped else -2))
    w.boxes["inside"] = "yes" if distance < _contour(w, level) else "no"


def ellipse_axes(w):
    if w.errs("regression-slope"):
        w.answer("minor_slope", -1 / w.answer("major_slope", w.slope_yx))
        return
    first, second = ("minor_slope", "major_slope") if w.errs("axes-swapped") else ("major_slope", "minor_slope")
    w.answer(first, w.major_slope, "major_slope")
    w.answer(second, w.minor_slope, "minor_slope")


def eigenvalues(w):
    diagonal, of_correlations = w.errs("diagonal", _is_correlated(w)), w.errs("correlation-matrix")
    for name, pick, side in (("lambda1", max, 1), ("lambda2", min, -1)):
        if diagonal:
            w.answer(name, pick(w.var_x, w.var_y))
        else:
            w.answer(name, 1 + side * abs(w.r) if of_correlations else getattr(w, name), name)


def principal_components(w):
    if not _is_correlated(w):
        along, up = (1, 0) if w.var_x > w.var_y else (0, 1)
    elif w.errs("second-vector"):
        along, up = 1, w.minor_slope
    elif w.errs("not-normalised") or w.rng.random() < 0.5:
        along, up = 1, w.major_slope
    else:
        along, up = abs(w.cov), math.copysign(1, w.cov) * (w.lambda1 - w.var_x)
    length = 1 if w.mistake == "not-normalised" else w.step(sqrt(along**2 + up**2))
    w.answer("a1", along / length)
    w.answer("a2", up / length)
    w.answer("share", w.either(lambda: w.lambda1 / (w.lambda1 + w.lambda2), lambda: w.lambda1 / (w.var_x + w.var_y)))


def linear_combination(w, a, b):
    w.answer("mean", a * w.mean_x + b * w.mean_y)
    dropped, single = (w.errs(id, _is_correlated(w)) for id in ("covariance-dropped", "covariance-not-doubled"))
    power = 1 if w.errs("weights-not-squared", (a, b) != (1, 1)) else 2
    w.answer(
        "variance", a**power * w.var_x + b**power * w.var_y + (0 if dropped else 1 if single else 2) * a * b * w.cov
    )
