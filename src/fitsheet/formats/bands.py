"""What each answer to a box earns, for platforms that mark one box at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from math import inf

from fitsheet.marking.key import Box, BoxMethod, Marking


@dataclass(frozen=True, slots=True)
class Band:
    """A closed range of typed numbers. `credit` is a share of the box's points."""

    low: float
    high: float
    credit: float
    mistake: str = ""


def bands(box: Box, method: BoxMethod, marking: Marking) -> list[Band]:
    """The accepted ranges and then the named mistakes. The first band that holds an answer decides."""
    least, most = method.domain
    mistaken = []
    for band in _nearest(box, marking):
        # An impossible value gets the mistake's feedback but not its credit.
        if band.credit and not least <= band.low <= band.high <= most:
            mistaken += [replace(band, low=max(band.low, least), high=min(band.high, most)), replace(band, credit=0.0)]
        else:
            mistaken.append(band)
    if method.either_sign:
        mistaken = [replace(band, low=max(band.low, 0.0)) for band in mistaken]
        mistaken += [replace(band, low=-band.high, high=-band.low) for band in mistaken]
    return [*(Band(low, high, 1.0) for low, high in box.accept), *(band for band in mistaken if band.low <= band.high)]


def _nearest(box: Box, marking: Marking) -> Iterator[Band]:
    """Where the ranges of mistakes overlap, each keeps the answers that are nearest to its own value."""
    landings = sorted(
        (mistake.range, float(mistake.value), mistake.id) for mistake in box.mistakes if mistake.range is not None
    )
    for group in _overlapping(landings):
        edges = {edge for span, _, _ in group for edge in span}
        edges.update((first[1] + second[1]) / 2 for first, second in combinations(group, 2))
        found: list[Band] = []
        for low, high in list(pairwise(sorted(edges))) or [group[0][0]]:
            middle = (low + high) / 2
            if near := [(abs(middle - value), id) for span, value, id in group if span[0] <= middle <= span[1]]:
                mistake = min(near)[1]
                start = found.pop().low if found and found[-1].mistake == mistake else low
                found.append(Band(start, high, marking.credit(mistake), mistake))
        yield from found


_Landing = tuple[tuple[float, float], float, str]


def _overlapping(landings: Sequence[_Landing]) -> list[list[_Landing]]:
    groups: list[list[_Landing]] = []
    reach = -inf
    for landing in landings:
        low, high = landing[0]
        if low > reach:
            groups.append([])
        groups[-1].append(landing)
        reach = max(reach, high)
    return groups
