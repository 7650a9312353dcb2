"""Questions on the bivariate normal, from given parameters or from a sample's moments."""

from typing import Any

import numpy as np

from fitsheet.questions import layers
from fitsheet.questions.common import A_SAMPLE, LEVEL, away_from, probability
from fitsheet.questions.model import Case, Choice, Mistake, Question, Setting, register
from fitsheet.stats.bivariate import UNCORRELATED, bell, roles
from fitsheet.stats.tables import z_upper
from fitsheet.working.operations import PI, exp, sign, sqrt
from fitsheet.working.steps import given
from fitsheet.working.terms import Term

TOPIC: set[str] = set()

given("yes").route(lambda: 1)
given("no").route(lambda: 0)


def _holding(u: str, *settings: Setting) -> Case:
    letters = {"<u>": u, "<U>": u.upper(), "<v>": "xy".replace(u, ""), "<V>": "XY".replace(u.upper(), "")}
    return Case(bind={**roles(u), "holds_x": "yes" if u == "x" else "no"}, symbols=letters, settings=settings)


_X0 = Setting("x0", away_from("mean_x", "sd_x"))
_Y0_GIVEN_X0 = Setting("y0", away_from("conditional_mean", "conditional_sd"))
_AT_X0 = {"bind": _holding("x").bind, "symbols": _holding("x").symbols}
_AT_X0_OR_Y0 = {
    "either": [("x0", "y0")],
    "cases": {"x0": _holding("x", _X0), "y0": _holding("y", Setting("y0", away_from("mean_y", "sd_y")))},
}
_NO_SLOPE = "the covariance is 0, so the axes are parallel to those of x and y and one has no slope"


def _question(**fields: Any) -> Question:
    TOPIC.add(fields["id"])
    requires = "a bivariate normal model, or a sample with its means and variances"
    return Question(**{"requires": requires, "figure": (layers.ellipses,), **fields})


def _ask(**fields: Any) -> None:
    register(_question(**fields))


def _correlated(cov: Term) -> Term:
    """Without covariance, most ways of mishandling it do no harm."""
    return abs(cov)


_ask(
    id="moments",
    boxes={name: name for name in ("mean_x", "mean_y", "var_x", "var_y", "cov")},
    mistakes=[
        Mistake(
            "moments-divisor-n",
            {"var_x": lambda s_xx, n: s_xx / n, "var_y": lambda s_yy, n: s_yy / n, "cov": lambda s_xy, n: s_xy / n},
        )
    ],
    needs=("n",),
    requires=A_SAMPLE,
    figure=(layers.ellipses, layers.margins),
)
_ask(
    id="rho",
    boxes={"rho": "r"},
    mistakes=[Mistake("variances-for-sds", {"r": lambda cov, var_x, var_y: cov / (var_x * var_y)}, when=_correlated)],
)
_ask(
    id="covariance",
    boxes={"cov": "cov"},
    cases={
        "r-given": Case(
            mistakes=[
                Mistake("variances-for-sds", {"cov": lambda r, var_x, var_y: r * var_x * var_y}, when=_correlated)
            ]
        ),
        "sample": Case(mistakes=[Mistake("moments-divisor-n", {"cov": lambda s_xy, n: s_xy / n}, when=_correlated)]),
    },
    mistakes=[Mistake("means-not-subtracted", {"cov": lambda mean_xy: mean_xy})],
)
_ask(
    id="marginal-density",
    boxes={"density": "marginal_density"},
    mistakes=(
        Mistake(
            "variance-left-out",
            {"marginal_density": lambda u0, mean_u, var_u: exp(-((u0 - mean_u) ** 2) / 2) / sqrt(2 * PI * var_u)},
        ),
        Mistake("variance-for-sd", {"marginal_density": lambda u0, mean_u, var_u: bell(u0, mean_u, var_u**2)}),
    ),
    figure=(layers.ellipses, layers.margins),
    **_AT_X0_OR_Y0,
)
register(
    probability(
        _question(
            id="marginal-probability",
            settings=[Setting("variable", "x", ("x", "y"))],
            bind={"centre": "mean_u", "spread": "sd_u"},
            cases={"x": _holding("x"), "y": _holding("y")},
            figure=(layers.ellipses, layers.margins),
        )
    )
)


