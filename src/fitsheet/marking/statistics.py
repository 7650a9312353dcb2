"""How a class did: on each part, and with which mistakes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fitsheet.marking.items import Item
from fitsheet.marking.scores import StudentResult

_FEWEST_FOR_CORRELATION = 5


@dataclass(frozen=True)
class PartStatistics:
    part: str
    title: str
    students: int
    # The mean share of the part's points. High means easy.
    difficulty: float
    # Pearson's correlation of that share with the share of the rest of the paper, where both vary.
    discrimination: float | None


@dataclass(frozen=True)
class CommonMistake:
    mistake: str
    students: int
    parts: list[str]


def part_statistics(items: Sequence[Item], students: Sequence[StudentResult]) -> list[PartStatistics]:
    """For each part that somebody had and that is not void."""
    shares: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for student in students:
        for part, (points, most) in student.parts().items():
            if most:
                rest = student.max_points - most
                shares[part].append((points / most, (student.points - points) / rest if rest > 1e-8 else 0.0))
    found = []
    for item in items:
        if item.name in shares:
            own, others = np.array(shares[item.name]).T
            varies = len(own) >= _FEWEST_FOR_CORRELATION and min(np.ptp(own), np.ptp(others)) > 1e-6
            correlation = float(np.corrcoef(own, others)[0, 1]) if varies else None
            found.append(PartStatistics(item.name, item.title, len(own), float(own.mean()), correlation))
    return found


def common_mistakes(students: Sequence[StudentResult]) -> list[CommonMistake]:
    """The commonest first. A student counts once for a mistake, however often they made it."""
    counts: Counter[str] = Counter()
    parts: dict[str, Counter[str]] = defaultdict(Counter)
    for student in students:
        made = dict.fromkeys((box.mistake, box.part) for box in student.boxes if box.mistake and box.max_points)
        counts.update(dict.fromkeys((mistake for mistake, _ in made), 1))
        for mistake, part in made:
            parts[mistake][part] += 1
    return [
        CommonMistake(mistake, count, [part for part, _ in parts[mistake].most_common()])
        for mistake, count in counts.most_common()
    ]
