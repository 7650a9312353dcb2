"""The exercises that the simulated students sit: every numeric question, from every source, at every scale."""

from pathlib import Path

from fitsheet.exam.keys import key_of
from fitsheet.exam.loading import exam_from
from fitsheet.exam.variants import draw_variants, numbered
from fitsheet.marking.key import Key

# Powers of ten for x and for y.
SCALES = ((0, 0), (-3, -3), (6, 6), (-3, 2), (3, -1))
_ANY_SIDE = {"one_of": ["two-sided", "greater", "less"]}
_LEVEL = {"one_of": [0.9, 0.95, 0.99]}

BENCHMARK = {
    "y": {"decimals": 1},
    "n": {"between": [8, 12]},
    "ask": [
        *("fit", "residual", "r-squared", "error-variance"),
        *("slope-interval", "slope-test", "mean-interval", "prediction-interval"),
    ],
    "model": {
        "type": "linear",
        "x": {"from": 120, "to": 190, "step": 5},
        "beta0": {"between": [5, 15]},
        "beta1": {"between": [0.02, 0.30]},
        "sigma": {"between": [0.8, 2.5]},
    },
}
LECTURE = {
    "data": {"x": [140, 145, 150, 155, 160, 165], "y": [14.1, 14.4, 15.1, 18.1, 18.3, 20.5]},
    "ask": [
        *("fit", "residuals", "unexplained", "error-variance", "intercept-interval", "slope-interval", "slope-test"),
        {"question": "slope-test", "null": 0.2, "alternative": "greater", "alpha": 0.01},
        {"question": "mean-interval", "x0": 153},
        {"question": "prediction-interval", "x0": 153},
    ],
}
_CORRELATION = [
    "correlation",
    {"question": "independence-test", "alpha": {"one_of": [0.01, 0.05]}},
    {"question": "correlation-test", "null": {"one_of": [-0.4, 0.3]}, "alternative": "less", "p_value": True},
    {"question": "correlation-interval", "level": _LEVEL},
]
_NORMAL = [
    *("marginal-density", "marginal-probability", "conditional", "conditional-density", "conditional-probability"),
    *("joint-density", "total-variance", "regression-lines", "inside-ellipse", "eigenvalues", "linear-combination"),
    {"question": "ellipse", "level": _LEVEL},
]
_AXES = ["ellipse-axes", "principal-components"]


def unavoidable(source: str, scale: tuple[int, int]) -> tuple[str, ...]:
    """Mistakes that give the right numbers here, and for which `check` fails the exercise."""
    if source == "lecture":
        # x0 = 153 lies next to the mean, 152.5.
        return ("distance-dropped",)
    # Where x spreads 10,000 times as wide as y, the major axis is the regression line to 7 digits.
    return ("regression-slope",) if scale == (3, -1) and source in _normals(*scale) and source != "E[XY]" else ()


def key_for(exercise: dict, variants: int, seed: int = 1, **marking: object) -> Key:
    exam = exam_from({"seed": seed, "exercise": [exercise], "marking": marking}, Path("exam.toml"))
    return key_of(exam, draw_variants(exam, numbered(variants)))


def _at(value: float, power: int) -> float:
    return float(f"{value}e{power}")


def _between(low: float, high: float, power: int = 0) -> dict:
    return {"between": [_at(low, power), _at(high, power)], "step": _at(0.01, power)}


def _inference(p: int, q: int) -> list:
    return [
        {"question": "slope-interval", "level": _LEVEL},
        "intercept-interval",
        {"question": "slope-test", "null": _at(0.5, q - p), "alternative": _ANY_SIDE, "p_value": True},
        {"question": "intercept-test", "null": _at(3, q)},
        *("mean-interval", "prediction-interval"),
        {"question": "anova", "p_value": True},
    ]


