"""What an exercise hands to the student: a sample in one of three forms, summary figures, or parameters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Literal

import numpy as np

from fitsheet.exam.fields import Span
from fitsheet.exam.populations import Draws, FixedPairs, LinearModel, NormalModel, NormalX, Population, draw_all
from fitsheet.exam.stream import Stream
from fitsheet.exam.tidy import UNTIDY, tidy_rows
from fitsheet.stats.bivariate import PARAMETER_SYMBOLS
from fitsheet.stats.results import calculate
from fitsheet.stats.sample import CENTRED, SUMS, degeneracies, measure
from fitsheet.working.numerals import all_places
from fitsheet.working.planner import Planner, Scope
from fitsheet.working.terms import Array

Form = Literal["table", "sums", "output", "parameters", "nothing"]
LINE = ("beta0", "beta1", "sigma")
_NO_SUCH_SAMPLE = "no sample has these figures: they give a negative sum of squares, or |r| above 1. Look for a typo"


@dataclass(frozen=True)
class Variable:
    name: str
    unit: str = ""
    # None for fixed data with more digits than can be summed exactly.
    decimals: int | None = 0
    least: float = -inf
    most: float = inf

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name


@dataclass(frozen=True, kw_only=True)
class Source:
    # For an error message: "... cannot be answered from <description>".
    description: str
    form: Form
    x: Variable
    y: Variable
    n: Span | None = None
    # The figures that the sheet prints, and the others that steps and settings may use.
    stated: tuple[str, ...] = ()
    implied: tuple[str, ...] = ()
    # Steps whose values come from the sample itself.
    measured: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    symbols: Mapping[str, str] = field(default_factory=dict)
    constants: Mapping[str, float] = field(default_factory=dict)

    @property
    def givens(self) -> tuple[str, ...]:
        return (*self.stated, *self.implied, *self.constants)

    @property
    def columns(self) -> int:
        """How many numbers wide a batch of its draws is."""
        return int(self.n.most) if self.n and "x_min" in self.implied else 1

    @property
    def is_fixed(self) -> bool:
        """Whether every variant gets the same numbers."""
        raise NotImplementedError

    def draw(self, stream: Stream, n: Array) -> Draws:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Figures(Source):
    """A known line, or a sample's summary figures."""

    spans: Mapping[str, Span]

    @property
    def is_fixed(self) -> bool:
        return all(span.is_fixed for span in self.spans.values())

    def draw(self, stream: Stream, n: Array) -> Draws:
        known = {**draw_all(self.spans, stream), **({"n": n} if self.n else {})}
        reached = Scope(Planner(known)).reaches
        names = tuple(filter(reached, ("s_xx", "s_yy", "r")))
        figures = dict(zip(names, calculate(names, known), strict=True))
        s_xx, s_yy, r = (figures.get(name, np.zeros(len(n))) for name in ("s_xx", "s_yy", "r"))
        impossible = (s_xx < 0) | (s_yy < 0) | (abs(r) > 1 + 1e-12)
        return Draws(known, {_NO_SUCH_SAMPLE: impossible, **degeneracies(figures)})


@dataclass(frozen=True, kw_only=True)
class Parameters(Source):
    model: NormalModel
    symbols: Mapping[str, str] = field(default_factory=lambda: PARAMETER_SYMBOLS)

    @property
    def is_fixed(self) -> bool:
        return all(span.is_fixed for span in self.model.parameters.values())

    def draw(self, stream: Stream, n: Array) -> Draws:
        drawn = self.model.draw(stream)
        known = {
            name: drawn.known[name] if name in drawn.known else self._restated(name, drawn.known)
            for name in self.stated
        }
        return Draws(known, degeneracies({"r": calculate(("r",), known)[0]}))

    def _restated(self, name: str, known: dict[str, Array]) -> Array:
        """The dependence in another form, where the model's own would print an answer."""
        exact = calculate(("r" if name == "r" else "cov",), known)[0]
        decimals = np.full(len(exact), 2) if name == "r" else all_places(exact, 3) - 1 + (np.abs(exact) < 1)
        short = _round_rows(exact, decimals)
        if name != "mean_xy":
            return short
        means = sum(self.model.parameters[mean].decimals for mean in ("mean_x", "mean_y"))
        return _round_rows(short + known["mean_x"] * known["mean_y"], np.maximum(decimals, means))


@dataclass(frozen=True, kw_only=True)
class Sample(Source):
    population: Population
    tidy: bool = False

    @property
    def is_fixed(self) -> bool:
        return isinstance(self.population, FixedPairs)

    def draw(self, stream: Stream, n: Array) -> Draws:
        assert self.n is not None
        padding = np.where(np.arange(self.n.most) < n[:, None], 0.0, np.nan)
        decimals = (self.x.decimals or 0, self.y.decimals or 0)
        drawn = self.population.sample(stream, padding, decimals)
        x, y = drawn.known["x"], drawn.known["y"]
        if self.tidy:
            designed = isinstance(self.population, LinearModel) and not isinstance(self.population.x, NormalX)
            drawn.faults[UNTIDY] = tidy_rows(x, y, decimals, move_x=not designed)
        for name, variable, values in (("x", self.x, x), ("y", self.y, y)):
            cause = f"a value of {name} is outside its min and max. Widen them, or change the model"
            drawn.faults[cause] = np.asarray(((values < variable.least) | (values > variable.most)).any(axis=1))
        measured = measure(x, y)
        drawn.faults.update(degeneracies(measured))
        known = {**drawn.known, **measured}
        if self.form == "output":
            printed = zip(self.stated, _output_cells(self.stated, measured), strict=True)
            known = {name: known[name] for name in self.implied} | dict(printed)
        return Draws(known, drawn.faults)


def _round_rows(values: Array, decimals: Array) -> Array:
    return np.array([round(value, places) for value, places in zip(values.tolist(), decimals.tolist(), strict=True)])


def _output_cells(names: tuple[str, ...], measured: dict[str, Array]) -> list[Array]:
    b0, b1, se_b0, se_b1 = calculate(("b0", "b1", "se_b0", "se_b1"), measured)
    with np.errstate(all="ignore"):
        cells = calculate(names, {**measured, "t_b0": b0 / se_b0, "t_b1": b1 / se_b1})
    return [_round_rows(cell, all_places(cell, 4)) for cell in cells]


def sample_figures(form: Form, asked: set[str]) -> dict[str, tuple[str, ...]]:
    """The `stated`, `implied` and `measured` of a sample. Software output leaves blank what is asked."""
    extent = ("x_min", "x_max")
    if form != "output":
        stated = SUMS if form == "sums" else ()
        return {
            "stated": stated,
            "implied": ("x", "y", *extent, *(() if stated else SUMS)),
            "measured": (*CENTRED, "sse"),
        }
    blank = "b" if "b1" in asked else "se_b" if "se_b1" in asked else "t_b"
    coefficients = [f"{column}{row}" for column in ("b", "se_b", "t_b") for row in (0, 1) if column != blank]
    spread = ("s",) if asked & {"ssr", "sse", "msr"} else ("ssr", "sse")
    return {"stated": ("n", "mean_x", *coefficients, *spread), "implied": extent, "measured": ()}
