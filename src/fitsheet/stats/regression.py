"""The straight line: known, and fitted by least squares. The error variance has the divisor n - 2."""

from math import nan

from fitsheet.stats.tables import f_tail, f_upper
from fitsheet.working.operations import error, slack, sqrt
from fitsheet.working.steps import NON_NEGATIVE, PROPORTION, given, step
from fitsheet.working.terms import Term

given("beta0", r"\beta_0")
given("beta1", r"\beta_1")
given("sigma", r"\sigma", NON_NEGATIVE)
given("x0", "x_0")
given("x_i", "x_{<i>}")
given("y_i", "y_{<i>}")
given("t_b0", "t_{b_0}")
given("t_b1", "t_{b_1}")
# The sum of the squares of a student's own residuals. NaN keeps it out of the accepted ranges, where the errors of
# the residuals would add up although they cancel.
given("squared_residuals").exactly = nan
# The Sxx that a student's own slope implies, so that a slip in it, which has no box, is followed through too.
given("own_s_xx").exactly = nan


@step(r"\mu_{Y \mid x_0}")
def response_mean(beta0: Term, beta1: Term, x0: Term) -> Term:
    return beta0 + beta1 * x0


@step("b_1")
def b1(s_xy: Term, s_xx: Term) -> Term:
    return s_xy / s_xx


b1.route(
    lambda r, sd_x, sd_y: r * sd_y / sd_x,
    lambda cov, var_x: cov / var_x,
    lambda r, s_xx, s_yy: r * sqrt(s_yy) / sqrt(s_xx),
    lambda t_b1, se_b1: t_b1 * se_b1,
)


@step("b_0")
def b0(mean_y: Term, b1: Term, mean_x: Term) -> Term:
    return mean_y - b1 * mean_x


b0.route(lambda sum_y, b1, sum_x, n: (sum_y - b1 * sum_x) / n, lambda t_b0, se_b0: t_b0 * se_b0)


@step(r"\hat{y}_0")
def y_hat(b0: Term, b1: Term, x0: Term) -> Term:
    return b0 + b1 * x0


y_hat.route(lambda mean_y, b1, x0, mean_x: mean_y + b1 * (x0 - mean_x))


@step("e_{<i>}")
def residual(y_i: Term, b0: Term, b1: Term, x_i: Term) -> Term:
    return y_i - (b0 + b1 * x_i)


residual.route(lambda y_i, mean_y, b1, x_i, mean_x: y_i - mean_y - b1 * (x_i - mean_x))


@step(r"\mathrm{SST}", NON_NEGATIVE)
def sst(s_yy: Term) -> Term:
    return s_yy


sst.route(lambda ssr, sse: ssr + sse, lambda n, var_y: (n - 1) * var_y)


@step(r"\mathrm{SSR}", NON_NEGATIVE)
def ssr(b1: Term, s_xy: Term) -> Term:
    return b1 * s_xy


ssr.route(
    lambda b1, s_xx: b1**2 * s_xx,
    lambda s_xy, s_xx: s_xy**2 / s_xx,
    lambda r_squared, sst: r_squared * sst,
    lambda r, sst: r**2 * sst,
    lambda sst, sse: sst - sse,
)


@step(r"\mathrm{SSE}", NON_NEGATIVE)
def sse(sst: Term, ssr: Term) -> Term:
    return sst - ssr


def _from_residuals(
    n: Term, mean_x: Term, mean_y: Term, s_xx: Term, s_xy: Term, s_yy: Term, b0: Term, b1: Term
) -> Term:
    """Σ(y - b0 - b1·x)² for any b0 and b1, and the rounding of each residual and its square."""
    least = s_yy - s_xy**2 / s_xx
    off_the_line = s_xx * (b1 - s_xy / s_xx) ** 2 + n * (mean_y - b0 - b1 * mean_x) ** 2
    rounding = 2 * sqrt(n * least) * (slack(b1 * mean_x) + slack(mean_y)) + 2 * n * slack(least / n)
    return least + off_the_line + rounding


def _from_totals(s_yy: Term, s_xy: Term, sum_y: Term, mean_x: Term, mean_y: Term, b0: Term, b1: Term) -> Term:
    """Σy² - b0·Σy - b1·Σxy with b0 worked from this b1, which multiplies every rounding in b0 by Σy."""
    return s_yy - b1 * s_xy + sum_y * (error(mean_y) + b1 * error(mean_x) + error(b0))


sse.route(
    lambda s_squared, n: (n - 2) * s_squared,
    lambda sst, b1, s_xy: sst - b1 * s_xy,
    lambda r_squared, sst: (1 - r_squared) * sst,
    lambda r, sst: (1 - r**2) * sst,
)
sse.accept(lambda squared_residuals: squared_residuals, _from_residuals, _from_totals)


