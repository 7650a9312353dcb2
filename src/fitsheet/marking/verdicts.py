"""From typed answers to verdicts and points: read, compare with the key, follow through, name the mistake."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

import fitsheet.stats  # noqa: F401 (the stored steps use its table operations)
from fitsheet.errors import DataError
from fitsheet.marking.follow import OwnRanges, as_tree, downstream
from fitsheet.marking.key import Box, BoxMethod, Exercise, Key, Marking, Method, NamedMistake, Variant
from fitsheet.marking.ranges import FORGIVEN_SHARE
from fitsheet.marking.typed import read_choice, read_number
from fitsheet.working.evaluation import Values
from fitsheet.working.rounding import CoarseRounding, Interval, Rounding

Verdict = Literal["correct", "follow-through", "mistake", "wrong", "blank", "unreadable"]
Answers = Mapping[str, str]


@dataclass(slots=True)
class Mark:
    box: Box
    typed: str
    verdict: Verdict
    points: float = 0.0
    # The id of the named mistake, if that is the verdict.
    mistake: str = ""
    # What the typed text can mean. For a choice box, the number that the chosen option stands for.
    readings: tuple[float, ...] = ()
    option: str = ""
    possible: bool = True
    # The named mistakes that the answer fits, the likeliest first.
    fits: list[str] = field(default_factory=list)


def read_box(box: Box, method: BoxMethod, typed: str, words: Mapping[str, Sequence[str]]) -> Mark:
    """Read one answer and compare it with the key. The verdict is correct, wrong, blank or unreadable."""
    mark = Mark(box, typed, "unreadable")
    if not typed or typed.isspace():
        mark.verdict = "blank"
    elif box.options:
        phrases = {option: [option, *words.get(option, ())] for option in box.options}
        if option := read_choice(typed, phrases, words.get("negations", ())):
            mark.option, mark.readings = option, (box.options[option],)
            mark.verdict = "correct" if option == box.value else "wrong"
    elif readings := read_number(typed):
        # "92.8 %" is 0.928 where the answer is a share, and 92.8 where it is a percentage or has that unit.
        divisor = 100 if method.most == 1 else 1
        values = [
            float(f"{reading.value / divisor:.15g}") if reading.percent else reading.value for reading in readings
        ]
        right = [value for value in values if any(low <= value <= high for low, high in box.accept)]
        mark.readings = tuple(abs(value) if method.either_sign else value for value in right or values)
        mark.verdict = "correct" if right else "wrong"
    if mark.verdict == "correct":
        mark.points = box.points
    mark.possible = any(map(method.allows, mark.readings))
    return mark


def _distance(mark: Mark, mistake: NamedMistake) -> float | None:
    if mistake.range is None or isinstance(mistake.value, str):
        return 0.0 if mark.option and mark.option == mistake.value else None
    low, high = mistake.range
    return next((abs(value - mistake.value) for value in mark.readings if low <= value <= high), None)


def _compare_part(marks: list[Mark]) -> None:
    """Find the mistakes that a part's answers fit, and limits that are the wrong way round."""
    if all(mark.verdict != "wrong" for mark in marks):
        return
    distances = [
        {mistake.id: distance for mistake in mark.box.mistakes if (distance := _distance(mark, mistake)) is not None}
        for mark in marks
    ]
    support = Counter(mistake for found in distances for mistake in found)
    for mark, found in zip(marks, distances, strict=True):
        mark.fits = [
            mistake for _, _, mistake in sorted((-support[id], distance, id) for id, distance in found.items())
        ]
    limits = {mark.box.name: mark for mark in marks if mark.box.name in ("low", "high") and mark.readings}
    if len(limits) == 2 and min(limits["low"].readings) > max(limits["high"].readings):
        limits["low"].possible = limits["high"].possible = False


