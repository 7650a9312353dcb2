import csv
from pathlib import Path

import openpyxl
import pytest

from fitsheet.errors import OutputError
from fitsheet.output.folder import OutputFolder
from fitsheet.tables.gradebooks import canvas_rows, moodle_rows
from fitsheet.tables.responses import read_responses
from fitsheet.tables.roster import Student
from fitsheet.tables.write import write_csv, write_workbook

IDS = ["007", "=1+1", "+45", "-3", "@me", "'=a", "'t Hart", "1e5", 'a"b,c;d', "Ζωή", "<r>&</r>", "_x0041_", "http://a"]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_ids_read_back(tmp_path: Path, name: str) -> None:
    rows = [["id", "name", "1a.r"], *([id, "", "-0,5"] for id in IDS)]
    if name.endswith("csv"):
        write_csv(tmp_path / name, rows)
    else:
        write_workbook(tmp_path / name, {"Responses": iter(rows)}, text_columns=True)
    responses = read_responses(tmp_path / name, ["1a.r"])
    assert [(row.id, row.answers["1a.r"]) for row in responses.rows] == [(id, "-0,5") for id in IDS]
    assert responses.notes == []


def test_csv_guards_text_and_leaves_numbers(tmp_path: Path) -> None:
    write_csv(tmp_path / "a.csv", [["=A1", " +1", -1.5, None, float("nan"), "a"]])
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=A1", "' +1", "-1.5", "", "", "a"]]


def test_workbook_layout(tmp_path: Path) -> None:
    write_workbook(tmp_path / "a.xlsx", {"One": [["id", "n"], ["=" + "a" * 29, 1.5]], "Two": []}, text_columns=True)
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    sheet = book["One"]
    assert book.sheetnames == ["One", "Two"]
    assert (sheet["A1"].font.bold, sheet.freeze_panes) == (True, "A2")
    assert (sheet["A2"].data_type, sheet["B2"].value) == ("s", 1.5)
    assert sheet.column_dimensions["A"].width > 30
    assert sheet.column_dimensions["B"].number_format == "@"


@pytest.mark.parametrize(("write", "content"), [(write_csv, [["a"]]), (write_workbook, {"One": [["a"]]})])
def test_a_place_that_cannot_be_written_is_named(tmp_path: Path, write, content) -> None:
    with pytest.raises(OutputError) as caught, OutputFolder(tmp_path) as folder:
        write(folder.staging / "no" / "a", content)
    assert str(caught.value).startswith(f"Cannot write {tmp_path / 'no' / 'a'}: ")


def test_moodle_uses_an_identity_that_everyone_has() -> None:
    ann, bo = Student("1", "Ann", {"email": "a@u.example", "username": "ann"}), Student("2", "Bo", {"username": "bo"})
    assert moodle_rows("Test", [(ann, 2 / 3)], 20) == [["Email address", "Test (out of 20)"], ["a@u.example", 0.67]]
    assert moodle_rows("Test", [(ann, 1), (bo, None)], 2) == [["Username", "Test (out of 2)"], ["ann", 1], ["bo", None]]
    assert moodle_rows("Test", [(Student("3"), 1)], 20) is None


def test_canvas_gets_its_own_columns_and_a_title_that_it_does_not_ignore() -> None:
    ann = Student("ann", "Lee, Ann", {"canvas_student": "Lee, Ann", "canvas_id": "51", "sis_login_id": "ann"})
    assert canvas_rows("Final score (2026)", [(ann, 7.5)], 20) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Final-score [2026]"],
        ["    Points Possible", "", "", "", "", 20],
        ["Lee, Ann", "51", "", "ann", "", 7.5],
    ]
    assert canvas_rows("Test", [(Student("3"), 1)], 20) is None
