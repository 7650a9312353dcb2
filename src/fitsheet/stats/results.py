"""The engine as a Python API. Every number comes from the same steps that the sheets print."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from fitsheet.errors import DataError, suggest
from fitsheet.limits import MAX_MAGNITUDE
from fitsheet.stats.bivariate import UNCORRELATED, roles
from fitsheet.stats.inference import ALTERNATIVES, BY_T, BY_Z
from fitsheet.stats.sample import degeneracies, measure
from fitsheet.working.evaluation import Values
from fitsheet.working.planner import Planner, Scope
from fitsheet.working.terms import Array

Alternative = Literal["two-sided", "greater", "less"]


@lru_cache(maxsize=256)
def _planned(
    names: tuple[str, ...], givens: tuple[str, ...], bind: tuple[tuple[str, str], ...]
) -> tuple[Planner, list[str]]:
    scope = Scope(Planner(givens), bind=dict(bind))
    return scope.planner, [scope.node(name) for name in names]


def calculate(
    names: tuple[str, ...], known: Mapping[str, ArrayLike], bind: Mapping[str, str] | None = None
) -> list[Array]:
    """The named quantities, from those that are known."""
    planner, nodes = _planned(names, tuple(known), tuple((bind or {}).items()))
    values = Values(planner.steps, {name: np.asarray(value, dtype=float) for name, value in known.items()})
    return [values[node] for node in nodes]


def _numbers(names: tuple[str, ...], known: Mapping[str, float], bind: Mapping[str, str] | None = None) -> list[float]:
    for name, value in known.items():
        if not np.isfinite(value):
            raise DataError(f"{name} is {value}. Give a finite number.")
    return [float(value) for value in calculate(names, known, bind)]


def _between(name: str, value: float, low: float, high: float) -> float:
    if not low < value < high:
        raise DataError(f"{name} is {value}. It must be above {low} and below {high}.")
    return value


@dataclass(frozen=True)
class Interval:
    """`critical` is the table value. For a correlation, `standard_error` is that of Fisher's z."""

    estimate: float
    standard_error: float
    critical: float
    low: float
    high: float
    level: float


@dataclass(frozen=True)
class Test:
    """`critical` is the positive table value. `df` is None for a z test."""

    statistic: float
    critical: float
    pvalue: float
    reject: bool
    df: int | None


def _interval(
    known: Mapping[str, float], bind: Mapping[str, str], level: float, names: tuple[str, ...] = ()
) -> Interval:
    known = {**known, "alpha": 1 - _between("level", level, 0, 1)}
    names = names or ("estimate", "standard_error", "critical", "low", "high")
    estimate, error, critical, low, high = _numbers(names, known, {"tail_area": "half_alpha", **bind})
    return Interval(estimate, error, critical, low, high, level)


def _test(known: Mapping[str, float], bind: Mapping[str, str], alternative: str, alpha: float) -> Test:
    if alternative not in ALTERNATIVES:
        raise DataError(f'"{alternative}" is not an alternative. {suggest(alternative, ALTERNATIVES)}')
    known = {**known, "alpha": _between("alpha", alpha, 0, 0.5)}
    names = ("statistic", "critical", "p_value", "rejects")
    statistic, critical, pvalue, rejects = _numbers(names, known, {**ALTERNATIVES[alternative], **bind})
    return Test(
        statistic, critical, pvalue, bool(rejects), None if bind["critical"] == "z_critical" else int(known["n"]) - 2
    )


@dataclass(frozen=True)
class Correlation:
    """A sample correlation `r` of `n` pairs from a bivariate normal population."""

    r: float
    n: int

    def __post_init__(self) -> None:
        _between("r", self.r, -1, 1)
        _between("n", self.n, 2, np.inf)

    def independence_test(self, *, alternative: Alternative = "two-sided", alpha: float = 0.05) -> Test:
        """The t test of ρ = 0."""
        return _test(asdict(self), {**BY_T, "statistic": "r_statistic"}, alternative, alpha)

    def test(self, null: float, *, alternative: Alternative = "two-sided", alpha: float = 0.05) -> Test:
        """Fisher's z test of ρ = null."""
        known = {**self._for_fisher(), "null": _between("null", null, -1, 1)}
        return _test(known, {**BY_Z, "statistic": "fisher_statistic"}, alternative, alpha)

    def interval(self, level: float = 0.95) -> Interval:
        """Fisher's z interval, transformed back."""
        bind = {**BY_Z, "estimate": "fisher_z", "standard_error": "se_fisher"}
        return _interval(self._for_fisher(), bind, level, ("r", "se_fisher", "critical", "rho_low", "rho_high"))

    def _for_fisher(self) -> dict[str, float]:
        if self.n < 4:
            raise DataError(f"n is {self.n}. Fisher's z needs at least 4 pairs.")
        return asdict(self)


