"""A figure in data coordinates, before any format draws it. Styles differ in black and white."""

from dataclasses import dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

Stroke = Literal["solid", "dashed", "dotted", "dash-dot", "thin", "thick", "grey", "area"]


@dataclass(frozen=True)
class Curve:
    """A line through the points. NaN lifts the pen, and the stroke "area" fills it in grey."""

    x: ArrayLike
    y: ArrayLike
    stroke: Stroke = "solid"
    label: str = ""
    # An endless line is cut off at the frame and does not widen it.
    endless: bool = False


@dataclass(frozen=True)
class Dots:
    x: ArrayLike
    y: ArrayLike
    hollow: bool = False
    label: str = ""


@dataclass
class Plot:
    # The alternative text.
    description: str
    x_label: str
    y_label: str
    curves: list[Curve] = field(default_factory=list)
    dots: list[Dots] = field(default_factory=list)
    # The same length for a unit of x and of y, so that right angles look right.
    equal_scales: bool = False
    # Names to print along the x axis in place of numbers.
    x_names: dict[float, str] = field(default_factory=dict)
