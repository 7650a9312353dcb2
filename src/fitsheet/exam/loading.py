"""Reads an exam file, with the scenarios that it names."""

import datetime
import hashlib
import secrets
import tomllib
from collections.abc import Mapping
from math import inf
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

import fitsheet.questions  # noqa: F401 (fills the catalogue)
from fitsheet.errors import DataError, ExamError
from fitsheet.exam import fields
from fitsheet.exam.asks import Ask, read_asks
from fitsheet.exam.calibration import calibration_of
from fitsheet.exam.fields import Place
from fitsheet.exam.keys import feedback_of
from fitsheet.exam.model import Exam, Setup
from fitsheet.exam.read_source import EQUIVALENTS, SourceReader
from fitsheet.exam.sources import Source, Variable
from fitsheet.exam.story import check_markup
from fitsheet.exam.variants import PICKED_POINTS
from fitsheet.limits import MAX_EXAM_BYTES, MAX_EXERCISES, MAX_TEXT_CHARACTERS, MAX_VARIANTS
from fitsheet.locales import Language, language_codes, load_language
from fitsheet.marking.key import Marking
from fitsheet.questions.model import CATALOGUE
from fitsheet.scenarios import read_scenario, scenario_files
from fitsheet.tables.read import read_text

_Long = Annotated[str, Meta(max_length=MAX_TEXT_CHARACTERS)]
_Short = Annotated[str, Meta(max_length=200)]


class _ExamTable(Struct):
    title: _Short | dict[str, _Short] = ""
    course: _Short | dict[str, _Short] = ""
    date: Any = ""
    instructions: _Long | dict[str, _Long] = ""
    seed: int | str | None = None
    language: str = "en"
    paper: str = "a4"
    variants: Annotated[int, Meta(ge=1, le=MAX_VARIANTS)] = 1
    formulas: bool = False
    tables: bool = False
    space: Annotated[float, Meta(ge=0, le=5)] = 1.0
    marking: Any = None
    exercise: list[Any] = []


class _ExerciseTable(Struct):
    title: _Short | dict[str, _Short] = ""
    story: _Long | dict[str, _Long] = ""
    scenario: Any = None
    x: Any = None
    y: Any = None
    n: Any = None
    model: Any = None
    data: Any = None
    ask: Any = None
    pick: Annotated[int, Meta(ge=1)] | None = None
    figure: bool = True
    show: str = "table"
    tidy: bool = False
    study: str = ""


class _VariableTable(Struct):
    name: _Short | dict[str, _Short] = ""
    unit: _Short | dict[str, _Short] = ""
    decimals: Annotated[int, Meta(ge=0, le=12)] | None = None
    min: Annotated[float, Meta(ge=-1e300)] = -inf
    max: Annotated[float, Meta(le=1e300)] = inf


def fresh_seed() -> str:
    """Too long to find by trying seeds until one gives a published paper."""
    return secrets.token_hex(16)


def load_exam(path: str | Path, *, seed: int | str | None = None, language: str | None = None) -> Exam:
    """Read and check an exam file. `seed` and `language` take the place of the file's own."""
    path = Path(path)
    return exam_from(_read_toml(path), path, seed=seed, language=language)


def exam_from(
    content: Mapping[str, Any], path: Path, *, seed: int | str | None = None, language: str | None = None
) -> Exam:
    """An exam from the tables of its file. `path` names it in messages, and other files are found beside it."""
    place = Place(str(path))
    if isinstance(content.get("exercise"), dict):
        raise place.error("an exercise starts with [[exercise]]. Double its brackets.")
    top = fields.record(_ExamTable, content, place)
    if (seed := top.seed if seed is None else seed) is None:
        raise place.error(f'"seed" is missing. Add a secret one at the top, such as: seed = "{fresh_seed()}"')
    if not 0 < len(top.exercise) <= MAX_EXERCISES:
        raise place.error(f"it has {len(top.exercise)} exercises. Give 1 to {MAX_EXERCISES}, each under [[exercise]].")
    if not isinstance(top.date, str | datetime.date | dict):
        raise (place / "date").error('expected a date or text, as in 2027-06-14 or "14 June".')
    spoken = load_language(fields.word(language or top.language, language_codes(), place / "language"))
    reader = _ExerciseReader(path.parent, spoken, _read_marking(top.marking or {}, place / "marking", spoken))
    exercises = [reader.setups(raw, Place(f"{path}, exercise {number}")) for number, raw in enumerate(top.exercise, 1)]
    check_markup(instructions := spoken.choose(top.instructions), (), place / "instructions", ())
    return Exam(
        name=path.stem,
        title=spoken.choose(top.title) or path.stem,
        course=spoken.choose(top.course),
        date=str(spoken.choose(top.date) if isinstance(top.date, dict) else top.date)[:200],
        instructions=instructions,
        seed=str(seed),
        language=spoken,
        paper=fields.word(top.paper.lower(), ("a4", "letter"), place / "paper"),
        variants=top.variants,
        formulas=top.formulas,
        tables=top.tables,
        space=top.space,
        marking=reader.marking,
        exercises=exercises,
        signature=hashlib.sha256(repr((content, reader.merged, spoken.code)).encode()).hexdigest(),
        notes=list(dict.fromkeys(reader.notes)),
    )


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, MAX_EXAM_BYTES).replace("\r\n", "\n").replace("\r", "\n"))
    except DataError as error:
        raise ExamError(str(error)) from None
    except (ValueError, RecursionError) as error:
        raise ExamError(
            f"{path}: this is not valid TOML: {str(error)[:200]}. Text needs straight \"quotes\", or 'single' ones "
            "if it holds a backslash, numbers need a decimal point, and a no-break space is not a space."
        ) from None


