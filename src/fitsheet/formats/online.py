"""A paper's exercises as a learning platform sets them: each complete in itself, with its key and its files."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote

from fitsheet.exam.keys import all_feedback
from fitsheet.exam.model import Exam
from fitsheet.formats.bands import Band, bands
from fitsheet.formats.sheets import write_data_files
from fitsheet.marking.key import Box, BoxMethod
from fitsheet.render.dialects import Dialect
from fitsheet.render.environment import render
from fitsheet.render.figures import svg
from fitsheet.render.job import Job
from fitsheet.render.pdf import convert_svg
from fitsheet.sheets.document import AnswerBox, Figure, Option, PosedExercise, PosedPart, WorkedExercise
from fitsheet.sheets.paper import Paper, rule_text, variant_label
from fitsheet.sheets.posing import box_plans, pose
from fitsheet.text import Text
from fitsheet.working.numerals import rounded


def _entities(characters: str) -> dict[int, str]:
    return {ord(character): f"&#{ord(character)};" for character in characters}


# Moodle looks for gaps and for file links in the source of the HTML, so as entities these characters are inert.
_IN_MATH = _entities('{}@"') | str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# Each of its emoticons has a bracket or a hyphen. MathJax reads the page, where a word joiner breaks its delimiters.
_IN_TEXT = _IN_MATH | _entities("()-") | {ord(character): f"{character}&#8288;" for character in "\\$"}

MATHJAX = Dialect(
    lambda text: text.translate(_IN_TEXT),
    lambda latex: " ".join(latex.split()).translate(_IN_MATH),
    lambda number: number.replace(",", "&#123;,&#125;"),
    r"\({}\)",
    "<em>{}</em>",
    "<strong>{}</strong>",
)


@dataclass(frozen=True)
class Choice:
    option: Option
    credit: float
    mistake: str

    @property
    def text(self) -> Text:
        """With the letter by which the solution names it."""
        return (f"({self.option.letter}) ", *self.option.text) if self.option.letter else self.option.text


@dataclass(frozen=True)
class Entry:
    """An answer box, as it is shown and as it is marked."""

    exam: Exam
    shown: AnswerBox
    key: Box
    method: BoxMethod
    # The decimals of the exercise's rule.
    digits: int

    @property
    def answer(self) -> float:
        """The number that the solution prints, unless a tight tolerance refuses it."""
        exact, (low, high) = float(self.key.value), self.key.accept[0]
        printed = float(rounded(exact, self.digits).digits)
        return printed if low <= printed <= high else exact

    def bands(self) -> list[Band]:
        return bands(self.key, self.method, self.exam.marking)

    def choices(self) -> Iterator[Choice]:
        for option in self.shown.options:
            mistake = next((mistake.id for mistake in self.key.mistakes if mistake.value == option.value), "")
            partial = self.exam.marking.credit(mistake) if mistake else 0.0
            yield Choice(option, 1.0 if option.value == self.key.value else partial, mistake)

    def feedback(self, mistake: str) -> str:
        """Some advice holds only on paper, and has another wording here."""
        own = self.exam.language.entry("platforms.mistakes")
        return str(own.get(mistake) or all_feedback(self.exam).get(mistake, ""))


@dataclass(frozen=True)
class Task:
    posed: PosedExercise
    worked: WorkedExercise
    parts: Sequence[tuple[PosedPart, Sequence[Entry]]]
    # The rounding rule, or nothing if no number is asked for.
    rule: Text
    # The name and content of the CSV file, if the sample is too large to print.
    data_file: str
    data: bytes

    @property
    def entries(self) -> list[Entry]:
        return [entry for _, entries in self.parts for entry in entries]


def tasks(job: Job, paper: Paper) -> Iterator[Task]:
    write_data_files(job, paper)
    files = {wording: name for name, wording in paper.data_files.items()}
    for wording, worked in zip(paper.wordings, paper.worked, strict=True):
        exercise = wording.exercise
        data = (job.folder / "questions" / files[wording]).read_bytes() if wording in files else b""
        # Not named after the variant, which can be another student's id.
        data_file = f"data-{exercise.number}.csv" if data else ""
        posed = pose(wording, data_file=data_file)
        parts = []
        for shown, part in zip(posed.parts, exercise.parts, strict=True):
            boxes = zip(shown.boxes, part.key.boxes, box_plans(exercise, part), strict=True)
            parts.append((shown, [Entry(job.exam, box, key, plan.method, wording.digits) for box, key, plan in boxes]))
        has_numbers = any(entry.key.accept for _, entries in parts for entry in entries)
        yield Task(posed, worked, parts, rule_text(job.exam, wording.digits) if has_numbers else (), data_file, data)


def identifier(paper: Paper) -> str:
    """Platforms overwrite what has the same identifier, so only the very same paper shares it."""
    names = repr((paper.exam.title, paper.exam.language.code, paper.variant.id)).encode()
    return "v" + hashlib.sha256(names + paper.variant.key.fingerprint()).hexdigest()[:20]


def variant_name(paper: Paper) -> str:
    return f"{paper.exam.language.say('sheet.variant')} {variant_label(paper.variant.id, paper.resit)}"


@dataclass
class Attachments:
    """Gives a template the addresses of figures and data, and keeps the files that it asked for."""

    job: Job
    # Where the files lie in a package, and what stands before that in an address.
    folder: str = ""
    base: str = ""
    pictures: Literal["svg", "png"] = "svg"
    files: dict[str, bytes] = field(default_factory=dict)

    def image(self, figure: Figure) -> str:
        def draw() -> bytes:
            drawing = svg(figure, self.job.exam.language.mark, self.job.renderer.templates)
            return drawing.encode() if self.pictures == "svg" else convert_svg(drawing, "png")

        return self._attach(f"figure-{figure.name}.{self.pictures}", draw)

    def data(self, task: Task) -> str:
        return self._attach(task.data_file, lambda: task.data)

    def _attach(self, name: str, content: Callable[[], bytes]) -> str:
        if (path := self.folder + name) not in self.files:
            self.files[path] = content()
        return self.base + quote(path)


def task_html(template: str, task: Task, attachments: Attachments, **context: object) -> str:
    """For a platform that typesets with MathJax."""
    job = attachments.job
    context |= {"task": task, "attachments": attachments, "language": job.exam.language}
    return render(f"lms/{template}", job.renderer.templates, MATHJAX, **context)
