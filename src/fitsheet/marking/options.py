"""The options of a numeric box that is asked as single choice."""

from collections.abc import Sequence

from fitsheet.marking.key import BoxMethod
from fitsheet.working.numerals import fixed, places, rounded

OPTIONS = 4
UNIFORMS_NEEDED = 3 * OPTIONS


def numeric_options(
    value: float,
    accept: tuple[float, float],
    mistakes: Sequence[tuple[str, float]],
    box: BoxMethod,
    digits: int,
    uniforms: Sequence[float],
) -> list[tuple[float, str]]:
    """The right value and then the distractors, each as printed and with the id of its mistake, if it has one.

    How many lie below the right value is drawn first, so that its rank says nothing. A side that has too few named
    mistakes is filled with values that look like the right one.
    """
    right = rounded(value, digits).digits
    options = [(float(right), "")]
    gap = accept[1] - accept[0]
    # An answer that comes out short would stand out among long ones.
    short = len(right.partition(".")[2]) if "e" not in right and float(right) == round(value, 12) else None

    def offer(candidate: float, mistake: str = "") -> bool:
        decimals = places(candidate, digits)
        printed = float(
            fixed(candidate, decimals if mistake or short is None else min(decimals, short + tries // 4)).digits
        )
        distinct = all(abs(printed - other) > gap / 2 for other, _ in options)
        if usable := distinct and box.allows(printed) and not accept[0] <= printed <= accept[1]:
            options.append((printed, mistake))
        return usable

    below = int(uniforms[0] * OPTIONS)
    turn = int(uniforms[1] * len(mistakes))
    for side, total in ((-1, 1 + below), (1, OPTIONS), (-1, OPTIONS)):
        tries = 0
        for mistake, landing in (*mistakes[turn:], *mistakes[:turn]):
            if len(options) < total and side * (landing - value) > 0:
                offer(landing, mistake)
        edge, bound = value, box.least if side < 0 else box.most
        while len(options) < total and tries < 24:
            luck = uniforms[2 + (len(options) + tries) % (UNIFORMS_NEEDED - 2)]
            stride = max((0.06 + 0.3 * luck) * (abs(value) or 1), (2 + luck) * gap)
            if bound is not None:
                stride = min(stride, (0.2 + 0.3 * luck) * abs(bound - edge))
            edge += side * stride
            offer(edge)
            tries += 1
    return options
