"""From typed answers to verdicts and points: read, compare with the key, follow through, name the mistake."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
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
from fitsheet.working.rounding import BINARY_NOISE, CoarseRounding, Interval, Rounding, hull

Verdict = Literal["correct", "follow-through", "mistake", "wrong", "blank", "unreadable"]
Answers = Mapping[str, str]
# Followed through together. It bounds the memory that their candidates take.
_MOST_STUDENTS = 1000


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
    # Whether the likeliest fits the part's other answers too.
    explained: bool = False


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


def _name_mistakes(marks: list[Mark]) -> None:
    """Find the mistakes that each answer fits. The likeliest is the one that best explains the whole part."""
    distances = [
        {mistake.id: _distance(mark, mistake) for mistake in mark.box.mistakes if mark.readings} for mark in marks
    ]
    support = Counter(id for found in distances for id, distance in found.items() if distance is not None)
    misfits = Counter(id for found in distances for id, distance in found.items() if distance is None)
    for mark, found in zip(marks, distances, strict=True):
        ranked = sorted((misfits[id], -support[id], near, id) for id, near in found.items() if near is not None)
        mark.fits = [id for *_, id in ranked]
        mark.explained = bool(ranked) and not misfits[mark.fits[0]]


def _check_limits(marks: list[Mark]) -> None:
    limits = {mark.box.name: mark for mark in marks if mark.box.name in ("low", "high") and mark.readings}
    if len(limits) == 2 and min(limits["low"].readings) > max(limits["high"].readings):
        limits["low"].possible = limits["high"].possible = False


def _any_wrong(marks: list[Mark]) -> bool:
    return any(mark.verdict == "wrong" for mark in marks)


def _read_exercise(key: Key, exercise: Exercise, answers: Answers) -> list[Mark]:
    methods = key.methods[exercise.method].boxes
    marks: list[Mark] = []
    for part in exercise.parts:
        read = [read_box(box, methods[box.slot], answers.get(box.id, ""), key.words) for box in part.boxes]
        if _any_wrong(read):
            _name_mistakes(read)
            _check_limits(read)
        marks += read
    return marks


class _FollowThrough:
    """Settles, box by box, the wrong answers of all students whose exercise has the same method and rule."""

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

    def settle(self, box: BoxMethod, marks: dict[int, Mark]) -> None:
        """Give the box's final verdicts, by student, and carry its answers forward."""
        earlier = self.strict.own.get(box.node) or (np.full(self.size, np.nan), np.full(self.size, np.nan))
        # An answer never follows from itself, so a mistake that is repeated costs again.
        self._use(box.node, None)
        causes = [
            rows for node, rows in self.slips.items() if node != box.node and box.target in self.users.get(node, ())
        ]
        slipped: set[int] = set().union(*causes)
        for row, mark in marks.items():
            if mark.verdict == "wrong":
                self._judge(box, row, mark, row in slipped)
            elif mark.verdict == "correct":
                self.slips[box.node].discard(row)
        low, high = self._carried(box, marks, slipped)
        self._use(box.node, (np.where(np.isnan(low), earlier[0], low), np.where(np.isnan(low), earlier[1], high)))

    def _use(self, node: str, answers: Interval | None) -> None:
        if node in self.values.steps:
            for ranges in (self.strict, self.coarse):
                ranges.set_own(node, answers, self.users[node])

    def _judge(self, box: BoxMethod, row: int, mark: Mark, slipped: bool) -> None:
        follows = self._follows(self.strict, box, row, mark)
        if slipped and (follows or (not mark.fits and self._follows(self.coarse, box, row, mark))):
            mark.verdict, mark.points = "follow-through", mark.box.points * self.marking.follow_through
        elif follows and not mark.explained and not self.marking.is_plain:
            # Earlier answers that were accepted have been copied forward, and nothing was wrong.
            mark.verdict, mark.points = "follow-through", mark.box.points
            return
        elif mark.fits:
            mark.verdict, mark.mistake = "mistake", mark.fits[0]
            mark.points = mark.box.points * self.marking.credit(mark.mistake) * mark.possible
        self.slips[box.node].add(row)

    def _follows(self, ranges: OwnRanges, box: BoxMethod, row: int, mark: Mark) -> bool:
        """Whether the student's earlier answers can lead to this one. If so, only that reading of it is kept."""
        if not mark.possible:
            return False
        lows, highs = ranges[box.target]
        is_number = mark.box.decimals is not None
        for low, high in zip(lows[:, row].tolist(), highs[:, row].tolist(), strict=True):
            if ranges is self.coarse and is_number and _too_wide(low, high, mark.box):
                continue
            middle = (low + high) / 2
            slack = self.marking.slack(middle) + BINARY_NOISE * abs(middle) if is_number else 0
            if followed := [value for value in mark.readings if low - slack <= value <= high + slack]:
                mark.readings = (followed[0],)
                return True
        return False

    def _carried(self, box: BoxMethod, marks: dict[int, Mark], slipped: set[int]) -> Interval:
        """What each student may have carried on with, which can have more digits than they wrote. NaN for nothing."""
        exact = np.broadcast_to(self.values[box.node], self.size)
        written, right = np.full(self.size, np.nan), np.zeros(self.size, bool)
        for row, mark in marks.items():
            if mark.possible:
                written[row] = _nearest(filter(box.allows, mark.readings), exact[row])
                right[row] = mark.verdict == "correct"
        is_short = np.round(written, self.decimals - 1) == written
        unwritten = np.where(is_short, self.coarse.rounding.unit(written), self.strict.rounding.unit(written)) / 2
        # A right answer with no slip before it stands for itself or for the exact value.
        unwritten[right & ~np.isin(np.arange(self.size), list(slipped))] = 0
        stands_for = np.where(right, exact, written)
        return hull((written - unwritten, written + unwritten), (stands_for, stands_for))


def _nearest(readings: Iterable[float], exact: float) -> float:
    return min(readings, key=lambda reading: abs(reading - exact))


def _too_wide(low: float, high: float, box: Box) -> bool:
    """Whether coarse rounding could give so much that an answer in this range shows nothing."""
    accepted = box.accept[0][1] - box.accept[0][0] if box.accept else 0
    return high - low > max(FORGIVEN_SHARE * abs(low + high), accepted)


def mark_papers(key: Key, papers: Sequence[tuple[Variant, Answers]]) -> list[list[Mark]]:
    """A mark for each box of each paper, in the order of the sheet. `Answers` holds the typed text by box id."""
    try:
        with np.errstate(all="ignore"):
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
            marks = _read_exercise(key, exercise, answers)
            marked[-1] += marks
            if _any_wrong(marks):
                unsettled[number, exercise.method, exercise.decimals].append((exercise, marks))
    for (_, method, _), group in unsettled.items():
        for start in range(0, len(group), _MOST_STUDENTS):
            _follow_through(key.methods[method], key.marking, group[start : start + _MOST_STUDENTS])
    return marked


def _follow_through(method: Method, marking: Marking, students: list[tuple[Exercise, list[Mark]]]) -> None:
    by_slot: dict[int, dict[int, Mark]] = defaultdict(dict)
    for row, (_, marks) in enumerate(students):
        for mark in marks:
            by_slot[mark.box.slot][row] = mark
    follow = _FollowThrough(method, [exercise for exercise, _ in students], marking)
    for slot in sorted(by_slot):
        follow.settle(method.boxes[slot], by_slot[slot])