@step("r^2", PROPORTION)
def r_squared(ssr: Term, sst: Term) -> Term:
    return ssr / sst


r_squared.route(
    lambda r: r**2,
    lambda sse, sst: 1 - sse / sst,
    lambda s_xy, s_xx, sst: s_xy**2 / (s_xx * sst),
    lambda unexplained_percent: 1 - unexplained_percent / 100,
)
r_squared.accept(lambda s_xy, own_s_xx, sst: s_xy**2 / (own_s_xx * sst))


@step("u", (0, 100))
def unexplained_percent(sse: Term, sst: Term) -> Term:
    return 100 * (sse / sst)


unexplained_percent.route(lambda r_squared: 100 * (1 - r_squared), lambda r: 100 * (1 - r**2))


@step("s^2", NON_NEGATIVE)
def s_squared(sse: Term, n: Term) -> Term:
    return sse / (n - 2)


s_squared.route(
    lambda s: s**2,
    lambda r_squared, sst, n: (1 - r_squared) * sst / (n - 2),
    lambda unexplained_percent, sst, n: unexplained_percent / 100 * sst / (n - 2),
)


@step("s", NON_NEGATIVE)
def s(s_squared: Term) -> Term:
    return sqrt(s_squared)


@step("s_{B_1}", NON_NEGATIVE)
def se_b1(s: Term, s_xx: Term) -> Term:
    return s / sqrt(s_xx)


se_b1.route(lambda s_squared, s_xx: sqrt(s_squared / s_xx), lambda b1, t_b1: b1 / t_b1)
se_b1.accept_with(s_xx="own_s_xx")


@step("s_{B_0}", NON_NEGATIVE)
def se_b0(s: Term, sum_xx: Term, n: Term, s_xx: Term) -> Term:
    return s * sqrt(sum_xx / (n * s_xx))


se_b0.route(
    lambda b0, t_b0: b0 / t_b0,
    lambda s, n, mean_x, s_xx: s * sqrt(1 / n + mean_x**2 / s_xx),
    lambda s_squared, n, mean_x, s_xx: sqrt(s_squared * (1 / n + mean_x**2 / s_xx)),
    lambda se_b1, sum_xx, n: se_b1 * sqrt(sum_xx / n),
)
se_b0.accept_with(s_xx="own_s_xx")
se_b0.accept(lambda s, n, mean_x, own_s_xx: s * sqrt(1 / n + mean_x**2 / own_s_xx))


@step(inline=True)
def distance_term(x0: Term, mean_x: Term, s_xx: Term) -> Term:
    return (x0 - mean_x) ** 2 / s_xx


@step(r"s_{\hat{Y}_0}", NON_NEGATIVE)
def se_mean(s: Term, n: Term, distance_term: Term) -> Term:
    return s * sqrt(1 / n + distance_term)


se_mean.route(
    lambda s_squared, n, distance_term: sqrt(s_squared * (1 / n + distance_term)),
    lambda s_squared, n, x0, mean_x, se_b1: sqrt(s_squared / n + ((x0 - mean_x) * se_b1) ** 2),
)
se_mean.accept_with(s_xx="own_s_xx")


@step(r"s_{Y_0 - \hat{Y}_0}", NON_NEGATIVE)
def se_prediction(s: Term, n: Term, distance_term: Term) -> Term:
    return s * sqrt(1 + 1 / n + distance_term)


se_prediction.route(
    lambda s_squared, n, distance_term: sqrt(s_squared * (1 + 1 / n + distance_term)),
    lambda s_squared, se_mean: sqrt(s_squared + se_mean**2),
)
se_prediction.accept_with(s_xx="own_s_xx")


@step(r"\mathrm{MSR}", NON_NEGATIVE)
def msr(ssr: Term) -> Term:
    return ssr / 1


msr.accept(lambda sst, sse: sst - sse)


@step(r"\mathrm{MSE}", NON_NEGATIVE)
def mse(s_squared: Term) -> Term:
    return s_squared


mse.route(lambda sse, n: sse / (n - 2))


@step("F", NON_NEGATIVE)
def f_statistic(msr: Term, mse: Term) -> Term:
    return msr / mse


f_statistic.accept(lambda t_statistic: t_statistic**2, lambda r_squared, n: (n - 2) * r_squared / (1 - r_squared))


@step("F^{*}", NON_NEGATIVE)
def f_critical(alpha: Term, n: Term) -> Term:
    return f_upper(alpha, 1, n - 2)


@step("p", PROPORTION)
def f_p_value(f_statistic: Term, n: Term) -> Term:
    return f_tail(f_statistic, n - 2)
