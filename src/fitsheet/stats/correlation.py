"""Pearson's correlation, its t test and Fisher's z."""

from fitsheet.working.operations import exp, ln, sign, sqrt, tanh
from fitsheet.working.steps import CORRELATION, NON_NEGATIVE, step
from fitsheet.working.terms import Term


@step("r", CORRELATION)
def r(s_xy: Term, s_xx: Term, s_yy: Term) -> Term:
    return s_xy / sqrt(s_xx * s_yy)


r.route(
    lambda cov, sd_x, sd_y: cov / (sd_x * sd_y),
    lambda cov, var_x, var_y: cov / sqrt(var_x * var_y),
    lambda s_xy, s_xx, sst: s_xy / (sqrt(s_xx) * sqrt(sst)),
    lambda b1, r_squared: sign(b1) * sqrt(r_squared),
    lambda b1, s_xx, sst: b1 * sqrt(s_xx) / sqrt(sst),
)
r.accept_with(s_xx="own_s_xx")


@step("T")
def r_statistic(r: Term, n: Term) -> Term:
    return r * sqrt(n - 2) / sqrt(1 - r**2)


r_statistic.route(
    lambda r, n: r / sqrt((1 - r**2) / (n - 2)),
    lambda r, n, r_squared: r * sqrt(n - 2) / sqrt(1 - r_squared),
    lambda b1, se_b1: b1 / se_b1,
)


def odds(correlation: Term) -> Term:
    return (1 + correlation) / (1 - correlation)


@step("Z")
def fisher_statistic(r: Term, null: Term, n: Term) -> Term:
    return sqrt(n - 3) / 2 * (ln(odds(r)) - ln(odds(null)))


fisher_statistic.route(lambda fisher_z, null, se_fisher: (fisher_z - ln(odds(null)) / 2) / se_fisher)


@step("w")
def fisher_z(r: Term) -> Term:
    return ln(odds(r)) / 2


@step("s_W", NON_NEGATIVE)
def se_fisher(n: Term) -> Term:
    return 1 / sqrt(n - 3)


@step("L", CORRELATION)
def rho_low(low: Term) -> Term:
    return tanh(low)


@step("U", CORRELATION)
def rho_high(high: Term) -> Term:
    return tanh(high)


def _without_tanh(w: Term) -> Term:
    return (exp(2 * w) - 1) / (exp(2 * w) + 1)


rho_low.route(lambda low: _without_tanh(low))
rho_high.route(lambda high: _without_tanh(high))
