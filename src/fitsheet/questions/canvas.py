"""What a question's figure layer is given to draw with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from fitsheet.plot import Curve, Plot, Stroke
from fitsheet.working.terms import Array


@dataclass(frozen=True)
class Canvas:
    plot: Plot
    # A quantity of the part, by name.
    fact: Callable[[str], float]
    # A message of the `figure` section, with the part's values put in.
    say: Callable[[str], str]
    # So many uniform numbers that belong to this part of this variant.
    uniforms: Callable[[int], Array]
    # The sample, if the sheet shows one.
    x: Array
    y: Array

    def draw(self, x: Array, y: Array, stroke: Stroke, label: str = "", *, endless: bool = False) -> None:
        """Add a curve, unless another part has drawn the same."""
        for other in self.plot.curves:
            if (
                other.stroke == stroke
                and np.array_equal(other.y, y, equal_nan=True)
                and np.array_equal(other.x, x, True)
            ):
                return
        self.plot.curves.append(Curve(x, y, stroke, self.say(label) if label else "", endless=endless))


Layer: TypeAlias = Callable[[Canvas], None]
