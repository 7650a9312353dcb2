"""Question and solution sheets, the data files beside them, and the marker's sheets."""

from fitsheet.marking.key import Key
from fitsheet.render.environment import render
from fitsheet.render.job import Job
from fitsheet.render.sheets import SHEET_FORMATS
from fitsheet.sheets.givens import observations
from fitsheet.sheets.paper import Paper


def write_paper(job: Job, position: int, paper: Paper) -> None:
    for format in job.formats:
        if format in SHEET_FORMATS:
            for name, content in job.renderer.files(paper.questions, "question", format, paper.stem).items():
                job.write(f"questions/{name}", content)
            for name, content in job.renderer.files(paper.solutions, "solution", format, paper.stem).items():
                job.write(f"solutions/{name}", content)
    write_data_files(job, paper)
    page = render("html/marker-page.html", job.renderer.templates, sheet=paper.marker)
    job.piece("marker", position).write_text(page, encoding="utf-8")


def write_data_files(job: Job, paper: Paper) -> None:
    for name, wording in paper.data_files.items():
        x, y = observations(wording)
        rows = (f"{a.digits},{b.digits}\n" for a, b in zip(x, y, strict=True))
        job.write(f"questions/{name}", ("x,y\n" + "".join(rows)).encode())


def finish(job: Job, key: Key) -> None:
    head, _, tail = render("html/marker.html", job.renderer.templates, exam=job.exam).partition("<!-- pages -->")
    with (job.folder / "marker.html").open("wb") as file:
        file.write(head.encode())
        for position in range(job.count):
            file.write(job.piece("marker", position).read_bytes())
        file.write(tail.encode())
