"""key.json: all that marking needs, the formulas included, so that no later version has to draw or solve again."""

import hashlib
from collections.abc import Iterator
from math import inf
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from fitsheet.errors import DataError
from fitsheet.limits import MAX_KEY_BYTES
from fitsheet.tables.roster import Student

FORMAT = 1
Share = Annotated[float, Meta(ge=0, le=1)]


class NamedMistake(Struct, gc=False):
    """Where a mistake lands in one box. In a choice box, `value` is the option and there is no range."""

    id: str
    value: float | str
    range: tuple[float, float] | None = None


class Box(Struct, omit_defaults=True, kw_only=True):
    id: str
    name: str
    value: float | str
    decimals: int | None = None
    accept: list[tuple[float, float]] = []
    points: Annotated[float, Meta(ge=0)]
    # Its place in the method's `boxes`.
    slot: Annotated[int, Meta(ge=0)]
    # For a choice box: the number that each option stands for.
    options: dict[str, float] = {}
    mistakes: list[NamedMistake] = []


class Part(Struct):
    id: str
    question: str
    given: dict[str, float | int | str | bool]
    boxes: list[Box]


class Exercise(Struct, kw_only=True):
    scenario: str = ""
    x: list[float]
    y: list[float]
    # The figures that the sheet prints, other than the observations.
    stated: dict[str, float]
    parts: list[Part]
    method: str
    # The rule's decimals, and the inputs of the method's steps.
    decimals: Annotated[int, Meta(ge=1, le=20)]
    known: dict[str, float]

    def fingerprint(self) -> bytes:
        """The same for two exercises that set the same numbers and questions."""
        return _digest(
            (self.scenario, self.x, self.y, self.stated, [(part.question, part.given) for part in self.parts])
        )


class Variant(Struct):
    id: str
    exercises: list[Exercise]

    def boxes(self) -> Iterator[Box]:
        return (box for exercise in self.exercises for part in exercise.parts for box in part.boxes)

    def fingerprint(self) -> bytes:
        """The same for two variants that are the same paper, whatever their points and ranges."""
        choices = [(box.id, box.options and box.value) for box in self.boxes()]
        return _digest(([exercise.fingerprint() for exercise in self.exercises], choices))


class BoxMethod(Struct, omit_defaults=True):
    # The step that the box asks for, and the one whose routes reach it from the boxes before it.
    node: str
    target: str
    # Markup, in the exam's language.
    label: str
    least: float | None = None
    most: float | None = None
    either_sign: bool = False

    @property
    def domain(self) -> tuple[float, float]:
        return -inf if self.least is None else self.least, inf if self.most is None else self.most

    def allows(self, value: float) -> bool:
        least, most = self.domain
        return least <= value <= most


class Method(Struct):
    """The steps of an exercise. A route is a number, a step's name, or [operation, arguments...]."""

    steps: dict[str, list[Any]]
    boxes: list[BoxMethod]


class Marking(Struct, frozen=True, omit_defaults=True):
    """The `[marking]` table of an exam file."""

    decimals: Annotated[int, Meta(ge=2, le=12)] | None = None
    tolerance: Annotated[float, Meta(gt=0, le=1e15)] | None = None
    relative_tolerance: Annotated[float, Meta(gt=0, lt=1)] | None = None
    follow_through: Share = 1.0
    mistake_credit: Annotated[float, Meta(ge=0, lt=1)] | dict[str, Annotated[float, Meta(ge=0, lt=1)]] = 0.0

    @property
    def is_plain(self) -> bool:
        return bool(self.tolerance or self.relative_tolerance)

    def slack(self, value: Any) -> Any:
        """The plain tolerance at a value."""
        return (self.tolerance or 0.0) + (self.relative_tolerance or 0.0) * abs(value)

    def credit(self, mistake: str) -> float:
        return self.mistake_credit.get(mistake, 0.0) if isinstance(self.mistake_credit, dict) else self.mistake_credit


class Key(Struct, kw_only=True):
    format: int = FORMAT
    title: str
    language: str
    paper: str = "a4"
    marking: Marking
    # Plain text, by the id of a mistake and of a question.
    feedback: dict[str, str]
    titles: dict[str, str]
    # What a student may type for each option in words, and the negations.
    words: dict[str, list[str]]
    # With a roster, a variant's id is its student's.
    students: list[Student] = []
    # How often each resitting student's variant has been replaced.
    resits: dict[str, int] = {}
    methods: dict[str, Method]
    variants: list[Variant]

    def box_ids(self) -> list[str]:
        """Every box that any variant has, in the order of the sheet."""
        parts: dict[tuple[int, int], dict[str, None]] = {}
        for variant in self.variants:
            for number, exercise in enumerate(variant.exercises):
                for position, part in enumerate(exercise.parts):
                    parts.setdefault((number, position), {}).update(dict.fromkeys(box.id for box in part.boxes))
        return [box for place in sorted(parts) for box in parts[place]]


class _Version(Struct):
    format: int


def _digest(content: Any) -> bytes:
    return hashlib.blake2b(msgspec.json.encode(content), digest_size=12).digest()


def method_id(method: Method) -> str:
    return _digest(method).hex()[:12]


def read_key(path: Path) -> Key:
    try:
        if path.stat().st_size > MAX_KEY_BYTES:
            raise DataError(f"{path} is larger than {MAX_KEY_BYTES:,} bytes, the limit for a key.")
        content = path.read_bytes()
        if (found := msgspec.json.decode(content, type=_Version).format) != FORMAT:
            raise DataError(f"{path} has format {found}, and this fitsheet reads format {FORMAT}. Upgrade fitsheet.")
        return msgspec.json.decode(content, type=Key)
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror}. Name the folder that `build` wrote.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise DataError(f"{path} is damaged: {error}. Restore it, or build the same exam file again.") from None
