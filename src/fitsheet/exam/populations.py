"""The models that samples are drawn from. Each gives rows of x and y, rounded as they will be printed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from fitsheet.exam.fields import Span
from fitsheet.exam.stream import Stream
from fitsheet.stats.results import calculate
from fitsheet.stats.sample import degeneracies
from fitsheet.working.terms import Array


@dataclass
class Draws:
    """Quantities by name, with a row for each variant, and the rows that cannot be used, by cause and remedy."""

    known: dict[str, Array]
    faults: dict[str, Array] = field(default_factory=dict)


def draw_all(spans: Mapping[str, Span], stream: Stream) -> dict[str, Array]:
    return {name: span.draw(stream, name) for name, span in spans.items()}


class Population(Protocol):
    def sample(self, stream: Stream, padding: Array, decimals: tuple[int, int]) -> Draws:
        """`padding` has a column for each observation of the largest sample: 0 where there is one, else NaN."""


def _distinct_indices(stream: Stream, padding: Array, choices: Array) -> Array:
    """For each row, as many different indices below `choices` as it has observations, in rising order."""
    spare = choices - (padding == 0).sum(axis=1) + 1
    offsets = np.floor(np.sort(stream.uniforms("x", padding.shape[1]) + padding) * spare[:, None])
    return np.asarray(offsets + np.arange(padding.shape[1]))


@dataclass(frozen=True)
class ListedX:
    values: tuple[Span, ...]

    @property
    def extent(self) -> tuple[float, float]:
        return min(value.least for value in self.values), max(value.most for value in self.values)

    def draw(self, stream: Stream, padding: Array) -> Array:
        listed = np.column_stack([value.draw(stream, f"x{index}") for index, value in enumerate(self.values)])
        chosen = _distinct_indices(stream, padding, np.full(len(stream), len(self.values)))
        return np.asarray(np.take_along_axis(listed, np.nan_to_num(chosen).astype(int), axis=1) + padding)


@dataclass(frozen=True)
class GridX:
    start: Span
    end: Span
    step: Span

    @property
    def extent(self) -> tuple[float, float]:
        return self.start.least, self.end.most

    @property
    def least_size(self) -> int:
        return int((self.end.least - self.start.most) / self.step.most + 1e-9) + 1

    def draw(self, stream: Stream, padding: Array) -> Array:
        start, end, step = draw_all({"from": self.start, "to": self.end, "step": self.step}, stream).values()
        chosen = _distinct_indices(stream, padding, np.floor((end - start) / step + 1e-9) + 1)
        return np.asarray(start[:, None] + chosen * step[:, None])


@dataclass(frozen=True)
class NormalX:
    mean: Span
    sd: Span

    @property
    def extent(self) -> tuple[float, float]:
        return self.mean.least - 1.5 * self.sd.least, self.mean.most + 1.5 * self.sd.least

    def draw(self, stream: Stream, padding: Array) -> Array:
        mean, sd = draw_all({"mean_x": self.mean, "sd_x": self.sd}, stream).values()
        return np.asarray(mean[:, None] + sd[:, None] * stream.normals("x", padding.shape[1]) + padding)


@dataclass(frozen=True)
class LinearModel:
    # beta0, beta1 and sigma.
    line: Mapping[str, Span]
    x: ListedX | GridX | NormalX

    def sample(self, stream: Stream, padding: Array, decimals: tuple[int, int]) -> Draws:
        line = draw_all(self.line, stream)
        x = np.round(self.x.draw(stream, padding), decimals[0]) + 0.0
        beta0, beta1, sigma = (line[name][:, None] for name in ("beta0", "beta1", "sigma"))
        y = beta0 + beta1 * x + sigma * stream.normals("errors", padding.shape[1])
        return Draws({**line, "x": x, "y": np.round(y, decimals[1]) + 0.0})


@dataclass(frozen=True)
class NormalModel:
    # The means, a variance or standard deviation of each variable, and one of r, cov and mean_xy.
    parameters: Mapping[str, Span]

    def draw(self, stream: Stream) -> Draws:
        known = draw_all(self.parameters, stream)
        return Draws(known, degeneracies({"r": calculate(("r",), known)[0]}))

    def sample(self, stream: Stream, padding: Array, decimals: tuple[int, int]) -> Draws:
        drawn = self.draw(stream)
        names = ("mean_x", "mean_y", "sd_x", "sd_y", "r")
        mean_x, mean_y, sd_x, sd_y, rho = (value[:, None] for value in calculate(names, drawn.known))
        first, second = (stream.normals(label, padding.shape[1]) + padding for label in ("x", "errors"))
        x, y = mean_x + sd_x * first, mean_y + sd_y * (rho * first + np.sqrt(np.maximum(1 - rho**2, 0)) * second)
        return Draws({"x": np.round(x, decimals[0]) + 0.0, "y": np.round(y, decimals[1]) + 0.0}, drawn.faults)


@dataclass(frozen=True, eq=False)
class FixedPairs:
    x: Array
    y: Array

    def sample(self, stream: Stream, padding: Array, decimals: tuple[int, int]) -> Draws:
        return Draws({"x": self.x + padding, "y": self.y + padding})
