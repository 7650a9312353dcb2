"""A student's feedback sheet: what they typed, the verdict, the points, the right answer and the mistake."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from fitsheet.locales import Language, load_language
from fitsheet.marking.key import Exercise, Key, Variant
from fitsheet.marking.scores import BoxResult, StudentResult
from fitsheet.sheets.document import Block, Cell, Heading, Paragraph, Sheet, Table
from fitsheet.sheets.marker import value_text
from fitsheet.sheets.paper import variant_label
from fitsheet.sheets.posing import label_text
from fitsheet.text import Emphasis
from fitsheet.working.numerals import stated

_LONGEST_TYPED, _LONGEST_WORD = 60, 24
_HEADINGS = ("marker.box", "", "feedback.typed", "feedback.answer", "feedback.verdict", "marker.points")


def feedback_sheet(key: Key, variant: Variant, student: StudentResult) -> Sheet:
    language = load_language(key.language)
    results = iter(student.boxes)
    blocks: list[Block] = []
    for number, exercise in enumerate(variant.exercises, 1):
        blocks += [Heading(language.say("sheet.exercise", number=number)), *_exercise(key, exercise, results, language)]
    if any(box.verdict == "follow-through" for box in student.boxes):
        blocks.append(Paragraph(language.text("feedback.follow_through")))
    score = (
        Emphasis((language.say("sheet.total", points=_out_of(student.points, student.max_points, language)),), True),
    )
    return Sheet(
        language=language,
        title=key.title,
        subtitle=language.say("feedback.title"),
        paper=key.paper,
        variant=variant_label(variant.id, key.resits.get(variant.id, 0)),
        student_name=student.name,
        student_id=student.id,
        blocks=[Paragraph(score), *blocks],
    )


def _exercise(key: Key, exercise: Exercise, results: Iterator[BoxResult], language: Language) -> list[Block]:
    rows: list[list[Cell]] = [[name and _said(name, language) for name in _HEADINGS]]
    mistakes: list[tuple[str, str]] = []
    for part in exercise.parts:
        for box in part.boxes:
            result = next(results)
            rows.append(
                [
                    part.id,
                    label_text(key.methods[exercise.method].boxes[box.slot].label, language.mark),
                    _as_typed(result.typed),
                    value_text(box.value, exercise.decimals, language),
                    _verdict(result, language),
                    "–" if result.adjustment == "void" else _out_of(result.points, result.max_points, language),
                ]
            )
            if result.mistake in key.feedback and result.adjustment != "void":
                mistakes.append((part.id, key.feedback[result.mistake]))
    # One mistake often shows in several boxes of a part.
    sentences = [Paragraph((Emphasis((id,), True), f" {sentence}")) for (id, sentence), _ in groupby(mistakes)]
    return [Table(rows, "llwrwr"), *sentences]


@lru_cache(maxsize=256)
def _said(message: str, language: Language) -> str:
    return language.say(message)


def _verdict(result: BoxResult, language: Language) -> Cell:
    if result.adjustment == "void":
        return _said("feedback.adjustments.void", language)
    verdict = _said(f"feedback.verdicts.{result.verdict}", language)
    if result.adjustment:
        return f"{verdict} ({_said(f'feedback.adjustments.{result.adjustment}', language)})"
    return verdict if result.verdict == "correct" else Emphasis((verdict,), True)


@lru_cache(maxsize=1024)
def _out_of(points: float, most: float, language: Language) -> str:
    return "\u00a0/\u00a0".join(stated(round(value, 2)).plain(language.mark) for value in (points, most))


def _as_typed(typed: str) -> str:
    """Short enough for its column, with places to break at."""
    words = (typed[:_LONGEST_TYPED] + "…" * (len(typed) > _LONGEST_TYPED)).split()
    return " ".join(word[at : at + _LONGEST_WORD] for word in words for at in range(0, len(word), _LONGEST_WORD))
