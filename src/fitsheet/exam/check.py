"""Is an exam fair? Draws many variants and reports on them, without any sheet."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fitsheet.errors import DataError, ExamError
from fitsheet.exam.batch import Batch
from fitsheet.exam.calibration import calibration_of
from fitsheet.exam.drawing import Tally, by_batch, draw_exercise
from fitsheet.exam.loading import load_exam, unavoidable_notes
from fitsheet.exam.model import Exam, Setup
from fitsheet.exam.stream import Stream
from fitsheet.exam.variants import numbered
from fitsheet.limits import MAX_VARIANTS
from fitsheet.working.terms import Array

_CHUNK_CELLS = 100_000


@dataclass(frozen=True)
class Spread:
    """A numeric box's answers."""

    part: str
    box: str
    least: float
    median: float
    most: float


@dataclass(frozen=True)
class Balance:
    """How often each option of a choice box is the right one."""

    part: str
    box: str
    shares: dict[str, float]


@dataclass(frozen=True)
class ExerciseCheck:
    number: int
    # The rule's decimals. With several scenarios, the largest.
    decimals: int
    # The share of draws that were turned down, and how many each cause turned down.
    redraw_rate: float
    causes: dict[str, int]
    spreads: list[Spread]
    balances: list[Balance]
    # Variants that have the same numbers in this exercise as another.
    duplicates: int
    # What keeps it from being fair.
    problems: list[str]


@dataclass(frozen=True)
class Check:
    variants: int
    fair: bool
    # Variants whose whole paper is the same as another's.
    duplicates: int
    exercises: list[ExerciseCheck]


def check_exam(exam: Exam | str | Path, n: int = 1000) -> Check:
    """Draw the first `n` variants that a build would."""
    exam = exam if isinstance(exam, Exam) else load_exam(exam)
    if not 1 <= n <= MAX_VARIANTS:
        raise DataError(f"{n:,} variants cannot be checked. Ask for 1 to {MAX_VARIANTS:,}.")
    surveys = [_Survey(exam, number, setups, n) for number, setups in enumerate(exam.exercises, 1)]
    exercises = [survey.result() for survey in surveys]
    papers = list(zip(*(survey.identities for survey in surveys), strict=False))
    return Check(n, not any(exercise.problems for exercise in exercises), _repeated(papers), exercises)


def _repeated(identities: Sequence[object]) -> int:
    return sum(count for count in Counter(identities).values() if count > 1)


def _identities(batch: Batch, rows: list[int]) -> list[int]:
    """A hash of all that each row's sheet would print."""
    source, parts = batch.setup.source, batch.plan.parts
    printed = [
        *source.stated,
        *(("x", "y") if source.form == "table" else source.implied if source.form == "nothing" else ()),
    ]
    columns = [batch.values[name][rows] for name in printed]
    for index, part in enumerate(parts):
        settings = [batch.values[node] for name, node in part.settings.items() if name != "outcome"]
        columns += [np.where(batch.design.picked[:, index], value, np.nan)[rows] for value in (np.ones(1), *settings)]
    return [hash((batch.setup.scenario, row.tobytes())) for row in np.column_stack(columns)]


class _Survey:
    def __init__(self, exam: Exam, number: int, setups: Sequence[Setup], n: int) -> None:
        self.number, self.setups, self.tally = number, setups, Tally()
        self.answers: dict[tuple[str, str], list[Array]] = defaultdict(list)
        self.options: dict[tuple[str, str], tuple[str, ...]] = {}
        self.identities: list[int] = []
        self.problems = [note for setup in setups for note in unavoidable_notes(setup)]
        ids = numbered(n)
        size = max(1, _CHUNK_CELLS // max(setup.source.columns for setup in setups))
        try:
            for start in range(0, n, size):
                stream = Stream.of("exam", exam.seed, number, ids[start : start + size])
                self.identities += by_batch(draw_exercise(setups, stream, self.tally), self._add)
        except ExamError as error:
            self.problems.append(str(error))

    def _add(self, batch: Batch, rows: list[int]) -> list[int]:
        """Note the rows' answers, and return their identities."""
        for index, part in enumerate(batch.plan.parts):
            for box in part.boxes:
                asked = (batch.design.picked[:, index] & (box.point <= batch.design.n))[rows]
                place = (part.ask.place.field, box.name)
                self.answers[place].append(batch.assessor.value(box.method.node)[rows][asked])
                if box.choice:
                    self.options[place] = box.choice.options
        return _identities(batch, rows)

    def result(self) -> ExerciseCheck:
        spreads, balances = [], []
        for place, pieces in self.answers.items():
            if not len(values := np.concatenate(pieces)):
                continue
            if place in self.options:
                shares = {option: float((values == index).mean()) for index, option in enumerate(self.options[place])}
                balances.append(Balance(*place, {option: share for option, share in shares.items() if share}))
            else:
                spreads.append(Spread(*place, *np.quantile(values, [0, 0.5, 1]).tolist()))
        return ExerciseCheck(
            number=self.number,
            decimals=max(calibration_of(setup).decimals for setup in self.setups),
            redraw_rate=1 - len(self.identities) / self.tally.attempts,
            causes=dict(self.tally.causes.most_common()),
            spreads=spreads,
            balances=balances,
            duplicates=_repeated(self.identities),
            problems=self.problems,
        )
