"""An exercise's questions as steps: its boxes, its mistakes, and the settings that each variant draws."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce
from math import isfinite

import numpy as np

from fitsheet.exam.asks import Ask
from fitsheet.exam.fields import Span
from fitsheet.exam.sources import Source
from fitsheet.limits import MAX_RESIDUAL_BOXES
from fitsheet.locales import Language
from fitsheet.marking.key import BoxMethod, Method, method_id
from fitsheet.marking.ranges import Detour
from fitsheet.questions.model import Case, Choice, Facts, Setting
from fitsheet.stats.sample import CENTRED
from fitsheet.working.evaluation import upstream
from fitsheet.working.lines import Line
from fitsheet.working.planner import Planner, Scope, UnreachableError
from fitsheet.working.terms import Array, Tree, trace

Words = Mapping[str, str]


@dataclass(frozen=True)
class Input:
    """A given that a part adds. `fill` is a number to draw, a word setting's name, or a function of the facts."""

    node: str
    label: str
    part: int
    scope: Scope
    fill: Span | str | Callable[[Facts, Array], Array]


@dataclass(frozen=True)
class BoxPlan:
    name: str
    slot: int
    method: BoxMethod
    choice: Choice | None
    # The observation that it is about, where the boxes are repeated for each.
    point: int = 0


@dataclass
class PartPlan:
    ask: Ask
    tags: tuple[str, ...]
    scope: Scope
    settings: dict[str, str]
    boxes: list[BoxPlan] = field(default_factory=list)
    detours: list[Detour] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    _facts: dict[str, Tree] = field(default_factory=dict)

    @cached_property
    def all_settings(self) -> dict[str, Setting]:
        return self.ask.question.all_settings()

    def fact(self, name: str) -> Tree:
        """Any quantity that the part reaches, in terms of the plan's nodes."""
        if name not in self._facts:
            self._facts[name] = self.scope.express(name)
        return self._facts[name]


