"""Sections A to C: the known line, the fitted line and correlation. `w` is the student's page."""

import math

from scipy import stats

from students.habits import atanh, exp, ln, log10, sqrt, tanh


def normal_tail(w, centre, sd, above, below):
    z = w.step(((below if above is None else above) - centre) / (sd**2 if w.errs("variance-for-sd") else sd))
    z = z if (above is None) != w.errs("wrong-tail") else -z
    w.answer("probability", w.either(lambda: w.tables.phi(z), lambda: 1 - w.step(w.tables.phi(-z))))


def _limits(w, centre, critical, error):
    margin = w.step(critical * error)
    w.answer("low", centre - margin)
    w.answer("high", centre + margin)


def _z_for(w, level):
    return w.step(w.tables.z((1 - level) / (1 if w.errs("alpha-not-halved") else 2)))


def response_range(w, x0, level):
    beta0, beta1, sigma = (w.known[name] for name in ("beta0", "beta1", "sigma"))
    mean = w.answer("mean", beta0 + beta1 * x0)
    _limits(w, mean, _z_for(w, level), sigma**2 if w.errs("variance-for-sd") else sigma)


def response_probability(w, x0, above=None, below=None):
    normal_tail(w, w.step(w.known["beta0"] + w.known["beta1"] * x0), w.known["sigma"], above, below)


def fit(w):
    if w.errs("x-and-y-swapped"):
        w.answer("b0", w.mean_x - w.answer("b1", w.sxy / w.syy) * w.mean_y)
    elif w.errs("slope-inverted"):
        w.answer("b0", w.mean_y - w.answer("b1", w.sxx / w.sxy) * w.mean_x)
    elif w.errs("sums-not-centred", w.can_reach("sum_xy", "sum_xx")):
        w.answer("b0", w.mean_y - w.answer("b1", w.sum_xy / w.sum_xx) * w.mean_x)
    else:
        w.answer("b1", w.b1, "b1")
        w.answer("b0", w.mean_y + w.b1 * w.mean_x if w.errs("intercept-sign") else w.b0, "b0")


def _fitted(w, x0):
    return w.recall(("y_hat", x0), lambda: w.b0 + w.b1 * x0, lambda: w.mean_y + w.b1 * (x0 - w.mean_x))


def fitted_value(w, x0):
    if w.errs("coefficients-swapped"):
        w.answer("y_hat", w.b1 + w.b0 * x0)
    else:
        w.answer("y_hat", w.b1 * x0 if w.errs("intercept-left-out") else _fitted(w, x0), ("y_hat", x0))


def residual(w, i, box="e"):
    x, y = w.known["x"][i - 1], w.known["y"][i - 1]
    fitted = w.mean_y if w.errs("residual-from-mean") else _fitted(w, x)
    return w.answer(box, fitted - y if w.errs("residual-sign") else y - fitted)


def residuals(w):
    w.known["e"] = [residual(w, i, f"e{i}") for i in range(1, len(w.known["x"]) + 1)]


def sums_of_squares(w):
    if w.errs("sst-not-centred", w.can_reach("sum_yy")):
        w.answer("sse", w.answer("sst", w.sum_yy) - w.answer("ssr", w.ssr))
        return
    w.answer("sst", w.syy, "syy")
    explained, unexplained = ("sse", "ssr") if w.errs("ssr-and-sse-swapped") else ("ssr", "sse")
    w.answer(explained, w.ssr, "ssr")
    w.answer(unexplained, w.sse, "sse")


def r_squared(w):
    if w.errs("r-for-r-squared"):
        w.answer("r_squared", w.r)
    elif w.errs("percentage-for-fraction"):
        w.answer("r_squared", 100 * w.r2)
    else:
        w.answer("r_squared", w.sse / w.syy if w.errs("complement") else w.r2, "r2")


def unexplained(w):
    if w.errs("r-for-r-squared"):
        share = 1 - abs(w.r)
    else:
        share = w.r2 if w.errs("complement") else w.either(lambda: w.sse / w.syy, lambda: 1 - w.r2)
    w.impossible |= not 0 <= share <= 1
    w.answer("percent", share if w.errs("fraction-for-percentage") else 100 * share)


def error_variance(w):
    n = w.known["n"]
    if w.errs("divisor-n-minus-1"):
        w.answer("s_squared", w.sse / (n - 1))
    elif w.errs("divisor-n"):
        w.answer("s_squared", w.sse / n)
    else:
        w.answer("s_squared", w.s if w.errs("s-for-s-squared") else w.s2, "s2")


def standard_errors(w):
    for name in ("se_b0", "se_b1"):
        factor = 1 / w.sxx if name == "se_b1" else 1 / w.known["n"] + w.mean_x**2 / w.sxx
        if w.errs("s-squared-for-s"):
            w.answer(name, w.s2 * sqrt(factor))
        elif w.errs("variances-for-errors"):
            w.answer(name, w.s2 * factor)
        else:
            w.answer(name, w.s * factor if w.errs("factor-without-root") else getattr(w, name), name)


def _t_for(w, area):
    # Past the last row of a table, t is z; past 30, a table need not have both of two neighbouring rows.
    n = float(w.known["n"])
    if w.errs("z-for-t", n - 2 <= 120):
        return w.tables.z(area)
    return w.tables.t(area, n - 1 if w.errs("row-n-minus-1", n - 1 <= 30) else n - 2)


def _t_interval(w, centre, error, level):
    area = (1 - level) / (1 if w.errs("alpha-not-halved") else 2)
    _limits(w, centre, w.answer("critical", _t_for(w, area)), error)


