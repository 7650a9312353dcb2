"""An exam, as its file describes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fitsheet.exam.asks import Ask
from fitsheet.exam.fields import Place
from fitsheet.exam.plan import Plan, Words
from fitsheet.exam.sources import Source
from fitsheet.locales import Language
from fitsheet.marking.key import Marking


@dataclass(frozen=True)
class Calibration:
    """What trial draws showed about an exercise."""

    # The decimals of its rule.
    decimals: int
    # Whether draws on which one decimal too few costs nothing are common enough to prefer.
    forgiving: bool = False
    # Unfairness that no draw avoids. It is reported and put up with.
    unavoidable: frozenset[str] = frozenset()


@dataclass(eq=False, kw_only=True)
class Setup:
    """An exercise in one scenario."""

    place: Place
    scenario: str = ""
    # Markup.
    title: str = ""
    story: str = ""
    source: Source
    asks: Sequence[Ask]
    # How many of the questions each variant gets. None for all.
    pick: int | None = None
    figure: bool = True
    language: Language
    marking: Marking
    calibration: Calibration | None = None
    _plans: dict[tuple[tuple[str, ...], ...], Plan] = field(default_factory=dict, init=False)

    def plan(self, words: Sequence[Words]) -> Plan:
        shape = tuple(tuple(chosen.values()) for chosen in words)
        if shape not in self._plans:
            self._plans[shape] = Plan(self.source, self.asks, words, self.language)
        return self._plans[shape]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_plans": {}}


@dataclass(frozen=True, kw_only=True, eq=False)
class Exam:
    # The file's name without its ending, which names the output folder.
    name: str
    title: str
    course: str = ""
    date: str = ""
    instructions: str = ""
    seed: str
    language: Language
    paper: str = "a4"
    # How many variants a build makes unless it is told.
    variants: int = 1
    formulas: bool = False
    tables: bool = False
    # Scales the room to work.
    space: float = 1.0
    marking: Marking = field(default_factory=Marking)
    # For each exercise, the scenarios that it draws from.
    exercises: Sequence[Sequence[Setup]]
    # A digest of all that was read, which tells whether earlier sheets are stale.
    signature: str = ""
    notes: Sequence[str] = ()

    def setups(self) -> list[Setup]:
        return [setup for exercise in self.exercises for setup in exercise]

    def questions(self) -> Mapping[str, Ask]:
        return {ask.id: ask for setup in self.setups() for ask in setup.asks}