class Plan:
    """For one choice of those word settings that change the working."""

    def __init__(self, source: Source, asks: Sequence[Ask], words: Sequence[Words], language: Language) -> None:
        self.source, self.language = source, language
        self.planner = Planner(source.givens, source.symbols)
        self.inputs: list[Input] = []
        self.boxes: list[BoxPlan] = []
        self._shared: dict[Hashable, str] = {}
        self._uses: Counter[Hashable] = Counter()
        self._lines: dict[str, Line] = {}
        for name in CENTRED if source.measured else ():
            Scope(self.planner).node(name)
        self.parts = [
            self._part(index, ask, chosen) for index, (ask, chosen) in enumerate(zip(asks, words, strict=True))
        ]

    @cached_property
    def method(self) -> Method:
        needed = upstream(self.planner.steps, (box.method.target for box in self.boxes))
        steps = {node: routes for node, routes in self.planner.steps.items() if node in needed}
        return Method(steps, [box.method for box in self.boxes])

    @cached_property
    def method_id(self) -> str:
        return method_id(self.method)

    @cached_property
    def method_inputs(self) -> list[str]:
        needed = upstream(self.planner.steps, (box.method.target for box in self.boxes))
        return sorted(node for node in needed if node not in self.planner.steps or node in self.source.measured)

    def line(self, node: str) -> Line:
        if node not in self._lines:
            self._lines[node] = Line.of(node, self.planner.steps[node][0], self.planner.symbols)
        return self._lines[node]

    def _part(self, index: int, ask: Ask, words: Words) -> PartPlan:
        tags = (*self.source.tags, *ask.tags, *words.values())
        case, question = ask.case(tags), ask.question
        points = range(1, int(self.source.n.most) + 1) if question.per_point and self.source.n else [0]
        self._check_size(ask, len(points))
        try:
            scopes = [self._scope(index, ask, case, point) for point in points]
            part = PartPlan(ask, tags, *scopes[0])
            for name in question.needs:
                part.scope.express(name)
            for point, (scope, _) in zip(points, scopes, strict=True):
                part.boxes += [self._box(ask, scope, name, box, point) for name, box in case.boxes.items()]
            part.checks = [part.scope.node(name) for name in question.checks]
        except UnreachableError:
            raise ask.place.error(
                f"it cannot be answered from {self.source.description}. It needs {question.requires}."
            ) from None
        part.detours = self._detours(case, [scope for scope, _ in scopes], part.boxes)
        self._add_implied(part)
        return part

    def _add_implied(self, part: PartPlan) -> None:
        """Quantities that only follow-through works with."""
        question, implied = part.ask.question, dict[str, Tree]()
        for name, formula in question.implies.items():
            with suppress(UnreachableError):
                implied[name] = part.scope.expressed(trace(formula))
        if question.per_point:
            squares: list[Tree] = [("square", box.method.node) for box in part.boxes]
            implied["squared_residuals"] = reduce(lambda first, second: ("add", first, second), squares)
        for name, tree in implied.items():
            if name not in self.planner.givens:
                self.planner.givens[name] = self.planner.add(name, [tree])

    def _check_size(self, ask: Ask, points: int) -> None:
        n = self.source.n
        if n and n.least < ask.question.least_n:
            raise ask.place.error(f"n is {n.least:g}, and Fisher's z needs at least {ask.question.least_n}. Raise n.")
        if points > MAX_RESIDUAL_BOXES:
            raise ask.place.error(
                f'it would have {points} boxes, and {MAX_RESIDUAL_BOXES} is the limit. Ask "residual".'
            )
        if n and "i" in ask.numbers and ask.numbers["i"].most > n.least:
            raise (ask.place / "i").error(f"there are only {n.least:g} observations. Give a smaller i.")

    def _scope(self, index: int, ask: Ask, case: Case, point: int) -> tuple[Scope, dict[str, str]]:
        """The part's names, with a node for each of its settings. Parts that set the same thing share the node."""
        scope = Scope(self.planner, bind=case.bind, symbols={**case.symbols, **({"<i>": str(point)} if point else {})})
        settings: dict[str, str] = {}

        def enter(name: str, identity: Hashable, fill: Span | str | Callable[[Facts, Array], Array]) -> None:
            key = (name, identity, scope.symbol(name))
            if key not in self._shared:
                self._shared[key] = self.planner.add(name, symbol=scope.symbol(name))
                self.inputs.append(Input(self._shared[key], f"{index}.{name}", index, scope, fill))
            scope.givens[name] = self._shared[key]

        for name, value in ask.question.constants.items():
            enter(name, Span((float(value),)), Span((float(value),)))
        for setting in case.settings:
            if isinstance(setting.default, bool):
                continue
            fill = Span((float(point),)) if point else self._fill(ask, setting)
            enter(setting.name, self._identity(index, ask, setting, fill, tuple(settings.values())), fill)
            for name, derive in setting.derived.items():
                if constant := _constant(derive, setting.name, fill):
                    enter(name, constant, constant)
                else:
                    enter(name, scope.givens[setting.name], partial(_derived, derive))
            if not point:
                settings[setting.name] = scope.givens[setting.name]
        return scope, settings

    def _fill(self, ask: Ask, setting: Setting) -> Span | str | Callable[[Facts, Array], Array]:
        if setting.words:
            return setting.name
        if setting.name in ask.numbers:
            return ask.numbers[setting.name]
        if not callable(draw := setting.default):
            return Span((float(draw or 0),))
        variable = {"x0": self.source.x, "y0": self.source.y}.get(setting.name)
        if variable is None:
            return draw
        # NaN has the variant drawn again.
        return lambda facts, uniform: np.where(
            ((value := draw(facts, uniform)) < variable.least) | (value > variable.most), np.nan, value
        )

    def _identity(self, index: int, ask: Ask, setting: Setting, fill: object, before: tuple[str, ...]) -> Hashable:
        if isinstance(fill, str):
            return index
        if isinstance(fill, Span) and fill.is_fixed:
            return fill
        # A question that is asked twice gets two draws.
        what = fill if isinstance(fill, Span) else (setting, before)
        self._uses[ask.id, setting.name, what] += 1
        return what, self._uses[ask.id, setting.name, what]

    def _box(self, ask: Ask, scope: Scope, name: str, box: str | Choice, point: int) -> BoxPlan:
        choice = box if isinstance(box, Choice) else None
        quantity = box.quantity if isinstance(box, Choice) else box
        node = scope.node(quantity)
        if not choice and node not in self.planner.steps:
            raise ask.place.error(f"{self.source.description} would print the answer to it. Ask something else.")
        answers = {earlier.method.node for earlier in self.boxes} | {"squared_residuals"}
        least, most = (limit if isfinite(limit) else None for limit in self.planner.quantities[node].domain)
        label = self.language.markup(f"boxes.{name}") or f"${self.planner.symbols[node] or name}$"
        method = BoxMethod(node, scope.revisit(quantity, answers), label, least, most, name == "critical")
        self.boxes.append(BoxPlan(f"{name}{point or ''}", len(self.boxes), method, choice, point))
        return self.boxes[-1]

    def _detours(self, case: Case, scopes: list[Scope], boxes: list[BoxPlan]) -> list[Detour]:
        detours = []
        numeric = {index: box.method.node for index, box in enumerate(boxes) if not box.choice}
        for mistake in case.mistakes:
            # A mistake that needs figures which this source does not give cannot be made.
            with suppress(UnreachableError):
                twins = {
                    node: scope.expressed(trace(formula))
                    for scope in scopes
                    for name, formula in mistake.twins.items()
                    if scope.reaches(name) and isinstance(node := scope.express(name), str)
                }
                when = scopes[0].expressed(trace(mistake.when)) if mistake.when else 1.0
                copies = self.planner.detour(twins, numeric.values())
                if ends := {index: copies[node] for index, node in numeric.items() if node in copies}:
                    detours.append(Detour(mistake.id, ends, when))
        return detours


def _derived(derive: Callable[[Facts], Array], facts: Facts, _: Array) -> Array:
    return derive(facts)


def _constant(derive: Callable[[Facts], Array], setting: str, fill: object) -> Span | None:
    """What follows from a fixed setting alone. So an interval at 0.95 and a test at 0.05 share their table value."""
    with suppress(KeyError):
        if isinstance(fill, Span) and fill.is_fixed:
            return Span((float(derive({setting: np.array(fill.most)}.__getitem__)),))
    return None
