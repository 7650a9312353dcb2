"""Intervals, tests and normal probabilities in general. A question binds these names to its own quantities."""

from fitsheet.stats.tables import normal_cdf, t_tail, t_upper, z_upper
from fitsheet.working.operations import positive
from fitsheet.working.steps import NON_NEGATIVE, PROPORTION, given, step
from fitsheet.working.terms import Term

given("alpha", r"\alpha")
given("level", r"\gamma")
given("null", r"\theta_0")
given("above", "k")
given("below", "k")

# What each alternative binds: how extreme a statistic is, the area of a tail, and the p-value.
ALTERNATIVES = {
    "two-sided": {"extremity": "either_way", "tail_area": "half_alpha", "p_value": "two_tails"},
    "greater": {"extremity": "statistic", "tail_area": "alpha", "p_value": "one_tail"},
    "less": {"extremity": "downwards", "tail_area": "alpha", "p_value": "one_tail"},
}
BY_T = {"critical": "t_critical", "tail": "t_area"}
BY_Z = {"critical": "z_critical", "tail": "z_area"}


@step(inline=True)
def half_alpha(alpha: Term) -> Term:
    return alpha / 2


@step("t^{*}", NON_NEGATIVE)
def t_critical(tail_area: Term, n: Term) -> Term:
    return t_upper(tail_area, n - 2)


@step("z^{*}", NON_NEGATIVE)
def z_critical(tail_area: Term) -> Term:
    return z_upper(tail_area)


@step("m", NON_NEGATIVE)
def margin(critical: Term, standard_error: Term) -> Term:
    return critical * standard_error


@step("L")
def low(estimate: Term, margin: Term) -> Term:
    return estimate - margin


@step("U")
def high(estimate: Term, margin: Term) -> Term:
    return estimate + margin


@step("T")
def t_statistic(estimate: Term, null: Term, standard_error: Term) -> Term:
    return (estimate - null) / standard_error


@step(inline=True)
def either_way(statistic: Term) -> Term:
    return abs(statistic)


@step(inline=True)
def downwards(statistic: Term) -> Term:
    return -statistic


@step(inline=True)
def t_area(extremity: Term, n: Term) -> Term:
    return t_tail(extremity, n - 2)


@step(inline=True)
def z_area(extremity: Term) -> Term:
    return normal_cdf(-extremity)


@step("p", PROPORTION)
def one_tail(tail: Term) -> Term:
    return tail


@step("p", PROPORTION)
def two_tails(tail: Term) -> Term:
    return 2 * tail


@step()
def rejects(extremity: Term, critical: Term) -> Term:
    return positive(extremity - critical)


rejects.route(lambda alpha, reported_p: positive(alpha - reported_p))


@step("z")
def z_score(bound: Term, centre: Term, spread: Term) -> Term:
    return (bound - centre) / spread


@step("P", PROPORTION)
def chance_below(z_score: Term) -> Term:
    return normal_cdf(z_score)


@step("P", PROPORTION)
def chance_above(z_score: Term) -> Term:
    return 1 - normal_cdf(z_score)


chance_below.route(lambda z_score: 1 - normal_cdf(-z_score))
chance_above.route(lambda z_score: normal_cdf(-z_score))
