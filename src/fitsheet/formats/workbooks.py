"""key.xlsx, for people to read, and the blank workbook for responses."""

from collections.abc import Callable, Iterator

from fitsheet.marking.key import Box, Key
from fitsheet.render.job import Job
from fitsheet.tables.write import write_workbook

RESPONSES = "responses.xlsx"


def finish(job: Job, key: Key) -> None:
    ids, names = key.box_ids(), {student.id: student.name for student in key.students}
    heading = ["id", "name", *ids]

    def rows(cell: Callable[[Box], str | float | None]) -> Iterator[list[str | float | None]]:
        yield list(heading)
        for variant in key.variants:
            cells = {box.id: cell(box) for box in variant.boxes()}
            yield [variant.id, names.get(variant.id), *map(cells.get, ids)]

    answers = {"answers": rows(lambda box: box.value), "accepted": rows(_accepted)}
    write_workbook(job.folder / "key.xlsx", answers)
    blank = [heading, *([variant.id, names.get(variant.id, "")] for variant in key.variants)]
    write_workbook(job.folder / RESPONSES, {"responses": blank}, text_columns=True)


def _accepted(box: Box) -> str:
    return " or ".join(f"[{low:.12g}, {high:.12g}]" for low, high in box.accept) or str(box.value)
