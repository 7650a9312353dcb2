"""Grades a class from its key, and installs the gradebooks, the feedback sheets and the report at once."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import msgspec

from fitsheet.errors import OutputError
from fitsheet.formats import chosen_formats
from fitsheet.locales import load_language
from fitsheet.marking.gradebook import gradebook_rows, platform_files, problem_rows
from fitsheet.marking.grading import ClassResult, checked_items, damaged_key, mark_class
from fitsheet.marking.items import Items
from fitsheet.marking.key import Key, Variant, read_key
from fitsheet.marking.scores import StudentResult
from fitsheet.output.folder import OutputFolder
from fitsheet.output.names import file_stems
from fitsheet.output.workers import run_in_order
from fitsheet.render.dialects import HTML
from fitsheet.render.sheets import Renderer
from fitsheet.sheets.feedback import feedback_sheet
from fitsheet.sheets.posing import label_text
from fitsheet.sheets.report import report_sheet
from fitsheet.tables.cells import quote
from fitsheet.tables.write import write_csv, write_workbook

_SIGNATURE = "results"
# Fewer sheets than this are not worth another process.
_CHUNK = {"html": 100, "pdf": 16}
_Papers = list[tuple[Variant, StudentResult, str]]


@dataclass(frozen=True, kw_only=True)
class Grading(ClassResult):
    """A class's results, and the folder that they were written to."""

    folder: Path


def grade_class(
    exam: str | Path,
    responses: str | Path,
    *,
    adjustments: str | Path | None = None,
    formats: Sequence[str] = ("html",),
    out: str | Path | None = None,
    templates: str | Path | None = None,
    jobs: int | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Grading:
    """Mark `responses` with the key in the folder `exam`, which may also be the key itself.

    `formats` are those of the feedback sheets. Rows that cannot be marked raise nothing: see `unmarked`.
    `force` marks answers that look like another exam's.
    """
    key_path = Path(exam, "key.json") if Path(exam).is_dir() else Path(exam)
    sheets = [format for format in chosen_formats(formats, (*_CHUNK, "none")) if format != "none"]
    renderer = Renderer.using(templates)
    key = read_key(key_path)
    items = checked_items(key)
    _check_wording(key)
    if adjustments is None and key_path.with_name("adjustments.toml").exists():
        adjustments = key_path.with_name("adjustments.toml")
    result = mark_class(key, items, Path(responses), None if adjustments is None else Path(adjustments), force)
    path = key_path.with_name("results") if out is None else Path(out)
    with OutputFolder(path) as folder:
        if folder.signature not in ("", _SIGNATURE):
            raise OutputError(f"{path} holds an exam, which the results would replace. Choose another --out.")
        result.notes.extend(_write_tables(folder.staging, key, items, result))
        (folder.staging / "report.html").write_bytes(renderer.html(report_sheet(key, result), "report").encode())
        if sheets:
            wording = msgspec.structs.replace(key, variants=[], students=[])
            writer = _FeedbackWriter(wording, renderer, sheets, folder.staging)
            result.notes.extend(_write_feedback(writer, key, result, jobs, progress))
        result.notes.extend(folder.commit(_SIGNATURE))
    return Grading(folder=path, **vars(result))


def _check_wording(key: Key) -> None:
    mark = load_language(key.language).mark
    for label in {box.label for method in key.methods.values() for box in method.boxes}:
        try:
            HTML.text(label_text(label, mark))
        except Exception as error:  # the converter's errors have no base class
            raise damaged_key(f"the label {quote(label)} cannot be printed") from error


def _write_tables(folder: Path, key: Key, items: Items, result: ClassResult) -> list[str]:
    gradebook = gradebook_rows(key, items, result)
    files, notes = platform_files(key, result)
    if result.unmarked or result.unreadable:
        files["problems.csv"] = problem_rows(result)
    for name, rows in {"gradebook.csv": gradebook, **files}.items():
        write_csv(folder / name, rows)
    write_workbook(folder / "gradebook.xlsx", {"gradebook": gradebook})
    return notes


@dataclass(frozen=True)
class _FeedbackWriter:
    # Without its variants and students, which each process would otherwise be sent in full.
    key: Key
    renderer: Renderer
    formats: list[str]
    folder: Path

    def write(self, papers: bytes) -> list[str]:
        """Returns a note for each PDF that could not be made: what one student typed must not stop the rest."""
        notes = []
        for variant, student, stem in msgspec.json.decode(papers, type=_Papers):
            sheet = feedback_sheet(self.key, variant, student)
            for format in self.formats:
                try:
                    files = self.renderer.files(sheet, "document", format, stem)
                except OutputError as error:
                    files = self.renderer.files(sheet, "document", "html", stem)
                    notes.append(f"The feedback for {quote(student.id)} is in HTML only. {error}")
                for name, content in files.items():
                    (self.folder / "feedback" / name).write_bytes(content)
        return notes


def _write_feedback(
    writer: _FeedbackWriter,
    key: Key,
    result: ClassResult,
    jobs: int | None,
    progress: Callable[[int, int], None] | None,
) -> list[str]:
    (writer.folder / "feedback").mkdir()
    variants = {variant.id: variant for variant in key.variants}
    stems = file_stems(variants)
    papers = [(variants[student.id], student, stems[student.id]) for student in result.students]
    size = min(_CHUNK[format] for format in writer.formats)
    chunks = [msgspec.json.encode(papers[start : start + size]) for start in range(0, len(papers), size)]
    notes: list[str] = []
    with closing(run_in_order(_FeedbackWriter.write, writer, chunks, jobs)) as written:
        for done, more in enumerate(written, 1):
            notes += more
            if progress:
                progress(min(done * size, len(papers)), len(papers))
    return notes
