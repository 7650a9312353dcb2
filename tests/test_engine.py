"""The Python API against statsmodels, scipy.stats, numpy.linalg and exact arithmetic."""

from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats

import fitsheet

SEEDS = range(60)
ALTERNATIVES = ("two-sided", "greater", "less")


def close(expected):
    return approx(expected, rel=1e-8, abs=0)


def sample(seed):
    rng = np.random.default_rng(seed)
    n, (x_scale, y_scale) = rng.integers(4, 80), 10 ** rng.uniform(-3, 6, 2)
    x = rng.normal(rng.uniform(-5, 5), 1, n)
    return x * x_scale, (rng.normal() + rng.normal() * x + rng.normal(0, 1, n)) * y_scale


@pytest.mark.parametrize("seed", SEEDS)
def test_fit_agrees_with_statsmodels(seed):
    x, y = sample(seed)
    fit, model = fitsheet.fit_line(x, y), sm.OLS(y, sm.add_constant(x)).fit(method="qr")
    assert [fit.b0, fit.b1] == close(model.params)
    assert [fit.se_b0, fit.se_b1] == close(model.bse)
    assert [fit.sst, fit.ssr, fit.sse] == close([model.centered_tss, model.ess, model.ssr])
    assert [fit.r_squared, fit.s_squared] == close([model.rsquared, model.scale])
    assert fit.residuals == approx(model.resid, abs=1e-9 * y.std())
    for interval, expected in zip(
        (fit.intercept_interval(0.9), fit.slope_interval(0.9)), model.conf_int(0.1), strict=True
    ):
        assert [interval.low, interval.high] == close(expected)
    x0 = x.mean() + x.std()
    frame = model.get_prediction([1, x0]).summary_frame(alpha=0.01).iloc[0]
    mean, single = fit.mean_interval(x0, 0.99), fit.prediction_interval(x0, 0.99)
    assert [fit.predict(x0), mean.low, mean.high] == close([frame["mean"], frame.mean_ci_lower, frame.mean_ci_upper])
    assert [single.low, single.high] == close([frame.obs_ci_lower, frame.obs_ci_upper])
    assert [fit.anova().statistic, fit.anova().pvalue] == close([model.fvalue, model.f_pvalue])
    test, expected = fit.intercept_test(y.mean()), model.t_test(([1, 0], y.mean()))
    assert [test.statistic, test.pvalue] == close([expected.tvalue.item(), expected.pvalue.item()])


@pytest.mark.parametrize("seed", SEEDS)
def test_tests_and_correlation_agree_with_scipy(seed):
    x, y = sample(seed)
    alternative = ALTERNATIVES[seed % 3]
    correlation, expected = fitsheet.correlate(x, y), stats.pearsonr(x, y, alternative=alternative)
    assert correlation.r == close(expected.statistic)
    for test in (
        correlation.independence_test(alternative=alternative),
        fitsheet.fit_line(x, y).slope_test(alternative=alternative),
    ):
        assert test.pvalue == close(expected.pvalue)
        assert test.reject == (expected.pvalue < 0.05)
        assert test.critical == close(stats.t.isf(0.025 if seed % 3 == 0 else 0.05, len(x) - 2))
    interval = correlation.interval(0.9)
    assert [interval.low, interval.high] == close(stats.pearsonr(x, y).confidence_interval(0.9))
    z = np.sqrt(len(x) - 3) * (np.arctanh(expected.statistic) - np.arctanh(0.3))
    fisher = correlation.test(0.3, alternative="greater")
    assert [fisher.statistic, fisher.pvalue] == close([z, stats.norm.sf(z)])


def test_a_nearly_perfect_fit_keeps_eleven_digits():
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 1000, 36).round(1)
    y = (x + rng.normal(0, 0.9, 36)).round(1)
    exact_x, exact_y = ([Fraction(str(value)) for value in values] for values in (x, y))
    mean_x, mean_y = sum(exact_x) / 36, sum(exact_y) / 36
    s_xx = sum((a - mean_x) ** 2 for a in exact_x)
    b1 = sum((a - mean_x) * b for a, b in zip(exact_x, exact_y, strict=True)) / s_xx
    b0 = mean_y - b1 * mean_x
    s_squared = sum((b - b0 - b1 * a) ** 2 for a, b in zip(exact_x, exact_y, strict=True)) / 34
    fit = fitsheet.fit_line(x, y)
    assert [fit.b0, fit.b1, fit.s_squared, fit.se_b1**2] == approx([b0, b1, s_squared, s_squared / s_xx], rel=1e-11)