def _read_marking(raw: Any, place: Place, language: Language) -> Marking:
    marking = fields.record(Marking, raw, place)
    fields.one_among(raw, ("decimals", "tolerance", "relative_tolerance"), place, "decimals")
    if isinstance(marking.mistake_credit, dict):
        mistakes = [id for question in CATALOGUE.values() for id in feedback_of(question, language)]
        fields.table(marking.mistake_credit, mistakes, place / "mistake_credit")
    return marking


class _ExerciseReader:
    def __init__(self, folder: Path, language: Language, marking: Marking) -> None:
        self.folder, self.language, self.marking = folder, language, marking
        self.notes: list[str] = []
        self.merged: list[Mapping[str, Any]] = []

    def setups(self, raw: Any, place: Place) -> list[Setup]:
        named = fields.record(_ExerciseTable, raw, place).scenario
        if named is None:
            return [self._setup(raw, place, "")]
        names = named if isinstance(named, list) and named else fields.options(named, place / "scenario")
        if len(names) > MAX_EXERCISES:
            raise (place / "scenario").error(f"it lists more than {MAX_EXERCISES} scenarios. List fewer.")
        setups = [
            self._setup(
                _overridden(self._scenario(name, place / "scenario"), raw), Place(f"{place.owner} ({name})"), name
            )
            for name in names
        ]
        if len({tuple(ask.id for ask in setup.asks) for setup in setups}) > 1:
            raise place.error("its scenarios ask different questions. Give `ask`, so that every student has the same.")
        return setups

    def _scenario(self, name: Any, place: Place) -> dict[str, Any]:
        if isinstance(name, str) and name.endswith(".toml"):
            own = _read_toml(self.folder / name)
            fields.record(_ExerciseTable, own, Place(str(self.folder / name)))
            return own
        built_in = read_scenario(fields.word(name, scenario_files(), place))
        return _overridden(built_in, self.language.entry(f"scenarios.{name}") or {})

    def _setup(self, raw: Mapping[str, Any], place: Place, scenario: str) -> Setup:
        self.merged.append(raw)
        exercise = fields.record(_ExerciseTable, raw, place)
        asks = read_asks(fields.required(raw, "ask", place), place / "ask")
        _check_pick(exercise.pick, asks, place / "pick")
        source = self._source(raw, place, asks)
        story = self.language.choose(exercise.story)
        check_markup(story, story_numbers(source), place / "story")
        setup = Setup(
            place=place,
            scenario=scenario,
            title=self.language.choose(exercise.title),
            story=story,
            source=source,
            asks=asks,
            pick=exercise.pick,
            figure=exercise.figure,
            language=self.language,
            marking=self.marking,
        )
        self.notes += unavoidable_notes(setup)
        return setup

    def _source(self, raw: Mapping[str, Any], place: Place, asks: tuple[Ask, ...]) -> Source:
        x, y = (self._variable(raw.get(name, {}), place / name) for name in "xy")
        asked = {quantity for ask in asks for quantity in ask.quantities()}
        wants_sample = any(not ask.id.startswith("response-") for ask in asks)
        source = SourceReader(raw, place, self.folder, x, y, asked, wants_sample, self.notes).read()
        for ask in asks:
            if ask.asks_t_of_zero and {"t_b0", "t_b1"} & set(source.stated):
                raise ask.place.error(
                    'with "fit" or "standard-errors" blank, software output prints its statistic. '
                    "Test another `null`, or ask it in another exercise."
                )
        return source

    def _variable(self, raw: Any, place: Place) -> Variable:
        about = fields.record(_VariableTable, {"name": raw} if isinstance(raw, str) else raw, place)
        if about.min >= about.max:
            raise place.error("min is not below max. Swap them.")
        return Variable(
            self.language.choose(about.name), self.language.choose(about.unit), about.decimals, about.min, about.max
        )


def unavoidable_notes(setup: Setup) -> list[str]:
    remedy = "Change the numbers or the settings, or mark that part by hand"
    return [
        f"{setup.place.owner}, {cause} on every draw. {remedy}." for cause in sorted(calibration_of(setup).unavoidable)
    ]


def story_numbers(source: Source) -> list[str]:
    """The values that a story may print."""
    return [name for name in (*source.stated, *source.implied) if name not in ("x", "y")]


def _check_pick(pick: int | None, asks: tuple[Ask, ...], place: Place) -> None:
    if pick and pick > len(asks):
        raise place.error(f"it is {pick}, but `ask` lists {len(asks)} questions. List more, or pick fewer.")
    if pick and len({ask.points or PICKED_POINTS for ask in asks}) > 1:
        raise place.error(
            "the questions to pick from have different points, so totals would differ. Give all the same."
        )


def _overridden(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A scenario with an exercise's own fields in place of its own. `x`, `y` and `model` are merged field by field."""
    merged = {**base, **changes}
    if "data" in changes:
        merged = {name: value for name, value in merged.items() if name in changes or name not in ("model", "n")}
    for name in ("x", "y", "model"):
        old, new = base.get(name), changes.get(name)
        if isinstance(old, dict) and isinstance(new, dict) and new.get("type", old.get("type")) == old.get("type"):
            replaced = {member for group in EQUIVALENTS if set(group) & set(new) for member in group}
            merged[name] = {field: value for field, value in old.items() if field not in replaced} | new
    return merged
