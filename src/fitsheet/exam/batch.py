"""Draws, works and judges many attempts at one exercise at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitsheet.exam.fields import Span
from fitsheet.exam.model import Setup
from fitsheet.exam.plan import Input, PartPlan, Plan
from fitsheet.exam.stream import Stream
from fitsheet.marking.ranges import Assessor, PartRanges
from fitsheet.stats.sample import degeneracies
from fitsheet.working.evaluation import Values
from fitsheet.working.terms import Array

COARSE = "one decimal fewer than the rule asks could cost a mark"


@dataclass(frozen=True)
class Design:
    """What a variant draws once and keeps through all its attempts, so that redrawing cannot skew it."""

    stream: Stream
    n: Array
    # For each question: by word setting, an index into its words; and whether it is asked.
    words: Sequence[dict[str, Array]]
    picked: Array

    @classmethod
    def draw(cls, setup: Setup, stream: Stream) -> "Design":
        n = setup.source.n.draw(stream, "n") if setup.source.n else np.zeros(len(stream))
        words = []
        for index, ask in enumerate(setup.asks):
            settings = ask.question.all_settings()
            words.append(
                {
                    name: np.array([settings[name].words.index(word) for word in allowed])[
                        stream.indices(f"{index}.{name}", len(allowed))
                    ]
                    for name, allowed in ask.words.items()
                }
            )
        picked = np.ones((len(stream), len(setup.asks)), bool)
        if setup.pick:
            picked = stream.uniforms("pick", len(setup.asks)).argsort(axis=1).argsort(axis=1) < setup.pick
        return cls(stream, n, words, picked)

    def attempts(self, rows: Array, numbers: Array) -> "Design":
        words = [{name: indices[rows] for name, indices in chosen.items()} for chosen in self.words]
        return Design(self.stream.attempts(rows, numbers), self.n[rows], words, self.picked[rows])

    def by_plan(self, setup: Setup) -> Iterator[tuple[Plan, Array]]:
        """The rows, grouped by those words that change the working."""
        shaping = [
            (index, name, setting.words)
            for index, ask in enumerate(setup.asks)
            for name, setting in ask.question.all_settings().items()
            if set(setting.words) & set(ask.question.cases)
        ]
        codes = np.column_stack([np.zeros(len(self.n), int), *(self.words[index][name] for index, name, _ in shaping)])
        shapes, where = np.unique(codes, axis=0, return_inverse=True)
        for number, shape in enumerate(shapes):
            words: list[dict[str, str]] = [{} for _ in setup.asks]
            for (index, name, allowed), code in zip(shaping, shape[1:], strict=True):
                words[index][name] = allowed[code]
            yield setup.plan(words), np.flatnonzero(where.ravel() == number)


@dataclass(frozen=True)
class Unfairness:
    """Where a way of marking unfairly could arise, and where it does."""

    applies: Array
    arises: Array


class Batch:
    def __init__(self, setup: Setup, plan: Plan, design: Design, decimals: int) -> None:
        self.setup, self.plan, self.design, self.decimals = setup, plan, design, decimals
        self.size = len(design.stream)
        with np.errstate(all="ignore"):
            drawn = setup.source.draw(design.stream, design.n)
        constants = {name: np.full(self.size, value) for name, value in setup.source.constants.items()}
        known = {
            name: drawn.known[name] for name in (*setup.source.stated, *setup.source.implied, *setup.source.measured)
        }
        exact = {
            node: np.full(self.size, q.exactly) for node, q in plan.planner.quantities.items() if q.exactly is not None
        }
        self.values = Values(plan.planner.steps, {**known, **constants, **exact})
        for given in plan.inputs:
            self.values[given.node] = self._draw(given)
        self.assessor = Assessor(self.values, self.size, setup.marking, decimals)
        self._drawn_faults = drawn.faults

    def _draw(self, given: Input) -> Array:
        if isinstance(given.fill, Span):
            return given.fill.draw(self.design.stream, given.label)
        if isinstance(given.fill, str):
            return self.design.words[given.part][given.fill].astype(float)
        uniform = self.design.stream.uniform(given.label)
        with np.errstate(all="ignore"):
            return given.fill(lambda name: self.values.of(given.scope.express(name)), uniform)

    def _parts(self) -> Iterator[tuple[str, PartPlan, Array]]:
        for index, part in enumerate(self.plan.parts):
            shaping = [
                tag for tag in part.tags if any(tag in words and len(words) > 1 for words in part.ask.words.values())
            ]
            yield ", ".join([part.ask.place.field, *shaping]), part, self.design.picked[:, index]

    @cached_property
    def faults(self) -> dict[str, Array]:
        """Draws that make no exercise at all. Only the first cause of each is counted."""
        nodes = self.plan.planner.steps.keys() & {"s_xx", "s_yy", "sse", "r"}
        found = dict(self._drawn_faults)
        for cause, rows in degeneracies({node: self.assessor.value(node) for node in nodes}).items():
            found[cause] = found.get(cause, False) | rows
        for name, part, picked in self._parts():
            drawn = [self.assessor.value(node) for node in part.settings.values()]
            found[f"{name}: a drawn setting is outside its variable's min and max. Give the setting"] = (
                picked & _undefined(drawn)
            )
            worked = self.plan.planner.leading_to([*(box.method.node for box in part.boxes), *part.checks])
            found[f"{name}: {part.ask.question.undefined}. Change the numbers, or ask something else"] = (
                picked & _undefined([self.assessor.value(node) for node in worked])
            )
        seen = np.zeros(self.size, bool)
        for cause, rows in found.items():
            found[cause], seen = rows & ~seen, seen | rows
        return found

    @cached_property
    def ranges(self) -> list[PartRanges]:
        return [
            self.assessor.part(
                {index: box.method for index, box in enumerate(part.boxes) if not box.choice}, part.detours
            )
            for part in self.plan.parts
        ]

    @cached_property
    def wrong_outcomes(self) -> dict[str, Array]:
        found = {}
        for index, (name, part, picked) in enumerate(self._parts()):
            if "outcome" in part.settings:
                words = part.ask.question.all_settings()["outcome"].words
                rejects = self.assessor.value(part.boxes[-1].method.node) == 1
                for outcome, missed in (("reject", ~rejects), ("retain", rejects)):
                    wanted = self.design.words[index]["outcome"] == words.index(outcome)
                    remedy = "Change the model, the null or n so that it can be, or drop `outcome`"
                    found[f'{name}: the outcome is not "{outcome}". {remedy}'] = picked & wanted & missed
        return found

    @cached_property
    def unfairness(self) -> dict[str, Unfairness]:
        found = {}
        for (name, part, picked), ranges in zip(self._parts(), self.ranges, strict=True):
            for mistake, passes in ranges.passes.items():
                found[f'{name}: the mistake "{mistake}" would earn full marks'] = Unfairness(
                    picked & ranges.applies[mistake], picked & passes
                )
            for box in part.boxes:
                if box.choice:
                    found[f"{name}: rounding could change the {box.name}"] = Unfairness(
                        picked, picked & self.assessor.could_flip(box.method)
                    )
        return found

    @cached_property
    def unbounded(self) -> dict[str, Array]:
        """Draws for which no range can be given."""
        return {
            f"{name}: rounding by the rule could give any answer. Use numbers nearer to 0, or set a tolerance": picked
            & _undefined([bound for box in ranges.boxes.values() for bound in box.accept])
            for (name, _, picked), ranges in zip(self._parts(), self.ranges, strict=True)
        }

    @cached_property
    def docks_coarse(self) -> Array:
        docked = np.zeros(self.size, bool)
        for (_, part, picked), ranges in zip(self._parts(), self.ranges, strict=True):
            for index, box in enumerate(part.boxes):
                asked = picked & (box.point <= self.design.n)
                if box.choice:
                    docked |= asked & self.assessor.could_flip(box.method, coarsely=True)
                elif not box.method.either_sign:
                    docked |= asked & self.assessor.docks_coarse(box.method, ranges.boxes[index])
        return docked

    def spreads(self, names: Sequence[str]) -> list[Array]:
        """How far the rule's rounding can move each of these quantities that a box rests on, as a share of it."""
        planner = self.plan.planner
        worked = planner.leading_to(box.method.node for box in self.plan.boxes)
        nodes = [node for node in worked if planner.quantities[node].name in names]
        with np.errstate(all="ignore"):
            return [
                (self.assessor.strict[node][1] - self.assessor.strict[node][0]) / 2 / abs(self.assessor.value(node))
                for node in nodes
            ]


def _undefined(arrays: Sequence[Array]) -> Array:
    return np.asarray(~np.isfinite(arrays).all(axis=0))
