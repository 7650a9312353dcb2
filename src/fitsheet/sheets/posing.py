"""An exercise as it is put to the student."""

from fitsheet.exam.plan import BoxPlan
from fitsheet.exam.variants import Exercise, Part
from fitsheet.marking.key import Box
from fitsheet.questions.bivariate import TOPIC as BIVARIATE
from fitsheet.sheets.document import AnswerBox, Block, Option, Paragraph, PosedExercise, PosedPart
from fitsheet.sheets.figures import own_picture
from fitsheet.sheets.givens import given_blocks
from fitsheet.sheets.wording import ExerciseWording, PartWording, points_text
from fitsheet.text import Text, fill
from fitsheet.working.numerals import stated

_MILLIMETRES_A_LINE = 7
_MOST_ROOM = 60


def pose(
    wording: ExerciseWording, *, data_file: str = "", usual_decimals: int | None = None, space: float = 1
) -> PosedExercise:
    """`usual_decimals` is the rule that the sheet's head states. An exercise that needs more says so."""
    exercise, language, source = wording.exercise, wording.language, wording.source
    blocks: list[Block] = [Paragraph(paragraph) for paragraph in wording.story()]
    if source.x.name and source.y.name:
        blocks.append(Paragraph(language.text("sheet.variables", **wording.names)))
    blocks += given_blocks(wording, data_file)
    if "sample" in source.tags and any(part.key.question in BIVARIATE - {"moments"} for part in exercise.parts):
        blocks.append(Paragraph(language.text("sheet.moments_for_parameters")))
    if usual_decimals and wording.digits != usual_decimals:
        blocks.append(Paragraph(language.text("sheet.exercise_rule", decimals=wording.digits)))
    heading = language.say("sheet.exercise", number=exercise.number)
    return PosedExercise(
        number=exercise.number,
        heading=f"{heading}. {exercise.setup.title}" if exercise.setup.title else heading,
        points=points_text(sum(part.points for part in exercise.parts), language),
        blocks=blocks,
        parts=[
            _part(wording, part, len(steps), space)
            for part, steps in zip(exercise.parts, steps_by_part(exercise), strict=True)
        ],
    )


def steps_by_part(exercise: Exercise) -> list[list[str]]:
    """The lines that each part adds to the solution. A quantity is derived in the first part that needs it."""
    planner, done, found = exercise.plan.planner, set[str](), []
    for part in exercise.parts:
        needed = planner.leading_to([*(box.method.node for box in box_plans(exercise, part)), *part.plan.checks])
        found.append([node for node in needed if node not in done and planner.symbols[node]])
        done.update(needed)
    return found


def box_plans(exercise: Exercise, part: Part) -> list[BoxPlan]:
    return [exercise.plan.boxes[box.slot] for box in part.key.boxes]


def _part(wording: ExerciseWording, part: Part, lines: int, space: float) -> PosedPart:
    words, plans = PartWording(wording, part), box_plans(wording.exercise, part)
    has_numbers = not all(plan.choice for plan in plans)
    return PosedPart(
        id=part.key.id,
        letter=part.letter,
        points=points_text(part.points, wording.language),
        prompt=words.text("prompt"),
        figure=own_picture(wording, part),
        boxes=[answer_box(words, plan, box) for plan, box in zip(plans, part.key.boxes, strict=True)],
        room=round(space * min(_MILLIMETRES_A_LINE * (lines + 1), _MOST_ROOM)) if has_numbers else 0,
    )


def label_text(markup: str, mark: str) -> Text:
    """A box's label, as the key stores it."""
    return fill(markup, str, mark)


def answer_box(words: PartWording, plan: BoxPlan, box: Box) -> AnswerBox:
    mark = words.language.mark
    options = []
    for value, number in box.options.items():
        if plan.choice is None:
            options.append(Option(value, value, (stated(number).span(mark),)))
        elif plan.choice.in_words:
            options.append(Option(value, "", words.message(f"words.{value}") or (value,)))
        else:
            options.append(Option(value, value, words.text(f"options.{plan.choice.options[int(number)]}")))
    return AnswerBox(box.id, label_text(plan.method.label, mark), options)
