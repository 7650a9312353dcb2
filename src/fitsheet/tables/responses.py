"""A class's answers: a plain table with a column for each box, or an export from Google or Microsoft Forms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from fitsheet.errors import DataError
from fitsheet.tables import forms
from fitsheet.tables.cells import (
    Row,
    StoredDate,
    StoredNumber,
    StoredThousands,
    clean,
    column_letter,
    listed,
    quote,
    rows_named,
)
from fitsheet.tables.header import Start, best_row
from fitsheet.tables.identity import identity_columns, role
from fitsheet.tables.read import Table, read_table

_BOX_ID = re.compile(r"(?<![0-9])[0-9]+[a-z]+\.[a-z0-9_]+")
_ID_ORDER = ("id", "variant", "id_number", "sis_user_id", "sis_login_id", "username", "email")
_ID_QUESTION = re.compile(r"\b(?:id|student (?:number|no)|matriculation|μητρ[ώω]ο|α\.?ε?\.?μ\b|studien)", re.IGNORECASE)
_VARIANT_QUESTION = re.compile(r"\b(?:variant|παραλλαγ)", re.IGNORECASE)
_MAX_TITLE_ROWS = 30


@dataclass(frozen=True)
class ResponseRow:
    """One student's answers as typed, for the boxes that have a column. `row` is the spreadsheet's row number."""

    id: str
    row: int
    answers: dict[str, str]
    email: str = ""
    # What the row's other identifying columns hold, the e-mail address included.
    other_ids: tuple[str, ...] = field(default=(), compare=False)
    # In a form, a later submission has a higher number.
    turn: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Responses:
    """The rows in the order of the file. `columns` gives each box's column letter."""

    rows: list[ResponseRow]
    columns: dict[str, str]
    is_form: bool
    notes: list[str]


def read_responses(path: Path, box_ids: Sequence[str]) -> Responses:
    """The answers to the given boxes. A plain table keeps repeated and blank ids; a form keeps last submissions."""
    boxes = {box.casefold(): box for box in box_ids}
    table = read_table(path, partial(_find_start, path, boxes))
    time = forms.time_column(table)
    extras = forms.quiz_columns(table.header)
    columns = _box_columns(table, boxes, extras)
    _refuse_other_exam(table, columns, extras)
    # Microsoft's own ID only counts the submissions.
    taken = {*columns.values(), *extras, *range(0 if time is None else time + 1)}
    identity = _identity(table, taken, time is not None)
    rows = [_response(table, at, columns, identity) for at in range(len(table.rows))]
    notes = [*table.notes, *_column_notes(table, box_ids, columns, {*taken, *identity.values()}, time is not None)]
    notes += _cell_notes(table, columns, next(iter(identity.values())))
    if time is not None:
        rows = _last_submissions(table, rows, time, identity, notes)
    return Responses(rows, {box: column_letter(at) for box, at in columns.items()}, time is not None, notes)


def _boxes_in(heading: str, boxes: dict[str, str]) -> list[str]:
    heading = clean(heading).casefold()
    # "1c.r squared" and "1c r-squared" are 1c.r_squared.
    whole = re.sub("[ ._-]+", "_", heading).replace("_", ".", 1)
    names = [name for name in (heading, whole) if name in boxes] or _BOX_ID.findall(heading)
    return [boxes[name] for name in dict.fromkeys(names) if name in boxes]


def _find_start(path: Path, boxes: dict[str, str], rows: Sequence[Row]) -> Start:
    def score(row: Row) -> int:
        return (found := sum(bool(_boxes_in(cell, boxes)) for cell in row)) and found + len(identity_columns(row))

    header = best_row(rows[:_MAX_TITLE_ROWS], score)
    if header is None:
        raise DataError(
            f"{path} has no column for any box of this exam; it starts with {quote(' '.join(rows[0]))}. "
            f"Head the columns, or title the form's questions, with the box ids: {listed(list(boxes.values()), 4)}."
        )
    return Start(header, header + 1)


def _box_columns(table: Table, boxes: dict[str, str], extras: set[int]) -> dict[str, int]:
    """A title that mentions several boxes belongs to the one that has no other column."""
    mentions = {at: _boxes_in(heading, boxes) for at, heading in enumerate(table.header) if at not in extras}
    columns: dict[str, int] = {}
    for at in sorted((at for at in mentions if mentions[at]), key=lambda at: len(mentions[at])):
        free = [box for box in mentions[at] if box not in columns]
        if len(free) > 1:
            raise DataError(f"{table.path}, column {column_letter(at)} names {listed(free)}. Keep one box id in it.")
        if not free:
            box = mentions[at][0]
            raise DataError(
                f"{table.path}, columns {column_letter(columns[box])} and {column_letter(at)} both name the box {box}. "
                "Rename or delete one."
            )
        columns[free[0]] = at
    return {box: columns[box] for box in boxes.values() if box in columns}


