"""What a question is made of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import TypeAlias

from fitsheet.errors import ExamError
from fitsheet.locales import Wording
from fitsheet.questions.canvas import Layer
from fitsheet.working.terms import Array, Formula

# Gives any quantity of the part by name, for a batch of variants.
Facts: TypeAlias = Callable[[str], Array]


@dataclass(frozen=True, eq=False)
class Setting:
    """Something that `ask` may set. Steps use a numeric setting by its name."""

    name: str
    # A value, or a function of the facts and a uniform number that draws one. None draws one of the words.
    default: float | str | bool | Callable[[Facts, Array], Array] | None
    words: tuple[str, ...] = ()
    # The open interval of values that make sense.
    within: tuple[float, float] = (-inf, inf)
    whole: bool = False
    # Further givens that follow from it.
    derived: Mapping[str, Callable[[Facts], Array]] = field(default_factory=dict)


@dataclass(frozen=True)
class Choice:
    """A box whose quantity is the index of the right option. Words are typed; other options get letters."""

    quantity: str
    options: tuple[str, ...]
    in_words: bool = False


@dataclass(frozen=True)
class Mistake:
    """A wrong method: the quantities that it works out differently, each from the right values of its inputs."""

    id: str
    twins: Mapping[str, Formula]
    feedback: Wording | None = None
    # It can be made only where this formula is above 0.
    when: Formula | None = None


@dataclass(frozen=True, kw_only=True)
class Case:
    """The boxes and the working of a question, or what one of its settings adds to them."""

    # Box name to quantity name.
    boxes: Mapping[str, str | Choice] = field(default_factory=dict)
    mistakes: Sequence[Mistake] = ()
    # General name to the quantity that it stands for here.
    bind: Mapping[str, str] = field(default_factory=dict)
    symbols: Mapping[str, str] = field(default_factory=dict)
    settings: Sequence[Setting] = ()


@dataclass(frozen=True, kw_only=True)
class Question(Case):
    id: str
    # Left out, the three texts come from the language files.
    prompt: Wording | None = None
    idea: Wording | None = None
    conclusion: Wording | None = None
    # Additions, by a word setting's value, a true setting's name, one of `either`, or a tag of the source.
    cases: Mapping[str, Case] = field(default_factory=dict)
    # Groups of settings of which only one may be given. The first is the default.
    either: Sequence[tuple[str, ...]] = ()
    constants: Mapping[str, float] = field(default_factory=dict)
    # Quantities that the source must reach besides the boxes, and the same in words for an error message.
    needs: tuple[str, ...] = ()
    requires: str = "other figures"
    least_n: int = 3
    # Why a box may have no value, for an error message.
    undefined: str = "an answer is undefined"
    # Quantities that the solution works out after the boxes, as a check.
    checks: tuple[str, ...] = ()
    # What its answers imply about working that has no box, for later parts to follow through from.
    implies: Mapping[str, Formula] = field(default_factory=dict)
    # The boxes are repeated for each observation.
    per_point: bool = False
    # Left out, a point a box.
    points: float | None = None
    # What it draws in the solution's figure, and a figure of its own on the question sheet.
    figure: Sequence[Layer] = ()
    picture: Layer | None = None

    def all_settings(self) -> dict[str, Setting]:
        return {setting.name: setting for case in (self, *self.cases.values()) for setting in case.settings}

    def under(self, tags: Sequence[str]) -> Case:
        """The question with the additions that the tags select."""
        cases = [self, *(case for tag, case in self.cases.items() if tag in tags)]
        boxes = [box for case in cases for box in case.boxes.items()]
        return Case(
            # A decision rests on all the numbers, so it comes last.
            boxes=dict(sorted(boxes, key=lambda box: isinstance(box[1], Choice))),
            mistakes=[mistake for case in cases for mistake in case.mistakes],
            bind={name: meaning for case in cases for name, meaning in case.bind.items()},
            symbols={name: symbol for case in cases for name, symbol in case.symbols.items()},
            settings=[setting for case in cases for setting in case.settings],
        )


CATALOGUE: dict[str, Question] = {}


def register(question: Question) -> Question:
    """Make a question available to `ask`."""
    if question.id in CATALOGUE:
        raise ExamError(f'A question with the id "{question.id}" exists already. Give the new one another id.')
    CATALOGUE[question.id] = question
    return question
