"""Canvas rounds what is typed to 4 decimals, so a small answer is asked for times a power of ten."""

from collections.abc import Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import lru_cache

from fitsheet.exam.model import Exam
from fitsheet.exam.variants import Variant, draw_variants, numbered
from fitsheet.marking.key import Box

_DECIMALS = 4
_POWERS = range(0, 300, 3)
_TRIAL_VARIANTS = 60
# Rounding a range outwards may add this share of its width, or else this share of the answer.
_MORE_WIDTH, _MORE_VALUE = 0.25, 0.01

# The exercise's number and scenario, the question, and the box's name.
_Place = tuple[int, str, str, str]


def powers(exam: Exam, variant: Variant) -> dict[str, int]:
    """By box id. Trial variants set it, so that the factor does not tell the size of this variant's answer."""
    usual = _usual_powers(exam)
    return {box.id: _power(box, usual.get(place, 0)) for place, box in _numeric_boxes(variant)}


def typed_range(span: tuple[float, float], power: int) -> tuple[Decimal, Decimal]:
    """Scaled, and rounded outwards so that Canvas's own rounding puts no accepted answer outside it."""
    low, high = (
        Decimal(repr(bound)).scaleb(power + _DECIMALS).to_integral_value(rounding).scaleb(-_DECIMALS)
        for bound, rounding in zip(span, (ROUND_FLOOR, ROUND_CEILING), strict=True)
    )
    return low, high


@lru_cache(maxsize=4)
def _usual_powers(exam: Exam) -> dict[_Place, int]:
    found: dict[_Place, int] = {}
    for variant in draw_variants(exam, numbered(_TRIAL_VARIANTS), purpose="scale"):
        for place, box in _numeric_boxes(variant):
            found[place] = _power(box, found.get(place, 0))
    return found


def _numeric_boxes(variant: Variant) -> Iterator[tuple[_Place, Box]]:
    for exercise in variant.exercises:
        for part in exercise.key.parts:
            for box in part.boxes:
                if box.accept:
                    yield (exercise.number, exercise.key.scenario, part.question, box.name), box


def _power(box: Box, least: int) -> int:
    # A p-value may be as small as it likes, and any factor would hint at the test's decision.
    if box.name == "p_value":
        return 0
    return next((power for power in _POWERS if power >= least and _is_fine_enough(box, power)), least)


def _is_fine_enough(box: Box, power: int) -> bool:
    low, high = box.accept[0]
    outer_low, outer_high = (float(bound.scaleb(-power)) for bound in typed_range((low, high), power))
    added = (low - outer_low) + (outer_high - high)
    # A mistake that reaches into the accepted range is another box's to catch.
    caught = (m.value for m in box.mistakes if m.range and (m.range[0] > high or m.range[1] < low))
    lets_in = any(outer_low <= float(value) <= outer_high for value in caught)
    return not lets_in and added <= max(_MORE_WIDTH * (high - low), _MORE_VALUE * abs(float(box.value)))
