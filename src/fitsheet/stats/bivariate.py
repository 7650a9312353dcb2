"""The bivariate normal. `u` is the variable that is looked at or held fixed, and `v` the other one."""

from fitsheet.working.operations import PI, exp, ln, positive, sqrt, tabled
from fitsheet.working.steps import CORRELATION, NON_NEGATIVE, PROPORTION, given, step
from fitsheet.working.terms import Term

given("y0", "y_0")
given("a", "a")
given("b", "b")

PARAMETER_SYMBOLS = {
    "mean_x": r"\mu_X",
    "mean_y": r"\mu_Y",
    "var_x": r"\sigma_X^2",
    "var_y": r"\sigma_Y^2",
    "sd_x": r"\sigma_X",
    "sd_y": r"\sigma_Y",
    "cov": r"\sigma_{XY}",
    "r": r"\rho",
}


def roles(u: str) -> dict[str, str]:
    """The bindings that make `u` ("x" or "y") the variable held fixed."""
    v = "y" if u == "x" else "x"
    pairs = {
        f"{moment}_{role}": f"{moment}_{name}"
        for moment in ("mean", "var", "sd")
        for role, name in (("u", u), ("v", v))
    }
    return {**pairs, "u0": f"{u}0", "v0": f"{v}0", "slope_vu": f"slope_{v}{u}"}


def bell(point: Term, centre: Term, variance: Term) -> Term:
    return 1 / sqrt(2 * PI * variance) * exp(-((point - centre) ** 2 / (2 * variance)))


def _standardised_bell(point: Term, centre: Term, spread: Term) -> Term:
    return 1 / sqrt(2 * PI) * exp(-(((point - centre) / spread) ** 2) / 2) / spread


@step("f_{<U>}(<u>_0)", NON_NEGATIVE)
def marginal_density(u0: Term, mean_u: Term, var_u: Term) -> Term:
    return bell(u0, mean_u, var_u)


marginal_density.accept(lambda u0, mean_u, sd_u: _standardised_bell(u0, mean_u, sd_u))


@step(r"\mu_{<V> \mid <u>_0}")
def conditional_mean(mean_v: Term, r: Term, sd_v: Term, sd_u: Term, u0: Term, mean_u: Term) -> Term:
    return mean_v + r * (sd_v / sd_u) * (u0 - mean_u)


conditional_mean.accept(
    lambda mean_v, slope_vu, u0, mean_u: mean_v + slope_vu * (u0 - mean_u),
    lambda mean_v, r, sd_v, sd_u, u0, mean_u: mean_v + r * sd_v * ((u0 - mean_u) / sd_u),
)


@step(r"\sigma_{<V> \mid <u>}^2", NON_NEGATIVE)
def conditional_variance(var_v: Term, r: Term) -> Term:
    return var_v * (1 - r**2)


conditional_variance.accept(lambda var_v, cov, var_u: var_v - cov**2 / var_u)


@step(r"\sigma_{<V> \mid <u>}", NON_NEGATIVE)
def conditional_sd(conditional_variance: Term) -> Term:
    return sqrt(conditional_variance)


conditional_sd.accept(lambda sd_v, r: sd_v * sqrt(1 - r**2))


@step(r"f(<v>_0 \mid <u>_0)", NON_NEGATIVE)
def conditional_density(v0: Term, conditional_mean: Term, conditional_variance: Term) -> Term:
    return bell(v0, conditional_mean, conditional_variance)


conditional_density.accept(
    lambda v0, conditional_mean, conditional_sd: _standardised_bell(v0, conditional_mean, conditional_sd)
)


@step("z_x")
def z_x(x0: Term, mean_x: Term, sd_x: Term) -> Term:
    return (x0 - mean_x) / sd_x


@step("z_y")
def z_y(y0: Term, mean_y: Term, sd_y: Term) -> Term:
    return (y0 - mean_y) / sd_y


@step(inline=True)
def determinant(var_x: Term, var_y: Term, cov: Term) -> Term:
    return var_x * var_y - cov**2


@step("Q", NON_NEGATIVE)
def quadratic_form(z_x: Term, z_y: Term, r: Term) -> Term:
    return (z_x**2 - 2 * r * z_x * z_y + z_y**2) / (1 - r**2)


def _by_inverse(
    x0: Term, y0: Term, mean_x: Term, mean_y: Term, var_x: Term, var_y: Term, cov: Term, determinant: Term
) -> Term:
    dx, dy = x0 - mean_x, y0 - mean_y
    return var_y / determinant * dx**2 - 2 * (cov / determinant) * dx * dy + var_x / determinant * dy**2


quadratic_form.accept(_by_inverse)


@step("f(x_0, y_0)", NON_NEGATIVE)
def joint_density(quadratic_form: Term, sd_x: Term, sd_y: Term, r: Term) -> Term:
    return 1 / (2 * PI * sd_x * sd_y * sqrt(1 - r**2)) * exp(-(quadratic_form / 2))


joint_density.accept(
    lambda quadratic_form, determinant: 1 / (2 * PI * sqrt(determinant)) * exp(-quadratic_form / 2),
    lambda density_product: density_product,
)


@step("f(x_0, y_0)", NON_NEGATIVE)
def density_product(marginal_density: Term, conditional_density: Term) -> Term:
    return marginal_density * conditional_density


@step(r"\operatorname{var}(\mathrm{E}[Y \mid X])", NON_NEGATIVE)
def explained_variance(r: Term, var_y: Term) -> Term:
    return r**2 * var_y


explained_variance.accept(
    lambda slope_yx, var_x: slope_yx**2 * var_x, lambda var_y, conditional_variance: var_y - conditional_variance
)