class _FollowThrough:
    """Marks, box by box, the wrong answers of all students whose exercise has the same method and rule."""

    def __init__(self, method: Method, exercises: list[Exercise], marking: Marking) -> None:
        self.marking, self.size, self.decimals = marking, len(exercises), exercises[0].decimals
        steps = {node: [as_tree(route) for route in routes] for node, routes in method.steps.items()}
        known = {name: np.array([exercise.known[name] for exercise in exercises]) for name in exercises[0].known}
        self.values = Values(steps, known)
        self.users = downstream(steps)
        self.strict = OwnRanges(self.values, self.size, Rounding(self.decimals))
        self.coarse = OwnRanges(self.values, self.size, CoarseRounding(self.decimals))
        # By node: the students whose answer to it is not right.
        self.slips: dict[str, set[int]] = defaultdict(set)

    def mark(self, box: BoxMethod, marks: dict[int, Mark]) -> None:
        own = self.strict.own.get(box.node) or (np.full(self.size, np.nan), np.full(self.size, np.nan))
        # An answer never follows from itself, so a mistake that is repeated costs again.
        self._use(box.node, None)
        slipped = {
            row
            for node, rows in self.slips.items()
            if node != box.node and box.target in self.users.get(node, ())
            for row in rows
        }
        for row, mark in marks.items():
            if mark.verdict == "wrong":
                self._judge(box, row, mark, row in slipped)
            if mark.readings and mark.possible:
                own[0][row], own[1][row] = self._carried(box, row, mark, row in slipped)
        self._use(box.node, own)

    def _use(self, node: str, answers: Interval | None) -> None:
        if node in self.users and node in self.values.steps:
            for ranges in (self.strict, self.coarse):
                ranges.set_own(node, answers, self.users[node])

    def _judge(self, box: BoxMethod, row: int, mark: Mark, slipped: bool) -> None:
        follows = mark.possible and self._lands(self.strict, box, row, mark)
        if slipped and (follows or (mark.possible and not mark.fits and self._lands(self.coarse, box, row, mark))):
            mark.verdict, mark.points = "follow-through", mark.box.points * self.marking.follow_through
        elif mark.fits:
            mark.verdict, mark.mistake = "mistake", mark.fits[0]
            mark.points = mark.box.points * self.marking.credit(mark.mistake) * mark.possible
        elif follows and not self.marking.is_plain:
            # Earlier answers that were accepted have been copied forward, and nothing was wrong.
            mark.verdict, mark.points = "follow-through", mark.box.points
            return
        self.slips[box.node].add(row)

    def _lands(self, ranges: OwnRanges, box: BoxMethod, row: int, mark: Mark) -> bool:
        lows, highs = ranges[box.target]
        accepted = sum(high - low for low, high in mark.box.accept[:1])
        for low, high in zip(lows[:, row].tolist(), highs[:, row].tolist(), strict=True):
            # Near a division by zero a candidate is so wide that it says nothing.
            allowed = max(FORGIVEN_SHARE * abs(low + high), accepted) * (1 if ranges is self.coarse else 4)
            if mark.box.accept and not high - low <= allowed:
                continue
            slack = self.marking.slack((low + high) / 2) if mark.box.decimals is not None else 0
            if followed := [value for value in mark.readings if low - slack <= value <= high + slack]:
                mark.readings = (followed[0],)
                return True
        return False

    def _carried(self, box: BoxMethod, row: int, mark: Mark, slipped: bool) -> tuple[float, float]:
        """What the student may have carried on with, which can have more digits than they wrote."""
        exact = float(np.broadcast_to(self.values[box.node], self.size)[row])
        value = min(filter(box.allows, mark.readings), key=lambda reading: abs(reading - exact))
        if mark.verdict == "correct":
            self.slips[box.node].discard(row)
            if not slipped:
                return min(value, exact), max(value, exact)
        unit = float(self.strict.rounding.unit(np.array(value))) / 2
        if round(value, self.decimals - 1) == value:
            unit *= 10
        return (
            (min(value - unit, exact), max(value + unit, exact))
            if mark.verdict == "correct"
            else (value - unit, value + unit)
        )


def mark_papers(key: Key, papers: Sequence[tuple[Variant, Answers]]) -> list[list[Mark]]:
    """A mark for each box of each paper, in the order of the sheet. `Answers` holds the typed text by box id."""
    try:
        return _mark_papers(key, papers)
    except (LookupError, TypeError, ValueError, RecursionError) as error:
        raise DataError(
            f"The key's steps are damaged ({error!r}). Restore key.json, or build the exam again."
        ) from error


def _mark_papers(key: Key, papers: Sequence[tuple[Variant, Answers]]) -> list[list[Mark]]:
    marked: list[list[Mark]] = []
    unsettled: dict[tuple[int, str, int], list[tuple[Exercise, list[Mark]]]] = defaultdict(list)
    for variant, answers in papers:
        marked.append([])
        for number, exercise in enumerate(variant.exercises):
            methods = key.methods[exercise.method].boxes
            marks: list[Mark] = []
            for part in exercise.parts:
                read = [read_box(box, methods[box.slot], answers.get(box.id, ""), key.words) for box in part.boxes]
                _compare_part(read)
                marks += read
            marked[-1] += marks
            if any(mark.verdict == "wrong" for mark in marks):
                unsettled[number, exercise.method, exercise.decimals].append((exercise, marks))
    for (_, method, _), group in unsettled.items():
        by_slot: dict[int, dict[int, Mark]] = defaultdict(dict)
        for row, (_, marks) in enumerate(group):
            for mark in marks:
                by_slot[mark.box.slot][row] = mark
        follow = _FollowThrough(key.methods[method], [exercise for exercise, _ in group], key.marking)
        for slot in sorted(by_slot):
            follow.mark(key.methods[method].boxes[slot], by_slot[slot])
    return marked
