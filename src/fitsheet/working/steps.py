"""The book of quantities: each has a name, a symbol, and the routes by which it can be worked out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf

from fitsheet.errors import ExamError, suggest
from fitsheet.working.operations import OPERATIONS
from fitsheet.working.terms import Formula, Tree, branches, substitute, trace

NON_NEGATIVE = (0.0, inf)
PROPORTION = (0.0, 1.0)
CORRELATION = (-1.0, 1.0)


@dataclass(eq=False)
class Quantity:
    name: str
    # LaTeX. A quantity without a symbol gets no line in a solution.
    symbol: str = ""
    # The values that it can have at all.
    domain: tuple[float, float] = (-inf, inf)
    # Written out inside the formulas that use it.
    inline: bool = False
    # Its value by an identity, where the formula only shows that the identity holds.
    exactly: float | None = None
    routes: list[Tree] = field(default_factory=list)
    unprinted: set[Tree] = field(default_factory=set)

    def route(self, *formulas: Formula) -> None:
        """Add other legitimate ways to the quantity. A solution takes the first that its givens allow."""
        self.routes.extend(map(checked_trace, formulas))

    def accept(self, *formulas: Formula) -> None:
        """Add ways that the marking allows for, and that no solution takes."""
        self.route(*formulas)
        self.unprinted.update(self.routes[-len(formulas) :])

    def accept_with(self, **stand_ins: str) -> None:
        """Also allow for the first route with other quantities in place of these inputs."""

        def replaced(name: str) -> Tree:
            if name in BOOK and BOOK[name].inline:
                return substitute(BOOK[name].routes[0], replaced)
            return stand_ins.get(name, name)

        self.routes.append(substitute(self.routes[0], replaced))
        self.unprinted.add(self.routes[-1])


BOOK: dict[str, Quantity] = {}


def checked_trace(formula: Formula) -> Tree:
    tree = trace(formula)
    for branch in branches(tree):
        if isinstance(branch, tuple) and branch[0] not in OPERATIONS:
            raise ExamError(f'A step cannot use "{branch[0]}". {suggest(branch[0], OPERATIONS)}')
    return tree


def given(name: str, symbol: str = "", domain: tuple[float, float] = (-inf, inf)) -> Quantity:
    """Enter a quantity that an exercise states."""
    if name in BOOK:
        raise ExamError(f'A quantity named "{name}" exists already. Give the new one another name.')
    BOOK[name] = Quantity(name, symbol, domain)
    return BOOK[name]


def step(
    symbol: str = "", domain: tuple[float, float] = (-inf, inf), *, inline: bool = False, exactly: float | None = None
) -> Callable[[Formula], Quantity]:
    """Enter a function as the quantity of the same name. Its parameters name the quantities that it needs."""

    def enter(formula: Formula) -> Quantity:
        quantity = given(formula.__name__, symbol, domain)
        quantity.inline, quantity.exactly = inline, exactly
        quantity.route(formula)
        return quantity

    return enter
