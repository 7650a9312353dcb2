"""Choice questions on what the numbers mean. No option prints a number that another part asks for."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from fitsheet.plot import Dots
from fitsheet.questions.canvas import Canvas
from fitsheet.questions.common import A_SAMPLE, X0, along_x
from fitsheet.questions.model import Choice, Facts, Question, Setting, register
from fitsheet.working.operations import positive
from fitsheet.working.steps import given
from fitsheet.working.terms import Array

given("first_option").route(lambda: 0)
given("slope_rises").route(lambda b1: positive(b1))
given("extrapolates").route(lambda x0, x_min, x_max: positive((x0 - x_min) * (x0 - x_max)))

_PATTERNS = ("sound", "curved", "fanning", "outlier")
_CORRELATIONS = {"strong-negative": -0.95, "negative": -0.6, "none": 0.0, "positive": 0.6, "strong-positive": 0.95}


def _choice(quantity: str, options: tuple[str, ...], **fields: Any) -> None:
    register(Question(boxes={"choice": Choice(quantity, options)}, **{"requires": A_SAMPLE, **fields}))


def _of_a_kind(kinds: tuple[str, ...], *others: str, settings: tuple[Setting, ...] = (), **fields: Any) -> None:
    """A question whose right option is the kind of situation that was drawn."""
    _choice("kind", (*kinds, *others), settings=(*settings, Setting("kind", None, kinds)), **fields)


def _even_noise(canvas: Canvas, blocks: int) -> Array:
    """Normal scores, shuffled within each run of six, so that chance alone shows no pattern."""
    uniforms = canvas.uniforms(12 * blocks).reshape(2, blocks, 6)
    return np.asarray(ndtri((uniforms[0].argsort(axis=1) + 0.2 + 0.6 * uniforms[1]) / 6).ravel())


def _residual_plot(canvas: Canvas) -> None:
    noise = _even_noise(canvas, 8)
    along = np.linspace(0, 1, len(noise))
    pattern = _PATTERNS[int(canvas.fact("kind"))]
    first, second = canvas.uniforms(2)
    side = 1 if first < 0.5 else -1
    if pattern == "curved":
        noise = 0.5 * noise + side * 14 * (along - 0.5) ** 2
    elif pattern == "fanning":
        noise *= 0.1 + 2.2 * along[::side]
    elif pattern == "outlier":
        noise[int(8 + 32 * second)] = 7 * side
    residuals = noise - np.polyval(np.polyfit(along, noise, 1), along)
    canvas.plot.x_label, canvas.plot.y_label = canvas.say("fitted_value"), canvas.say("residual")
    canvas.plot.dots.append(Dots(10 + 40 * along, residuals))
    canvas.draw(np.array([0.0, 60.0]), np.zeros(2), "grey", endless=True)


def _scatter_plot(canvas: Canvas) -> None:
    """A sample whose correlation is exactly the one to be recognised."""
    rho = tuple(_CORRELATIONS.values())[int(canvas.fact("kind"))]
    noise = _even_noise(canvas, 12)
    x = ndtri((np.arange(len(noise)) + 0.5) / len(noise))
    noise -= np.polyval(np.polyfit(x, noise, 1), x)
    y = rho * x / x.std() + np.sqrt(1 - rho**2) * noise / noise.std()
    canvas.plot.x_label, canvas.plot.y_label = "u", "v"
    canvas.plot.dots.append(Dots(50 + 10 * x, 50 + 10 * y))


def _inside_or_beyond(facts: Facts, uniform: Array) -> Array:
    # Beyond is mostly upwards, where a quantity stays possible.
    share = np.interp(uniform, [0, 0.1, 0.1001, 0.6, 0.6001, 1], [-0.5, -0.2, 0.15, 0.85, 1.2, 1.8])
    return along_x(facts, share)


_choice("slope_rises", ("falls", "rises", "swapped", "level", "exact"), id="interpret-slope", needs=("n",))
_choice(
    "first_option", ("explained", "on-line", "unexplained", "slope"), id="interpret-r-squared", needs=("n", "r_squared")
)
_of_a_kind(("mean", "single"), "slope", "intercept", id="which-interval", settings=(X0,), needs=("n", "x_from"))
_choice(
    "extrapolates",
    ("within", "beyond", "observed-only", "anywhere"),
    id="extrapolation",
    settings=(Setting("x0", _inside_or_beyond),),
    requires="the observations themselves",
)
_of_a_kind(("zero-mean", "equal-variance", "uncorrelated-errors", "normal-errors"), id="assumptions")
_of_a_kind(_PATTERNS, id="residual-plot", picture=_residual_plot)
_of_a_kind(tuple(_CORRELATIONS), id="match-scatter", picture=_scatter_plot)
_choice(
    "observed",
    ("controlled", "observational", "by-size", "by-strength"),
    id="study-type",
    requires='to know how x came about: add study = "controlled" or "observational"',
)
_choice(
    "first_option",
    ("odd-one", "second", "third", "fourth"),
    id="linear-model",
    settings=(Setting("kind", None, ("polynomial", "multiple", "logarithmic", "nonlinear")),),
)
_of_a_kind(("joint-normal", "unknown-shape"), "never", "perfect", id="zero-correlation")
