"""Reads an exercise's `ask`: which questions, with which settings and points."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fitsheet.exam import fields
from fitsheet.exam.fields import Place, Span
from fitsheet.limits import MAX_PARTS
from fitsheet.plugins import load_installed
from fitsheet.questions.model import CATALOGUE, Case, Question, Setting
from fitsheet.working.planner import Planner, Scope


@dataclass(frozen=True)
class Ask:
    id: str
    place: Place
    # Settings that the file gives as numbers, and each word setting's words to draw from.
    numbers: Mapping[str, Span] = field(default_factory=dict)
    words: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # True settings, and the member of each `either` group that applies.
    tags: tuple[str, ...] = ()
    points: float | None = None
    single_choice: bool = False

    @property
    def question(self) -> Question:
        if self.id not in CATALOGUE:
            # A worker process that was spawned has not loaded them yet.
            load_installed()
        return CATALOGUE[self.id]

    def case(self, tags: tuple[str, ...] = ()) -> Case:
        return self.question.under((*self.tags, *tags))

    @property
    def asks_t_of_zero(self) -> bool:
        """Whether its statistic can be a coefficient over its standard error."""
        null = self.numbers.get("null", Span((0.0,)))
        return bool({"t_statistic", "r_statistic"} & self.quantities()) and null.least <= 0 <= null.most

    def quantities(self) -> set[str]:
        """What its numeric boxes ask for."""
        case = self.case()
        scope = Scope(Planner(()), bind=case.bind)
        return {scope.meaning(box) for box in case.boxes.values() if isinstance(box, str)}


def read_asks(raw: Any, place: Place) -> tuple[Ask, ...]:
    if not isinstance(raw, list) or not 0 < len(raw) <= MAX_PARTS:
        raise place.error(f'expected a list of 1 to {MAX_PARTS} questions, as in ["fit", "r-squared"].')
    return tuple(_read_ask(item, Place(place.owner, f"ask {number}")) for number, item in enumerate(raw, 1))


def _read_ask(raw: Any, place: Place) -> Ask:
    given = raw if isinstance(raw, dict) else {"question": raw}
    if str(id := fields.required(given, "question", place)) not in CATALOGUE:
        load_installed()
    question = CATALOGUE[fields.word(id, CATALOGUE, place)]
    place = Place(place.owner, f"{place.field} ({question.id})")
    settings = question.all_settings()
    fields.table(given, ("question", *settings, "points", "choice"), place)
    tags = [fields.one_among(given, group, place, group[0]) for group in question.either]
    numbers, words = {}, {}
    for name, setting in settings.items():
        if isinstance(setting.default, bool):
            tags += [name] * _switch(given.get(name, setting.default), place / name)
        elif setting.words:
            words[name] = _words(setting, given.get(name, setting.default), place / name)
        elif name in given:
            numbers[name] = fields.span(given[name], place / name, setting.within, whole=setting.whole)
    points = fields.number(given["points"], place / "points") if "points" in given else None
    if points is not None and not 0 < points <= 1000:
        raise (place / "points").error(f"{points:g} cannot be used. It must be above 0 and at most 1000.")
    return Ask(
        question.id, place, numbers, words, tuple(tags), points, _switch(given.get("choice", False), place / "choice")
    )


def _switch(raw: Any, place: Place) -> bool:
    if not isinstance(raw, bool):
        raise place.error("expected true or false, without quotes.")
    return raw


def _words(setting: Setting, raw: Any, place: Place) -> tuple[str, ...]:
    if raw is None:
        return setting.words
    chosen = [fields.word(option, setting.words, place) for option in fields.options(raw, place)]
    return tuple(word for option in chosen for word in (("retain", "reject") if option == "mixed" else (option,)))
