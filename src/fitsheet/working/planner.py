"""Chains steps from what is given to what is asked. A node is one quantity with its inputs settled."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property

from fitsheet.working.steps import BOOK, Quantity
from fitsheet.working.terms import Tree, names_in, substitute


class UnreachableError(LookupError):
    """No route leads from the givens to a quantity."""


class Planner:
    """The nodes of one exercise. Two parts that need the same quantity of the same inputs share its node."""

    def __init__(self, givens: Iterable[str], symbols: Mapping[str, str] | None = None) -> None:
        self.renamed = dict(symbols or {})
        # Each node's routes, after the nodes that they use. The first route is the solution's.
        self.steps: dict[str, list[Tree]] = {}
        self.quantities: dict[str, Quantity] = {}
        self.symbols: dict[str, str] = {}
        self.nodes: dict[tuple[str, Tree], str] = {}
        self.givens = {name: self.add(name) for name in givens}

    def add(self, name: str, routes: list[Tree] | None = None, symbol: str | None = None) -> str:
        node = f"{name}#{len(self.quantities)}" if name in self.quantities else name
        self.quantities[node] = BOOK.get(name) or Quantity(name)
        self.symbols[node] = self.renamed.get(name, self.quantities[node].symbol) if symbol is None else symbol
        if routes:
            self.steps[node] = routes
        return node

    def aside(self, name: str, routes: list[Tree]) -> str:
        """A step that only other routes than the solution's pass through."""
        if (key := (name, ("aside", *routes))) not in self.nodes:
            self.nodes[key] = f"{name}~{len(self.steps)}"
            self.steps[self.nodes[key]] = routes
        return self.nodes[key]

    def leading_to(self, nodes: Iterable[str]) -> list[str]:
        """The steps that a solution works to reach `nodes`, each after those that it uses."""
        order: dict[str, None] = {}

        def visit(node: str) -> None:
            if node in self.steps and node not in order:
                for name in names_in(self.steps[node][0]):
                    visit(name)
                order[node] = None

        for node in nodes:
            visit(node)
        return list(order)

    def detour(self, twins: Mapping[str, Tree], ends: Collection[str]) -> dict[str, str]:
        """Add the steps that change on the way to `ends` when nodes are replaced. Returns the copy of each."""
        copies: dict[str, str] = {}
        for node in self.leading_to(ends):
            main = self.steps[node][0]
            tree = twins.get(node, substitute(main, lambda name: copies.get(name, name)))
            if tree != main:
                copies[node] = f"{node}'{len(self.steps)}"
                self.steps[copies[node]] = [tree]
        return copies


class Scope:
    """The names of one part: its own settings, and which quantities its general steps stand for."""

    def __init__(
        self,
        planner: Planner,
        settings: Mapping[str, str] | None = None,
        bind: Mapping[str, str] | None = None,
        symbols: Mapping[str, str] | None = None,
    ) -> None:
        self.planner = planner
        self.givens = {**planner.givens, **(settings or {})}
        self.bind = bind or {}
        # A key in angle brackets is a letter to replace inside symbols.
        self.symbols = {**planner.renamed, **(symbols or {})}

    def meaning(self, name: str) -> str:
        while name in self.bind:
            name = self.bind[name]
        return name

    def symbol(self, name: str) -> str:
        symbol = self.symbols.get(name, BOOK[name].symbol if name in BOOK else "")
        for letter, replacement in self.symbols.items():
            if letter.startswith("<"):
                symbol = symbol.replace(letter, replacement)
        return symbol

    @cached_property
    def _main_routes(self) -> dict[str, Tree]:
        """Work forwards from the givens, turning to a later route only when no earlier one is open."""
        chosen: dict[str, Tree] = {}
        known = set(self.givens)
        waiting = sorted(
            (
                (rank, name, tree, {self.meaning(used) for used in names_in(tree)})
                for name, quantity in BOOK.items()
                for rank, tree in enumerate(quantity.routes)
                if name not in known and tree not in quantity.unprinted
            ),
            key=lambda route: route[0],
        )
        while route := next((route for route in waiting if route[3] <= known), None):
            chosen[route[1]] = route[2]
            known.add(route[1])
            waiting = [other for other in waiting if other[1] != route[1]]
        return chosen

    def reaches(self, name: str) -> bool:
        return (name := self.meaning(name)) in self.givens or name in self._main_routes

    def _main(self, name: str) -> Tree:
        if name not in self._main_routes:
            raise UnreachableError(name)
        return self._main_routes[name]

    def express(self, name: str, avoiding: Collection[str] = ()) -> Tree:
        """A quantity's node or, if it has none, its formula in terms of the nodes that exist."""
        name = self.meaning(name)
        if name in self.givens:
            return self.givens[name]
        if name in avoiding:
            raise UnreachableError(name)
        tree = self.expressed(self._main(name), avoiding)
        return self.planner.nodes.get((name, tree), tree)

    def expressed(self, tree: Tree, avoiding: Collection[str] = ()) -> Tree:
        return substitute(tree, lambda name: self.express(name, avoiding))

    def node(self, name: str) -> str:
        """A quantity's node, made along with those that it needs."""
        name = self.meaning(name)
        if name in self.givens:
            return self.givens[name]
        tree = substitute(self._main(name), self._input)
        if (name, tree) not in self.planner.nodes:
            others = _open_routes(name, lambda used: self._by_any_route(used, avoiding=name))
            routes = list(dict.fromkeys([tree, *others]))
            self.planner.nodes[name, tree] = self.planner.add(name, routes, self.symbol(name))
        return self.planner.nodes[name, tree]

    def _input(self, name: str) -> Tree:
        name = self.meaning(name)
        if name not in self.givens and name in BOOK and BOOK[name].inline:
            return substitute(self._main(name), self._input)
        return self.node(name)

    def _by_any_route(self, name: str, avoiding: str) -> Tree:
        """Like `express`, but a quantity that has no node may be worked by any of its routes."""
        name = self.meaning(name)
        if isinstance(main := self.express(name, (avoiding,)), str) or BOOK[name].inline:
            return main
        routes = [main, *_open_routes(name, lambda used: self.express(used, (avoiding, name)))]
        return self.planner.aside(name, list(dict.fromkeys(routes)))

    def revisit(self, name: str, answers: Collection[str]) -> str:
        """The node, or one that adds the routes to it from `answers` that were worked out after it."""
        node = self.node(name)
        if node not in self.planner.steps:
            return node
        order = list(self.planner.steps)
        later = set(order[order.index(node) + 1 :]).intersection(answers)
        routes = [route for route in _open_routes(self.meaning(name), self.express) if later & set(names_in(route))]
        return self.planner.add(self.meaning(name), [node, *routes], "") if routes else node


def _open_routes(name: str, express: Callable[[str], Tree]) -> list[Tree]:
    routes = []
    for route in BOOK[name].routes:
        with suppress(UnreachableError):
            routes.append(substitute(route, express))
    return routes
