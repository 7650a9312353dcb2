"""Questions on a known line and on a fitted one."""

from typing import Any

import numpy as np

from fitsheet.questions import common, layers
from fitsheet.questions.common import A_SAMPLE, LEVEL, X0, hypothesis_test, probability, t_interval
from fitsheet.questions.model import Facts, Mistake, Question, Setting, register
from fitsheet.stats.tables import f_upper, z_upper
from fitsheet.working.operations import sqrt
from fitsheet.working.terms import Array

_A_LINE = "a linear model with beta0, beta1 and sigma"

register(
    Question(
        id="response-range",
        settings=(X0, LEVEL),
        boxes={"mean": "response_mean", "low": "low", "high": "high"},
        bind={
            "estimate": "response_mean",
            "standard_error": "sigma",
            "critical": "z_critical",
            "tail_area": "half_alpha",
        },
        mistakes=(
            Mistake("variance-for-sd", {"margin": lambda critical, sigma: critical * sigma**2}),
            Mistake("alpha-not-halved", {"critical": lambda alpha: z_upper(alpha)}),
        ),
        requires=_A_LINE,
        figure=(layers.known_line, layers.limits_at_x0),
    )
)
register(
    probability(
        Question(
            id="response-probability",
            settings=(X0,),
            bind={"centre": "response_mean", "spread": "sigma"},
            requires=_A_LINE,
            figure=(layers.known_line,),
        )
    )
)


def _fitted(**fields: Any) -> None:
    register(Question(**{"needs": ("n",), "requires": A_SAMPLE, "figure": (layers.fitted_line,), **fields}))


_fitted(
    id="fit",
    boxes={"b1": "b1", "b0": "b0"},
    implies={"own_s_xx": lambda s_xy, b1: s_xy / b1},
    mistakes=(
        Mistake(
            "x-and-y-swapped",
            {
                "b1": lambda s_xy, s_yy: s_xy / s_yy,
                "b0": lambda mean_x, mean_y, s_xy, s_yy: mean_x - s_xy / s_yy * mean_y,
            },
        ),
        Mistake("slope-inverted", {"b1": lambda s_xx, s_xy: s_xx / s_xy}),
        Mistake("sums-not-centred", {"b1": lambda sum_xy, sum_xx: sum_xy / sum_xx}),
        Mistake("intercept-sign", {"b0": lambda mean_y, b1, mean_x: mean_y + b1 * mean_x}),
    ),
)
_fitted(
    id="fitted-value",
    settings=(X0,),
    boxes={"y_hat": "y_hat"},
    mistakes=(
        Mistake("coefficients-swapped", {"y_hat": lambda b0, b1, x0: b1 + b0 * x0}),
        Mistake("intercept-left-out", {"y_hat": lambda b1, x0: b1 * x0}),
    ),
    figure=(layers.fitted_line, layers.fitted_point),
)


def _observation(facts: Facts, column: str) -> Array:
    value = np.take_along_axis(facts(column), facts("i").astype(int)[:, None] - 1, axis=1)[:, 0]
    # A variant with fewer observations has no box for this one. The mean keeps its residual at 0.
    return np.where(np.isnan(value), facts(f"mean_{column}"), value)


