"""The accepted range of each box of a part, and whether the part can be marked fairly, for a batch of variants."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from fitsheet.marking.key import BoxMethod, Marking
from fitsheet.working.evaluation import Ranges, Values
from fitsheet.working.numerals import all_places
from fitsheet.working.rounding import CoarseRounding, Interval, Rounding
from fitsheet.working.terms import Array, Tree

# One decimal too few is forgiven while it moves an answer by no more than this share, or this many rule errors.
FORGIVEN_SHARE = 0.08
_FORGIVEN_ERRORS = 50


@dataclass(frozen=True)
class Detour:
    """A named mistake, as the nodes where it ends up, by the index of each box that it changes."""

    id: str
    ends: dict[int, str]
    when: Tree = 1.0


@dataclass
class Landing:
    """Where a mistake lands in one box."""

    mistake: str
    value: Array
    range: Interval
    applies: Array


@dataclass
class BoxRange:
    value: Array
    decimals: Array
    # What the sheet's rule can give, and that widened.
    strict: Interval
    accept: Interval
    landings: list[Landing] = field(default_factory=list)


@dataclass
class PartRanges:
    boxes: dict[int, BoxRange] = field(default_factory=dict)
    # By mistake: where it can be made, and where it would earn the part's full marks.
    applies: dict[str, Array] = field(default_factory=dict)
    passes: dict[str, Array] = field(default_factory=dict)


class Assessor:
    def __init__(self, values: Values, size: int, marking: Marking, decimals: int) -> None:
        self.values, self.size, self.marking, self.decimals = values, size, marking, decimals
        self.strict = Ranges(values, Rounding(decimals))
        self.coarse = Ranges(values, CoarseRounding(decimals))

    def value(self, node: str) -> Array:
        return np.broadcast_to(self.values[node], self.size)

    def _around(self, ranges: Ranges, node: str) -> Interval:
        value, (low, high) = self.value(node), ranges[node]
        return np.minimum(low, value), np.maximum(high, value)

    def could_flip(self, box: BoxMethod, *, coarsely: bool = False) -> Array:
        low, high = self._around(self.coarse if coarsely else self.strict, box.target)
        return np.asarray(low != high)

    def docks_coarse(self, box: BoxMethod, ranges: BoxRange) -> Array:
        """Where one decimal too few can land outside the accepted range."""
        low, high = _outwards(self._around(self.coarse, box.target), ranges.decimals, box)
        return ~((low >= ranges.accept[0]) & (high <= ranges.accept[1]))

    def part(self, boxes: dict[int, BoxMethod], detours: Sequence[Detour]) -> PartRanges:
        """The ranges of a part's numeric boxes."""
        with np.errstate(all="ignore"):
            part = PartRanges({index: self._box(box) for index, box in boxes.items()})
            for detour in detours:
                self._keep_out(part, detour)
        return part

    def _box(self, box: BoxMethod) -> BoxRange:
        value = self.value(box.node)
        decimals = all_places(value, self.decimals)
        if self.marking.is_plain:
            # A little more than the tolerance, since the bounds are inclusive and binary.
            slack = self.marking.slack(value) * (1 + 1e-9) + 1e-15 * np.abs(value)
            plain = (value - slack, value + slack)
            return BoxRange(value, decimals, plain, plain)
        low, high = self._around(self.strict, box.target)
        coarse_low, coarse_high = self._around(self.coarse, box.target)
        below, above = value - low, high - value
        cap = np.maximum(FORGIVEN_SHARE * np.abs(value), _FORGIVEN_ERRORS * np.maximum(below, above))
        spare = np.minimum(2 * np.minimum(below, above), 0.005 * np.abs(value))
        wide_low = np.where(value - coarse_low <= cap, np.minimum(coarse_low, low), low - spare)
        wide_high = np.where(coarse_high - value <= cap, np.maximum(coarse_high, high), high + spare)
        return BoxRange(
            value, decimals, _outwards((low, high), decimals, box), _outwards((wide_low, wide_high), decimals, box)
        )

    def _keep_out(self, part: PartRanges, detour: Detour) -> None:
        """Narrow one box where need be, so that the mistake falls outside the accepted range of at least one."""
        applies = np.broadcast_to(self.values.of(detour.when) > 0, self.size)
        landed = []
        for index, node in detour.ends.items():
            value, (low, high) = self.value(node), self.strict[node]
            applies = applies & np.isfinite(value)
            landed.append(
                (part.boxes[index], Landing(detour.id, value, (np.fmin(low, value), np.fmax(high, value)), applies))
            )
        caught = ~applies
        for box, landing in landed:
            landing.applies = applies
            box.landings.append(landing)
            caught = caught | (landing.range[0] > box.accept[1]) | (landing.range[1] < box.accept[0])
        for box, landing in landed:
            (low, high), (strict_low, strict_high) = landing.range, box.strict
            above, below = ~caught & (low > strict_high), ~caught & (high < strict_low)
            inner_low, inner_high = _to_grid(
                (0.9 * low + 0.1 * strict_high, 0.9 * high + 0.1 * strict_low), box.decimals
            )
            box.accept = (
                np.where(below, np.minimum(inner_high, strict_low), box.accept[0]),
                np.where(above, np.maximum(inner_low, strict_high), box.accept[1]),
            )
            caught = caught | above | below
        part.applies[detour.id], part.passes[detour.id] = applies, ~caught

    def telltale(self, box: BoxRange, landing: Landing) -> Interval:
        """The answers that are put down to a mistake: where it lands, with room for coarser rounding."""
        with np.errstate(all="ignore"):
            size = np.abs(landing.value)
            room = np.minimum((box.accept[1] - box.accept[0]) / 2, 0.01 * size) + np.minimum(
                5 * 10.0**-self.decimals, 0.05 * size
            )
            low, high = landing.range
            return _to_grid((low - room, high + room), all_places(landing.value, self.decimals))


def _domain(box: BoxMethod) -> tuple[float, float]:
    return -np.inf if box.least is None else box.least, np.inf if box.most is None else box.most


def _to_grid(interval: Interval, decimals: Array) -> Interval:
    scale = 10.0 ** np.clip(decimals, 0, 300)
    return np.floor(interval[0] * scale + 1e-5) / scale, np.ceil(interval[1] * scale - 1e-5) / scale


def _outwards(interval: Interval, decimals: Array, box: BoxMethod) -> Interval:
    """Bounds with the decimals of the answer, inside the values that it can have."""
    low, high = _to_grid(interval, decimals)
    least, most = _domain(box)
    return np.maximum(low, least) + 0.0, np.minimum(high, most) + 0.0