def _lines(p: int, q: int) -> dict[str, dict]:
    line = {"type": "linear", "beta0": _between(2, 9, q), "sigma": _between(0.6, 1.8, q)}
    grid = {"from": _at(1, p), "to": _at(9, p), "step": _at(0.5, p)}
    rising = {**line, "beta1": _between(0.4, 1.3, q - p), "x": grid}
    falling = {**line, "beta1": _between(-1.1, -0.3, q - p), "x": {"mean": _at(6, p), "sd": _at(2, p)}}
    spread = ["fitted-value", "sums-of-squares", "r-squared", "unexplained", "error-variance"]
    whole = ["fit", *spread, "standard-errors", *_inference(p, q)]
    figures = {"n": {"between": [10, 45]}, "mean_x": _between(4, 7, p), "mean_y": _between(5, 9, q)}
    squares = {"s_xx": _between(40, 60, 2 * p), "s_yy": _between(50, 70, 2 * q), "s_xy": _between(20, 40, p + q)}
    moments = {"sd_x": _between(1, 3, p), "sd_y": _between(1, 3, q), "r": _between(-0.9, -0.3)}
    return {
        "known line": {
            "model": rising,
            "ask": [{"question": "response-range", "level": _LEVEL}, "response-probability"],
        },
        "small table": {
            "model": rising,
            "n": {"between": [5, 9]},
            "ask": ["fit", "residuals", *whole[1:], "correlation"],
        },
        "large table": {"model": falling, "n": {"between": [28, 45]}, "ask": ["fit", "residual", *_inference(p, q)]},
        "sums": {"model": falling, "n": {"one_of": [12, 70, 150]}, "show": "sums", "ask": whole + _CORRELATION},
        "output": {
            "model": falling,
            "n": 25,
            "show": "output",
            "ask": ["r-squared", "error-variance", *_inference(p, q)],
        },
        "output, no b": {"model": rising, "n": 12, "show": "output", "ask": ["fit", *spread, "slope-interval"]},
        "output, no se": {"model": rising, "n": 15, "show": "output", "ask": ["standard-errors", "mean-interval"]},
        "centred sums": {"data": figures | squares, "ask": whole + _CORRELATION},
        "moments": {"data": figures | moments, "ask": whole + _CORRELATION[1:]},
    }


def _normals(p: int, q: int) -> dict[str, dict]:
    means = {"type": "bivariate-normal", "mean_x": _between(5, 9, p), "mean_y": _between(-4, 8, q)}
    variances = {**means, "var_x": _between(1.5, 4, 2 * p), "var_y": _between(1.5, 4, 2 * q)}
    sds = {**means, "sd_x": _between(1.2, 2.5, p), "sd_y": _between(1.2, 2.5, q), "rho": _between(-0.9, -0.2)}
    other_way = [{"question": "conditional", "y0": _at(2.5, q)}, {"question": "marginal-density", "y0": _at(2.5, q)}]
    below = {"question": "marginal-probability", "variable": "y", "below": _at(3, q)}
    return {
        "covariance matrix": {
            "model": {**variances, "cov": _between(0.3, 1.3, p + q)},
            "ask": ["rho", *_NORMAL, *_AXES],
        },
        "sds and rho": {"model": sds, "ask": ["covariance", *_NORMAL, *_AXES, *other_way, below]},
        "E[XY]": {"model": sds, "ask": ["covariance", "rho", "conditional"]},
        "normal sample": {"model": sds, "n": {"between": [8, 14]}, "ask": ["moments", *_CORRELATION, *_NORMAL, *_AXES]},
    }


def _special_cases() -> dict[str, dict]:
    normal = {"type": "bivariate-normal", "mean_x": _between(5, 9), "mean_y": 0, "var_x": 2.5}
    far = [{"question": question, "x0": 19, "y0": -7} for question in ("joint-density", "conditional-density")]
    line = {"type": "linear", "x": {"from": 1, "to": 12}, "beta0": {"between": [-2, 2]}, "beta1": 2.5, "sigma": 3}
    tidy = {"model": line, "n": 6, "y": {"decimals": 0}, "tidy": True}
    return {
        "benchmark": BENCHMARK,
        "lecture": LECTURE,
        "no covariance": {"model": {**normal, "var_y": _between(3, 5), "cov": 0}, "ask": ["rho", *_NORMAL, _AXES[1]]},
        "equal variances": {"model": {**normal, "var_y": 2.5, "cov": _between(-2, 2)}, "ask": _NORMAL + _AXES},
        "tiny densities": {"model": {**normal, "var_y": 3, "cov": _between(0.5, 1)}, "ask": far},
        "tidy": {**tidy, "ask": ["fit", "residuals", "sums-of-squares", "error-variance", "intercept-test"]},
        "pick": {**BENCHMARK, "pick": 4},
        "r alone": {"data": {"n": {"between": [10, 200]}, "r": _between(-0.8, 0.8)}, "ask": _CORRELATION[1:]},
    }


def catalogue() -> dict[tuple[str, tuple[int, int]], dict]:
    """The exercises, by source and scale."""
    scaled = {
        (source, scale): exercise
        for scale in SCALES
        for source, exercise in (_lines(*scale) | _normals(*scale)).items()
    }
    return scaled | {(name, (0, 0)): exercise for name, exercise in _special_cases().items()}
