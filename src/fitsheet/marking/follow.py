"""Follow-through: where each box can land when it is worked from a student's own earlier answers."""

from itertools import product
from typing import Any

import numpy as np

from fitsheet.working.evaluation import Ranges, Steps, Values, upstream
from fitsheet.working.rounding import Interval, Rounding
from fitsheet.working.terms import Array, Tree, names_in

_MOST_CANDIDATES = 24
_MOST_MIXED_INPUTS = 4


def as_tree(stored: Any) -> Tree:
    """A route as JSON gives it back."""
    if isinstance(stored, list | tuple):
        return (stored[0], *map(as_tree, stored[1:]))
    return stored if isinstance(stored, str) else float(stored)


class OwnRanges(Ranges):
    """Intervals with a row for each candidate and a column for each student.

    After a slip the routes to a quantity no longer agree, and what lies between them is no result of any.
    """

    def __init__(self, values: Values, size: int, rounding: Rounding) -> None:
        super().__init__(values, rounding)
        self.size = size
        self.own: dict[str, Interval] = {}

    def __missing__(self, node: str) -> Interval:
        low, high = super().__missing__(node)
        if node in self.own:
            own_low, own_high = self.own[node]
            answered = ~np.isnan(own_low)
            self[node] = _merged(np.where(answered, own_low, low), np.where(answered, own_high, high))
        return self[node]

    def set_own(self, node: str, answers: Interval | None, affected: set[str]) -> None:
        """Use the students' answers (NaN for none) in place of a step, or stop using them."""
        if answers is not None:
            self.own[node] = answers
        elif self.own.pop(node, None) is None:
            return
        for stale in affected:
            self.pop(stale, None)

    def exactly(self, tree: Tree) -> Interval:
        value = np.broadcast_to(self.exact.of(tree), (1, self.size))
        return value, value

    def unite(self, routes: list[Interval]) -> Interval:
        return _merged(np.concatenate([low for low, _ in routes]), np.concatenate([high for _, high in routes]))

    def by_route(self, route: Tree, *, is_main: bool) -> Interval:
        """Work the route for each choice of one candidate an input.

        Two inputs with several candidates mostly share a cause, and their mixtures are nobody's result. So another
        route than the solution's counts only for students with at most one such input.
        """
        inputs = {name: self[name] for name in names_in(route)}
        picks = _picks([len(low) for low, _ in inputs.values()], mixed=is_main)
        chosen = Ranges(self.exact, self.rounding)
        for (name, bounds), rows in zip(inputs.items(), picks.T, strict=True):
            chosen[name] = _candidates(bounds, rows)
        low, high = (np.broadcast_to(bound, (len(picks), self.size)) for bound in chosen.of(route))
        uncertain = [np.isfinite(bounds[0][1]) for bounds in inputs.values() if len(bounds[0]) > 1]
        if not is_main and len(uncertain) > 1:
            low = np.where(np.sum(uncertain, axis=0) > 1, np.nan, low)
        return low, high


def _picks(counts: list[int], *, mixed: bool) -> Array:
    """A row for each calculation, with the candidate that it takes of each input."""
    if mixed and len(counts) <= _MOST_MIXED_INPUTS:
        return np.array(list(product(*map(range, counts))), int)
    # Terms that are worked alike, such as the residuals in their sum, have their candidates in the same order.
    return np.asarray(np.minimum.outer(np.arange(max(counts, default=1)), np.array(counts, int) - 1))


def _candidates(bounds: Interval, rows: Array) -> Interval:
    """These rows. A student who has fewer candidates takes their first."""
    low, high = bounds
    if len(low) == 1:
        return bounds
    missing = np.isnan(low[rows])
    return np.where(missing, low[0], low[rows]), np.where(missing, high[0], high[rows])


def _merged(low: Array, high: Array) -> Interval:
    """Join each student's overlapping candidates, and pad with NaN."""
    if len(low) == 1:
        return low, high
    usable = np.isfinite(low) & np.isfinite(high)
    order = np.where(usable, low, np.inf).argsort(axis=0)
    low, high, usable = (np.take_along_axis(array, order, axis=0) for array in (low, high, usable))
    reach = np.maximum.accumulate(np.where(usable, high, -np.inf), axis=0)
    starts = usable.copy()
    starts[1:] &= low[1:] > reach[:-1]
    ends = usable.copy()
    ends[:-1] &= starts[1:] | ~usable[1:]
    group = starts.cumsum(axis=0) - 1
    merged = np.full((2, max(1, group.max() + 1), low.shape[1]), np.nan)
    for side, (mask, bound) in enumerate(((starts, low), (ends, reach))):
        merged[side, group[mask], np.nonzero(mask)[1]] = bound[mask]
    return merged[0, :_MOST_CANDIDATES], merged[1, :_MOST_CANDIDATES]


def downstream(steps: Steps) -> dict[str, set[str]]:
    """For each node, itself and the steps that use it by any route."""
    users: dict[str, set[str]] = {}
    for node in steps:
        for used in upstream(steps, [node]):
            users.setdefault(used, set()).add(node)
    return users
