"""Works the steps, for many variants at once: exactly, and as intervals that hold every rounded calculation."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from fitsheet.working.operations import OPERATIONS
from fitsheet.working.rounding import Interval, Rounding
from fitsheet.working.terms import Array, Tree, names_in

Steps: TypeAlias = Mapping[str, Sequence[Tree]]


def evaluate(tree: Tree, values: Mapping[str, Any]) -> Any:
    if isinstance(tree, str):
        return values[tree]
    if isinstance(tree, tuple):
        return OPERATIONS[tree[0]].value(*[evaluate(argument, values) for argument in tree[1:]])
    return tree


def upstream(steps: Steps, nodes: Iterable[str]) -> set[str]:
    """The nodes, and all steps and givens on any route to them."""
    found: set[str] = set()
    waiting = list(nodes)
    while waiting:
        if (node := waiting.pop()) not in found:
            found.add(node)
            waiting.extend(name for route in steps.get(node, ()) for name in names_in(route))
    return found


class Values(dict[str, Array]):
    """The exact value of each node, worked out when first asked for. A value that is known overrides its step."""

    def __init__(self, steps: Steps, known: Mapping[str, Array]) -> None:
        super().__init__(known)
        self.steps = steps
        self.measured = frozenset(known).intersection(steps)

    def __missing__(self, node: str) -> Array:
        self[node] = self.of(self.steps[node][0])
        return self[node]

    def of(self, tree: Tree) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(evaluate(tree, self))


class Ranges(dict[str, Interval]):
    """For each node, an interval that holds its result by every route under one way of rounding."""

    def __init__(self, values: Values, rounding: Rounding) -> None:
        super().__init__()
        self.exact = values
        self.rounding = rounding

    def __missing__(self, node: str) -> Interval:
        if node in self.exact.steps:
            with np.errstate(all="ignore"):
                self[node] = self.worked(node)
        else:
            self[node] = self.exactly(node)
        return self[node]

    def exactly(self, tree: Tree) -> Interval:
        value = self.exact.of(tree)
        return value, value

    def worked(self, node: str) -> Interval:
        routes = []
        for rank, route in enumerate(self.routes(node)):
            low, high = self.by_route(route, is_main=rank == 0)
            if node in self.exact.measured:
                # The hand formulas cancel badly in binary, so only their spread about the measured value counts.
                shift = self.exact[node] - self.exact.of(route)
                low, high = low + shift, high + shift
            routes.append((low, high))
        return self.rounding.after_step(self.unite(routes))

    def routes(self, node: str) -> Sequence[Tree]:
        return self.exact.steps[node]

    def by_route(self, route: Tree, *, is_main: bool) -> Interval:
        return self.of(route)

    def unite(self, routes: list[Interval]) -> Interval:
        # fmin and fmax pass over a route that cannot be worked on these numbers.
        return reduce(np.fmin, [low for low, _ in routes]), reduce(np.fmax, [high for _, high in routes])

    def of(self, tree: Tree) -> Interval:
        if isinstance(tree, str):
            return self[tree]
        if not isinstance(tree, tuple):
            return self.exactly(tree)
        operation = OPERATIONS[tree[0]]
        arguments = [
            self.exactly(argument) if index in operation.exact else self.of(argument)
            for index, argument in enumerate(tree[1:])
        ]
        return operation.range(self.rounding, *arguments)


class SolutionRanges(Ranges):
    """The same by the solution's route alone."""

    def routes(self, node: str) -> Sequence[Tree]:
        return self.exact.steps[node][:1]