OBSERVATION = Setting(
    "i",
    lambda facts, uniform: np.floor(uniform * facts("n")) + 1,
    within=(0, np.inf),
    whole=True,
    derived={"x_i": lambda facts: _observation(facts, "x"), "y_i": lambda facts: _observation(facts, "y")},
)
_RESIDUAL = {
    "settings": (OBSERVATION,),
    "boxes": {"e": "residual"},
    "mistakes": (
        Mistake("residual-sign", {"residual": lambda residual: -residual}),
        Mistake("residual-from-mean", {"residual": lambda y_i, mean_y: y_i - mean_y}),
    ),
    "requires": "the observations themselves",
}
_fitted(
    id="residual", needs=("x",), symbols={"<i>": "i"}, figure=(layers.fitted_line, layers.one_residual), **_RESIDUAL
)
_fitted(
    id="residuals",
    needs=("x",),
    per_point=True,
    points=3,
    figure=(layers.fitted_line, layers.all_residuals),
    **_RESIDUAL,
)
_fitted(
    id="sums-of-squares",
    boxes={"sst": "sst", "ssr": "ssr", "sse": "sse"},
    mistakes=(
        Mistake("ssr-and-sse-swapped", {"ssr": lambda sse: sse, "sse": lambda ssr: ssr}),
        Mistake("sst-not-centred", {"sst": lambda sum_yy: sum_yy}),
    ),
)
_fitted(
    id="r-squared",
    boxes={"r_squared": "r_squared"},
    mistakes=(
        Mistake("r-for-r-squared", {"r_squared": lambda r: r}),
        Mistake("complement", {"r_squared": lambda r_squared: 1 - r_squared}),
        Mistake("percentage-for-fraction", {"r_squared": lambda r_squared: 100 * r_squared}),
    ),
)
_fitted(
    id="unexplained",
    boxes={"percent": "unexplained_percent"},
    mistakes=(
        Mistake("r-for-r-squared", {"unexplained_percent": lambda r: 100 * (1 - abs(r))}),
        Mistake("complement", {"unexplained_percent": lambda unexplained_percent: 100 - unexplained_percent}),
        Mistake(
            "fraction-for-percentage", {"unexplained_percent": lambda unexplained_percent: unexplained_percent / 100}
        ),
    ),
)
_fitted(
    id="error-variance",
    boxes={"s_squared": "s_squared"},
    mistakes=(
        Mistake("divisor-n-minus-1", {"s_squared": lambda sse, n: sse / (n - 1)}),
        Mistake("divisor-n", {"s_squared": lambda sse, n: sse / n}),
        Mistake("s-for-s-squared", {"s_squared": lambda s: s}),
    ),
)
_fitted(
    id="standard-errors",
    boxes={"se_b0": "se_b0", "se_b1": "se_b1"},
    mistakes=(
        Mistake("s-squared-for-s", {"se_b0": lambda se_b0, s: se_b0 * s, "se_b1": lambda se_b1, s: se_b1 * s}),
        Mistake("variances-for-errors", {"se_b0": lambda se_b0: se_b0**2, "se_b1": lambda se_b1: se_b1**2}),
        Mistake("factor-without-root", {"se_b0": lambda se_b0, s: se_b0**2 / s, "se_b1": lambda s, s_xx: s / s_xx}),
    ),
)

for _name, _index, _other in (("slope", 1, 0), ("intercept", 0, 1)):
    _estimate = {"estimate": f"b{_index}", "standard_error": f"se_b{_index}"}
    _parameter = {"parameter": rf"\beta_{_index}", "null": rf"\beta_{{{_index}0}}"}
    register(
        t_interval(
            {**_estimate, "other_error": f"se_b{_other}"},
            [Mistake("other-standard-error", {"margin": lambda critical, other_error: critical * other_error})],
            id=f"{_name}-interval",
            figure=(layers.fitted_line,),
        )
    )
    register(
        hypothesis_test(
            Question(
                id=f"{_name}-test",
                settings=(Setting("null", 0),),
                bind={"statistic": "t_statistic", **_estimate},
                symbols=_parameter,
                mistakes=[
                    Mistake(
                        "null-ignored",
                        {"statistic": lambda estimate, standard_error: estimate / standard_error},
                        when=lambda null: abs(null),
                    )
                ],
                figure=(layers.fitted_line,),
            )
        )
    )

register(
    t_interval(
        {"estimate": "y_hat", "standard_error": "se_mean"},
        [
            Mistake("prediction-for-mean", {"se_mean": lambda se_prediction: se_prediction}),
            Mistake("distance-dropped", {"se_mean": lambda s, n: s / sqrt(n)}),
        ],
        id="mean-interval",
        settings=(X0, LEVEL),
        figure=(layers.fitted_line, layers.mean_band, layers.fitted_point),
    )
)
register(
    t_interval(
        {"estimate": "y_hat", "standard_error": "se_prediction"},
        [Mistake("mean-for-prediction", {"se_prediction": lambda se_mean: se_mean})],
        id="prediction-interval",
        settings=(X0, LEVEL),
        figure=(layers.fitted_line, layers.prediction_band, layers.fitted_point),
    )
)
_fitted(
    id="anova",
    settings=(common.ALPHA, common.P_VALUE, common.OUTCOME),
    boxes={"msr": "msr", "mse": "mse", "statistic": "f_statistic", "critical": "critical", "decision": common.DECISION},
    bind={
        "critical": "f_critical",
        "statistic": "f_statistic",
        "extremity": "statistic",
        "p_value": "f_p_value",
        "estimate": "b1",
        "standard_error": "se_b1",
    },
    constants={"null": 0},
    cases=common.WITH_P_VALUE,
    mistakes=(
        Mistake(
            "error-df", {"mse": lambda sse, n: sse / (n - 1), "critical": lambda alpha, n: f_upper(alpha, 1, n - 1)}
        ),
        Mistake("regression-df", {"msr": lambda ssr: ssr / 2, "critical": lambda alpha, n: f_upper(alpha, 2, n - 2)}),
        Mistake("df-swapped", {"critical": lambda alpha, n: f_upper(alpha, n - 2, 1)}, when=lambda n: n - 3),
    ),
)
