"""Answers that fit another variant and not the student's own, where chance does not explain it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb, log

import numpy as np
from numpy.typing import NDArray

from fitsheet.marking.items import Items
from fitsheet.marking.key import Key
from fitsheet.marking.marks import Mark

# Only the variants whose answers are nearest to a typed one are tried, which keeps the search linear.
_NEIGHBOURS = np.arange(-4, 4)
# A range that takes in more of a class's answers than this says nothing about whose it is.
_COMMON = 0.1
# The most matches that chance may be expected to give in a whole class.
_BY_CHANCE = 0.001
# The other variant must fit this share of what is not right in the exercises concerned.
_EXPLAINED = 0.6


@dataclass(frozen=True)
class Lookalike:
    """The student's answers in `boxes` are right for the variant `other`, and not for their own."""

    student: str
    other: str
    boxes: list[str]


class AnswerTable:
    """The accepted ranges, with a row for each variant and a column for each numeric box. NaN where there is none."""

    def __init__(self, key: Key, items: Items) -> None:
        self.ids = [variant.id for variant in key.variants]
        self.items = items.of_boxes
        boxes = [(item, name) for item in items.all for name in item.box_names if name != "critical"]
        self.columns = {box: column for column, box in enumerate(boxes)}
        self.exercise = np.array([int(item.exercise) for item, _ in boxes], dtype=int)
        self.low, self.high = np.full((2, len(self.ids), len(boxes)), np.nan)
        for row, variant in enumerate(key.variants):
            for box, item in zip(variant.boxes(), self.items[variant.id], strict=True):
                if box.accept and (column := self.columns.get((item, box.name))) is not None:
                    self.low[row, column], self.high[row, column] = box.accept[0]
        self.middle = self.low / 2 + self.high / 2
        self.order = self.middle.argsort(axis=0)
        # How likely an answer that was never meant for a variant is to land in its range.
        self.chance = np.ones_like(self.low)
        for column in range(len(boxes)):
            self._set_chance(column)
        self.is_personal = (self.chance < _COMMON).sum(axis=0) * 2 > np.isfinite(self.low).sum(axis=0)

    def _set_chance(self, column: int) -> None:
        rows = np.isfinite(self.low[:, column])
        low, high, middle = self.low[rows, column], self.high[rows, column], self.middle[rows, column]
        if len(middle) > 1 and (spread := 2 * middle.std()) > 0:
            ranked = np.sort(middle)
            others = ranked.searchsorted(high, "right") - ranked.searchsorted(low) - 1
            # In a small class a range seldom holds another's answer, and its width is the better guide.
            self.chance[rows, column] = np.clip(np.fmax(others / len(middle), (high - low) / spread), 1e-4, 1)

    @cached_property
    def _agreements(self) -> NDArray[np.bool_]:
        """Each set of columns in which two different papers have the same answers by themselves.

        Boxes hang together (one covariance matrix gives five), so their chances cannot simply be multiplied.
        """
        found: set[bytes] = set()
        for ranking in self.order.T[self.is_personal]:
            for step in _NEIGHBOURS[_NEIGHBOURS != 0]:
                answers, other = self.middle[ranking], np.roll(ranking, step)
                agree = (self.low[other] <= answers) & (answers <= self.high[other]) & self.is_personal
                differ = np.isfinite(answers) & self.is_personal & ~agree
                found.update(map(bytes, agree[(agree.sum(axis=1) > 1) & differ.any(axis=1)]))
        return np.frombuffer(b"".join(found), dtype=bool).reshape(-1, len(self.columns))

    def _personal(self, id: str, marks: Sequence[Mark]) -> dict[int, Mark]:
        """The numbers typed into boxes whose answer is not shared by many, as table values are."""
        columns = (self.columns.get((item, mark.box.name)) for item, mark in zip(self.items[id], marks, strict=True))
        return {
            column: mark
            for column, mark in zip(columns, marks, strict=True)
            if column is not None and mark.readings and mark.box.accept and self.is_personal[column]
        }

    def recognised(self, papers: Mapping[str, Sequence[Mark]]) -> list[bool]:
        """For each number typed into such a box, whether it is the right answer."""
        return [
            mark.verdict == "correct" for id, marks in papers.items() for mark in self._personal(id, marks).values()
        ]

    def lookalikes(self, papers: Mapping[str, Sequence[Mark]]) -> list[Lookalike]:
        ranked = np.take_along_axis(self.middle, self.order, axis=0).T.copy()
        found = []
        for id, marks in papers.items():
            off = {column: mark for column, mark in self._personal(id, marks).items() if mark.verdict != "correct"}
            if sum(mark.verdict == "wrong" for mark in off.values()) > 1:
                places = np.array([ranked[column].searchsorted(mark.readings[0]) for column, mark in off.items()])
                near = self.order[np.clip(places + _NEIGHBOURS[:, None], 0, len(self.ids) - 1), list(off)]
                found += self._best(id, off, np.unique(near).tolist(), len(papers))
        return found

    def _best(self, id: str, off: dict[int, Mark], rows: list[int], class_size: int) -> list[Lookalike]:
        """The candidate that fits best, if that is more than a coincidence."""
        marks, cells = list(off.values()), np.ix_(rows, list(off))
        typed = np.array([(mark.readings[0], mark.readings[-1]) for mark in marks]).T[:, None]
        fits = ((self.low[cells] <= typed) & (typed <= self.high[cells])).any(axis=0)
        # What follows from an earlier answer, or from a named mistake, is no further evidence.
        unexplained = np.array([mark.verdict == "wrong" for mark in marks])
        surprise = -(np.log(self.chance[cells]) * (fits & unexplained)).sum(axis=1)
        best = int(surprise.argmax())
        evidence = fits[best] & unexplained
        exercises = self.exercise[list(off)]
        concerned = np.isin(exercises, exercises[evidence])
        count = int(evidence.sum())
        tries = log(class_size * len(self.ids) * comb(int(unexplained.sum()), count))
        if count < 2 or fits[best].sum() < _EXPLAINED * concerned.sum() or tries - surprise[best] > log(_BY_CHANCE):
            return []
        if self._agreements[:, np.array(list(off))[fits[best]]].all(axis=1).any():
            return []
        boxes = [mark.box.id for mark, fit in zip(marks, fits[best], strict=True) if fit]
        return [Lookalike(id, self.ids[rows[best]], boxes)]
