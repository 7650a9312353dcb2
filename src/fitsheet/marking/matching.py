"""Whose paper each row of responses is. An id may be typed loosely, but nothing is settled by a guess."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from fitsheet.marking.key import Key
from fitsheet.tables.cells import clean, listed, quote, rows_named
from fitsheet.tables.responses import ResponseRow, Responses

_RESIT = re.compile(r"(.+?) ?\( ?r ?([0-9]{1,6}) ?\)", re.IGNORECASE)
# A number as a sheet prints it, or as a spreadsheet leaves it.
_NUMBER = re.compile(r"(?:(?:variant|παραλλαγ[ήη]):? ?|[#'])?([0-9]+)(?:[.,]0)?")


class Directory:
    """Finds variants by what people type for them."""

    def __init__(self, key: Key) -> None:
        self.ids, self.resits = dict.fromkeys(variant.id for variant in key.variants), key.resits
        aliases = {student.id: student.aliases for student in key.students}
        self._folded: dict[str, set[str]] = defaultdict(set)
        self._numbers: dict[str, set[str]] = defaultdict(set)
        for id in self.ids:
            for name in {id.casefold(), *aliases.get(id, ())}:
                self._folded[name].add(id)
                if name.isdigit():
                    self._numbers[name.lstrip("0")].add(id)

    def find(self, typed: str) -> set[str]:
        """The variants that fit best. The mark of a resit must be the key's, or the paper was another one."""
        typed = clean(typed)
        if not (found := self._find(typed)) and (resit := _RESIT.fullmatch(typed[:2000])):
            return {id for id in self._find(resit[1]) if self.resits.get(id) == int(resit[2])}
        return found

    def _find(self, typed: str) -> set[str]:
        if typed in self.ids:
            return {typed}
        if found := self._folded.get(typed.casefold()):
            return found
        number = _NUMBER.fullmatch(typed.casefold())
        return self._numbers.get(number[1].lstrip("0"), set()) if number else set()


@dataclass(frozen=True)
class UnmarkedRow:
    """A row with answers that could not be given to one student. `id` is as typed."""

    row: int
    id: str
    reason: str


@dataclass
class Matching:
    # By variant id.
    rows: dict[str, ResponseRow] = field(default_factory=dict)
    unmarked: list[UnmarkedRow] = field(default_factory=list)
    # The variants whose rows contradict each other.
    disputed: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def match_rows(directory: Directory, responses: Responses) -> Matching:
    """In a plain table a row without answers is an absent student's. In a form it is a paper that was handed in."""
    matching = Matching()
    claims: dict[str, list[ResponseRow]] = defaultdict(list)
    strays = []
    for row in responses.rows:
        id, problem = _owner(directory, row)
        answered = any(row.answers.values())
        if id is None and answered:
            matching.unmarked.append(UnmarkedRow(row.row, row.id, problem))
        elif id is None:
            strays.append(row.row)
        elif answered or responses.is_form:
            claims[id].append(row)
            if problem:
                matching.notes.append(f"Row {row.row}: {problem}")
    if strays:
        matching.notes.append(f"Left out {rows_named(strays)}, with no answers and no id of this exam.")
    for id, rows in claims.items():
        _settle(matching, id, rows, responses.is_form)
    matching.unmarked.sort(key=lambda row: row.row)
    return matching


def _owner(directory: Directory, row: ResponseRow) -> tuple[str | None, str]:
    """The variant on which all that identifies the row agrees, and what the instructor should know."""
    names = (row.id, *row.other_ids)
    found = [directory.find(name) for name in names]
    if not row.id:
        return None, "it has no id."
    if not found[0] and _RESIT.fullmatch(row.id[:2000]):
        return None, f"{quote(row.id)} is no resit of this key. Mark it with the key in before-resit-N."
    if not any(found):
        return None, f"{quote(row.id)} is no id of this exam."
    agreed = set.intersection(*filter(None, found))
    if len(agreed) != 1:
        candidates = listed([quote(id) for id in sorted(agreed or set.union(*found))])
        return None, f"{' with '.join(map(quote, names))} fits more than one student: {candidates}."
    (id,) = agreed
    if not found[0]:
        return id, f"{quote(row.id)} is no id of this exam, but another column shows that this is {quote(id)}."
    if id in directory.resits and not _RESIT.fullmatch(row.id):
        paper = f"the resit paper R{directory.resits[id]}"
        return id, f"{quote(id)} is marked on {paper}. For an earlier sitting, use the key in before-resit-N."
    return id, ""


def _settle(matching: Matching, id: str, rows: list[ResponseRow], is_form: bool) -> None:
    last, numbers = max(rows, key=lambda row: row.turn), rows_named([row.row for row in rows])
    one_sender = is_form and len({(row.email or " ".join(row.other_ids)).casefold() for row in rows}) == 1
    if not one_sender and any(row.answers != last.answers for row in rows):
        matching.disputed.add(id)
        reason = f"{quote(id)} has different answers in {numbers}. Correct an id, or keep one row."
        matching.unmarked += [UnmarkedRow(row.row, row.id, reason) for row in rows]
        return
    matching.rows[id] = last
    if len(rows) > 1 and one_sender:
        matching.notes.append(f"{quote(id)} submitted more than once, in {numbers}: the last, row {last.row}, counts.")
    elif len(rows) > 1:
        matching.notes.append(f"{quote(id)} has the same answers in {numbers}, which count once.")
