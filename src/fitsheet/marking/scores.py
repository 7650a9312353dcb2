"""A student's result: the verdicts, with the instructor's adjustments, added up."""

from collections.abc import Iterable, Sequence
from math import fsum
from typing import Literal

from msgspec import Struct

from fitsheet.marking.adjustments import Adjustments
from fitsheet.marking.items import Item
from fitsheet.marking.key import Key, Variant
from fitsheet.marking.marks import Mark, Verdict

Adjustment = Literal["void", "credit", "override"]


class BoxResult(Struct, frozen=True, gc=False):
    """An adjustment changes the points and leaves the verdict."""

    id: str
    verdict: Verdict
    points: float
    max_points: float
    typed: str
    # The right answer: a number, or an option.
    answer: float | str
    # The id of the named mistake, if that is the verdict.
    mistake: str | None
    adjustment: Adjustment | None
    # The part as the whole class knows it: "1c", or "1.slope-test" where papers differ.
    part: str
    name: str


class StudentResult(Struct, frozen=True):
    id: str
    name: str
    points: float
    max_points: float
    boxes: list[BoxResult]

    def parts(self) -> dict[str, tuple[float, float]]:
        """The points and the maximum of each part that is not void."""
        sums: dict[str, tuple[float, float]] = {}
        for box in self.boxes:
            if box.adjustment != "void":
                points, most = sums.get(box.part, (0.0, 0.0))
                sums[box.part] = (points + box.points, most + box.max_points)
        return sums


def total(points: Iterable[float]) -> float:
    """A sum without binary noise, in which three thirds are 1."""
    return round(fsum(points), 9)


def score_papers(
    key: Key, papers: Iterable[tuple[Variant, Sequence[Mark], Sequence[Item]]], adjustments: Adjustments
) -> list[StudentResult]:
    names = {student.id: student.name for student in key.students}
    results = []
    for variant, marks, items in papers:
        by_hand = adjustments.marks.get(variant.id, {})
        boxes = [_score_box(mark, item, adjustments, by_hand) for mark, item in zip(marks, items, strict=True)]
        points, most = total(box.points for box in boxes), total(box.max_points for box in boxes)
        results.append(StudentResult(variant.id, names.get(variant.id, ""), points, most, boxes))
    return results


def _score_box(mark: Mark, item: Item, adjustments: Adjustments, by_hand: dict[str, float]) -> BoxResult:
    box, points, most = mark.box, mark.points, mark.box.points
    adjustment: Adjustment | None = None
    if (item, box.name) in adjustments.void:
        adjustment, points, most = "void", 0.0, 0.0
    elif box.id in by_hand:
        adjustment, points = "override", by_hand[box.id]
    elif (item, box.name) in adjustments.credit:
        adjustment, points = "credit", most
    return BoxResult(
        id=box.id,
        verdict=mark.verdict,
        points=round(float(points), 12),
        max_points=round(most, 12),
        typed=mark.typed,
        answer=box.value,
        mistake=mark.mistake or None,
        adjustment=adjustment,
        part=item.name,
        name=box.name,
    )
