"""Formulas as data. A step is called once with terms, which record what is done to them."""

import inspect
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# A constant, the name of a quantity, or (operation, *arguments). It is stored in key.json as it is.
Tree: TypeAlias = float | str | tuple[Any, ...]
Formula: TypeAlias = Callable[..., "Term | float"]

_UFUNCS = {"subtract": "sub", "multiply": "mul", "divide": "div", "negative": "neg", "absolute": "abs", "log": "ln"}


class Term:
    """Stands for a number in a step. Arithmetic and numpy's sqrt, exp, log, log10, tanh, abs and sign work on it."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def __add__(self, other: "Term | float") -> "Term":
        return apply("add", self, other)

    def __radd__(self, other: float) -> "Term":
        return apply("add", other, self)

    def __sub__(self, other: "Term | float") -> "Term":
        return apply("sub", self, other)

    def __rsub__(self, other: float) -> "Term":
        return apply("sub", other, self)

    def __mul__(self, other: "Term | float") -> "Term":
        return apply("mul", self, other)

    def __rmul__(self, other: float) -> "Term":
        return apply("mul", other, self)

    def __truediv__(self, other: "Term | float") -> "Term":
        return apply("div", self, other)

    def __rtruediv__(self, other: float) -> "Term":
        return apply("div", other, self)

    def __pow__(self, power: "Term | float") -> "Term":
        return apply("square", self) if power == 2 else apply("power", self, power)

    def __neg__(self) -> "Term":
        return apply("neg", self)

    def __abs__(self) -> "Term":
        return apply("abs", self)

    def __bool__(self) -> bool:
        raise TypeError("a step is one formula and cannot branch on its values")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *arguments: "Term | float") -> "Term":
        return apply(_UFUNCS.get(ufunc.__name__, ufunc.__name__), *arguments)


def tree_of(value: Term | float) -> Tree:
    return value.tree if isinstance(value, Term) else float(value)


def apply(operation: str, *arguments: Term | float) -> Term:
    return Term((operation, *map(tree_of, arguments)))


def trace(formula: Formula) -> Tree:
    """The tree of a function whose parameters name the quantities that it needs."""
    return tree_of(formula(*map(Term, inspect.signature(formula).parameters)))


def branches(tree: Tree) -> Iterator[Tree]:
    yield tree
    if isinstance(tree, tuple):
        for argument in tree[1:]:
            yield from branches(argument)


@lru_cache(maxsize=8192)
def names_in(tree: Tree) -> tuple[str, ...]:
    return tuple(dict.fromkeys(branch for branch in branches(tree) if isinstance(branch, str)))


def substitute(tree: Tree, replacement: Callable[[str], Tree]) -> Tree:
    if isinstance(tree, tuple):
        arguments = [substitute(argument, replacement) for argument in tree[1:]]
        if tree[0] == "neg" and isinstance(inner := arguments[0], tuple) and inner[0] == "neg":
            return cast(Tree, inner[1])
        return (tree[0], *arguments)
    return replacement(tree) if isinstance(tree, str) else tree
