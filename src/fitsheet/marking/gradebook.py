"""A class's results as tables: for the instructor, and for the gradebooks of Moodle and Canvas."""

from fitsheet.marking.grading import ClassResult
from fitsheet.marking.items import Items
from fitsheet.marking.key import Key
from fitsheet.marking.scores import StudentResult
from fitsheet.tables.gradebooks import canvas_rows, moodle_rows
from fitsheet.tables.roster import Student
from fitsheet.tables.write import Cell

Rows = list[list[Cell]]
_DECIMALS = 4


def gradebook_rows(key: Key, items: Items, result: ClassResult) -> Rows:
    """Every student of the key. A cell is empty where there is no grade: it is never 0."""
    columns = [item.name for item in items.all]
    columns += [f"{item.name}.{name}" for item in items.all for name in item.box_names]
    names = {student.id: student.name for student in key.students}
    marked = {student.id: student for student in result.students}
    disputed = set(result.disputed)
    rows: Rows = [["id", "name", "status", "points", "max_points", "percent", *columns]]
    for variant in key.variants:
        row: list[Cell] = [variant.id, names.get(variant.id, "")]
        if student := marked.get(variant.id):
            row += ["marked", *(None if cell is None else _short(cell) for cell in _points(student, columns))]
        else:
            row += ["disputed" if variant.id in disputed else "missing", *[None] * (3 + len(columns))]
        rows.append(row)
    return rows


def _points(student: StudentResult, columns: list[str]) -> list[float | None]:
    cells = {part: points for part, (points, _) in student.parts().items()}
    cells |= {f"{box.part}.{box.name}": box.points for box in student.boxes if box.adjustment != "void"}
    percent = round(100 * student.points / student.max_points, 2) if student.max_points else None
    return [student.points, student.max_points, percent, *map(cells.get, columns)]


def _short(points: float) -> float:
    return int(points) if points.is_integer() else round(points, _DECIMALS)


def problem_rows(result: ClassResult) -> Rows:
    """Every row and cell of the response file that needs the instructor."""
    rows: Rows = [["row", "column", "id", "box", "typed", "problem"]]
    rows += [[row.row, "", row.id, "", "", f"not marked: {row.reason}"] for row in result.unmarked]
    rows += [[cell.row, cell.column, cell.student, cell.box, cell.typed, "unreadable"] for cell in result.unreadable]
    return rows


def platform_files(key: Key, result: ClassResult) -> tuple[dict[str, Rows], list[str]]:
    """The files that the roster allows, by name, and notes. A platform has one maximum for the whole class."""
    most = max((student.max_points for student in result.students), default=0.0)
    points = {
        student.id: student.points * most / student.max_points for student in result.students if student.max_points
    }
    scores: list[tuple[Student, float | None]] = [(student, points.get(student.id)) for student in key.students]
    made = {"moodle": moodle_rows(key.title, scores, most), "canvas": canvas_rows(key.title, scores, most)}
    files = {f"gradebook-{platform}.csv": rows for platform, rows in made.items() if rows and most}
    notes = []
    if files and any(student.max_points != most for student in result.students):
        notes.append(
            f"The papers have different maxima, so the points in {' and '.join(files)} are scaled to {most:g}."
        )
    if not files and most and any(student.fields for student in key.students):
        notes.append(
            "There is no file for Moodle: it needs an e-mail address, username or ID number for every student."
        )
    return files, notes
