"""From typed answers to verdicts and points: read, compare with the key, follow through, name the mistake."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

import fitsheet.stats  # noqa: F401 (the stored steps use its table operations)
from fitsheet.errors import DataError
from fitsheet.marking.follow import OwnRanges, as_tree, downstream
from fitsheet.marking.key import Box, BoxMethod, Exercise, Key, Marking, Method, Variant
from fitsheet.marking.marks import Mark, explain_part, read_box
from fitsheet.marking.ranges import FORGIVEN_SHARE, SPARE_SHARE
from fitsheet.working.evaluation import Values
from fitsheet.working.rounding import BINARY_NOISE, CoarseRounding, Interval, Rounding, hull

Answers = Mapping[str, str]
# Followed through together. It bounds the memory that their candidates take.
_MOST_STUDENTS = 1000


def _any_wrong(marks: list[Mark]) -> bool:
    return any(mark.verdict == "wrong" for mark in marks)


def _read_exercise(key: Key, exercise: Exercise, answers: Answers) -> list[Mark]:
    methods = key.methods[exercise.method].boxes
    marks: list[Mark] = []
    for part in exercise.parts:
        read = [read_box(box, methods[box.slot], answers.get(box.id, ""), key.words) for box in part.boxes]
        if _any_wrong(read):
            explain_part(read)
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
        # An answer never follows from itself, so a named mistake that is repeated costs again.
        self._use(box.node, None)
        causes = [
            rows for node, rows in self.slips.items() if node != box.node and box.target in self.users.get(node, ())
        ]
        slipped: set[int] = set().union(*causes)
        for row, mark in marks.items():
            if mark.verdict == "wrong":
                self._judge(box, row, mark, slipped=row in slipped, copied=self._copies(box, row, mark, earlier))
            elif mark.verdict == "correct":
                self.slips[box.node].discard(row)
        low, high = self._carried(box, marks, slipped)
        self._use(box.node, (np.where(np.isnan(low), earlier[0], low), np.where(np.isnan(low), earlier[1], high)))

    def _use(self, node: str, answers: Interval | None) -> None:
        if node in self.values.steps:
            for ranges in (self.strict, self.coarse):
                ranges.set_own(node, answers, self.users[node])

    def _copies(self, box: BoxMethod, row: int, mark: Mark, earlier: Interval) -> bool:
        """Whether it repeats a slip in the same quantity, such as a misread table value. A round number is a guess."""
        repeats = any(
            earlier[0][row] <= value <= earlier[1][row] and round(value, 1) != value for value in mark.readings
        )
        return repeats and row in self.slips[box.node] and not mark.fits and not mark.option

    def _judge(self, box: BoxMethod, row: int, mark: Mark, *, slipped: bool, copied: bool) -> None:
        follows = self._follows(self.strict, box, row, mark, SPARE_SHARE * slipped)
        if copied or (slipped and (follows or (not mark.fits and self._follows(self.coarse, box, row, mark)))):
            mark.verdict, mark.points = "follow-through", mark.box.points * self.marking.follow_through
        elif follows and not mark.explained and not self.marking.is_plain:
            # Earlier answers that were accepted have been copied forward, and nothing was wrong.
            mark.verdict, mark.points = "follow-through", mark.box.points
            return
        elif mark.fits:
            mark.verdict, mark.mistake = "mistake", mark.fits[0]
            mark.points = mark.box.points * self.marking.credit(mark.mistake) * mark.possible
        else:
            mark.mistake = mark.remark
        self.slips[box.node].add(row)

    def _follows(self, ranges: OwnRanges, box: BoxMethod, row: int, mark: Mark, spare: float = 0) -> bool:
        """Whether the student's earlier answers can lead to this one. If so, only that reading of it is kept."""
        if not mark.possible:
            return False
        lows, highs = ranges[box.target]
        is_number = mark.box.decimals is not None
        for low, high in zip(lows[:, row].tolist(), highs[:, row].tolist(), strict=True):
            if ranges is self.coarse and is_number and _too_wide(low, high, mark.box):
                continue
            middle = (low + high) / 2
            room = min(high - middle, spare * abs(middle)) + BINARY_NOISE * abs(middle)
            slack = self.marking.slack(middle) + room if is_number else 0
            if mark.bracket and mark.bracket[0] <= high and low <= mark.bracket[1]:
                return True
            if followed := [value for value in mark.readings if low - slack <= value <= high + slack]:
                mark.readings = (followed[0],)
                return True
        return False

    def _carried(self, box: BoxMethod, marks: dict[int, Mark], slipped: set[int]) -> Interval:
        """What each student may have carried on with, which can have more digits than they wrote. NaN for nothing."""
        exact = np.broadcast_to(self.values[box.node], self.size)
        written, right = np.full(self.size, np.nan), np.zeros(self.size, bool)
        for row, mark in marks.items():
            if mark.possible and mark.readings and not _is_degenerate(box, mark):
                written[row] = _nearest(filter(box.allows, mark.readings), exact[row])
                right[row] = mark.verdict == "correct"
        is_short = np.round(written, self.decimals - 1) == written
        unwritten = np.where(is_short, self.coarse.rounding.unit(written), self.strict.rounding.unit(written)) / 2
        # A right answer with no slip before it stands for itself or for the exact value.
        unwritten[right & ~np.isin(np.arange(self.size), list(slipped))] = 0
        stands_for = np.where(right, exact, written)
        return hull((written - unwritten, written + unwritten), (stands_for, stands_for))


def _is_degenerate(box: BoxMethod, mark: Mark) -> bool:
    """A wrong 0, or r = 1, leaves nothing to work out, so nothing follows from it."""
    return mark.verdict == "wrong" and not mark.option and bool({0, box.least, box.most} & set(mark.readings))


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
