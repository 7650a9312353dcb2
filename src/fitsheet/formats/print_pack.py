"""print.pdf, with all question papers for two-sided printing and who has which, and marker.pdf."""

from collections.abc import Iterator, Sequence

import msgspec

from fitsheet.formats.joined_pdf import Joiner, Pages, joining, take_apart
from fitsheet.formats.sheets import write_data_files
from fitsheet.marking.key import Key
from fitsheet.render.environment import render
from fitsheet.render.job import Job
from fitsheet.render.pdf import typeset
from fitsheet.sheets.document import Sheet, Table
from fitsheet.sheets.paper import Paper

# Typst holds a whole document in memory, so a longer list is set in sections.
_LONGEST_LIST = 1000


class _Piece(msgspec.Struct):
    variant: str
    student_name: str
    questions: Pages
    marker: Pages


def write_paper(job: Job, position: int, paper: Paper) -> None:
    sheet, written = paper.questions, job.folder / "questions" / f"{paper.stem}.pdf"
    questions = written.read_bytes() if written.exists() else job.renderer.pdf(sheet, "question")
    marker = job.renderer.pdf(paper.marker, "document")
    piece = _Piece(sheet.variant, sheet.student_name, take_apart(questions), take_apart(marker))
    job.piece("print", position).write_bytes(msgspec.msgpack.encode(piece))
    write_data_files(job, paper)


def finish(job: Job, key: Key) -> None:
    blank = take_apart(
        typeset(render("typst/blank.typ", job.renderer.templates, exam=job.exam), job.renderer.templates)
    )
    rows = []
    with joining(job.folder / "print.pdf") as pack, joining(job.folder / "marker.pdf") as markers:
        for position in range(job.count):
            piece = msgspec.msgpack.decode(job.piece("print", position).read_bytes(), type=_Piece)
            first = len(pack.pages) + 1
            _add_sheets(pack, piece.questions, blank)
            rows.append([piece.variant, piece.student_name, f"{first}–{len(pack.pages)}"])
            markers.add(piece.marker)
        # At the end, so that its own length moves none of the page numbers in it.
        for section in _list_sections(job, rows):
            _add_sheets(pack, take_apart(job.renderer.pdf(section, "document")), blank)


def _add_sheets(pack: Joiner, pages: Pages, blank: Pages) -> None:
    pack.add(pages)
    if len(pack.pages) % 2:
        pack.add(blank)


def _list_sections(job: Job, rows: Sequence[Sequence[str]]) -> Iterator[Sheet]:
    exam, say = job.exam, job.exam.language.say
    heading = [say("sheet.variant"), say("sheet.name"), say("print.pages")]
    for start in range(0, len(rows), _LONGEST_LIST):
        yield Sheet(
            language=exam.language,
            title=exam.title,
            subtitle=say("print.list"),
            course=exam.course,
            date=exam.date,
            paper=exam.paper,
            blocks=[Table([heading, *rows[start : start + _LONGEST_LIST]], "wwr")],
        )
