"""One typed answer compared with the key, and what explains the wrong answers of a part."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from fitsheet.marking.key import Box, BoxMethod, NamedMistake
from fitsheet.marking.typed import Reading, read_bracket, read_choice, read_number

Verdict = Literal["correct", "follow-through", "mistake", "wrong", "blank", "unreadable"]
# What can be said of a wrong answer to any question. These are no methods, and earn no credit.
REMARKS = ("too-few-digits", "percentage", "limits-swapped", "bracket-too-wide")
_DASHES = ("-", "–", "—")


@dataclass(slots=True)
class Mark:
    box: Box
    typed: str
    verdict: Verdict
    points: float = 0.0
    # The id of the named mistake, or of the remark on a wrong answer.
    mistake: str = ""
    # What the typed text can mean. For a choice box, the number that the chosen option stands for.
    readings: tuple[float, ...] = ()
    option: str = ""
    # A p-value that is given as lying between two columns of a table.
    bracket: tuple[float, float] | None = None
    remark: str = ""
    possible: bool = True
    # The named mistakes that the answer fits, the likeliest first.
    fits: list[str] = field(default_factory=list)
    # Whether the likeliest fits the part's other answers too.
    explained: bool = False


def read_box(box: Box, method: BoxMethod, typed: str, words: Mapping[str, Sequence[str]]) -> Mark:
    """Read one answer and compare it with the key. The verdict is correct, wrong, blank or unreadable."""
    mark = Mark(box, typed, "unreadable")
    text = typed.strip()
    # The two limits of an interval are often typed with its brackets.
    text = text.lstrip("([") if box.name == "low" else text.rstrip(")]") if box.name == "high" else text
    if not typed.strip() or (text in _DASHES and not box.options):
        mark.verdict = "blank"
    elif box.options:
        phrases = {option: [option, *words.get(option, ())] for option in box.options}
        if option := read_choice(typed, phrases, words.get("negations", ())):
            mark.option, mark.readings = option, (box.options[option],)
            mark.verdict = "correct" if option == box.value else "wrong"
    elif readings := read_number(typed) or read_number(text):
        _compare_number(mark, method, readings)
    elif box.name == "p_value" and (bracket := read_bracket(typed)):
        _compare_bracket(mark, *bracket)
    if mark.verdict == "correct":
        mark.points = box.points
    mark.possible = bool(mark.bracket) or any(map(method.allows, mark.readings))
    return mark


def _accepts(box: Box, value: float) -> bool:
    return any(low <= value <= high for low, high in box.accept)


def _compare_number(mark: Mark, method: BoxMethod, readings: Sequence[Reading]) -> None:
    # "92.8 %" is 0.928 where the answer is a share, and 92.8 where it is a percentage or has that unit.
    divisor, box = 100 if method.most == 1 else 1, mark.box
    values = [float(f"{reading.value / divisor:.15g}") if reading.percent else reading.value for reading in readings]
    right = [value for value in values if _accepts(box, value)]
    mark.readings = tuple(abs(value) if method.either_sign else value for value in right or values)
    mark.verdict = "correct" if right else "wrong"
    if right:
        return
    if (first := mark.readings[0]) and first in (
        round(float(box.value), places) for places in range(box.decimals or 0)
    ):
        mark.remark = "too-few-digits"
    elif first > 1 and _accepts(box, first / divisor):
        mark.remark = "percentage"


def _compare_bracket(mark: Mark, low: float, high: float) -> None:
    """As narrow as a printed table allows: two neighbouring columns, or beyond its first or last."""
    if high <= 0.01 or low >= 0.1 or high <= 2.51 * low:
        mark.bracket = (low, high)
    least, most = mark.box.accept[0]
    # An accepted range reaches down to 0 where a table's four decimals would.
    holds = low <= most and (least or float(mark.box.value)) <= high
    mark.verdict = "correct" if holds and mark.bracket else "wrong"
    mark.remark = "bracket-too-wide" if holds else ""


def explain_part(marks: list[Mark]) -> None:
    _name_mistakes(marks)
    _check_limits(marks)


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
    if len(limits) == 2 and min(limits["low"].readings) >= max(limits["high"].readings):
        low, high = limits["low"], limits["high"]
        low.possible = high.possible = False
        if _accepts(high.box, low.readings[0]) and _accepts(low.box, high.readings[0]):
            low.remark = high.remark = "limits-swapped"
