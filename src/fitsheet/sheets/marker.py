"""The marker's sheet of one variant: answers, accepted ranges, and what the usual wrong numbers mean."""

from collections.abc import Mapping

from fitsheet.exam.model import Exam
from fitsheet.exam.variants import Variant
from fitsheet.locales import Language
from fitsheet.marking.key import Box
from fitsheet.sheets.document import Block, Cell, Paragraph, Table
from fitsheet.text import Emphasis, Span, Text
from fitsheet.working.numerals import rounded, stated


def value_text(value: float | str, digits: int, language: Language) -> Text:
    """A box's value, or a mistake's, as a marker or a student reads it."""
    if isinstance(value, str):
        return language.text(f"words.{value}") if language.entry(f"words.{value}") else (value,)
    return (rounded(value, digits).span(language.mark),)


def _accepted_text(box: Box, language: Language) -> Text:
    low, high = (stated(float(f"{bound:.12g}")) for bound in box.accept[0])
    text = language.text("marker.range", low=low, high=high)
    return ("± ", *text) if len(box.accept) > 1 else text


def marker_blocks(exam: Exam, variant: Variant, feedback: Mapping[str, str]) -> list[Block]:
    """Each mistake is numbered where it lands, and explained once under the table."""
    language = exam.language
    numbers: dict[str, int] = {}
    heading = ("marker.box", "sheet.answer", "marker.accepted", "marker.points", "marker.mistakes")
    rows: list[list[Cell]] = [[language.say(key) for key in heading]]
    for exercise in variant.exercises:
        digits = exercise.key.decimals
        for box in (box for part in exercise.key.parts for box in part.boxes):
            seen: list[Span] = []
            for mistake in box.mistakes:
                number = numbers.setdefault(mistake.id, len(numbers) + 1)
                seen += [*value_text(mistake.value, digits - 1, language), f"\u00a0[{number}]  "]
            answer = (Emphasis(value_text(box.value, digits, language), strong=True),)
            # An answer in words takes the place of the range, which keeps the columns narrow.
            right: list[Cell] = [answer, _accepted_text(box, language)] if box.accept else ["", answer]
            rows.append([box.id, *right, stated(round(box.points, 2)).plain(language.mark), tuple(seen)])
    # The first sentence says what was done, and the rest is advice for the student.
    deeds = {number: feedback[id].partition(". ")[0].rstrip(".") for id, number in numbers.items()}
    legend = [span for number, deed in deeds.items() for span in (Emphasis((f"[{number}]",), True), f"\u00a0{deed}. ")]
    rule = language.text("marker.follow_through", percent=100 * exam.marking.follow_through)
    return [Table(rows, "lrlrw"), Paragraph(tuple(legend)), Paragraph(rule)]
