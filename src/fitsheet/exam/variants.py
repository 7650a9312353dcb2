"""A drawn variant: its numbers for the sheets, and its entry in the key."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isclose
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from fitsheet.exam.batch import Batch, Design
from fitsheet.exam.calibration import USUAL_DECIMALS
from fitsheet.exam.drawing import by_batch, draw_exercise
from fitsheet.exam.model import Exam, Setup
from fitsheet.exam.plan import BoxPlan, PartPlan, Plan
from fitsheet.exam.sources import LINE
from fitsheet.exam.stream import Stream
from fitsheet.marking import key as stored
from fitsheet.marking.options import UNIFORMS_NEEDED, numeric_options
from fitsheet.marking.ranges import BoxRange
from fitsheet.questions.model import Choice
from fitsheet.working.evaluation import evaluate
from fitsheet.working.terms import Array

PICKED_POINTS = 3.0


@dataclass(frozen=True)
class Part:
    letter: str
    plan: PartPlan
    # The words that select this variant's wording: its settings, and the answers to its choice boxes.
    tags: frozenset[str]
    key: stored.Part
    points: float


@dataclass(frozen=True)
class Exercise:
    number: int
    setup: Setup
    plan: Plan
    stream: Stream
    # Every node of the plan.
    values: dict[str, float]
    x: Array
    y: Array
    parts: list[Part]
    key: stored.Exercise

    def fact(self, part: Part, name: str) -> float:
        with np.errstate(all="ignore"):
            return float(evaluate(part.plan.fact(name), self.values))


@dataclass(frozen=True)
class Variant:
    id: str
    exercises: list[Exercise]

    @cached_property
    def key(self) -> stored.Variant:
        return stored.Variant(self.id, [exercise.key for exercise in self.exercises])

    def methods(self) -> dict[str, stored.Method]:
        return {exercise.plan.method_id: exercise.plan.method for exercise in self.exercises}


def numbered(count: int) -> list[str]:
    """The ids of a build without a roster. A larger build has the same first ones."""
    return [f"{number:03d}" for number in range(1, count + 1)]


def draw_variants(exam: Exam, ids: Sequence[str], *, purpose: str = "exam", draws: Sequence[str] = ()) -> list[Variant]:
    """Each variant depends on the seed, the purpose and its entry in `draws` (else its id), and on nothing else."""
    columns = [
        draw_exercises(setups, number, Stream.of(purpose, exam.seed, number, draws or ids))
        for number, setups in enumerate(exam.exercises, 1)
    ]
    return [Variant(id, list(exercises)) for id, *exercises in zip(ids, *columns, strict=True)]


def draw_exercises(setups: Sequence[Setup], number: int, stream: Stream) -> list[Exercise]:
    """One exercise for each row of the stream."""
    return by_batch(draw_exercise(setups, stream), lambda batch, rows: KeptRows(batch, rows).exercises(number))


def worked_as_given(setup: Setup) -> Exercise:
    """An exercise on fixed numbers, whether or not it could be marked fairly."""
    design = Design.draw(setup, Stream([b""]))
    plan, _ = next(design.by_plan(setup))
    return KeptRows(Batch(setup, plan, design, USUAL_DECIMALS), [0]).exercises(1)[0]


class KeptRows:
    """Turns rows of a batch into exercises, reading each array once."""

    def __init__(self, batch: Batch, rows: list[int]) -> None:
        self.batch, self.rows, self.plan = batch, rows, batch.plan
        self.nodes = [node for node in self.plan.planner.quantities if node not in ("x", "y")]
        self.single_choices = [
            box.method.node
            for part in self.plan.parts
            if part.ask.single_choice
            for box in part.boxes
            if not box.choice
        ]
        self.numbers = {
            part.boxes[index].slot: self._numbers(box)
            for part, ranges in zip(self.plan.parts, batch.ranges, strict=True)
            for index, box in ranges.boxes.items()
        }

    def _columns(self, arrays: Iterable[Array]) -> list[list[float]]:
        """A list for each kept row."""
        table: list[list[float]] = np.array(list(arrays)).T[self.rows].tolist()
        return table

    def _numbers(self, box: BoxRange) -> tuple[list[str], list[list[float]]]:
        """The box's mistakes, and for each row its decimals and range and then each mistake's value and range."""
        arrays = [box.decimals, *box.accept]
        for landing in box.landings:
            outside = landing.applies & ((landing.value < box.accept[0]) | (landing.value > box.accept[1]))
            low, high = self.batch.assessor.telltale(box, landing)
            arrays += [np.where(outside & np.isfinite(high - low), landing.value, np.nan), low, high]
        return [landing.mistake for landing in box.landings], self._columns(arrays)

    def exercises(self, number: int) -> list[Exercise]:
        table = self._columns(map(self.batch.assessor.value, self.nodes))
        return [
            self._exercise(number, at, dict(zip(self.nodes, values, strict=True))) for at, values in enumerate(table)
        ]

    def _exercise(self, number: int, at: int, values: dict[str, float]) -> Exercise:
        batch, row, source = self.batch, self.rows[at], self.batch.setup.source
        stream = Stream([batch.design.stream.names[row]])
        x, y = (batch.values[name][row, : int(values["n"])] if name in source.givens else np.empty(0) for name in "xy")
        parts: list[Part] = []
        for plan, picked in zip(self.plan.parts, batch.design.picked[row].tolist(), strict=True):
            if picked:
                letter = "a" * (len(parts) // 26) + ascii_lowercase[len(parts) % 26]
                parts.append(self._part(f"{number}{letter}", letter, plan, at, values, stream))
        known = {node: values[node] for node in self.plan.method_inputs}
        entry = stored.Exercise(
            scenario=batch.setup.scenario,
            x=x.tolist(),
            y=y.tolist(),
            stated={name: values[name] for name in (*source.stated, *(name for name in LINE if name in known))},
            parts=[part.key for part in parts],
            method=self.plan.method_id,
            decimals=batch.decimals,
            # A question that this variant does not ask may have no value for its settings.
            known={node: value if value == value else 0.0 for node, value in known.items()},
        )
        return Exercise(number, batch.setup, self.plan, stream, values, x, y, parts, entry)

    def _part(self, id: str, letter: str, plan: PartPlan, at: int, values: dict[str, float], stream: Stream) -> Part:
        ask = plan.ask
        given: dict[str, float | int | str | bool] = {}
        for name, setting in plan.all_settings.items():
            if name in plan.settings:
                value = values[plan.settings[name]]
                given[name] = setting.words[int(value)] if setting.words else int(value) if setting.whole else value
            elif setting.default is False and name in ask.tags:
                given[name] = True
        if given.get("outcome") == "any":
            del given["outcome"]
        asked = [box for box in plan.boxes if not box.point or box.point <= values["n"]]
        points = ask.points or (PICKED_POINTS if self.batch.setup.pick else ask.question.points or len(asked))
        tags = {*plan.tags, *(value for name, value in given.items() if isinstance(value, str) and name != "outcome")}
        boxes = []
        for box in asked:
            value = values[box.method.node]
            entry = stored.Box(
                id=f"{id}.{box.name}", name=box.name, value=value, points=points / len(asked), slot=box.slot
            )
            if box.choice:
                tags.add(box.choice.options[int(value)])
                _set_options(entry, box.choice, ask.id, stream)
            else:
                self._set_ranges(entry, box, at)
                if ask.single_choice:
                    listed = [values[node] for node in self.single_choices]
                    _set_numeric_options(entry, box, listed, self.batch.decimals, stream)
            boxes.append(entry)
        return Part(letter, plan, frozenset(tags), stored.Part(id, ask.id, given, boxes), points)

    def _set_ranges(self, entry: stored.Box, box: BoxPlan, at: int) -> None:
        mistakes, rows = self.numbers[box.slot]
        decimals, low, high, *landings = rows[at]
        entry.decimals = max(int(decimals), 0)
        entry.accept = [(low, high), (-high, -low)] if box.method.either_sign else [(low, high)]
        entry.mistakes = [
            stored.NamedMistake(mistake, landing, (least, most))
            for mistake, landing, least, most in zip(
                mistakes, landings[::3], landings[1::3], landings[2::3], strict=True
            )
            if landing == landing
        ]


def _shuffled(stream: Stream, box: stored.Box, count: int) -> dict[str, int]:
    order = stream.uniforms(f"order of {box.id}", count)[0].argsort().tolist()
    return dict(zip(ascii_uppercase, order, strict=False))


def _set_options(entry: stored.Box, choice: Choice, question: str, stream: Stream) -> None:
    names = choice.options
    order = (
        {name: index for index, name in enumerate(names)} if choice.in_words else _shuffled(stream, entry, len(names))
    )
    entry.options = {label: float(index) for label, index in order.items()}
    entry.value = next(label for label, index in order.items() if index == entry.value)
    if not choice.in_words:
        entry.mistakes = [
            stored.NamedMistake(f"{question}.{names[index]}", label)
            for label, index in order.items()
            if label != entry.value
        ]


def _set_numeric_options(entry: stored.Box, box: BoxPlan, others: list[float], digits: int, stream: Stream) -> None:
    value = float(entry.value)
    # A number that two lists share would stand out. So two boxes with one answer draw the same lookalikes,
    # and a mistake that gives another list's answer, such as r for r², is not offered.
    uniforms = stream.uniforms(f"options of {entry.name} {value:.6g}", UNIFORMS_NEEDED)[0].tolist()
    landings = [(mistake.id, float(mistake.value)) for mistake in entry.mistakes]
    mistakes = [(id, landing) for id, landing in landings if not any(isclose(landing, other) for other in others)]
    options = numeric_options(value, entry.accept[0], mistakes, box.method, digits, uniforms)
    order = _shuffled(stream, entry, len(options))
    entry.options = {label: options[index][0] for label, index in order.items()}
    entry.value = next(label for label, index in order.items() if index == 0)
    entry.mistakes = [
        stored.NamedMistake(options[index][1], label) for label, index in order.items() if options[index][1]
    ]
    entry.accept = []
