"""The layers from which an exercise's solution figure is put together."""

import numpy as np

from fitsheet.plot import Dots, Stroke
from fitsheet.questions.canvas import Canvas
from fitsheet.stats.results import BivariateNormal, calculate
from fitsheet.working.terms import Array

_ROUND = np.linspace(0, 2 * np.pi, 73)


def _x_span(canvas: Canvas, *also: float) -> tuple[float, float]:
    ends = (canvas.fact("x_from"), canvas.fact("x_to"), *also)
    return min(ends), max(ends)


def _mark(canvas: Canvas, x: float, y: float) -> None:
    canvas.plot.dots.append(Dots([x], [y], hollow=True))


def scatter(canvas: Canvas) -> None:
    """The sample alone, which every figure has already."""


def known_line(canvas: Canvas) -> None:
    x0, slope = canvas.fact("x0"), abs(canvas.fact("beta1"))
    x = np.array(_x_span(canvas, x0))
    if slope and not len(canvas.x):
        # Near x0 only, or the spread of Y would be too small to see.
        x = np.clip(x, *(x0 + np.array([-8, 8]) * canvas.fact("sigma") / slope))
    canvas.draw(x, canvas.fact("beta0") + canvas.fact("beta1") * x, "dash-dot", "known_line")
    _mark(canvas, canvas.fact("x0"), canvas.fact("response_mean"))


def limits_at_x0(canvas: Canvas) -> None:
    canvas.draw(np.full(2, canvas.fact("x0")), np.array([canvas.fact("low"), canvas.fact("high")]), "thick", "limits")


def fitted_line(canvas: Canvas) -> None:
    x = np.array(_x_span(canvas))
    canvas.draw(x, canvas.fact("b0") + canvas.fact("b1") * x, "solid", "fitted_line")


def fitted_point(canvas: Canvas) -> None:
    _mark(canvas, canvas.fact("x0"), canvas.fact("y_hat"))


def _drops(canvas: Canvas, x: Array, y: Array) -> None:
    fitted = canvas.fact("b0") + canvas.fact("b1") * x
    canvas.draw(np.repeat(x, 3), np.column_stack([y, fitted, np.full_like(y, np.nan)]).ravel(), "grey", "residual")


def one_residual(canvas: Canvas) -> None:
    _drops(canvas, np.array([canvas.fact("x_i")]), np.array([canvas.fact("y_i")]))


def all_residuals(canvas: Canvas) -> None:
    _drops(canvas, canvas.x, canvas.y)


def _band(canvas: Canvas, error: str, stroke: Stroke, label: str) -> None:
    x = np.linspace(*_x_span(canvas, canvas.fact("x0")), 21)
    known = {name: canvas.fact(name) for name in ("b0", "b1", "s", "n", "mean_x", "s_xx")}
    fitted, spread = calculate(("y_hat", error), {**known, "x0": x})
    margin = canvas.fact("critical") * spread
    canvas.draw(np.r_[x, np.nan, x], np.r_[fitted - margin, np.nan, fitted + margin], stroke, label)


def mean_band(canvas: Canvas) -> None:
    _band(canvas, "se_mean", "dashed", "mean_band")


def prediction_band(canvas: Canvas) -> None:
    _band(canvas, "se_prediction", "dotted", "prediction_band")


def _distribution(canvas: Canvas) -> BivariateNormal:
    return BivariateNormal(*map(canvas.fact, ("mean_x", "mean_y", "var_x", "var_y", "cov")))


def _ellipse(canvas: Canvas, levels: tuple[float, ...], stroke: Stroke, label: str) -> None:
    mean_x, mean_y, sd_x, sd_y, rho = map(canvas.fact, ("mean_x", "mean_y", "sd_x", "sd_y", "r"))
    radii = np.sqrt(calculate(("contour",), {"level": np.array(levels)})[0])[:, None]
    angle = np.r_[_ROUND, np.nan]
    x = mean_x + sd_x * radii * np.cos(angle)
    y = mean_y + sd_y * radii * np.cos(angle - np.arccos(rho))
    canvas.draw(x.ravel(), y.ravel(), stroke, label)


def ellipses(canvas: Canvas) -> None:
    _ellipse(canvas, (0.5, 0.95), "solid", "ellipses")


def asked_ellipse(canvas: Canvas) -> None:
    if (level := canvas.fact("level")) not in (0.5, 0.95):
        _ellipse(canvas, (level,), "thick", "asked_ellipse")


def contours(canvas: Canvas) -> None:
    # The density falls by a fifth of its peak from one to the next.
    _ellipse(canvas, (0.2, 0.4, 0.6, 0.8), "grey", "contours")


def axes(canvas: Canvas) -> None:
    distribution = _distribution(canvas)
    ellipse, (a1, a2) = distribution.ellipse(0.95), distribution.principal_components().first_vector
    major, minor = np.array([-1, 1, np.nan, 0, 0]) * ellipse.major, np.array([0, 0, np.nan, -1, 1]) * ellipse.minor
    x, y = distribution.mean_x + a1 * major - a2 * minor, distribution.mean_y + a2 * major + a1 * minor
    canvas.draw(x, y, "thin", "axes")
    canvas.plot.equal_scales = True


def _regression_line(canvas: Canvas, u: str) -> None:
    reach = np.array([-4.0, 4.0])
    along_x, along_y = (1, canvas.fact("r")) if u == "x" else (canvas.fact("r"), 1)
    x = canvas.fact("mean_x") + reach * along_x * canvas.fact("sd_x")
    y = canvas.fact("mean_y") + reach * along_y * canvas.fact("sd_y")
    canvas.draw(x, y, "dashed" if u == "x" else "dotted", f"given_{u}", endless=True)


def line_given_x(canvas: Canvas) -> None:
    _regression_line(canvas, "x")


def line_given_y(canvas: Canvas) -> None:
    _regression_line(canvas, "y")


def conditional_line(canvas: Canvas) -> None:
    _regression_line(canvas, "x" if canvas.fact("holds_x") else "y")


def asked_point(canvas: Canvas) -> None:
    _mark(canvas, canvas.fact("x0"), canvas.fact("y0"))


def margins(canvas: Canvas) -> None:
    """Each variable's normal curve along its own axis, over the sample's histogram if there is a sample."""
    z = np.linspace(-3, 3, 41)
    bell = calculate(("marginal_density",), {"u0": z, "mean_u": 0, "var_u": 1})[0]
    for u, v, sample in (("x", "y", canvas.x), ("y", "x", canvas.y)):
        centre, spread = canvas.fact(f"mean_{u}"), canvas.fact(f"sd_{u}")
        base, height = canvas.fact(f"mean_{v}") - 4.4 * canvas.fact(f"sd_{v}"), 3 * canvas.fact(f"sd_{v}")
        turn = 1 if u == "x" else -1
        if len(sample):
            density, edges = np.histogram((sample - centre) / spread, bins="sturges", density=True)
            bars = np.column_stack([0 * density, density, density, 0 * density]).ravel()
            outline = (centre + spread * np.repeat(edges, 4)[2:-2], base + height * bars)[::turn]
            canvas.draw(outline[0], outline[1], "area", "histograms")
        x, y = (centre + spread * z, base + height * bell)[::turn]
        canvas.draw(x, y, "dash-dot", "margins")
