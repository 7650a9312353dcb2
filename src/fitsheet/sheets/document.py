"""The records that templates print. A question sheet's records hold no answer, so no template can leak one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from fitsheet.locales import Language
from fitsheet.plot import Plot
from fitsheet.text import Emphasis, Math, Span, Text

Cell: TypeAlias = Span | Text


@dataclass(frozen=True)
class Paragraph:
    text: Text
    kind = "paragraph"


@dataclass(frozen=True)
class Heading:
    text: Cell
    kind = "heading"


@dataclass(frozen=True)
class Equation:
    """A line of mathematics that may break between its pieces."""

    pieces: Sequence[Math]
    kind = "equation"


@dataclass(frozen=True)
class Table:
    """The first row is the heading."""

    rows: Sequence[Sequence[Cell]]
    # A letter for each column: l(eft), r(ight), or w for words that wrap.
    align: str
    # The first column holds headings too, and the last row totals.
    side_headings: bool = False
    totals: bool = False
    kind = "table"

    @property
    def widths(self) -> list[int]:
        """About how many digits wide each column is, or 0 where it wraps."""
        columns = zip(self.align, zip(*self.rows, strict=True), strict=True)
        return [0 if side == "w" else max(1, *map(_width, column)) for side, column in columns]


def _width(cell: Cell) -> int:
    if isinstance(cell, str):
        return len(cell) + sum(map(str.isalpha, cell)) // 6 + cell.count("−")
    if isinstance(cell, Math):
        return len(re.sub(r"[{}_^@ ]", "", re.sub(r"\\[a-zA-Z]+", "ab", cell.latex))) + sum(map(len, cell.numbers))
    return sum(map(_width, cell.text if isinstance(cell, Emphasis) else cell))


@dataclass(frozen=True, eq=False)
class Figure:
    plot: Plot
    # Different for each figure of a sheet: "1" for exercise 1, "1c" for a part's own.
    name: str
    kind = "figure"


Block: TypeAlias = Paragraph | Heading | Equation | Table | Figure


@dataclass(frozen=True)
class Option:
    # What a student answers: a letter, or a word such as "reject".
    value: str
    # The letter, or "" for an option in words.
    letter: str
    text: Text


@dataclass(frozen=True)
class AnswerBox:
    id: str
    label: Text
    options: Sequence[Option] = ()

    @property
    def is_lettered(self) -> bool:
        return any(option.letter for option in self.options)

    @property
    def is_short(self) -> bool:
        """Whether its options fit on one line."""
        return sum(_width(option.text) for option in self.options) < 50


@dataclass(frozen=True)
class PosedPart:
    id: str
    letter: str
    points: str
    prompt: Text
    figure: Figure | None
    boxes: Sequence[AnswerBox]
    # Millimetres to work in.
    room: int


@dataclass(frozen=True)
class PosedExercise:
    number: int
    heading: str
    points: str
    # The story and the numbers.
    blocks: Sequence[Block]
    parts: Sequence[PosedPart]


@dataclass(frozen=True)
class WorkedPart:
    idea: Text
    # The results of earlier parts that it uses.
    earlier: Text
    lines: Sequence[Equation]
    conclusion: Text
    # "label: value" for each box.
    answers: Sequence[Text]


@dataclass(frozen=True)
class WorkedExercise:
    sums: Sequence[Block]
    parts: Sequence[WorkedPart]
    figure: Figure | None


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """A question sheet, a solution sheet (with `solutions`), or any other document (only `blocks`)."""

    language: Language
    title: str
    subtitle: str = ""
    course: str = ""
    date: str = ""
    paper: str = "a4"
    variant: str = ""
    student_name: str = ""
    student_id: str = ""
    instructions: Sequence[Text] = ()
    exercises: Sequence[PosedExercise] = ()
    solutions: Sequence[WorkedExercise] = ()
    # On a question sheet these are the formula page and the tables.
    blocks: Sequence[Block] = field(default_factory=tuple)

    def figures(self) -> Iterator[Figure]:
        own = (part.figure for exercise in self.exercises for part in exercise.parts)
        for block in (*own, *(solution.figure for solution in self.solutions), *self.blocks):
            if isinstance(block, Figure):
                yield block
