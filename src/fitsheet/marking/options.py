"""The options of a numeric box that is asked as single choice."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain, cycle, islice

from fitsheet.marking.key import BoxMethod
from fitsheet.working.numerals import rounded

OPTIONS = 4
UNIFORMS_NEEDED = 3 * OPTIONS
_MOST_LOOKALIKES = 12
_MOST_DIGITS = 17

# A value as printed, and the id of the mistake that gives it, if one does.
Option = tuple[float, str]


def numeric_options(
    value: float,
    accept: tuple[float, float],
    mistakes: Sequence[tuple[str, float]],
    box: BoxMethod,
    digits: int,
    uniforms: Sequence[float],
) -> list[Option]:
    """The right value and then the distractors.

    How many lie below the right value is drawn first, so that its rank says nothing. Each side takes its named
    mistakes, and then lookalikes. All have the significant digits of the right value, if those can tell them apart.
    """
    right = Decimal(rounded(value, digits).digits)
    rank, turn, *luck = uniforms
    first = int(turn * len(mistakes))
    named = [(landing, mistake) for mistake, landing in (*mistakes[first:], *mistakes[:first])]
    options = [(float(right), "")]
    shortest = len(right.normalize().as_tuple().digits)
    # The last round makes up for a lack of room above.
    for side, total in ((-1, 1 + int(rank * OPTIONS)), (1, OPTIONS), (-1, OPTIONS)):
        for significant in range(shortest, min(shortest + 3, _MOST_DIGITS + 1)):
            offers = chain(named, _lookalikes(value, accept, box, side, luck[::side]))
            for offered, mistake in offers:
                if len(options) >= total:
                    break
                printed = float(f"{offered:.{significant - 1}e}") + 0.0
                if side * (offered - value) > 0 and box.allows(printed) and _stands_apart(printed, accept, options):
                    options.append((printed, mistake))
    return options


def _lookalikes(
    value: float, accept: tuple[float, float], box: BoxMethod, side: int, luck: Sequence[float]
) -> Iterator[Option]:
    """Plausible values, ever further from the right one on one side, within what the quantity can be."""
    limit = box.least if side < 0 else box.most
    edge = accept[side > 0]
    for share in islice(cycle(luck), _MOST_LOOKALIKES):
        stride = max((0.06 + 0.3 * share) * (abs(value) or 1), (1 + share) * (accept[1] - accept[0]))
        edge += side * (stride if limit is None else min(stride, (0.15 + 0.25 * share) * abs(limit - edge)))
        yield edge, ""


def _stands_apart(printed: float, accept: tuple[float, float], options: Sequence[Option]) -> bool:
    low, high = accept
    return not low <= printed <= high and all(abs(printed - other) > (high - low) / 2 for other, _ in options)