@step(r"\mathrm{E}[\operatorname{var}(Y \mid X)]", NON_NEGATIVE)
def unexplained_variance(var_y: Term, explained_variance: Term) -> Term:
    return var_y - explained_variance


unexplained_variance.route(lambda var_y, r: var_y * (1 - r**2), lambda conditional_variance: conditional_variance)


@step(r"\beta_{Y \mid X}")
def slope_yx(cov: Term, var_x: Term) -> Term:
    return cov / var_x


@step(r"\beta_{X \mid Y}")
def slope_xy(cov: Term, var_y: Term) -> Term:
    return cov / var_y


slope_yx.route(lambda r, sd_x, sd_y: r * (sd_y / sd_x), lambda b1: b1)
slope_xy.route(lambda r, sd_x, sd_y: r * (sd_x / sd_y))


@step(r"\rho^2", PROPORTION)
def slope_product(slope_yx: Term, slope_xy: Term) -> Term:
    return slope_yx * slope_xy


slope_product.route(lambda r: r**2)


@step("c", NON_NEGATIVE)
def contour(level: Term) -> Term:
    return -2 * ln(1 - level)


contour.route(lambda level: tabled(-2 * ln(1 - level)))


@step()
def is_inside(contour: Term, quadratic_form: Term) -> Term:
    return positive(contour - quadratic_form)


@step("D", NON_NEGATIVE)
def eigenvalue_gap(var_x: Term, var_y: Term, cov: Term) -> Term:
    return sqrt((var_x - var_y) ** 2 + 4 * cov**2)


eigenvalue_gap.route(lambda var_x, var_y, determinant: sqrt((var_x + var_y) ** 2 - 4 * determinant))


@step(r"\lambda_1", NON_NEGATIVE)
def lambda1(var_x: Term, var_y: Term, eigenvalue_gap: Term) -> Term:
    return (var_x + var_y + eigenvalue_gap) / 2


@step(r"\lambda_2", NON_NEGATIVE)
def lambda2(var_x: Term, var_y: Term, eigenvalue_gap: Term) -> Term:
    return (var_x + var_y - eigenvalue_gap) / 2


lambda1.route(lambda var_x, var_y, cov: (var_x + var_y) / 2 + sqrt(((var_x - var_y) / 2) ** 2 + cov**2))
lambda2.route(lambda var_x, var_y, lambda1: var_x + var_y - lambda1, lambda determinant, lambda1: determinant / lambda1)


@step("h_1", NON_NEGATIVE)
def major_half_axis(contour: Term, lambda1: Term) -> Term:
    return sqrt(contour * lambda1)


@step("h_2", NON_NEGATIVE)
def minor_half_axis(contour: Term, lambda2: Term) -> Term:
    return sqrt(contour * lambda2)


major_half_axis.route(lambda contour, lambda1: sqrt(contour) * sqrt(lambda1))
minor_half_axis.route(lambda contour, lambda2: sqrt(contour) * sqrt(lambda2))


@step("k_1")
def major_slope(var_y: Term, var_x: Term, eigenvalue_gap: Term, cov: Term) -> Term:
    return (var_y - var_x + eigenvalue_gap) / (2 * cov)


@step("k_2")
def minor_slope(var_y: Term, var_x: Term, eigenvalue_gap: Term, cov: Term) -> Term:
    return (var_y - var_x - eigenvalue_gap) / (2 * cov)


major_slope.route(
    lambda lambda1, var_x, cov: (lambda1 - var_x) / cov,
    lambda lambda1, var_y, cov: cov / (lambda1 - var_y),
    lambda a1, a2: a2 / a1,
)
minor_slope.route(
    lambda lambda2, var_x, cov: (lambda2 - var_x) / cov,
    lambda lambda2, var_y, cov: cov / (lambda2 - var_y),
    lambda major_slope: -1 / major_slope,
)


@step("a_1", PROPORTION)
def a1(major_slope: Term) -> Term:
    return 1 / sqrt(1 + major_slope**2)


@step("a_2", CORRELATION)
def a2(major_slope: Term, a1: Term) -> Term:
    return major_slope * a1


a1.route(lambda cov, lambda1, var_x: abs(cov) / sqrt(cov**2 + (lambda1 - var_x) ** 2))
a2.route(lambda major_slope: major_slope / sqrt(1 + major_slope**2))

# Without covariance the major axis may be vertical, and has no slope to start from.
UNCORRELATED = {"a1": "a1_on_an_axis", "a2": "a2_on_an_axis"}


@step("a_1", PROPORTION)
def a1_on_an_axis(lambda1: Term, lambda2: Term, var_y: Term) -> Term:
    return (lambda1 - var_y) / (lambda1 - lambda2)


@step("a_2", CORRELATION)
def a2_on_an_axis(lambda1: Term, lambda2: Term, var_x: Term) -> Term:
    return (lambda1 - var_x) / (lambda1 - lambda2)


@step("q", PROPORTION)
def first_share(lambda1: Term, lambda2: Term) -> Term:
    return lambda1 / (lambda1 + lambda2)


first_share.route(lambda lambda1, var_x, var_y: lambda1 / (var_x + var_y))


@step(r"\operatorname{cov}(Z_1, Z_2)", exactly=0.0)
def component_covariance(a1: Term, a2: Term, var_x: Term, var_y: Term, cov: Term) -> Term:
    return a1 * a2 * (var_y - var_x) + (a1**2 - a2**2) * cov


@step(r"\mathrm{E}[W]")
def combination_mean(a: Term, b: Term, mean_x: Term, mean_y: Term) -> Term:
    return a * mean_x + b * mean_y


@step(r"\operatorname{var}(W)", NON_NEGATIVE)
def combination_variance(a: Term, b: Term, var_x: Term, var_y: Term, cov: Term) -> Term:
    return a**2 * var_x + b**2 * var_y + 2 * a * b * cov
