"""The hint ladder of each box: the idea, the formula, the numbers put in, the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from fitsheet.sheets.document import Block, Equation, Paragraph, WorkedExercise, WorkedPart
from fitsheet.sheets.wording import ExerciseWording
from fitsheet.text import Text


@dataclass(frozen=True)
class Hint:
    rung: Literal["idea", "formula", "numbers", "result"]
    blocks: Sequence[Block]


def ladders(wording: ExerciseWording, worked: WorkedExercise) -> dict[str, list[Hint]]:
    """By box id. A box gets the steps that no box before it has needed, and always its own."""
    exercise, planner = wording.exercise, wording.exercise.plan.planner
    found: dict[str, list[Hint]] = {}
    done: set[str] = set()
    for part, solution in zip(exercise.parts, worked.parts, strict=True):
        for box, answer in zip(part.key.boxes, solution.answers, strict=True):
            node = exercise.plan.boxes[box.slot].method.node
            steps = [step for step in planner.leading_to([node]) if step == node or step not in done]
            done.update(steps)
            found[box.id] = _ladder(wording, [step for step in steps if planner.symbols[step]], node, solution, answer)
    return found


def _ladder(wording: ExerciseWording, steps: list[str], asked: str, solution: WorkedPart, answer: Text) -> list[Hint]:
    exercise = wording.exercise
    lines = {
        step: exercise.plan.line(step).sides(exercise.values, wording.givens, wording.digits, wording.language.mark)
        for step in steps
    }
    ladder = [Hint("idea", [Paragraph(solution.idea)])]
    if lines:
        ladder.append(Hint("formula", [Equation(sides[:1]) for sides in lines.values()]))
        unfinished = [Equation(sides[:-1] if step == asked else sides) for step, sides in lines.items()]
        ladder.append(Hint("numbers", unfinished))
    # A choice has no line of its own, so the conclusion gives its reason.
    reason = [] if asked in lines else [Paragraph(solution.conclusion)]
    return [*ladder, Hint("result", [*reason, Paragraph(answer)])]
