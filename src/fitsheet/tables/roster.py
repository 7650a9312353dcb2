"""A class list: a plain one, or an export from Moodle or Canvas."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from fitsheet.errors import DataError
from fitsheet.limits import MAX_NAME_CHARACTERS, MAX_VARIANTS
from fitsheet.tables.cells import Row, StoredDate, clean, listed, quote, rows_named
from fitsheet.tables.header import Start, best_row
from fitsheet.tables.identity import identity_columns
from fitsheet.tables.read import Table, read_table

# A student's id is the first of these that their own row fills, so no other row can change it.
_ID_ORDER = ("id", "id_number", "sis_user_id", "sis_login_id", "username", "email", "canvas_id", "variant")
_FIELDS = ("id_number", "sis_user_id", "sis_login_id", "username", "email", "canvas_id", "section")
_LOOKS_LIKE_ID = re.compile(r"[^\s\d@]*[\d@]\S*")
_ROUNDED_ID = re.compile(r"\d[.,]\d+[eE]\+\d+")
# No name is spelled like this: it is Greek read as Western text (ÌÁÑÉÁ), or the reverse (Sψren).
_GARBLED = re.compile(r"[À-ÿ]{4}|\b[A-Z](?:[a-z]{2,}[α-ω]|[a-z]?[α-ω][a-z]{2})")
_MAX_TITLE_ROWS = 30


class Student(msgspec.Struct, omit_defaults=True):
    """`fields` holds what the platform knows the student by, where the list gives it.

    Its keys are `email`, `username`, `id_number`, `canvas_id`, `canvas_student`, `sis_user_id`, `sis_login_id`
    and `section`.
    """

    id: str
    name: str = ""
    fields: dict[str, str] = {}

    @property
    def aliases(self) -> set[str]:
        """What else may identify the student in a table of responses, case-folded."""
        keys = ("email", "username", "id_number", "sis_user_id", "sis_login_id")
        return {self.fields[key].casefold() for key in keys if self.fields.get(key)}


class Roster(msgspec.Struct):
    """The students in the order of the file, and what was chosen or left out."""

    students: list[Student]
    notes: list[str] = []


def read_roster(path: Path) -> Roster:
    """The students of a class list. Ids are text, and no two are the same."""
    table = read_table(path, _find_start)
    if len(table.rows) > MAX_VARIANTS:
        raise DataError(f"{path} has more than {MAX_VARIANTS:,} students. Split the list.")
    notes = list(table.notes)
    students = _under_headings(table, notes) if identity_columns(table.header) else _without_headings(table, notes)
    if not students:
        raise DataError(f"{path} lists no students. Put one on each row, under headings such as id and name.")
    _check(table, students)
    return Roster(list(students.values()), notes)


def _find_start(rows: Sequence[Row]) -> Start:
    header = best_row(rows[:_MAX_TITLE_ROWS], _known_headings)
    if header is not None:
        return Start(header, header + 1)
    # Without known headings, a few rows of words above a list of ids are a title or an unknown header.
    with_id = [any(_LOOKS_LIKE_ID.fullmatch(clean(cell)) for cell in row) for row in rows]
    first = with_id.index(True) if any(with_id) else 0
    if 0 < first <= 5 and all(with_id[first:]):
        titles = listed([quote(" ".join(row)) for row in rows[:first]])
        return Start(None, first, (f"Took {titles} as a heading, not as a student.",))
    return Start(None, 0)


def _known_headings(row: Row) -> int:
    # "AM" or "Student" beside an id is a student's initials, group or role.
    known = len(identity_columns(row))
    return known if known > 1 or not _LOOKS_LIKE_ID.fullmatch(clean(row[0])) else 0


def _under_headings(table: Table, notes: list[str]) -> dict[int, Student]:
    columns = identity_columns(table.header)
    canvas = "id" in columns and (
        "sis_login_id" in columns or ("section" in columns and table.header[0].casefold() in ("student", "lastname"))
    )
    if canvas:
        columns["canvas_id"] = columns.pop("id")
    students: dict[int, Student] = {}
    sources: dict[str, list[int]] = {}
    for at, (number, row) in enumerate(zip(table.row_numbers, table.rows, strict=True)):
        cells = {role: text for role, column in columns.items() if (text := clean(row[column]))}
        if canvas and not students and not cells.keys() & set(_ID_ORDER):
            continue  # the rows of posting policies and of points possible
        if canvas and _is_test_student(cells):
            notes.append(f"Left out Canvas's test student in row {number}.")
            continue
        source = next((role for role in _ID_ORDER if role in cells), None)
        if source and isinstance(row[columns[source]], StoredDate):
            raise table.error(at, columns[source], "is a date. Format the column as text and enter the ids again.")
        students[number] = _student(cells, source, canvas)
        sources.setdefault(f"column {quote(table.header[columns[source]])}" if source else "names", []).append(number)
    for source_name, rows in sources.items():
        if len(sources) > 1 or "id" not in columns or source_name == "names":
            notes.append(f"Took the ids{f' of {rows_named(rows)}' * (len(sources) > 1)} from the {source_name}.")
    return students


def _is_test_student(cells: dict[str, str]) -> bool:
    made_up_login = re.fullmatch("[0-9a-f]{40}", cells.get("sis_login_id", ""))
    return "sis_user_id" not in cells and bool(made_up_login or cells.get("name") in ("Student, Test", "Test Student"))


def _student(cells: dict[str, str], source: str | None, canvas: bool) -> Student:
    first, last = cells.get("first_name", ""), cells.get("last_name", "")
    name = cells.get("name", first)
    if last and (name == first or last not in name):
        name = f"{first or name} {last}".strip()
    fields = {role: cells[role] for role in _FIELDS if role in cells}
    if canvas:
        fields["canvas_student"] = cells.get("name", f"{last}, {first}")
    return Student(cells[source] if source else name, name, fields)


def _without_headings(table: Table, notes: list[str]) -> dict[int, Student]:
    students = {number: _guess(row) for number, row in zip(table.row_numbers, table.rows, strict=True)}
    if first := next(iter(students.values()), None):
        notes.append(f"The list has no known headings. The first id is {quote(first.id)}; head a column id to choose.")
    return students


def _guess(row: Row) -> Student:
    """The first cell with a digit or an @ is the id; failing that a lower-case login; failing that the name."""
    cells = [text for cell in row if (text := clean(cell))]
    if len(cells) == 1 and _LOOKS_LIKE_ID.fullmatch(cells[0].partition(" ")[0]):
        cells = cells[0].split(" ", 1)
    ids = [cell for cell in cells if _LOOKS_LIKE_ID.fullmatch(cell)]
    ids += [cell for cell in cells[:1] if cell.islower() and " " not in cell]
    name = " ".join(cell for cell in cells if cell not in ids)
    email = next((cell for cell in ids if "@" in cell[1:]), None)
    return Student(ids[0] if ids else name, name, {"email": email} if email else {})


def _check(table: Table, students: dict[int, Student]) -> None:
    seen: dict[str, int] = {}
    for number, student in students.items():
        place = f"{table.path}, row {number}"
        if not student.id:
            raise DataError(f"{place} has no id, e-mail or name. Give the student an id, or delete the row.")
        if len(longest := max(student.id, student.name, key=len)) > MAX_NAME_CHARACTERS:
            raise DataError(f"{place}: {quote(longest)} has more than {MAX_NAME_CHARACTERS} characters. Shorten it.")
        if _GARBLED.search(student.name):
            raise DataError(f"{place}: the name {quote(student.name)} is garbled. Save the list as CSV UTF-8 or .xlsx.")
        if _ROUNDED_ID.fullmatch(student.id):
            raise DataError(
                f"{place}: a spreadsheet has rounded the id to {quote(student.id)}. "
                "Export the list again, and use it without saving it from a spreadsheet."
            )
        if (earlier := seen.setdefault(student.id, number)) != number:
            raise DataError(
                f"{table.path}, rows {earlier} and {number} have the same id, {quote(student.id)}. "
                "Delete one row, or give each student their own id in a column headed id."
            )
