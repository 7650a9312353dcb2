"""Puts a variant's own names and numbers into the messages of its language."""

import re
from collections.abc import Collection
from decimal import Decimal, localcontext
from functools import cached_property

import numpy as np

from fitsheet.errors import ExamError
from fitsheet.exam.variants import Exercise, Part
from fitsheet.locales import Language
from fitsheet.text import Lookup, Math, Numeral, Text, Value, fill
from fitsheet.working.numerals import rounded, stated
from fitsheet.working.planner import UnreachableError

_NO_BREAK = "\u00a0"


def points_text(points: float, language: Language) -> str:
    return language.say("sheet.point") if points == 1 else language.say("sheet.points", points=round(points, 2))


class ExerciseWording:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.source = exercise, exercise.setup.source
        self.language = exercise.setup.language
        self.digits = exercise.key.decimals

    @cached_property
    def names(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for letter, variable in (("x", self.source.x), ("y", self.source.y)):
            found |= {
                f"{letter}_name": variable.name or letter.upper(),
                f"{letter}_label": variable.label if variable.name else letter,
                f"{letter}_unit": variable.unit and _NO_BREAK + variable.unit,
                f"{letter}_units": variable.unit or self.language.say("sheet.units"),
                f"{letter}_one": f"1{_NO_BREAK}{variable.unit}"
                if variable.unit
                else self.language.say("sheet.one_unit"),
            }
        return found

    @cached_property
    def exact_columns(self) -> dict[str, list[Decimal]]:
        """x, y, x², y² and xy without binary error, where the data have few enough digits."""
        if not len(self.exercise.x) or self.source.x.decimals is None or self.source.y.decimals is None:
            return {}
        x, y = (
            [Decimal(count).scaleb(-decimals) for count in np.rint(values * 10.0**decimals).astype(np.int64).tolist()]
            for values, decimals in (
                (self.exercise.x, self.source.x.decimals),
                (self.exercise.y, self.source.y.decimals),
            )
        )
        products = {"xx": (x, x), "yy": (y, y), "xy": (x, y)}
        with localcontext(prec=80):
            return {"x": x, "y": y} | {
                name: [a * b for a, b in zip(*pair, strict=True)] for name, pair in products.items()
            }

    @cached_property
    def givens(self) -> dict[str, Numeral]:
        """Every node that is stated, in full. Sums with too many digits are left to be rounded like results."""
        steps, has_sample = self.exercise.plan.planner.steps, len(self.exercise.x) > 0
        found = {
            node: stated(value)
            for node, value in self.exercise.values.items()
            if node not in steps and not (has_sample and node.startswith("sum_"))
        }
        with localcontext(prec=80):
            return found | {
                f"sum_{name}": stated(sum(column, Decimal())) for name, column in self.exact_columns.items()
            }

    def numeral(self, node: str, more_digits: int = 0) -> Numeral:
        return self.givens.get(node) or rounded(self.exercise.values[node], self.digits + more_digits)

    def equality(self, node: str, more_digits: int = 0) -> Math:
        """symbol = value"""
        value = self.numeral(node, more_digits).math(self.language.mark)
        return Math(f"{self.exercise.plan.planner.symbols[node]} = {value.latex}", value.numbers)

    def story(self) -> list[Text]:
        def lookup(name: str) -> Value:
            return self.names[name].lstrip(_NO_BREAK) if name in self.names else self.numeral(name)

        return paragraphs(self.exercise.setup.story, lookup, self.language)


def paragraphs(markup: str, lookup: Lookup, language: Language) -> list[Text]:
    """An instructor's text. A blank line starts a paragraph."""
    return [
        fill(" ".join(block.split()), lookup, language.mark) for block in re.split(r"\n\s*\n", markup) if block.strip()
    ]


class PartWording:
    def __init__(self, wording: ExerciseWording, part: Part) -> None:
        self.wording, self.part, self.language = wording, part, wording.language
        self.question = part.plan.ask.question

    def text(self, name: str, more_tags: Collection[str] = ()) -> Text:
        """One of the question's own messages: "prompt", "idea", "conclusion" or "options.<id>"."""
        own = getattr(self.question, name, None)
        if own is not None:
            return self._fill(self.language.choose(own))
        return self.message(f"questions.{self.question.id}.{name}", more_tags)

    def message(self, key: str, more_tags: Collection[str] = ()) -> Text:
        return self._fill(self.language.markup(key, self.part.tags.union(more_tags)))

    def conclusion(self) -> Text:
        """In the direction that this variant's own data have."""
        scope = self.part.plan.scope
        direction = next((self.fact(name) for name in ("b1", "r") if scope.reaches(name)), 0)
        return self.text("conclusion", ["positive" if direction > 0 else "negative"] if direction else [])

    def fact(self, name: str) -> float:
        return self.wording.exercise.fact(self.part, name)

    def _fill(self, markup: str) -> Text:
        try:
            return fill(markup, self._lookup, self.language.mark)
        except UnreachableError as error:
            raise ExamError(
                f'The wording of "{self.question.id}" has the field "{error}", which is no quantity of it.'
            ) from None

    def _lookup(self, name: str) -> Value:
        if name in self.wording.names:
            return self.wording.names[name]
        if name in self.language.messages["terms"]:
            return self.message(f"terms.{name}")
        scope, digits = self.part.plan.scope, self.wording.digits
        if scope.reaches(name):
            node = self.part.plan.fact(name)
            return self.wording.numeral(node) if isinstance(node, str) else rounded(self.fact(name), digits)
        quantity, _, form = name.rpartition("_")
        if form == "symbol":
            return Math(scope.symbol(scope.meaning(quantity)))
        if form == "percent":
            percent = 100 * self.fact(quantity)
            return stated(round(percent, 10)) if quantity in scope.givens else rounded(percent, 2)
        if form in ("size", "negated"):
            return rounded(abs(self.fact(quantity)) if form == "size" else -self.fact(quantity), digits)
        raise UnreachableError(name)
