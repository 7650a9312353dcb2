"""From a sample's sums to its moments. Variances have the divisor n - 1."""

from fitsheet.working.operations import slack, sqrt
from fitsheet.working.steps import NON_NEGATIVE, given, step
from fitsheet.working.terms import Term

given("n", "n")
given("sum_x", r"\Sigma x")
given("sum_y", r"\Sigma y")
given("sum_xx", r"\Sigma x^2", NON_NEGATIVE)
given("sum_yy", r"\Sigma y^2", NON_NEGATIVE)
given("sum_xy", r"\Sigma xy")
given("mean_xy", r"\mathrm{E}[XY]")


@step(r"\bar{x}")
def mean_x(sum_x: Term, n: Term) -> Term:
    return sum_x / n


@step(r"\bar{y}")
def mean_y(sum_y: Term, n: Term) -> Term:
    return sum_y / n


mean_y.route(lambda b0, b1, mean_x: b0 + b1 * mean_x)


def _about_means(total: Term, n: Term, product_of_means: Term) -> Term:
    """The short formula, with the n terms and their running total rounded too. The latter's errors partly cancel."""
    return total + 2 * n * slack(total / n) + 2 * sqrt(n) * slack(total) - n * product_of_means


@step("S_{xx}", NON_NEGATIVE)
def s_xx(sum_xx: Term, sum_x: Term, n: Term) -> Term:
    return sum_xx - sum_x**2 / n


s_xx.route(
    lambda sum_xx, n, mean_x: sum_xx - n * mean_x**2,
    lambda n, var_x: (n - 1) * var_x,
    lambda s, se_b1: (s / se_b1) ** 2,
    lambda ssr, b1: ssr / b1**2,
)
s_xx.accept(lambda sum_xx, n, mean_x: _about_means(sum_xx, n, mean_x**2))


@step("S_{yy}", NON_NEGATIVE)
def s_yy(sum_yy: Term, sum_y: Term, n: Term) -> Term:
    return sum_yy - sum_y**2 / n


s_yy.route(
    lambda sum_yy, n, mean_y: sum_yy - n * mean_y**2,
    lambda n, var_y: (n - 1) * var_y,
    lambda sst: sst,
)
s_yy.accept(lambda sum_yy, n, mean_y: _about_means(sum_yy, n, mean_y**2))


@step("S_{xy}")
def s_xy(sum_xy: Term, sum_x: Term, sum_y: Term, n: Term) -> Term:
    return sum_xy - sum_x * sum_y / n


s_xy.route(
    lambda sum_xy, n, mean_x, mean_y: sum_xy - n * mean_x * mean_y,
    lambda n, cov: (n - 1) * cov,
    lambda b1, s_xx: b1 * s_xx,
    lambda r, s_xx, s_yy: r * sqrt(s_xx * s_yy),
)
s_xy.accept(lambda sum_xy, n, mean_x, mean_y: _about_means(sum_xy, n, mean_x * mean_y))


@step("s_x^2", NON_NEGATIVE)
def var_x(s_xx: Term, n: Term) -> Term:
    return s_xx / (n - 1)


@step("s_y^2", NON_NEGATIVE)
def var_y(s_yy: Term, n: Term) -> Term:
    return s_yy / (n - 1)


var_x.route(lambda sd_x: sd_x**2)
var_y.route(lambda sd_y: sd_y**2, lambda sst, n: sst / (n - 1))


@step("s_x", NON_NEGATIVE)
def sd_x(var_x: Term) -> Term:
    return sqrt(var_x)


@step("s_y", NON_NEGATIVE)
def sd_y(var_y: Term) -> Term:
    return sqrt(var_y)


@step("s_{xy}")
def cov(s_xy: Term, n: Term) -> Term:
    return s_xy / (n - 1)


cov.route(
    lambda r, sd_x, sd_y: r * sd_x * sd_y,
    lambda mean_xy, mean_x, mean_y: mean_xy - mean_x * mean_y,
    lambda b1, var_x: b1 * var_x,
)
