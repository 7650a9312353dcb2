"""One student's paper: its sheets, each composed once for all formats."""

from dataclasses import dataclass, replace
from functools import cached_property

from fitsheet.exam.calibration import USUAL_DECIMALS
from fitsheet.exam.keys import all_feedback
from fitsheet.exam.model import Exam
from fitsheet.exam.variants import Variant
from fitsheet.sheets.appendices import formula_page, statistical_tables
from fitsheet.sheets.document import PosedExercise, Sheet, Table, WorkedExercise
from fitsheet.sheets.givens import LARGEST_TABLE
from fitsheet.sheets.marker import marker_blocks
from fitsheet.sheets.posing import pose
from fitsheet.sheets.wording import ExerciseWording, paragraphs, points_text
from fitsheet.sheets.working import work
from fitsheet.tables.roster import Student
from fitsheet.text import Text


def rule_text(exam: Exam, decimals: int | None = None) -> Text:
    """The rule that the marking uses, for the student."""
    marking, language = exam.marking, exam.language
    if marking.tolerance:
        return language.text("sheet.tolerance", tolerance=marking.tolerance)
    if marking.relative_tolerance:
        return language.text("sheet.relative_tolerance", percent=100 * marking.relative_tolerance)
    return language.text("sheet.rule", decimals=decimals or marking.decimals or USUAL_DECIMALS)


def variant_label(id: str, resit: int) -> str:
    return f"{id} (R{resit})" if resit else id


def without_repeated_table(posed: PosedExercise, worked: WorkedExercise) -> PosedExercise:
    """The table of sums holds the observations too."""
    if not any(isinstance(block, Table) for block in worked.sums):
        return posed
    return replace(posed, blocks=[block for block in posed.blocks if not isinstance(block, Table)])


@dataclass(frozen=True)
class Paper:
    exam: Exam
    variant: Variant
    student: Student | None = None
    # How often this student's variant has been replaced.
    resit: int = 0
    # The name of its files, without the ending.
    stem: str = "paper"

    @cached_property
    def wordings(self) -> list[ExerciseWording]:
        return [ExerciseWording(exercise) for exercise in self.variant.exercises]

    @cached_property
    def data_files(self) -> dict[str, ExerciseWording]:
        """The samples that are too large to print, by the name of the CSV file that holds each."""
        return {
            f"{self.stem}~{wording.exercise.number}.csv": wording
            for wording in self.wordings
            if wording.source.form == "table" and len(wording.exercise.x) > LARGEST_TABLE
        }

    @cached_property
    def posed(self) -> list[PosedExercise]:
        files = {wording: name for name, wording in self.data_files.items()}
        usual = self.exam.marking.decimals or USUAL_DECIMALS
        return [
            pose(wording, data_file=files.get(wording, ""), usual_decimals=usual, space=self.exam.space)
            for wording in self.wordings
        ]

    @cached_property
    def worked(self) -> list[WorkedExercise]:
        return [work(wording) for wording in self.wordings]

    @cached_property
    def _head(self) -> Sheet:
        exam = self.exam
        return Sheet(
            language=exam.language,
            title=exam.title,
            course=exam.course,
            date=exam.date,
            paper=exam.paper,
            variant=variant_label(self.variant.id, self.resit),
            student_name=self.student.name if self.student else "",
            student_id=self.student.id if self.student else "",
        )

    @cached_property
    def questions(self) -> Sheet:
        exam, language = self.exam, self.exam.language
        total = points_text(sum(box.points for box in self.variant.key.boxes()), language)
        own = paragraphs(exam.instructions, str, language) or [language.text("sheet.instructions")]
        appendices = [
            *(formula_page(self.variant, language) if exam.formulas else []),
            *(statistical_tables(self.variant, language) if exam.tables else []),
        ]
        subtitle = language.say("sheet.total", points=total)
        return replace(
            self._head, subtitle=subtitle, instructions=[*own, rule_text(exam)], exercises=self.posed, blocks=appendices
        )

    @cached_property
    def solutions(self) -> Sheet:
        language = self.exam.language
        return replace(
            self._head,
            subtitle=language.say("sheet.solutions"),
            instructions=[language.text("sheet.guard_digits")],
            exercises=list(map(without_repeated_table, self.posed, self.worked)),
            solutions=self.worked,
        )

    @cached_property
    def marker(self) -> Sheet:
        blocks = marker_blocks(self.exam, self.variant, all_feedback(self.exam))
        return replace(self._head, subtitle=self.exam.language.say("marker.title"), blocks=blocks)