def _refuse_other_exam(table: Table, columns: dict[str, int], extras: set[int]) -> None:
    """Two exams often share their first boxes. A few strange ids are typing errors, which get a note."""
    others = set(range(len(table.header))) - extras - set(columns.values())
    strange = [found[0] for at in sorted(others) if (found := _BOX_ID.search(table.header[at][:1000].casefold()))]
    if len(strange) > max(1, len(columns) / 3):
        raise DataError(
            f"{table.path} seems to belong to another exam: this one has no box {listed(strange, 4)}. "
            "Name the folder of the exam that was sat, or delete those columns."
        )


def _identity(table: Table, taken: set[int], is_form: bool) -> dict[str, int]:
    """The columns that identify a student, the best first."""
    header = tuple("" if at in taken else heading for at, heading in enumerate(table.header))
    found = identity_columns(header)
    if is_form or not found.keys() & set(_ID_ORDER):
        for kind, question in (("variant", _VARIANT_QUESTION), ("id_number", _ID_QUESTION)):
            for at, heading in enumerate(header):
                if at not in found.values() and question.search(heading):
                    found.setdefault(kind, at)
    if is_form and "email" not in found and "username" in found:
        found["email"] = found.pop("username")
    if identity := {kind: found[kind] for kind in _ID_ORDER if kind in found}:
        return identity
    fix = "Add a question that asks for the student id or the variant" if is_form else "Head that column id"
    raise DataError(f"{table.path} has no column that says whose answers a row holds. {fix}.")


def _response(table: Table, at: int, columns: dict[str, int], identity: dict[str, int]) -> ResponseRow:
    row = table.rows[at]
    names = {kind: text for kind, column in identity.items() if (text := clean(row[column])) not in ("", "anonymous")}
    answers = {box: _as_typed(row[column]) for box, column in columns.items()}
    id, *others = names.values() or [""]
    return ResponseRow(id, table.row_numbers[at], answers, names.get("email", ""), tuple(others))


def _as_typed(cell: str) -> str:
    # With its mark back, 1234 has both the readings that it had before the spreadsheet chose one.
    return f"{int(cell):,}" if isinstance(cell, StoredThousands) else cell.strip()


def _column_notes(
    table: Table, box_ids: Sequence[str], columns: dict[str, int], used: set[int], is_form: bool
) -> list[str]:
    notes = []
    if missing := [box for box in box_ids if box not in columns]:
        notes.append(f"{table.path.name} has no column for {listed(missing, 20)}.")
    ignored = [
        quote(table.name(at))
        for at, heading in enumerate(table.header)
        if at not in used and not role(heading) and any(table.column(at))
        if not (is_form and re.fullmatch("(total )?(score|points)|last modified time", heading.casefold()))
    ]
    if ignored:
        notes.append(f"Ignored the columns that name no box: {listed(ignored)}.")
    return notes


def _cell_notes(table: Table, columns: dict[str, int], id_column: int) -> list[str]:
    def places(kind: type[str], among: Sequence[int], below: float | None = None) -> list[str]:
        return [
            f"{column_letter(at)}{number}"
            for number, row in zip(table.row_numbers, table.rows, strict=True)
            for at in among
            if isinstance(row[at], kind) and (below is None or abs(float(row[at])) < below)
        ]

    notes = []
    if dates := places(StoredDate, [id_column, *columns.values()]):
        notes.append(f"The spreadsheet made a date or a time of {listed(dates)}. Format as text and type it again.")
    if grouped := places(StoredThousands, list(columns.values()), below=1000):
        notes.append(f"The spreadsheet may have taken the decimal mark out of {listed(grouped)}: check what was typed.")
    if any(isinstance(cell, StoredNumber) and cell[0] != "0" for cell in table.column(id_column)):
        notes.append("The ids are stored as numbers, so any leading zeros are lost.")
    return notes


def _last_submissions(
    table: Table, rows: list[ResponseRow], time: int, identity: dict[str, int], notes: list[str]
) -> list[ResponseRow]:
    """Rows are one student's only if all that identifies them agrees, so a mistyped id cannot erase a classmate."""
    students: dict[object, list[ResponseRow]] = {}
    for turn, at in enumerate(forms.in_order_of_time(table.column(time))):
        who = tuple(clean(table.rows[at][column]).casefold() for column in identity.values())
        students.setdefault(who if rows[at].id else at, []).append(replace(rows[at], turn=turn))
    source = quote(table.name(next(iter(identity.values()))))
    notes.append(f"Read a form's export, with the students identified by {source}. The last submission counts.")
    for *earlier, last in students.values():
        if earlier:
            dropped = rows_named([row.row for row in earlier])
            notes.append(f"{quote(last.id)} submitted more than once: the last, row {last.row}, counts, not {dropped}.")
    return sorted((submissions[-1] for submissions in students.values()), key=lambda row: row.row)