@dataclass(frozen=True)
class LineFit:
    """The least-squares line b0 + b1·x. `s_squared` has the divisor n - 2."""

    n: int
    b0: float
    b1: float
    r: float
    r_squared: float
    s_squared: float
    se_b0: float
    se_b1: float
    sst: float
    ssr: float
    sse: float
    mean_x: float
    mean_y: float
    s_xx: float
    s_xy: float
    residuals: Array = field(repr=False, compare=False)

    def as_dict(self) -> dict[str, float]:
        """Every field but the residuals."""
        return {item.name: getattr(self, item.name) for item in fields(self) if item.repr}

    def predict(self, x0: float) -> float:
        return _numbers(("y_hat",), {**self.as_dict(), "x0": x0})[0]

    def slope_interval(self, level: float = 0.95) -> Interval:
        return self._interval("b1", "se_b1", level)

    def intercept_interval(self, level: float = 0.95) -> Interval:
        return self._interval("b0", "se_b0", level)

    def mean_interval(self, x0: float, level: float = 0.95) -> Interval:
        """For the mean of Y at x0."""
        return self._interval("y_hat", "se_mean", level, x0)

    def prediction_interval(self, x0: float, level: float = 0.95) -> Interval:
        """For a single new Y at x0."""
        return self._interval("y_hat", "se_prediction", level, x0)

    def slope_test(self, null: float = 0, *, alternative: Alternative = "two-sided", alpha: float = 0.05) -> Test:
        return self._test("b1", null, alternative, alpha)

    def intercept_test(self, null: float = 0, *, alternative: Alternative = "two-sided", alpha: float = 0.05) -> Test:
        return self._test("b0", null, alternative, alpha)

    def anova(self, *, alpha: float = 0.05) -> Test:
        """The F test of the slope, with 1 and `df` degrees of freedom."""
        bind = {"statistic": "f_statistic", "critical": "f_critical", "p_value": "f_p_value"}
        return _test(self.as_dict(), bind, "greater", alpha)

    def _interval(self, estimate: str, error: str, level: float, x0: float = 0) -> Interval:
        return _interval({**self.as_dict(), "x0": x0}, {**BY_T, "estimate": estimate, "standard_error": error}, level)

    def _test(self, estimate: str, null: float, alternative: str, alpha: float) -> Test:
        bind = {**BY_T, "statistic": "t_statistic", "estimate": estimate, "standard_error": f"se_{estimate}"}
        return _test({**self.as_dict(), "null": null}, bind, alternative, alpha)


def checked_sample(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array, dict[str, Array]]:
    """The sample as arrays and its measured figures, or a DataError that says why it cannot be analysed."""
    try:
        x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    except (TypeError, ValueError) as error:
        raise DataError(f"x and y must be lists of numbers: {error}.") from None
    if x.ndim != 1 or x.shape != y.shape:
        raise DataError(f"x has {x.size} values and y has {y.size}. Give two flat lists of the same length.")
    if len(x) < 3:
        raise DataError(f"n is {len(x)}. At least 3 pairs are needed.")
    for name, values in (("x", x), ("y", y)):
        if not (usable := np.abs(values) <= MAX_MAGNITUDE).all():
            place = int(usable.argmin())
            raise DataError(
                f"value {place + 1} of {name} is {values[place]}. Give numbers up to {MAX_MAGNITUDE:g} in size."
            )
        if 0 < np.ptp(values) < 1 / MAX_MAGNITUDE:
            raise DataError(
                f"the values of {name} differ by less than {1 / MAX_MAGNITUDE:g}. Give them in a smaller unit."
            )
    measured = measure(x, y)
    for cause, found in degeneracies(measured).items():
        if found:
            raise DataError(f"{cause}. Check the data.")
    return x, y, measured


