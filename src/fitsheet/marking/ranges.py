"""The accepted range of each box of a part, and whether the part can be marked fairly, for a batch of variants."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from fitsheet.marking.key import BoxMethod, Marking
from fitsheet.working.evaluation import Ranges, SolutionRanges, Values
from fitsheet.working.numerals import all_places
from fitsheet.working.rounding import CoarseRounding, Interval, Rounding, hull
from fitsheet.working.terms import Array, Tree

# One decimal too few is forgiven while it moves an answer by no more than this share, or this many rule errors.
FORGIVEN_SHARE = 0.08
_FORGIVEN_ERRORS = 50
SPARE_SHARE = 0.005
# The range over all routes takes every rounding at its worst, and few students come near its ends.
_FAR = 5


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

    def clearance(self, landing: Landing) -> Array:
        """How far off a mistake lands: above 1 outside the accepted range, and 0 where the rule can give it too."""
        low, high = landing.range
        above = (low - self.value) / np.abs(self.accept[1] - self.value)
        below = (self.value - high) / np.abs(self.value - self.accept[0])
        return np.where(low > self.strict[1], above, np.where(high < self.strict[0], below, 0))

    def stop_short(self, landing: Landing, rows: Array) -> None:
        """In these rows, end the accepted range just before the mistake."""
        (low, high), (least, most) = landing.range, self.strict
        end, start = _to_grid((0.9 * low + 0.1 * most, 0.9 * high + 0.1 * least), self.decimals)
        self.accept = (
            np.where(rows & (high < least), np.minimum(start, least), self.accept[0]),
            np.where(rows & (low > most), np.maximum(end, most), self.accept[1]),
        )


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
        self.coarse_solution = SolutionRanges(values, CoarseRounding(decimals))

    def value(self, node: str) -> Array:
        return np.broadcast_to(self.values[node], self.size)

    def _around(self, ranges: Ranges, node: str) -> Interval:
        value, (low, high) = self.value(node), ranges[node]
        return np.minimum(low, value), np.maximum(high, value)

    def could_flip(self, box: BoxMethod, *, coarsely: bool = False) -> Array:
        low, high = self._around(self.coarse_solution if coarsely else self.strict, box.target)
        return np.asarray(low != high)

    def docks_coarse(self, box: BoxMethod, ranges: BoxRange) -> Array:
        """Where one decimal too few can land outside `accept` by the solution's route, or far outside by another."""
        far = [ranges.value + (bound - ranges.value) / _FAR for bound in self._around(self.coarse, box.target)]
        reach = hull(self._around(self.coarse_solution, box.target), (far[0], far[1]))
        low, high = _outwards(reach, ranges.decimals, box)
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
        # For routes with more roundings than any that the steps know. A table value has no other routes.
        spare = 0 if box.either_sign else np.minimum(np.maximum(below, above), SPARE_SHARE * np.abs(value))
        wide_low = np.minimum(low - spare, np.where(value - coarse_low <= cap, coarse_low, value))
        wide_high = np.maximum(high + spare, np.where(coarse_high - value <= cap, coarse_high, value))
        return BoxRange(
            value, decimals, _outwards((low, high), decimals, box), _outwards((wide_low, wide_high), decimals, box)
        )

    def _keep_out(self, part: PartRanges, detour: Detour) -> None:
        """Narrow one box where need be, so that the mistake falls outside the accepted range of at least one."""
        applies = np.broadcast_to(self.values.of(detour.when) > 0, self.size)
        for node in detour.ends.values():
            applies = applies & np.isfinite(self.value(node))
        boxes = [part.boxes[index] for index in detour.ends]
        for box, node in zip(boxes, detour.ends.values(), strict=True):
            value, (low, high) = self.value(node), self.strict[node]
            box.landings.append(Landing(detour.id, value, (np.fmin(low, value), np.fmax(high, value)), applies))
        clearances = np.array([box.clearance(box.landings[-1]) for box in boxes])
        best, clearest = clearances.max(axis=0), clearances.argmax(axis=0)
        for position, box in enumerate(boxes):
            box.stop_short(box.landings[-1], applies & (clearest == position) & (best > 0) & (best <= 1))
        part.applies[detour.id], part.passes[detour.id] = applies, applies & (best == 0)

    def telltale(self, box: BoxRange, landing: Landing) -> Interval:
        """The answers that are put down to a mistake: where it lands, with room for coarser rounding."""
        with np.errstate(all="ignore"):
            size = np.abs(landing.value)
            usual = np.maximum((box.accept[1] - box.accept[0]) / 2, 0.01 * np.abs(landing.value - box.value))
            room = np.minimum(usual, 0.01 * size) + np.minimum(5 * 10.0**-self.decimals, 0.05 * size)
            low, high = landing.range
            low, high = _to_grid((low - room, high + room), all_places(landing.value, self.decimals))
        return np.where(np.isfinite(low), low, np.nan), np.where(np.isfinite(high), high, np.nan)


def _to_grid(interval: Interval, decimals: Array) -> Interval:
    scale = 10.0 ** np.clip(decimals, 0, 300)
    return np.floor(interval[0] * scale + 1e-5) / scale, np.ceil(interval[1] * scale - 1e-5) / scale


def _outwards(interval: Interval, decimals: Array, box: BoxMethod) -> Interval:
    """Bounds with the decimals of the answer, inside the values that it can have."""
    low, high = _to_grid(interval, decimals)
    least, most = box.domain
    return np.maximum(low, least) + 0.0, np.minimum(high, most) + 0.0
