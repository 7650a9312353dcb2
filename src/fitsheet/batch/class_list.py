"""Who gets a paper: numbered variants or a roster's students, and whose variant has been replaced."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fitsheet.errors import DataError, suggest
from fitsheet.exam.model import Exam
from fitsheet.exam.variants import numbered
from fitsheet.limits import MAX_VARIANTS
from fitsheet.marking.key import Key
from fitsheet.output.names import file_stems
from fitsheet.tables.roster import Student, read_roster


@dataclass(frozen=True)
class Seat:
    position: int
    id: str
    student: Student | None
    resit: int
    stem: str

    @property
    def draw(self) -> str:
        """The name of its random stream. No id holds a line break."""
        return f"{self.id}\n{self.resit}" if self.resit else self.id


@dataclass(frozen=True)
class ClassList:
    seats: list[Seat]
    notes: list[str] = field(default_factory=list)

    @property
    def students(self) -> list[Student]:
        return [seat.student for seat in self.seats if seat.student]

    @property
    def resits(self) -> dict[str, int]:
        return {seat.id: seat.resit for seat in self.seats if seat.resit}


def class_list(
    exam: Exam, n: int | None, roster: str | Path | None, resits: Sequence[str], earlier: Key | None
) -> ClassList:
    """A resit that the earlier key records stays in force, and each id in `resits` gets a further new variant."""
    students: dict[str, Student | None]
    notes: list[str] = []
    if roster is None:
        count = exam.variants if n is None else n
        if not 1 <= count <= MAX_VARIANTS:
            raise DataError(f"{count:,} variants cannot be built. Ask for 1 to {MAX_VARIANTS:,}.")
        students = dict.fromkeys(numbered(count))
    elif n is not None:
        raise DataError("A roster sets the number of variants. Give -n or --roster, not both.")
    else:
        listed = read_roster(Path(roster))
        students, notes = {student.id: student for student in listed.students}, list(listed.notes)
    replaced = dict(earlier.resits) if earlier else {}
    for id in dict.fromkeys(resits):
        if id not in students:
            raise DataError(f'There is no variant "{id}" to replace. {suggest(id, students)}')
        replaced[id] = replaced.get(id, 0) + 1
    stems = file_stems(students)
    seats = [Seat(at, id, students[id], replaced.get(id, 0), stems[id]) for at, id in enumerate(students)]
    return ClassList(seats, notes)