def _form_without_cross_term(z_x: Term, z_y: Term, r: Term) -> Term:
    return (z_x**2 + z_y**2) / (1 - r**2)


_CROSS_SIGN = Mistake(
    "cross-term-sign",
    {"quadratic_form": lambda z_x, z_y, r: (z_x**2 + 2 * r * z_x * z_y + z_y**2) / (1 - r**2)},
    when=_correlated,
)
_ask(
    id="joint-density",
    settings=(_X0, _Y0_GIVEN_X0),
    boxes={"density": "joint_density"},
    checks=("density_product",),
    mistakes=(
        Mistake(
            "product-of-marginals",
            {"joint_density": lambda marginal_density, y0, mean_y, var_y: marginal_density * bell(y0, mean_y, var_y)},
            when=_correlated,
        ),
        _CROSS_SIGN,
    ),
    figure=(layers.contours, layers.asked_point),
    **_AT_X0,
)
_ask(
    id="conditional",
    boxes={"mean": "conditional_mean", "variance": "conditional_variance"},
    mistakes=(
        Mistake(
            "ratio-inverted",
            {"conditional_mean": lambda mean_v, r, sd_u, sd_v, u0, mean_u: mean_v + r * sd_u / sd_v * (u0 - mean_u)},
            when=lambda cov, sd_u, sd_v: abs(cov * (sd_u - sd_v)),
        ),
        Mistake(
            "not-centred", {"conditional_mean": lambda mean_v, slope_vu, u0: mean_v + slope_vu * u0}, when=_correlated
        ),
        Mistake("r-not-squared", {"conditional_variance": lambda var_v, r: var_v * (1 - r)}, when=_correlated),
        Mistake("marginal-for-conditional", {"conditional_variance": lambda var_v: var_v}, when=_correlated),
    ),
    figure=(layers.ellipses, layers.conditional_line),
    **_AT_X0_OR_Y0,
)
_ask(
    id="conditional-density",
    settings=(_X0, _Y0_GIVEN_X0),
    boxes={"density": "conditional_density"},
    mistakes=(
        Mistake(
            "marginal-for-conditional",
            {"conditional_density": lambda v0, mean_v, var_v: bell(v0, mean_v, var_v)},
            when=_correlated,
        ),
        Mistake(
            "variance-for-sd",
            {
                "conditional_density": lambda v0, conditional_mean, conditional_variance: bell(
                    v0, conditional_mean, conditional_variance**2
                )
            },
        ),
    ),
    figure=(layers.ellipses, layers.line_given_x, layers.asked_point),
    **_AT_X0,
)
register(
    probability(
        _question(
            id="conditional-probability",
            settings=(_X0,),
            bind={**_holding("x").bind, "centre": "conditional_mean", "spread": "conditional_sd"},
            symbols=_holding("x").symbols,
            mistakes=[
                Mistake(
                    "marginal-for-conditional",
                    {"z_score": lambda bound, mean_v, sd_v: (bound - mean_v) / sd_v},
                    when=_correlated,
                )
            ],
            figure=(layers.ellipses, layers.line_given_x),
        )
    )
)
_ask(
    id="total-variance",
    boxes={"explained": "explained_variance", "unexplained": "unexplained_variance"},
    mistakes=[Mistake("r-not-squared", {"explained_variance": lambda r, var_y: r * var_y}, when=_correlated)],
    figure=(layers.ellipses, layers.line_given_x),
    **_AT_X0,
)
_ask(
    id="regression-lines",
    boxes={"slope_yx": "slope_yx", "slope_xy": "slope_xy", "product": "slope_product"},
    mistakes=[Mistake("slopes-inverse", {"slope_xy": lambda slope_yx: 1 / slope_yx}, when=_correlated)],
    figure=(layers.ellipses, layers.line_given_x, layers.line_given_y),
)
_ask(
    id="ellipse",
    settings=(LEVEL,),
    boxes={"c": "contour", "major": "major_half_axis", "minor": "minor_half_axis"},
    mistakes=(
        Mistake("z-squared-for-c", {"contour": lambda alpha: z_upper(alpha / 2) ** 2}),
        Mistake(
            "axes-without-root",
            {
                "major_half_axis": lambda contour, lambda1: contour * lambda1,
                "minor_half_axis": lambda contour, lambda2: contour * lambda2,
            },
        ),
    ),
    figure=(layers.ellipses, layers.asked_ellipse, layers.axes),
)
_ask(
    id="inside-ellipse",
    settings=(_X0, Setting("y0", away_from("conditional_mean", "conditional_sd", 0.9, 3.3)), LEVEL),
    boxes={"distance": "quadratic_form", "inside": Choice("is_inside", ("no", "yes"), in_words=True)},
    mistakes=(
        Mistake("cross-term-dropped", {"quadratic_form": _form_without_cross_term}, when=_correlated),
        _CROSS_SIGN,
    ),
    figure=(layers.ellipses, layers.asked_ellipse, layers.asked_point),
    **_AT_X0,
)
_ask(
    id="ellipse-axes",
    boxes={"major_slope": "major_slope", "minor_slope": "minor_slope"},
    mistakes=(
        Mistake(
            "regression-slope",
            {"major_slope": lambda slope_yx: slope_yx, "minor_slope": lambda slope_yx: -1 / slope_yx},
        ),
        Mistake(
            "axes-swapped",
            {"major_slope": lambda minor_slope: minor_slope, "minor_slope": lambda major_slope: major_slope},
        ),
    ),
    undefined=_NO_SLOPE,
    figure=(layers.ellipses, layers.axes),
)
_ask(
    id="eigenvalues",
    boxes={"lambda1": "lambda1", "lambda2": "lambda2"},
    mistakes=(
        Mistake("diagonal", {"eigenvalue_gap": lambda var_x, var_y: abs(var_x - var_y)}, when=_correlated),
        Mistake("correlation-matrix", {"lambda1": lambda r: 1 + abs(r), "lambda2": lambda r: 1 - abs(r)}),
    ),
    figure=(layers.ellipses, layers.axes),
)
_ask(
    id="principal-components",
    boxes={"a1": "a1", "a2": "a2", "share": "first_share"},
    checks=("component_covariance",),
    cases={"uncorrelated": Case(bind=UNCORRELATED)},
    mistakes=(
        Mistake("not-normalised", {"a1": lambda a1: a1 / a1, "a2": lambda a1, a2: a2 / a1}, when=_correlated),
        Mistake("second-vector", {"a1": lambda a2: abs(a2), "a2": lambda a1, cov: -sign(cov) * a1}, when=_correlated),
    ),
    undefined="the covariance is 0 and the variances are equal, so the ellipse is a circle with no first direction",
    figure=(layers.ellipses, layers.axes),
)
_ask(
    id="linear-combination",
    settings=(
        Setting("a", lambda _, uniform: np.floor(2 + 3 * uniform)),
        Setting("b", lambda _, uniform: np.array([-3.0, -2, -1, 1, 2, 3])[(6 * uniform).astype(int)]),
    ),
    boxes={"mean": "combination_mean", "variance": "combination_variance"},
    mistakes=(
        Mistake(
            "covariance-dropped",
            {"combination_variance": lambda a, b, var_x, var_y: a**2 * var_x + b**2 * var_y},
            when=lambda a, b, cov: abs(a * b * cov),
        ),
        Mistake(
            "covariance-not-doubled",
            {"combination_variance": lambda a, b, var_x, var_y, cov: a**2 * var_x + b**2 * var_y + a * b * cov},
            when=lambda a, b, cov: abs(a * b * cov),
        ),
        Mistake(
            "weights-not-squared",
            {"combination_variance": lambda a, b, var_x, var_y, cov: a * var_x + b * var_y + 2 * a * b * cov},
            when=lambda a, b: abs(a**2 - a) + abs(b**2 - b),
        ),
    ),
)
