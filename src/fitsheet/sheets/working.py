"""An exercise's worked solution."""

from fitsheet.exam.variants import Part
from fitsheet.sheets.document import Equation, WorkedExercise, WorkedPart
from fitsheet.sheets.figures import solution_figure
from fitsheet.sheets.givens import sums_blocks
from fitsheet.sheets.posing import answer_box, box_plans, steps_by_part
from fitsheet.sheets.wording import ExerciseWording, PartWording
from fitsheet.stats.sample import SUMS
from fitsheet.text import Span, Text
from fitsheet.working.numerals import rounded


def work(wording: ExerciseWording, *, figure: bool = True) -> WorkedExercise:
    exercise = wording.exercise
    derived_in: dict[str, str] = {}
    parts = []
    for part, nodes in zip(exercise.parts, steps_by_part(exercise), strict=True):
        parts.append(_part(wording, part, nodes, derived_in))
        derived_in.update(dict.fromkeys(nodes, part.letter))
    uses_sums = any(name in SUMS[1:] for node in derived_in for name in exercise.plan.line(node).inputs)
    return WorkedExercise(
        sums_blocks(wording) if uses_sums else [], parts, solution_figure(wording) if figure else None
    )


def _part(wording: ExerciseWording, part: Part, nodes: list[str], derived_in: dict[str, str]) -> WorkedPart:
    exercise, words, mark = wording.exercise, PartWording(wording, part), wording.language.mark
    lines = [exercise.plan.line(node) for node in nodes]
    used = [*(name for line in lines for name in line.inputs), *(box.method.node for box in box_plans(exercise, part))]
    return WorkedPart(
        idea=words.text("idea"),
        earlier=_earlier(wording, {node: derived_in[node] for node in used if node in derived_in}),
        lines=[Equation(line.sides(exercise.values, wording.givens, wording.digits, mark)) for line in lines],
        conclusion=words.conclusion(),
        answers=_answers(words, part),
    )


def _earlier(wording: ExerciseWording, letters: dict[str, str]) -> Text:
    language = wording.language
    spans: list[Span] = []
    for letter in sorted(set(letters.values()), key=lambda letter: (len(letter), letter)):
        spans.append(f"{' ' if spans else ''}{language.say('sheet.earlier', letter=letter)} ")
        for node in (node for node in letters if letters[node] == letter):
            spans += [wording.equality(node), language.entry("sheet.list_separator")]
        spans[-1] = "."
    return tuple(spans)


def _answers(words: PartWording, part: Part) -> list[Text]:
    answers: list[Text] = []
    for plan, box in zip(box_plans(words.wording.exercise, part), part.key.boxes, strict=True):
        shown = answer_box(words, plan, box)
        # A label may be a question, and the Greek question mark is a semicolon.
        label = (*shown.label, "\u00a0" if plan.method.label.endswith(("?", ";")) else ":\u00a0")
        if isinstance(box.value, str):
            right = next(option for option in shown.options if option.value == box.value)
            answers.append((*label, *([f"({right.letter}) "] if right.letter else []), *right.text))
        else:
            answers.append((*label, rounded(box.value, words.wording.digits).span(words.language.mark)))
    return answers
