"""One student's working on one exercise."""

import copy
import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cache
from random import Random

from students.habits import Habits, number_type, unrounded
from students.textbook import BACKWARDS, POSSIBLE, SHORTCUTS, USUAL

_OWN_NAMES = {"s_xx": "sxx", "s_yy": "syy", "s_xy": "sxy"}
_BOOKS = (USUAL, SHORTCUTS, BACKWARDS)


def _needs(route: Callable) -> tuple[str, ...]:
    return route.__code__.co_varnames[: route.__code__.co_argcount]


@cache
def _within_reach(printed: frozenset[str], unfinished: frozenset[str]) -> set[str]:
    known, size = set(printed), -1
    while size != len(known):
        size = len(known)
        for book in _BOOKS:
            known |= {name for name in book.keys() - unfinished if any(known >= set(_needs(r)) for r in book[name])}
    return known


class Page:
    """A quantity is an attribute. It is worked out once, when first needed, by a route picked at random."""

    def __init__(
        self, x: Sequence[float], y: Sequence[float], stated: Mapping[str, float], habits: Habits, rng: Random
    ) -> None:
        self.habits, self.tables, self.rng = habits, habits.tables, rng
        self.number = float if habits.operation is unrounded else number_type(habits.operation)
        self.known: dict = {_OWN_NAMES.get(name, name): self.number(value) for name, value in stated.items()}
        if x and "n" not in stated:
            self.known |= {"x": [*map(self.number, x)], "y": [*map(self.number, y)], "n": self.number(len(x))}
        self.printed, self.unfinished = frozenset(self.known), frozenset()
        self.pi = self.number(habits.operation(math.pi))
        # The current part's answers, the mistake that is being made in it, and those that could be.
        self.boxes: dict[str, float | str] = {}
        self.mistake = ""
        self.temptations: dict[str, None] = {}
        # What a slip of the finger makes of a result: by box name, and by quantity for those that have no box.
        self.slips: dict[str, Callable[[float], float]] = {}
        self.hidden_slips: dict[str, Callable[[float], float]] = {}
        self.impossible = False

    def __getattr__(self, name: str) -> float:
        if name not in USUAL:
            raise AttributeError(name)
        return self.recall(name, lambda: self._work(name))

    def _work(self, name: str) -> float:
        before, self.unfinished = self.unfinished, self.unfinished | {name}
        try:
            reach = _within_reach(self.printed, self.unfinished) | self.known.keys()
            usual, shortcuts, backwards = (
                [route for route in book.get(name, ()) if reach.issuperset(_needs(route))] for book in _BOOKS
            )
            handy = [route for route in shortcuts if self.has(*_needs(route))]
            # Without sums, nobody takes a long way round to what the printed figures give at once.
            direct = [route for route in usual + shortcuts + backwards if self.printed.issuperset(_needs(route))]
            route = self.rng.choice(("sum_x" not in reach and direct) or usual + handy or shortcuts or backwards)
            value = route(*(self.known[used] if used in self.known else getattr(self, used) for used in _needs(route)))
        finally:
            self.unfinished = before
        if name in self.hidden_slips:
            value = self.hidden_slips[name](value)
        least, most = POSSIBLE.get(name, (-math.inf, math.inf))
        self.impossible |= not least <= value <= most
        return value

    def has(self, *names: Hashable) -> bool:
        return all(name in self.known for name in names)

    def can_reach(self, *names: str) -> bool:
        return _within_reach(self.printed, frozenset()).issuperset(names)

    def step(self, value: float) -> float:
        """Write an intermediate result down."""
        return self.number(self.habits.step(value))

    def recall(self, name: Hashable, *routes: Callable[[], float]) -> float:
        if name not in self.known:
            self.known[name] = self.either(*routes)
        return self.known[name]

    def either(self, *routes: Callable[[], float] | bool) -> float:
        """The result of one of the routes that are open."""
        return self.step(self.rng.choice([route for route in routes if route])())

    def errs(self, mistake: str, when: object = True) -> bool:
        """Whether this named mistake is being made. `when` is false where it would be no mistake."""
        if when:
            self.temptations[mistake] = None
        return bool(when) and self.mistake == mistake

    def answer(self, box: str, value: float, keep_as: Hashable = None) -> float:
        """Fill a box in, and return the number that later work starts from."""
        if box in self.slips:
            value = self.habits.answer(self.slips[box](float(value)))
        self.boxes[box] = self.habits.answer(value)
        carried = self.number(self.boxes[box]) if self.habits.copies else self.step(value)
        if keep_as:
            self.known[keep_as] = carried
        return carried

    def making(self, mistake: str) -> "Page":
        """A copy of the page so far, on which the next part is worked with a mistake."""
        twin = copy.copy(self)
        twin.known, twin.mistake = dict(self.known), mistake
        return twin
