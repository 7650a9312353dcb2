import re
import unicodedata
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitsheet.errors import DataError
from fitsheet.output.names import file_stems
from fitsheet.tables.roster import Roster, Student, read_roster


def read(folder: Path, text: str, encoding: str = "utf-8") -> Roster:
    (folder / "class.csv").write_bytes(text.encode(encoding))
    return read_roster(folder / "class.csv")


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Zoë Lee\n012,Bo Ray\n",
        "NAME ; Student No.\n Zoe\u0308  Lee;007\n\nBo Ray;012\n",
        "Statistics 2026\nName,Spring class\n\nStudent ID,First name,Surname\n007,Zoë,Lee\n012,Bo,Ray\n",
        "Α.Μ.;Επώνυμο;Όνομα\n007;Lee;Zoë\n012;Ray;Bo\n",
        "Fornavn\tEfternavn\tID-nummer\nZoë\tLee\t007\nBo\tRay\t012\n",
        "Matrikel,Wer\n007,Zoë Lee\n012,Bo Ray\n",
        "007,Zoë Lee\n012,Bo Ray\n",
        "Zoë,Lee,007\nBo,Ray,012\n",
        "007 Zoë Lee\n012 Bo Ray\n",
        '"id" "name"\n"1" "007" "Zoë Lee"\n"2" "012" "Bo Ray"\n',
    ],
)
def test_plain_lists(tmp_path: Path, text: str) -> None:
    students = read(tmp_path, text).students
    assert [(student.id, student.name) for student in students] == [("007", "Zoë Lee"), ("012", "Bo Ray")]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("007\n012\n", ["007", "012"]),
        ("id\nNA\n", ["NA"]),
        ("Ann Lee\nBo van Ray\n", ["Ann Lee", "Bo van Ray"]),
        ("Lee, Ann\nLee, Bo\n", ["Lee Ann", "Lee Bo"]),
        ("alee,Ann Lee\nbray,Bo Ray\n", ["alee", "bray"]),
        ("s1,Ann,Student\ns2,Bo,Student\n", ["s1", "s2"]),
    ],
)
def test_bare_lists(tmp_path: Path, text: str, ids: list[str]) -> None:
    assert [student.id for student in read(tmp_path, text).students] == ids


def test_moodle_participants(tmp_path: Path) -> None:
    roster = read(tmp_path, "First name,Last name,Email address,Groups\nAnn,Lee,a@u.example,A;B\n", "utf-8-sig")
    assert roster.students == [Student("a@u.example", "Ann Lee", {"email": "a@u.example"})]
    assert msgspec.json.decode(msgspec.json.encode(roster), type=Roster) == roster


def test_a_late_student_without_an_id_number_changes_nobody_else(tmp_path: Path) -> None:
    text = "First name,Last name,ID number,Institution,Email address,Quiz: A (Real)\nAnn,Lee,007,,a@u.example,-\n"
    roster = read(tmp_path, text + "Bo,Ray,,,b@u.example,-\n")
    assert [student.id for student in roster.students] == ["007", "b@u.example"]
    assert 'Took the ids of row 3 from the column "Email address".' in roster.notes


def test_canvas_export(tmp_path: Path) -> None:
    roster = read(
        tmp_path,
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12),Current Score\n,,,,,Manual Posting,\n"
        '    Points Possible,,,,,10.00,(read only)\n"Lee, Ann",51,007,ann,A,9.00,90\n"Ray, Bo",52,,bo,A,,\n'
        f'"Student, Test",53,,{"a1" * 20},A,,\n',
    )
    fields = {"canvas_student": "Lee, Ann", "canvas_id": "51", "sis_user_id": "007", "sis_login_id": "ann"}
    assert roster.students[0] == Student("007", "Lee, Ann", {**fields, "section": "A"})
    assert roster.students[0].aliases == {"007", "ann"}
    assert [student.id for student in roster.students] == ["007", "bo"]


def test_canvas_export_with_two_name_columns(tmp_path: Path) -> None:
    (ann,) = read(tmp_path, "LastName,FirstName,ID,SIS Login ID,Section\nLee,Ann,51,ann,A\n").students
    assert (ann.id, ann.name, ann.fields["canvas_student"]) == ("ann", "Ann Lee", "Lee, Ann")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,Ann\n2,Bo\n1,Cy\n", 'rows 2 and 4 have the same id, "1"'),
        ("id,name\n1,ÌÁÑÉÁ\n", "garbled"),
        ("id,name\n1,Sψren\n", "garbled"),
        ("id,name\n", "lists no students"),
        ("id,name\n1.12E+12,Ann\n", "has rounded the id"),
        ("id,name,group\n1,Ann,A\n,,B\n", "row 3 has no id"),
        ("id,name\n1,Lee, Ann\n", "row 2 has 3 cells"),
    ],
)
def test_refusals(tmp_path: Path, text: str, message: str) -> None:
    with pytest.raises(DataError, match=message):
        read(tmp_path, text)


def test_ordinary_ids_stay_readable() -> None:
    ids = ["007", "s123", "ann.lee@u.example", "S124", "AB", "ΑΜ-17"]
    assert list(file_stems(ids).values()) == ids
    assert file_stems(["Ann Lee", "../x"]) == {"Ann Lee": "Ann_Lee", "../x": "x"}


def test_only_ids_that_collide_get_a_digest() -> None:
    stems = file_stems(["AB", "ab", "CD"])
    assert (stems["AB"][:3], stems["ab"], stems["CD"]) == ("AB+", "ab", "CD")


AWKWARD = ["", ".", "..", "../x", "CON", "nul.txt", "a/b", "a_b", "a.", "AB", "ab", "Ab", "ab+3", "é", "e\u0301"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.sets(st.text() | st.text("aA._+1", max_size=4)))
def test_file_stems_are_safe_and_distinct(ids: set[str]) -> None:
    ids |= {*AWKWARD, "a" * 300, "a" * 301, "𠀀" * 300}
    stems = file_stems(ids).values()
    assert len({unicodedata.normalize("NFD", stem).casefold() for stem in stems}) == len(ids)
    for stem in stems:
        assert re.fullmatch(r"\w[\w.@+-]*(?<!\.)", stem)
        assert len(stem.encode()) < 200
        assert stem.split(".")[0].upper() not in ("CON", "NUL")