def test_a_large_offset_leaves_the_slope():
    x, y = np.array([1.4, 1.45, 1.5, 1.55, 1.6, 1.65]) * 10, [14.1, 14.4, 15.1, 18.1, 18.3, 20.5]
    assert fitsheet.fit_line(x + 1e9, y).b1 == approx(stats.linregress(x, y).slope, rel=1e-7)


@pytest.mark.parametrize("seed", SEEDS)
def test_bivariate_normal_agrees_with_scipy_and_linalg(seed):
    rng = np.random.default_rng(seed)
    mean, sd = rng.normal(0, 10, 2), 10 ** rng.uniform(-1, 1, 2)
    if seed % 5 == 1:
        sd[1] = sd[0]
    cov = 0.0 if seed % 5 == 2 else rng.uniform(-0.95, 0.95) * sd.prod()
    matrix = np.array([[sd[0] ** 2, cov], [cov, sd[1] ** 2]])
    ours, theirs = fitsheet.BivariateNormal(*mean, *sd**2, cov), stats.multivariate_normal(mean, matrix)
    # Far enough out for densities near 1e-100.
    x0, y0 = mean + sd * rng.normal(0, 3, 2)
    assert ours.density(x0, y0) == close(theirs.pdf([x0, y0]))
    assert ours.marginal_y.above(y0) == close(stats.norm.sf(y0, mean[1], sd[1]))
    assert ours.marginal_x.below(x0) == close(stats.norm.cdf(x0, mean[0], sd[0]))
    assert ours.given_x(x0).density(y0) == close(theirs.pdf([x0, y0]) / stats.norm.pdf(x0, mean[0], sd[0]))
    assert ours.given_y(y0).density(x0) == close(theirs.pdf([x0, y0]) / stats.norm.pdf(y0, mean[1], sd[1]))
    assert ours.distance(x0, y0) == close(([x0, y0] - mean) @ np.linalg.solve(matrix, [x0, y0] - mean))
    assert ours.combination(2, -3).variance == close([2, -3] @ matrix @ [2, -3])
    values, vectors = np.linalg.eigh(matrix)
    components, ellipse = ours.principal_components(), ours.ellipse(0.9)
    assert [components.lambda2, components.lambda1] == close(values)
    assert abs(vectors[:, 1] @ components.first_vector) == approx(1)
    assert components.first_vector[0] >= 0
    assert [ellipse.minor, ellipse.major] == close(np.sqrt(stats.chi2.ppf(0.9, 2) * values))


def test_moments_of_a_sample():
    x, y = sample(3)
    ours = fitsheet.BivariateNormal.from_sample(x, y)
    assert [ours.var_x, ours.cov, ours.cov, ours.var_y] == close(np.cov(x, y).ravel())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fitsheet.fit_line([1, 2], [1, 3]), "At least 3"),
        (lambda: fitsheet.fit_line([0.1, 0.1, 0.1], [1, 2, 4]), "all x are equal"),
        (lambda: fitsheet.fit_line([0.1, 0.2, 0.3], [0.7, 0.9, 1.1]), "perfect"),
        (lambda: fitsheet.fit_line([1, 2, np.nan], [1, 2, 4]), "value 3 of x is nan"),
        (lambda: fitsheet.fit_line([1, 2, 3], [1, 2, 4, 5]), "same length"),
        (lambda: fitsheet.fit_line(["a", "b", "c"], [1, 2, 4]), "lists of numbers"),
        (lambda: fitsheet.fit_line([1, 2, 3], [1, 2, 4]).slope_interval(95), "below 1"),
        (lambda: fitsheet.fit_line([1, 2, 3], [1, 2, 4]).slope_test(alternative="two sided"), 'mean "two-sided"'),
        (lambda: fitsheet.Correlation(0.5, 3).interval(), "at least 4"),
        (lambda: fitsheet.Correlation(1, 10), "below 1"),
        (lambda: fitsheet.BivariateNormal(0, 0, 1, 4, 2), "not positive definite"),
        (lambda: fitsheet.Normal(0, -1), "variance is -1"),
    ],
)
def test_what_cannot_be_analysed_is_refused(call, message):
    with pytest.raises(fitsheet.DataError, match=message):
        call()
