"""A step as a line of a solution: symbol = formula = numbers put in = result."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from fitsheet.text import SLOT, Math, Numeral
from fitsheet.working.evaluation import evaluate
from fitsheet.working.numerals import places, rounded, stated
from fitsheet.working.operations import OPERATIONS, Binding
from fitsheet.working.terms import Tree, names_in

_MOST_GUARD_DIGITS = 12
_Leaf = Callable[[Tree], tuple[str, Binding] | None]


def _latex(tree: Tree, leaf: _Leaf, *, flat: bool = False) -> tuple[str, Binding]:
    if printed := leaf(tree):
        return printed
    assert isinstance(tree, tuple)
    operation = OPERATIONS[tree[0]]
    latex, needs = operation.latex, operation.brackets_below
    if flat and tree[0] == "div":
        latex, needs = "#1/#2", (Binding.PRODUCT, Binding.ATOM)
    binding = operation.binding

    def argument(found: re.Match[str]) -> str:
        nonlocal binding
        index = int(found[1])
        wrapped = ("exact", tree[index]) if index - 1 in operation.exact else tree[index]
        text, holds = leaf(wrapped) or _latex(tree[index], leaf, flat=flat or index - 1 in operation.exact)
        if needs and holds < needs[index - 1]:
            return rf"\left({text}\right)"
        if found.start() == 0 and holds == Binding.NEGATIVE:
            binding = min(binding, holds)
        return text

    return re.sub(r"#(\d)", argument, latex), binding


def _symbol_binding(symbol: str) -> Binding:
    """A symbol such as s^2 or Σx needs brackets under a power."""
    return Binding.FRACTION if "^" in symbol or symbol.startswith(r"\Sigma") else Binding.ATOM


@lru_cache(maxsize=4096)
def _substitution(tree: Tree, shapes: tuple[str, ...]) -> str:
    remaining = iter(shapes)

    def leaf(branch: Tree) -> tuple[str, Binding] | None:
        if isinstance(branch, tuple) and branch[0] != "exact":
            return None
        shape = next(remaining)
        return shape, Binding.ATOM if shape == SLOT else Binding.NEGATIVE

    return _latex(tree, leaf)[0]


@dataclass(frozen=True)
class Line:
    """What is the same in every variant's line for one step."""

    node: str
    tree: Tree
    symbol: str
    formula: Math
    inputs: tuple[str, ...]
    # What each number of the substitution is, in the order of printing.
    slots: tuple[Tree, ...]

    @classmethod
    def of(cls, node: str, tree: Tree, symbols: Mapping[str, str]) -> "Line":
        constants: list[str] = []
        slots: list[Tree] = []

        def symbolic(branch: Tree) -> tuple[str, Binding] | None:
            if isinstance(branch, tuple):
                return None
            if isinstance(branch, str):
                return symbols[branch], _symbol_binding(symbols[branch])
            constant = stated(branch).math(".")
            constants.extend(constant.numbers)
            return constant.latex, Binding.ATOM if constant.latex == SLOT else Binding.NEGATIVE

        def numeric(branch: Tree) -> tuple[str, Binding] | None:
            if isinstance(branch, tuple) and branch[0] != "exact":
                return None
            slots.append(branch[1] if isinstance(branch, tuple) else branch)
            return SLOT, Binding.ATOM

        formula = _latex(tree, symbolic)[0]
        _latex(tree, numeric)
        return cls(node, tree, symbols[node], Math(formula, tuple(constants)), names_in(tree), tuple(slots))

    @property
    def is_own_symbol(self) -> bool:
        """Whether the formula only repeats the symbol, as for s² from s."""
        return re.sub("[{}]", "", self.formula.latex) == re.sub("[{}]", "", self.symbol)

    def definition(self, mark: str) -> Math:
        if self.is_own_symbol:
            return Math(self.symbol)
        numbers = tuple(number.replace(".", mark) for number in self.formula.numbers)
        return Math(f"{self.symbol} = {self.formula.latex}", numbers)

    def sides(self, values: Mapping[str, float], givens: Mapping[str, Numeral], digits: int, mark: str) -> list[Math]:
        """The line in pieces, between which it may break. Each piece after the first starts with "="."""
        result = rounded(values[self.node], digits)
        shown = self._inputs(values, givens, digits, float(result.digits))
        numbers = [
            (shown[slot] if isinstance(slot, str) else stated(float(evaluate(slot, values)))).math(mark)
            for slot in self.slots
        ]
        pieces = [self.definition(mark)]
        if not isinstance(self.tree, str):
            latex = _substitution(self.tree, tuple(number.latex for number in numbers))
            pieces.append(Math("= " + latex, tuple(digit for number in numbers for digit in number.numbers)))
        outcome = result.math(mark)
        return [*pieces, Math("= " + outcome.latex, outcome.numbers)]

    def _inputs(
        self, values: Mapping[str, float], givens: Mapping[str, Numeral], digits: int, result: float
    ) -> dict[str, Numeral]:
        """The inputs, with as many guard digits as it takes for a calculator to give the printed result."""
        shown = {name: givens[name] for name in self.inputs if name in givens}
        worked = [name for name in self.inputs if name not in givens]
        unit = 10.0 ** -places(values[self.node], digits)
        for guard in range(_MOST_GUARD_DIGITS if worked else 0):
            shown.update({name: rounded(values[name], digits + guard) for name in worked})
            with np.errstate(all="ignore"):
                keyed_in = evaluate(self.tree, {name: float(numeral.digits) for name, numeral in shown.items()})
            if abs(keyed_in - result) <= 0.99 * unit:
                break
        return shown