def fit_line(x: ArrayLike, y: ArrayLike) -> LineFit:
    """Fit y = b0 + b1·x by least squares."""
    x, y, measured = checked_sample(x, y)
    names = tuple(item.name for item in fields(LineFit) if item.repr)
    *numbers, residuals = calculate((*names, "residual"), {**measured, "x_i": x, "y_i": y})
    named: dict[str, Any] = dict(zip(names, map(float, numbers), strict=True))
    return LineFit(**{**named, "n": len(x)}, residuals=residuals)


def correlate(x: ArrayLike, y: ArrayLike) -> Correlation:
    """Pearson's correlation of a sample."""
    x, _, measured = checked_sample(x, y)
    return Correlation(float(calculate(("r",), measured)[0]), len(x))


@dataclass(frozen=True)
class Normal:
    mean: float
    variance: float

    def __post_init__(self) -> None:
        _between("the variance", self.variance, 0, np.inf)

    def density(self, value: float) -> float:
        return _numbers(("marginal_density",), {"u0": value, "mean_u": self.mean, "var_u": self.variance})[0]

    def below(self, value: float) -> float:
        return _numbers(("chance_below",), {"bound": value, "centre": self.mean, "spread": self.variance**0.5})[0]

    def above(self, value: float) -> float:
        # By symmetry, which keeps the digits of a far tail.
        return Normal(-self.mean, self.variance).below(-value)


@dataclass(frozen=True)
class Ellipse:
    """The points whose quadratic form is `c`. `major` and `minor` are half-axes."""

    c: float
    major: float
    minor: float


@dataclass(frozen=True)
class PrincipalComponents:
    """The eigenvalues of Σ, the unit eigenvector of the larger with its first entry not negative, and its share."""

    lambda1: float
    lambda2: float
    first_vector: tuple[float, float]
    share: float


@dataclass(frozen=True)
class BivariateNormal:
    mean_x: float
    mean_y: float
    var_x: float
    var_y: float
    cov: float

    def __post_init__(self) -> None:
        if not (self.var_x > 0 and self.var_x * self.var_y > self.cov**2):
            raise DataError(
                "The covariance matrix is not positive definite. It needs variances above 0 and |rho| below 1."
            )

    @classmethod
    def from_sample(cls, x: ArrayLike, y: ArrayLike) -> "BivariateNormal":
        """With the sample's moments (divisor n - 1) for parameters."""
        return cls(*map(float, calculate(tuple(item.name for item in fields(cls)), checked_sample(x, y)[2])))

    def _work(self, *names: str, bind: Mapping[str, str] | None = None, **settings: float) -> list[float]:
        return _numbers(names, {**vars(self), **settings}, bind)

    @property
    def rho(self) -> float:
        return self._work("r")[0]

    @property
    def marginal_x(self) -> Normal:
        return Normal(self.mean_x, self.var_x)

    @property
    def marginal_y(self) -> Normal:
        return Normal(self.mean_y, self.var_y)

    def given_x(self, x0: float) -> Normal:
        """The distribution of Y when X = x0."""
        return Normal(*self._work("conditional_mean", "conditional_variance", bind=roles("x"), x0=x0))

    def given_y(self, y0: float) -> Normal:
        """The distribution of X when Y = y0."""
        return Normal(*self._work("conditional_mean", "conditional_variance", bind=roles("y"), y0=y0))

    def combination(self, a: float, b: float) -> Normal:
        """The distribution of aX + bY."""
        return Normal(*self._work("combination_mean", "combination_variance", a=a, b=b))

    def density(self, x0: float, y0: float) -> float:
        return self._work("joint_density", x0=x0, y0=y0)[0]

    def distance(self, x0: float, y0: float) -> float:
        """The quadratic form: the squared Mahalanobis distance from the mean."""
        return self._work("quadratic_form", x0=x0, y0=y0)[0]

    def ellipse(self, level: float = 0.95) -> Ellipse:
        """The contour that holds the probability `level`."""
        return Ellipse(
            *self._work("contour", "major_half_axis", "minor_half_axis", level=_between("level", level, 0, 1))
        )

    def principal_components(self) -> PrincipalComponents:
        """A circle has no first direction, and gets (1, 0)."""
        bind = None if self.cov else UNCORRELATED
        lambda1, lambda2, a1, a2, share = self._work("lambda1", "lambda2", "a1", "a2", "first_share", bind=bind)
        return PrincipalComponents(lambda1, lambda2, (a1, a2) if lambda1 > lambda2 else (1.0, 0.0), share)
