from pathlib import Path

import pytest

from fitsheet.errors import DataError
from fitsheet.tables.responses import ResponseRow, Responses, read_responses

BOXES = ["1b.e1", "1b.e10", "11b.e1"]


def read(folder: Path, text: str) -> Responses:
    (folder / "answers.csv").write_bytes(text.encode())
    return read_responses(folder / "answers.csv", BOXES)


def test_a_plain_table_keeps_repeated_and_blank_ids(tmp_path: Path) -> None:
    responses = read(tmp_path, "Marks for 1b.e1\n\nID;name;1B.E10;1b.e1;seat\n001;Ann;0,5;NA;4\n001;;;\n\n;Bo;1\n")
    assert responses.rows == [
        ResponseRow("001", 4, {"1b.e1": "NA", "1b.e10": "0,5"}),
        ResponseRow("001", 5, {"1b.e1": "", "1b.e10": ""}),
        ResponseRow("", 7, {"1b.e1": "", "1b.e10": "1"}),
    ]
    assert (responses.columns, responses.is_form) == ({"1b.e1": "D", "1b.e10": "C"}, False)
    assert responses.notes == ["answers.csv has no column for 11b.e1.", 'Ignored the columns that name no box: "seat".']


def test_google_quiz(tmp_path: Path) -> None:
    responses = read(
        tmp_path,
        "Timestamp,Username,Total score,Your student ID,Your student ID [Score],"
        "Residual [1b.e1],Residual [1b.e1] [Score],Residual [1b.e1] [Feedback],From 1b.e1 find 1b.e10.\n"
        "2026/02/16 1:05:00 PM GMT+2,a@u.example,0 / 2,007,-- / 0,2,0 / 1,,3\n"
        "2026/02/16 11:00:00 AM GMT+2,a@u.example,0 / 2,007,-- / 0,1,0 / 1,,1\n"
        "2026/02/16 2:00:00 PM GMT+2,b@u.example,0 / 2,007,-- / 0,4,0 / 1,,5\n",
    )
    assert responses.is_form
    assert responses.rows == [
        ResponseRow("007", 2, {"1b.e1": "2", "1b.e10": "3"}, "a@u.example"),
        ResponseRow("007", 4, {"1b.e1": "4", "1b.e10": "5"}, "b@u.example"),
    ]
    assert '"007" submitted more than once: the last, row 2, counts, not row 3.' in responses.notes


@pytest.mark.parametrize(
    ("times", "last"),
    [
        (("2/16/2026 7:37:57", "2/9/2026 17:00:00"), "1"),
        (("16/2/2026 7:37:57", "1/3/2026 7:00:00"), "2"),
        (("16.02.2026 10.00.00", "16.02.2026 09.00.00"), "1"),
        (("2/3/2026 7:00:00", "3/2/2026 7:00:00"), "2"),
    ],
)
def test_the_last_submission_goes_by_time_or_else_by_row(tmp_path: Path, times: tuple[str, str], last: str) -> None:
    text = f"Zeitstempel,Email Address,1b.e1\n{times[0]},a@u.example,1\n{times[1]},A@u.example,2\n"
    assert [row.answers["1b.e1"] for row in read(tmp_path, text).rows] == [last]


@pytest.mark.parametrize(("question", "ids"), [("Which variant?", ["004", ""]), ("Comments", ["a@u.example", ""])])
def test_microsoft_forms_own_id_is_not_the_students(tmp_path: Path, question: str, ids: list[str]) -> None:
    responses = read(
        tmp_path,
        f"ID,Start time,Completion time,Email,Name,Total points,{question},Points - {question},"
        "11b.e1 Residual,Points - 11b.e1 Residual,Feedback - 11b.e1 Residual\n"
        "1,2/16/26 7:00:00,2/16/26 8:00:00,a@u.example,Ann,0,004,,0.5,0,\n"
        "2,2/16/26 7:00:00,2/16/26 8:00:00,anonymous,,0,,,0.6,0,\n",
    )
    assert [row.id for row in responses.rows] == ids
    assert responses.columns == {"11b.e1": "I"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,slope\n1,2\n", "no column for any box"),
        ("who,1b.e1\n1,2\n", "Head that column id"),
        ("Timestamp,1b.e1\n2/16/2026 7:37:57,2\n", "Add a question"),
        ("id,1b.e1,1b.e1\n1,2,3\n", "columns B and C both name the box 1b.e1"),
        ("id,1b.e1 and 1b.e10\n1,2\n", "Keep one box id"),
        ("id,1b.e1\n1,0,5\n", "row 2 has 3 cells"),
    ],
)
def test_refusals(tmp_path: Path, text: str, message: str) -> None:
    with pytest.raises(DataError, match=message):
        read(tmp_path, text)
