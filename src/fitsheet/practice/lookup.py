"""What the page's script needs to give a verdict: ranges to look a number up in, and patterns to read it by."""

from collections.abc import Mapping
from typing import Any

from fitsheet.limits import MAX_ANSWER_CHARACTERS
from fitsheet.marking import typed
from fitsheet.marking.key import Box, BoxMethod


def lookup_table(box: Box, method: BoxMethod, feedback: Mapping[str, str]) -> dict[str, Any]:
    if box.options:
        return {"option": box.value, "feedback": {str(slip.value): feedback.get(slip.id, "") for slip in box.mistakes}}
    mistakes = [
        {"range": sorted(sign * end for end in slip.range), "at": sign * float(slip.value), "says": feedback[slip.id]}
        for slip in box.mistakes
        for sign in ((1, -1) if method.either_sign else (1,))
        if slip.range
    ]
    return {"accept": box.accept, "mistakes": mistakes, "percent": 100 if method.most == 1 else 1}


def reader_settings() -> dict[str, Any]:
    """The very patterns and limits of `read_number`, so that only its few steps are written twice."""
    whole = {"number": typed.NUMBER, "unit": typed.UNIT, "decimal": typed.DECIMAL, "grouped": typed.GROUPED}
    patterns = {name: f"^(?:{pattern.pattern})$" for name, pattern in whole.items()}
    return {
        "patterns": {**patterns, "label": typed.LABEL.pattern, "notUnit": typed.NOT_A_UNIT.pattern},
        "longest": MAX_ANSWER_CHARACTERS,
        "largestExponent": typed.MAX_EXPONENT,
    }
