"""The public Python API. `import fitsheet` gives these names."""

from fitsheet.batch.build import Build, build_exam
from fitsheet.batch.grade import Grading, grade_class
from fitsheet.errors import DataError, ExamError, FitsheetError, OutputError
from fitsheet.exam.check import Check, check_exam
from fitsheet.exam.loading import load_exam
from fitsheet.exam.model import Exam
from fitsheet.marking.key import Key, read_key
from fitsheet.plugins import load_questions
from fitsheet.questions.model import Mistake, Question, Setting, register
from fitsheet.stats.results import (
    BivariateNormal,
    Correlation,
    Ellipse,
    Interval,
    LineFit,
    Normal,
    PrincipalComponents,
    Test,
    correlate,
    fit_line,
)
from fitsheet.stats.tables import normal_cdf, t_upper, z_upper
from fitsheet.working.steps import step

__all__ = [
    "BivariateNormal",
    "Build",
    "Check",
    "Correlation",
    "DataError",
    "Ellipse",
    "Exam",
    "ExamError",
    "FitsheetError",
    "Grading",
    "Interval",
    "Key",
    "LineFit",
    "Mistake",
    "Normal",
    "OutputError",
    "PrincipalComponents",
    "Question",
    "Setting",
    "Test",
    "build_exam",
    "check_exam",
    "correlate",
    "fit_line",
    "grade_class",
    "load_exam",
    "load_questions",
    "normal_cdf",
    "read_key",
    "register",
    "step",
    "t_upper",
    "z_upper",
]
