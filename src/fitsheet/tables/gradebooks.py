"""Rows that the gradebooks of Moodle and Canvas import as they are."""

import re
from collections.abc import Sequence

from fitsheet.tables.roster import Student
from fitsheet.tables.write import Cell

Scores = Sequence[tuple[Student, float | None]]

_MOODLE_KEYS = {"email": "Email address", "username": "Username", "id_number": "ID number"}
_CANVAS_COLUMNS = {
    "canvas_student": "Student",
    "canvas_id": "ID",
    "sis_user_id": "SIS User ID",
    "sis_login_id": "SIS Login ID",
    "section": "Section",
}


def moodle_rows(title: str, scores: Scores, max_points: float) -> list[list[Cell]] | None:
    """One identity column and the scores. None unless all students have that identity: one gap aborts an import."""
    key = next((key for key in _MOODLE_KEYS if _all_have(scores, key)), None)
    if key is None:
        return None
    rows: list[list[Cell]] = [[_MOODLE_KEYS[key], f"{title} (out of {max_points:g})"]]
    return rows + [[student.fields[key], _rounded(score)] for student, score in scores]


def canvas_rows(title: str, scores: Scores, max_points: float) -> list[list[Cell]] | None:
    """Canvas's own identity columns, the points possible and the scores. None unless the roster came from Canvas."""
    if not _all_have(scores, "canvas_id"):
        return None
    # Canvas ignores a column that reads like one of its totals, and takes a number in brackets for an assignment's id.
    title = re.sub(r"(?i)(current|final)\s+(?=score|points|grade)", r"\1-", title)
    title = re.sub(r"\((\d+)\)", r"[\1]", title)
    rows: list[list[Cell]] = [
        [*_CANVAS_COLUMNS.values(), title],
        ["    Points Possible", *[""] * (len(_CANVAS_COLUMNS) - 1), _rounded(max_points)],
    ]
    for student, score in scores:
        rows.append([*(student.fields.get(key, "") for key in _CANVAS_COLUMNS), _rounded(score)])
    return rows


def _all_have(scores: Scores, key: str) -> bool:
    return bool(scores) and all(student.fields.get(key) for student, _ in scores)


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(float(score), 2)