def slope_interval(w, level):
    _t_interval(w, w.b1, w.se_b0 if w.errs("other-standard-error") else w.se_b1, level)


def intercept_interval(w, level):
    _t_interval(w, w.b0, w.se_b1 if w.errs("other-standard-error") else w.se_b0, level)


def _band(w, x0, level, ones, distance=True):
    factor = ones + 1 / w.known["n"] + ((x0 - w.mean_x) ** 2 / w.sxx if distance else 0)
    _t_interval(w, _fitted(w, x0), w.either(lambda: w.s * sqrt(factor), lambda: sqrt(w.s2 * factor)), level)


def mean_interval(w, x0, level):
    _band(w, x0, level, w.errs("prediction-for-mean"), not w.errs("distance-dropped"))


def prediction_interval(w, x0, level):
    _band(w, x0, level, not w.errs("mean-for-prediction"))


def _decide(w, beyond_critical, p_value, alpha):
    rejects = p_value < alpha if p_value is not None and w.rng.random() < 0.5 else beyond_critical
    w.boxes["decision"] = "reject" if rejects else "retain"


def _test(w, statistic, table, tail, alternative, alpha, p_value=False):
    statistic = w.answer("statistic", statistic)
    both = alternative == "two-sided"
    tails = 2 if both != w.errs("one-tail-for-two" if both else "two-tails-for-one") else 1
    critical = w.answer("critical", table(float(alpha) / tails))
    extremity = abs(statistic) if both else statistic if alternative == "greater" else -statistic
    if alternative == "less" and w.rng.random() < 0.5:
        w.boxes["critical"] *= -1
    p = w.answer("p_value", tails * w.step(tail(float(extremity)))) if p_value else None
    _decide(w, extremity > critical, p, alpha)


def _t_test(w, statistic, **settings):
    _test(w, statistic, lambda area: _t_for(w, area), lambda t: stats.t.sf(t, w.known["n"] - 2), **settings)


def slope_test(w, null, **settings):
    _t_test(w, (w.b1 - (0 if w.errs("null-ignored", null) else null)) / w.se_b1, **settings)


def intercept_test(w, null, **settings):
    _t_test(w, (w.b0 - (0 if w.errs("null-ignored", null) else null)) / w.se_b0, **settings)


def anova(w, alpha, p_value=False):
    n = float(w.known["n"])
    top, bottom = 2 if w.errs("regression-df") else 1, n - 1 if w.errs("error-df") else n - 2
    msr = w.answer("msr", w.ssr / top)
    mse = w.answer("mse", w.either(lambda: w.sse / bottom, bottom == n - 2 and (lambda: w.s2)))
    by_t = not w.mistake and w.has("se_b1") and (lambda: w.step(w.b1 / w.se_b1) ** 2)
    statistic = w.answer("statistic", w.either(lambda: msr / mse, by_t))
    rows = (bottom, top) if w.errs("df-swapped", n > 3) else (top, bottom)
    critical = w.answer("critical", w.tables.f(alpha, *rows))
    p = w.answer("p_value", stats.f.sf(statistic, top, bottom)) if p_value else None
    _decide(w, statistic > critical, p, alpha)


def correlation(w):
    if w.errs("correlation-without-root", w.sxy):
        w.answer("r", w.sxy / (w.sxx * w.syy))
    elif w.errs("r-squared-for-r", w.sxy):
        w.answer("r", w.r**2)
    else:
        w.answer("r", abs(w.r) if w.errs("sign-lost", w.r < 0) else w.r, "r")


def independence_test(w, **settings):
    df = w.known["n"] - (1 if w.errs("root-of-n-minus-1") else 2)
    rest = 1 - (w.r if w.errs("r-not-squared") else w.r**2)
    as_slope = not w.mistake and w.has("se_b1") and (lambda: w.b1 / w.se_b1)
    _t_test(w, w.either(lambda: w.r * sqrt(df) / sqrt(rest), lambda: w.r / sqrt(rest / df), as_slope), **settings)


def _fisher(w, r):
    if w.errs("log10"):
        return w.step(log10((1 + r) / (1 - r)) / 2)
    return w.either(lambda: ln((1 + r) / (1 - r)) / 2, lambda: atanh(r))


def correlation_test(w, null, **settings):
    n = w.known["n"]
    root = sqrt(n if w.errs("root-of-n") else n - 3)
    gap = (_fisher(w, w.r) - _fisher(w, null)) * (2 if w.errs("half-dropped") else 1)
    table = (lambda area: w.tables.t(area, n - 2)) if w.errs("t-for-z", n - 2 <= 120) else w.tables.z
    statistic = w.either(lambda: gap * root, lambda: gap / w.step(1 / root))
    _test(w, statistic, table, lambda z: w.either(lambda: w.tables.phi(-z), lambda: 1 - w.tables.phi(z)), **settings)


def correlation_interval(w, level):
    centre, z, root = w.step(ln((1 + w.r) / (1 - w.r)) / 2), _z_for(w, level), sqrt(w.known["n"] - 3)
    margin = w.either(lambda: z / root, lambda: z * w.step(1 / root))
    for box, side in (("low", -1), ("high", 1)):
        limit = w.step(centre + math.copysign(margin, side))
        back = tanh(limit) if w.rng.random() < 0.5 else (exp(2 * limit) - 1) / (exp(2 * limit) + 1)
        w.answer(box, limit if w.errs("not-transformed-back") else back)
