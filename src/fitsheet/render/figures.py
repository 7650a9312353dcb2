"""Lays a plot out in points, for the one SVG template from which every format takes its figures."""

import base64
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, floor, log10
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from fitsheet.plot import Plot
from fitsheet.render.environment import render
from fitsheet.sheets.document import Figure
from fitsheet.working.numerals import stated
from fitsheet.working.terms import Array

WIDTH = 380
_FRAME_HEIGHT, _TOP, _RIGHT, _BELOW = 190, 6, 14, 36
_CHARACTER_WIDTH, _LEGEND_LINE = 5.2, 14
_MOST_DOTS = 2000


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float

    @classmethod
    def around(cls, columns: list[Array]) -> "_Axis":
        values = np.concatenate([*columns, [np.nan]])
        values = values[np.isfinite(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        margin = 0.05 * (high - low) or 0.1 * abs(low) or 1.0
        return cls(low - margin, high + margin)

    def widened(self, span: float) -> "_Axis":
        extra = max(span - (self.high - self.low), 0) / 2
        return _Axis(self.low - extra, self.high + extra)

    def ticks(self, most: int) -> list[float]:
        """Round values: multiples of 1, 2 or 5 times a power of ten."""
        power = floor(log10((self.high - self.low) / most))
        step = next(
            size * 10.0**power for size in (1, 2, 5, 10) if (self.high - self.low) / (size * 10.0**power) <= most
        )
        return [round(count * step, -power) for count in range(ceil(self.low / step), floor(self.high / step) + 1)]

    def place(self, values: ArrayLike, start: float, length: float) -> Array:
        share = (np.asarray(values, dtype=float) - self.low) / (self.high - self.low)
        return np.asarray(np.round(start + share * length, 1))


def _path(x: Array, y: Array) -> str:
    commands, pen = [], "M"
    for across, down in zip(x.tolist(), y.tolist(), strict=True):
        if abs(across) + abs(down) < 1e7:
            commands.append(f"{pen}{across} {down}")
            pen = "L"
        else:
            pen = "M"
    return "".join(commands)


def _legend(plot: Plot, left: float, top: float) -> list[dict[str, object]]:
    """The entries in rows, as many to a row as fit."""
    styles = {dots.label: "hollow" if dots.hollow else "dots" for dots in plot.dots} | {
        c.label: c.stroke for c in plot.curves
    }
    entries: list[dict[str, object]] = []
    x, y = left, top
    for label, style in styles.items():
        width = 38 + _CHARACTER_WIDTH * len(label)
        if label and x + width > WIDTH and x > left:
            x, y = left, y + _LEGEND_LINE
        if label:
            entries.append({"x": round(x), "y": y, "style": style, "label": label})
            x += width
    return entries if len(entries) > 1 else []


def _layout(plot: Plot, mark: str) -> dict[str, object]:
    framed = [*(curve for curve in plot.curves if not curve.endless), *plot.dots]
    x, y = (_Axis.around([np.asarray(getattr(item, name), dtype=float) for item in framed]) for name in "xy")

    def labels(axis: _Axis, most: int) -> dict[float, str]:
        return {tick: stated(tick).plain(mark) for tick in axis.ticks(most)}

    left = round(24 + _CHARACTER_WIDTH * max(3, *map(len, labels(y, 6).values())))
    width = WIDTH - left - _RIGHT
    if plot.equal_scales:
        scale = max((x.high - x.low) / width, (y.high - y.low) / _FRAME_HEIGHT)
        x, y = x.widened(scale * width), y.widened(scale * _FRAME_HEIGHT)
    x_labels = plot.x_names or labels(x, 8 if max(map(len, labels(x, 8).values())) < 7 else 4)
    bottom = _TOP + _FRAME_HEIGHT

    def placed(across: ArrayLike, up: ArrayLike) -> tuple[Array, Array]:
        return x.place(across, left, width), y.place(up, bottom, -_FRAME_HEIGHT)

    def dotted(across: Array, down: Array) -> str:
        stride = 1 + (len(across) - 1) // _MOST_DOTS
        return "".join(f"M{a} {b}h.01" for a, b in zip(across[::stride].tolist(), down[::stride].tolist(), strict=True))

    legend = _legend(plot, 8, bottom + _BELOW + 6)
    return {
        "width": WIDTH,
        "height": int(str(legend[-1]["y"])) + 10 if legend else bottom + _BELOW,
        "frame": {"left": left, "top": _TOP, "width": width, "height": _FRAME_HEIGHT, "bottom": bottom},
        "x_ticks": [(float(x.place(tick, left, width)), label) for tick, label in x_labels.items()],
        "y_ticks": [(float(y.place(tick, bottom, -_FRAME_HEIGHT)), label) for tick, label in labels(y, 6).items()],
        "curves": [(c.stroke, _path(*placed(c.x, c.y))) for c in sorted(plot.curves, key=lambda c: c.stroke != "area")],
        "dots": [
            ("hollow" if dots.hollow else "dots", np.size(dots.x), dotted(*placed(dots.x, dots.y)))
            for dots in plot.dots
        ],
        "legend": legend,
    }


@lru_cache(maxsize=64)
def svg(figure: Figure, mark: str, templates: Path | None = None) -> str:
    return render("svg/figure.svg", templates, plot=figure.plot, **_layout(figure.plot, mark))


def data_url(figure: Figure, mark: str, templates: Path | None = None) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg(figure, mark, templates).encode()).decode()
