"""canvas.zip, in QTI 1.2: a quiz for each variant, with a question for each box.

Canvas has no question with several numeric boxes, and its groups draw each question on its own, so only a whole quiz
keeps a variant's parts together.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from zipfile import ZipFile

from markupsafe import Markup

from fitsheet.errors import OutputError
from fitsheet.formats.canvas_scale import powers, typed_range
from fitsheet.formats.online import MATHJAX, Attachments, Entry, Task, identifier, task_html, tasks, variant_name
from fitsheet.formats.package import Resource, add_file, add_pieces, spool
from fitsheet.marking.key import Key
from fitsheet.render.environment import render
from fitsheet.render.job import Job
from fitsheet.sheets.paper import Paper
from fitsheet.sheets.wording import paragraphs
from fitsheet.text import Math

# Canvas puts an error message in place of a longer one.
_LONGEST_STEM = 16_384
_SETTINGS = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_MANY_QUIZZES = 20


@dataclass(frozen=True)
class _Item:
    entry: Entry
    # Both are HTML.
    stem: str
    solution: str
    # Canvas gives full marks to every numeric condition, so these are the accepted ranges and never a mistake's.
    ranges: Sequence[Sequence[str]]


def write_paper(job: Job, position: int, paper: Paper) -> None:
    exam, name = job.exam, identifier(paper)
    attachments = Attachments(job, f"files/{name}/", "%24IMS-CC-FILEBASE%24/", "png")
    scales = powers(exam, paper.variant)
    items = [item for task in tasks(job, paper) for item in _items(task, scales, attachments)]
    student = paper.student.name if paper.student else ""
    title = ", ".join(filter(None, (exam.title[:120], variant_name(paper), student)))[:250]
    instructions = paragraphs(exam.instructions, str, exam.language)
    description = "".join(f"<p>{MATHJAX.text(paragraph)}</p>" for paragraph in instructions)
    fill = partial(_fill, job, name=name, title=title, items=items, description=description)
    quiz, settings = f"{name}/{name}.xml", f"{name}/assessment_meta.xml"
    resources = [
        Resource(name, "imsqti_xmlv1p2", [quiz], [f"{name}-settings"]),
        Resource(f"{name}-settings", _SETTINGS, [settings]),
        *(Resource(f"{name}-file{index}", "webcontent", [path]) for index, path in enumerate(attachments.files)),
    ]
    files = {quiz: fill("canvas-quiz.xml"), settings: fill("canvas-settings.xml"), **attachments.files}
    spool(job, "canvas", position, resources, files)


def finish(job: Job, key: Key) -> list[str]:
    with ZipFile(job.folder / "canvas.zip", "w") as package:
        resources = [resource for variant in add_pieces(package, job, "canvas") for resource in variant]
        add_file(package, "imsmanifest.xml", _fill(job, "manifest.xml", resources=resources, qti2=False))
    if job.count <= _MANY_QUIZZES:
        return []
    return [
        f"canvas.zip holds {job.count:,} quizzes, one for each variant, and each is assigned by hand. "
        "A few variants, one for each group of students, are less work."
    ]


def _fill(job: Job, template: str, **context: object) -> bytes:
    return render(f"lms/{template}", job.renderer.templates, html=MATHJAX.text, **context).encode()


def _items(task: Task, scales: Mapping[str, int], attachments: Attachments) -> Iterator[_Item]:
    html = partial(task_html, task=task, attachments=attachments)
    givens, last = Markup(html("canvas-givens.html")), task.entries[-1]
    for part, entries in task.parts:
        for entry in entries:
            power = scales.get(entry.key.id, 0)
            factor = Math(f"10^{{{power}}}") if power else None
            stem = html("canvas-stem.html", givens=givens, part=part, entry=entry, factor=factor)
            if len(stem) > _LONGEST_STEM:
                raise OutputError(
                    f"Question {part.id} has {len(stem):,} characters of HTML, and Canvas takes {_LONGEST_STEM:,}. "
                    f"Shorten the story of exercise {task.posed.number}."
                )
            ranges = [[f"{bound:.4f}" for bound in typed_range(span, power)] for span in entry.key.accept]
            # The working of one box holds the answers to others, so the solution waits for the last.
            yield _Item(entry, stem, html("solution.html") if entry is last else "", ranges)
