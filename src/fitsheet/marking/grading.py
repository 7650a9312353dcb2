"""Marks a class: matches the rows to the papers, applies the adjustments, and says what needs a look."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fitsheet.errors import DataError
from fitsheet.limits import MAX_MAGNITUDE
from fitsheet.marking.adjustments import Adjustments, read_adjustments
from fitsheet.marking.items import Items, find_items
from fitsheet.marking.key import Key
from fitsheet.marking.lookalikes import AnswerTable, Lookalike
from fitsheet.marking.marks import Mark
from fitsheet.marking.matching import Directory, Matching, UnmarkedRow, match_rows
from fitsheet.marking.scores import StudentResult, score_papers
from fitsheet.marking.statistics import CommonMistake, PartStatistics, common_mistakes, part_statistics
from fitsheet.marking.verdicts import mark_papers
from fitsheet.tables.cells import listed, quote
from fitsheet.tables.responses import Responses, read_responses

# No real class is this weak: with so many papers and numbers, a smaller share of them right means other papers.
_ENOUGH_PAPERS, _ENOUGH_NUMBERS, _TOO_FEW_RIGHT = 8, 40, 0.05
_MOST_LISTED = 20


@dataclass(frozen=True)
class Unreadable:
    """An answer that could not be read, and its cell in the response file."""

    student: str
    box: str
    row: int
    column: str
    typed: str


@dataclass(frozen=True, kw_only=True)
class ClassResult:
    """Each variant of the key is in one of `students`, `missing` and `disputed`, in the key's order."""

    students: list[StudentResult]
    missing: list[str]
    # Students whose rows contradict each other. Those rows are among the unmarked.
    disputed: list[str]
    unmarked: list[UnmarkedRow]
    unreadable: list[Unreadable]
    parts: list[PartStatistics]
    mistakes: list[CommonMistake]
    lookalikes: list[Lookalike]
    notes: list[str]


def damaged_key(problem: str) -> DataError:
    return DataError(f"The key is damaged: {problem}. Restore key.json, or build the same exam file again.")


def checked_items(key: Key) -> Items:
    """The key's items, once it is known to hold what the types alone do not promise."""
    if not key.variants or len({variant.id for variant in key.variants}) < len(key.variants):
        raise damaged_key("it has no variants, or two with one id")
    for variant in key.variants:
        boxes = list(variant.boxes())
        if not boxes or any(box.points > MAX_MAGNITUDE or 0 < box.points < 1 / MAX_MAGNITUDE for box in boxes):
            raise damaged_key(f"the variant {quote(variant.id)} has no boxes, or impossible points")
    return find_items(key)


def mark_class(key: Key, items: Items, path: Path, adjustments_path: Path | None, force: bool) -> ClassResult:
    directory = Directory(key)
    adjustments = read_adjustments(adjustments_path, key, items, directory) if adjustments_path else Adjustments()
    responses = read_responses(path, key.box_ids())
    matching = match_rows(directory, responses)
    # A mark by hand shows that a student without a row did sit the exam.
    present = matching.rows.keys() | (adjustments.marks.keys() - matching.disputed)
    if not matching.rows and not matching.disputed and (matching.unmarked or not present):
        raise _nobody(path, key, matching)
    sat = [variant for variant in key.variants if variant.id in present]
    answers = {id: row.answers for id, row in matching.rows.items()}
    with np.errstate(all="ignore"):
        marked = mark_papers(key, [(variant, answers.get(variant.id, {})) for variant in sat])
        papers = {variant.id: marks for variant, marks in zip(sat, marked, strict=True)}
        lookalikes = _compare_with_others(path, AnswerTable(key, items), papers, force)
    students = score_papers(key, ((v, papers[v.id], items.of_boxes[v.id]) for v in sat), adjustments)
    missing = [id for id in directory.ids if id not in present and id not in matching.disputed]
    unreadable = _unreadable(students, matching, responses)
    notes = [*responses.notes, *matching.notes, *adjustments.notes, *_stray_answers(students, matching)]
    return ClassResult(
        students=students,
        missing=missing,
        disputed=[id for id in directory.ids if id in matching.disputed],
        unmarked=matching.unmarked,
        unreadable=unreadable,
        parts=part_statistics(items.all, students),
        mistakes=common_mistakes(students),
        lookalikes=lookalikes,
        notes=notes + _findings(missing, unreadable, lookalikes),
    )


def _nobody(path: Path, key: Key, matching: Matching) -> DataError:
    if not matching.unmarked:
        return DataError(f"{path} holds no answers. Fill it in and save it, or name another file.")
    first = matching.unmarked[0]
    return DataError(
        f"No row of {path} can be marked, so it may belong to another exam. Row {first.row}: {first.reason} "
        f"The ids of this exam are {listed([quote(variant.id) for variant in key.variants], 3)}."
    )


def _compare_with_others(
    path: Path, table: AnswerTable, papers: Mapping[str, Sequence[Mark]], force: bool
) -> list[Lookalike]:
    """Also refuses answers to papers that this key does not hold, such as those of another seed."""
    lookalikes, right = table.lookalikes(papers), table.recognised(papers)
    enough = len(papers) >= _ENOUGH_PAPERS and len(right) >= _ENOUGH_NUMBERS
    if enough and not force and sum(right) < _TOO_FEW_RIGHT * len(right) and 2 * len(lookalikes) < len(papers):
        raise DataError(
            f"{path} seems to belong to another exam or another seed: of the {len(right):,} numbers that differ from "
            f"paper to paper, {sum(right):,} are right. Name the folder of the exam that was sat, or add --force."
        )
    return lookalikes


def _unreadable(students: Sequence[StudentResult], matching: Matching, responses: Responses) -> list[Unreadable]:
    """Those that still cost marks."""
    found = [
        Unreadable(student.id, box.id, matching.rows[student.id].row, responses.columns[box.id], box.typed)
        for student in students
        for box in student.boxes
        if box.verdict == "unreadable" and not box.adjustment
    ]
    return sorted(found, key=lambda answer: answer.row)


def _stray_answers(students: Sequence[StudentResult], matching: Matching) -> list[str]:
    notes = []
    for student in students:
        if row := matching.rows.get(student.id):
            own = {box.id for box in student.boxes}
            if stray := [box for box, typed in row.answers.items() if typed and box not in own]:
                notes.append(f"Row {row.row}: the paper of {quote(student.id)} has no box {listed(stray)} to mark.")
    return notes


def _findings(missing: list[str], unreadable: list[Unreadable], lookalikes: list[Lookalike]) -> list[str]:
    notes = [
        f"Row {answer.row}, column {answer.column} ({quote(answer.student)}, {answer.box}): "
        f"{quote(answer.typed)} is unreadable and earns nothing."
        for answer in unreadable[:_MOST_LISTED]
    ]
    if len(unreadable) > _MOST_LISTED:
        notes.append(f"{len(unreadable):,} answers are unreadable in all. problems.csv lists them.")
    if missing:
        notes.append(f"Missing, with no answers and no grade: {listed(list(map(quote, missing)), _MOST_LISTED)}.")
    if lookalikes:
        whose = listed([quote(lookalike.student) for lookalike in lookalikes])
        notes.append(f"Answers of {whose} fit another variant and not their own. See the report, and check the ids.")
    return notes
