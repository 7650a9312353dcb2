"""The formula page and the statistical tables of a question sheet."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from fitsheet.exam.keys import title_of
from fitsheet.exam.variants import Variant
from fitsheet.locales import Language
from fitsheet.sheets.document import Block, Cell, Equation, Heading, Paragraph, Table
from fitsheet.sheets.posing import steps_by_part
from fitsheet.stats.tables import LAST_FULL_ROW, SPARSE_ROWS
from fitsheet.text import Emphasis, Math
from fitsheet.working.lines import Line
from fitsheet.working.numerals import fixed, stated
from fitsheet.working.operations import OPERATIONS
from fitsheet.working.terms import Array, branches

_USUAL_AREAS = (0.1, 0.05, 0.025, 0.01, 0.005)
_ROWS = np.array([*range(1, LAST_FULL_ROW), *SPARSE_ROWS], dtype=float)
_LOOKUPS = {"t_upper", "z_upper", "f_upper", "normal_cdf", "t_tail", "f_tail"}


def _is_formula(line: Line) -> bool:
    looks_up = any(isinstance(branch, tuple) and branch[0] in _LOOKUPS for branch in branches(line.tree))
    return not (looks_up or line.is_own_symbol)


def formula_page(variant: Variant, language: Language) -> list[Block]:
    """The formulas that the paper needs, but for the table look-ups: choosing the tail is the student's job."""
    blocks: list[Block] = [Heading(language.say("sheet.formulas"))]
    for exercise in variant.exercises:
        # Exercises that start from different figures need different formulas, so each has its own list.
        start = len(blocks)
        printed: set[Math] = set()
        for part, nodes in zip(exercise.parts, steps_by_part(exercise), strict=True):
            # The residuals share one formula, and a solution's checks need none.
            needed = exercise.plan.planner.leading_to(box.method.node for box in part.plan.boxes if box.point <= 1)
            lines = [exercise.plan.line(node) for node in nodes if node in needed]
            formulas = [line.definition(language.mark) for line in lines if _is_formula(line)]
            if new := [formula for formula in formulas if formula not in printed]:
                blocks.append(Paragraph((Emphasis((title_of(part.plan.ask.question, language),), strong=False),)))
                blocks.append(Equation([Math(formula.latex + r" \qquad", formula.numbers) for formula in new]))
                printed.update(new)
        if printed and len(variant.exercises) > 1:
            blocks.insert(
                start, Paragraph((Emphasis((language.say("sheet.exercise", number=exercise.number),), True),))
            )
    return blocks


def statistical_tables(variant: Variant, language: Language) -> list[Block]:
    """The t and z tables, and F if it is needed, with a column for any unusual level that the paper asks for."""
    parts = [part.key for exercise in variant.exercises for part in exercise.parts]
    alphas = {float(part.given["alpha"]) for part in parts if "alpha" in part.given}
    alphas |= {round(1 - float(part.given["level"]), 12) for part in parts if "level" in part.given}
    areas = sorted(
        {*_USUAL_AREAS, *(area for alpha in alphas for area in (alpha, alpha / 2) if area < 0.5)}, reverse=True
    )
    return _tables(language, tuple(areas), any(part.question == "anova" for part in parts))


@cache
def _tables(language: Language, areas: tuple[float, ...], with_f: bool) -> list[Block]:
    def cells(values: Array, decimals: int) -> list[list[str]]:
        return [[fixed(value, decimals).plain(language.mark) for value in row] for row in values.tolist()]

    def table(
        name: str, corner: str, across: Sequence[float], down: Sequence[Cell], body: list[list[str]]
    ) -> list[Block]:
        heading: list[Cell] = [Math(corner), *(stated(value).plain(language.mark) for value in across)]
        rows: list[list[Cell]] = [heading, *([side, *row] for side, row in zip(down, body, strict=True))]
        return [Heading(language.text(f"sheet.{name}_table")), Table(rows, "l" + "r" * len(across), side_headings=True)]

    rows: list[Cell] = [*(str(int(row)) for row in _ROWS[:-1]), Math(r"\infty")]
    tenths, hundredths = np.arange(35)[:, None] / 10, np.arange(10) / 100
    corner = r"\nu"
    blocks = table("t", corner, areas, rows, cells(OPERATIONS["t_upper"].value(np.array(areas), _ROWS[:, None]), 3))
    normal = cells(OPERATIONS["normal_cdf"].value(tenths + hundredths), 4)
    blocks += table("z", "z", hundredths.tolist(), [row[0] for row in cells(tenths, 1)], normal)
    if with_f:
        blocks += table(
            "f", corner, areas, rows, cells(OPERATIONS["f_upper"].value(np.array(areas), 1, _ROWS[:, None]), 2)
        )
    return blocks
