"""`fitsheet grade`, through the command. Right answers are read from key.json; points are counted by hand."""

import csv
import json
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

import openpyxl
import pytest
from click.testing import CliRunner, Result
from pypdf import PdfReader

from fitsheet.batch.grade import grade_class
from fitsheet.cli import main

MODEL = """
[exercise.model]
type = "linear"
x = { from = 120, to = 190, step = 5 }
beta0 = { between = [5, 15] }
beta1 = { between = [0.05, 0.30] }
sigma = { between = [0.8, 2.5] }
"""
HEAD = 'title = "Midterm"\nseed = 1\n[[exercise]]\nstory = "A process."\n'
# 7 boxes of 1 point: 1a.b1, 1a.b0, 1b.r_squared, 1c.s_squared, 1d.critical, 1d.low and 1d.high.
EXAM = HEAD + 'n = { between = [8, 12] }\nask = ["fit", "r-squared", "error-variance", "slope-interval"]' + MODEL
# By hand: Sxx = 10, Sxy = 6 and Syy = 6, so b1 = 0.6, b0 = 2.2 and r² = 0.6.
FIXED = (
    HEAD + "data = { x = [1, 2, 3, 4, 5], y = [2, 4, 5, 4, 5] }\n"
    'ask = [{ question = "fit", points = 0.2 }, { question = "r-squared", points = 0.1 }]'
)
ROSTER = [
    ["id", "name", "email"],
    ["007", "Ann <b>&</b> Co", "ann@u.example"],
    ["S1", "=1+1", "bo@u.example"],
    ["ab", "Χλόη", "chloe@u.example"],
    ["AB", "Søren", "soren@u.example"],
]
Answers = dict[str, str]


def run(*arguments: object) -> Result:
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def write_rows(path: Path, rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def page_text(path: Path) -> str:
    pieces: list[str] = []
    parser = HTMLParser()
    parser.handle_data = pieces.append  # type: ignore[method-assign, assignment]
    parser.feed(path.read_text(encoding="utf-8"))
    return " ".join(" ".join(pieces).split())


class Sitting:
    """A built exam, and its right answers by variant."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.results = folder, folder / "results"
        self.key = json.loads((folder / "key.json").read_bytes())
        self.boxes = {
            variant["id"]: {b["id"]: b for e in variant["exercises"] for part in e["parts"] for b in part["boxes"]}
            for variant in self.key["variants"]
        }
        self.right = {id: {name: str(b["value"]) for name, b in boxes.items()} for id, boxes in self.boxes.items()}
        self.columns = list(dict.fromkeys(name for boxes in self.boxes.values() for name in boxes))

    @classmethod
    def build(cls, folder: Path, exam: str, *options: object, roster: Sequence[Sequence[str]] = ()) -> "Sitting":
        (folder / "exam.toml").write_text(exam, encoding="utf-8")
        options += ("--roster", write_rows(folder / "roster.csv", roster)) if roster else ()
        result = run("build", folder / "exam.toml", "--format", "html", "--out", folder / "out", "-j", 1, *options)
        assert result.exit_code == 0, result.output
        return cls(folder / "out")

    def copy(self, folder: Path) -> "Sitting":
        for name in ("key.json", "responses.xlsx"):
            shutil.copy(self.folder / name, folder)
        return Sitting(folder)

    def cells(self, answers: Answers) -> list[str]:
        return [answers.get(name, "") for name in self.columns]

    def table(self, rows: Iterable[tuple[str, Answers]]) -> Path:
        body = ([id, *self.cells(answers)] for id, answers in rows)
        return write_rows(self.folder / "answers.csv", [["id", *self.columns], *body])

    def grade(self, rows: Iterable[tuple[str, Answers]], *options: object) -> Result:
        return run("grade", self.folder, self.table(rows), "--json", *options)

    def adjust(self, text: str) -> None:
        (self.folder / "adjustments.toml").write_text(text, encoding="utf-8")

    def snapshot(self) -> dict[Path, bytes]:
        files = (path for path in self.results.rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files if ".fitsheet-" not in str(path)}


def points(result: Result) -> dict[str, float]:
    return {student["id"]: student["points"] for student in json.loads(result.stdout)["students"]}


@pytest.fixture(scope="module")
def built(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Sitting]:
    return {
        "named": Sitting.build(tmp_path_factory.mktemp("named"), EXAM, roster=ROSTER),
        "numbered": Sitting.build(tmp_path_factory.mktemp("numbered"), EXAM, "-n", 60),
    }


@pytest.fixture
def named(built: dict[str, Sitting], tmp_path: Path) -> Sitting:
    return built["named"].copy(tmp_path)


@pytest.fixture
def numbered(built: dict[str, Sitting], tmp_path: Path) -> Sitting:
    return built["numbered"].copy(tmp_path)


def test_verdicts_and_points_of_an_exam_worked_by_hand(tmp_path: Path) -> None:
    exam = Sitting.build(tmp_path, FIXED, "-n", 4)
    rows = [
        ("001", {"1a.b1": "0,6", "1a.b0": "2.2", "1b.r_squared": "60 %"}),
        ("002", {"1a.b1": "0.7", "1a.b0": "1.9"}),  # 4 − 0.7 · 3
        ("003", {"1a.b1": "a lot", "1a.b0": "5.8", "1b.r_squared": "1e999999999"}),  # 4 + 0.6 · 3
    ]
    result = exam.grade(rows)
    students = json.loads(result.stdout)["students"]
    assert result.exit_code == 0
    assert [[box["verdict"] for box in student["boxes"]] for student in students] == [
        ["correct", "correct", "correct"],
        ["wrong", "follow-through", "blank"],
        ["unreadable", "mistake", "unreadable"],
    ]
    assert [(student["points"], student["max_points"]) for student in students] == [(0.3, 0.3), (0.1, 0.3), (0, 0.3)]
    assert "Row 4, column B" in result.stderr
    assert [(row["row"], row["column"]) for row in read_rows(exam.results / "problems.csv")] == [("4", "B"), ("4", "D")]
    book = read_rows(exam.results / "gradebook.csv")
    assert [(row["status"], row["points"], row["1a"], row["1a.b0"]) for row in book] == [
        ("marked", "0.3", "0.2", "0.1"),
        ("marked", "0.1", "0.1", "0.1"),
        ("marked", "0", "0", "0"),
        ("missing", "", "", ""),
    ]
    sheet = page_text(exam.results / "feedback" / "003.html")
    assert "a lot 0.6 Unreadable 0 / 0.1" in sheet
    assert exam.key["feedback"]["intercept-sign"] in sheet
    assert exam.key["feedback"]["intercept-sign"] in page_text(exam.results / "report.html")


@pytest.mark.parametrize(
    ("typed", "id"),
    [("7", "007"), ("7.0", "007"), ("Variant 07", "007"), (" s1 ", "S1"), ("BO@u.example", "S1"), ("AB", "AB")],
)
def test_ids_as_people_type_them(named: Sitting, typed: str, id: str) -> None:
    result = named.grade([(typed, named.right[id])])
    assert (result.exit_code, points(result)) == (0, {id: 7})


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("Ab", "more than one student"), ("008", "no id of this exam"), ("", "has no id"), ("S1 (R1)", "no resit")],
)
def test_a_row_of_nobody_is_reported_and_the_rest_are_marked(named: Sitting, typed: str, reason: str) -> None:
    result = named.grade([(typed, named.right["ab"]), ("007", named.right["007"])])
    assert (result.exit_code, points(result)) == (1, {"007": 7})
    assert "Row 2 is not marked" in result.stderr
    assert reason in result.stderr
    assert [row["status"] for row in read_rows(named.results / "gradebook.csv")] == ["marked", *["missing"] * 3]


def test_box_ids_with_spaces_for_punctuation(named: Sitting) -> None:
    rows = [["ID", *(box.upper().replace("_", " ") for box in named.columns)], ["7", *named.right["007"].values()]]
    assert points(run("grade", named.folder, write_rows(named.folder / "a.csv", rows), "--json")) == {"007": 7}


def test_repeated_ids(named: Sitting) -> None:
    right = named.right
    rows = [("007", right["007"]), ("7", right["007"]), ("S1", right["S1"]), ("S1", {}), ("AB", {})]
    result = named.grade(rows)
    assert (result.exit_code, points(result)) == (0, {"007": 7, "S1": 7})
    assert "same answers in rows 2, 3" in result.stderr
    result = named.grade([*rows, ("ab", right["ab"]), ("ab", {"1a.b1": "1"})])
    assert (result.exit_code, points(result)) == (1, {"007": 7, "S1": 7})
    assert [row["row"] for row in json.loads(result.stdout)["unmarked"]] == [7, 8]
    book = read_rows(named.results / "gradebook.csv")
    assert [(row["status"], row["points"]) for row in book[2:]] == [("disputed", ""), ("missing", "")]


def test_a_resit_and_adjustments_survive_a_rebuild(tmp_path: Path) -> None:
    first = Sitting.build(tmp_path, EXAM, roster=ROSTER)
    first.adjust('void = ["1d"]')
    assert points(first.grade([("007", first.right["007"])])) == {"007": 4}
    results = first.snapshot()
    exam = Sitting.build(tmp_path, EXAM, "--resit", "S1", roster=ROSTER)
    assert exam.snapshot() == results
    assert points(exam.grade([("s1 (R1)", exam.right["S1"])])) == {"S1": 4}
    assert "resit paper R1" in exam.grade([("S1", exam.right["S1"])]).stderr


def test_the_filled_in_workbook_and_text_that_stays_text(named: Sitting) -> None:
    path = named.folder / "responses.xlsx"
    assert "holds no answers" in run("grade", named.folder, path).stderr
    book = openpyxl.load_workbook(path)
    typed = {2: named.cells(named.right["007"]), 3: ["<script>x</script>", "@SUM(A1)", "$x$ *y* {{z}}"]}
    for row, cells in typed.items():
        for column, cell in enumerate(cells, 3):
            book["responses"].cell(row, column, cell)
    book.save(path)
    result = run("grade", named.folder / "key.json", path, "--json")
    assert (result.exit_code, points(result)) == (0, {"007": 7, "S1": 0})
    assert json.loads(result.stdout)["missing"] == ["ab", "AB"]
    sheet = openpyxl.load_workbook(named.results / "gradebook.xlsx")["gradebook"]
    assert [[cell.value for cell in row[:4]] for row in sheet["2:4"]] == [
        ["007", "Ann <b>&</b> Co", "marked", 7],
        ["S1", "=1+1", "marked", 0],
        ["ab", "Χλόη", "missing", None],
    ]
    assert sheet["B3"].data_type == "s"
    assert read_rows(named.results / "gradebook.csv")[1]["name"] == "'=1+1"
    assert read_rows(named.results / "problems.csv")[1]["typed"] == "'@SUM(A1)"
    pages = " ".join(map(page_text, (named.results / "feedback").iterdir()))
    assert all(text in pages for text in ("Ann <b>&</b> Co", *typed[3]))
    assert [list(row.values()) for row in read_rows(named.results / "gradebook-moodle.csv")] == [
        ["ann@u.example", "7.0"],
        ["bo@u.example", "0.0"],
        ["chloe@u.example", ""],
        ["soren@u.example", ""],
    ]


def test_google_forms(named: Sitting) -> None:
    def row(time: str, email: str, id: str, answers: Answers) -> list[str]:
        return [f"2/16/2026 {time}", email, id, *named.cells(answers)]

    rows = [
        ["Timestamp", "Email Address", "Your student ID", *(f"Answer to {box}" for box in named.columns)],
        row("9:30:00", "ann@u.example", "7", named.right["007"]),
        row("9:10:00", "ann@u.example", "007", {"1a.b1": "5"}),
        row("9:20:00", "bo@u.example", "SI", named.right["S1"]),
        row("9:40:00", "chloe@u.example", "007", named.right["ab"]),
    ]
    result = run("grade", named.folder, write_rows(named.folder / "form.csv", rows), "--json")
    assert (result.exit_code, points(result)) == (1, {"007": 7, "S1": 7})
    assert "the last, row 2, counts" in result.stderr
    assert 'Row 5 is not marked: "007" with "chloe@u.example" fits more than one' in result.stderr


def test_microsoft_forms(numbered: Sitting) -> None:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.append(["ID", "Start time", "Completion time", "Email", "Name", "Your variant", *numbered.columns])
    for number, (id, answers) in enumerate([(12, {"1a.b1": "5"}), (12, numbered.right["012"]), (30, {})], 1):
        sheet.append(
            [number, "2/16/26 9:00:00", f"2/16/26 9:1{number}:00", "anonymous", "", id, *numbered.cells(answers)]
        )
    book.save(numbered.folder / "form.xlsx")
    result = run("grade", numbered.folder, numbered.folder / "form.xlsx", "--json")
    assert (result.exit_code, points(result)) == (0, {"012": 7, "030": 0})
    assert "The last submission counts" in result.stderr


def test_300_students_from_canvas_and_back(tmp_path: Path) -> None:
    names = [
        "O'Brien, Seán",
        "Παπαδοπούλου, Μαρία",
        'Ærø, "Bo"',
        "李, 明",
        "& % $ # _ { } \\ < > ]]>",
        "Smith, Jo",
        "-, X",
    ]
    students = [[names[at % 7], str(5000 + at), f"{at:05}", f"user{at}", "Stats, A"] for at in range(300)]
    heading = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    roster = [heading, ["    Points Possible", "", "", "", ""], *students, ["Student, Test", "9", "", "a" * 40, "A"]]
    exam = Sitting.build(tmp_path, HEAD + 'n = 8\nfigure = false\nask = ["fit"]' + MODEL, roster=roster)
    rows = []
    for at in random.Random(1).sample(range(299), 299):
        answers = exam.right[f"{at:05}"] | ({"1a.b0": ""} if at % 2 else {})
        rows.append(([f"{at:05}", str(at), f"USER{at}"][at % 3], answers))
    assert exam.grade(rows, "--jobs", 2).exit_code == 0
    possible, *book = read_rows(exam.results / "gradebook-canvas.csv")
    assert (list(possible), float(possible["Midterm"])) == ([*heading, "Midterm"], 2)
    assert [[row[name].removeprefix("'") for name in heading] for row in book] == students
    assert [row["Midterm"] and float(row["Midterm"]) for row in book] == [*(2 - at % 2 for at in range(299)), ""]
    assert len(list((exam.results / "feedback").iterdir())) == 299


def test_adjustments(named: Sitting) -> None:
    named.adjust('void = ["1D.critical"]\ncredit = "1c"\n[marks.7]\n1a.b1 = 0.25\n1d = 1\n[marks."ab"]\n1b = 0')
    result = named.grade([("007", {"1a.b1": "?"}), ("S1", named.right["S1"])])
    assert points(result) == {"007": 2.25, "S1": 6, "ab": 1}
    assert {student["max_points"] for student in json.loads(result.stdout)["students"]} == {6}
    assert read_rows(named.results / "gradebook.csv")[1]["1d.critical"] == ""
    assert "marked by hand" in page_text(named.results / "feedback" / "007.html")
    assert "unreadable" not in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('viod = ["1a"]', 'Did you mean "void"?'),
        ('void = ["1d.lwo"]', 'Did you mean "1d.low"?'),
        ("void = [1a]", "not valid TOML"),
        ("void = [1.5]", "must list"),
        ("void = [1]", "voids the whole exam"),
        ('void = ["1a"]\ncredit = ["1a.b0"]', "both void and credit"),
        ("marks = 1", "a table for each student"),
        ("[marks.0077]\n1a = 1", 'Did you mean "007"?'),
        ("[marks.Ab]\n1a = 1", "not one student's id"),
        ("[marks.007]\n1a = 2.5", "from 0 to 2"),
        ("[marks.007]\n1a = nan", "from 0 to 2"),
        ('[marks.007]\n1a = 1\n"1a.b0" = 1', "marked twice"),
        ('[marks.007]\nvoid = ["1a"]', "Move it above"),
        ('void = ["1a"]\n[marks.007]\n1a = 1', "is void"),
    ],
)
def test_faults_in_adjustments(named: Sitting, text: str, message: str) -> None:
    named.adjust(text)
    result = named.grade([("007", named.right["007"])])
    assert (result.exit_code, named.results.exists()) == (1, False)
    assert message in result.stderr


def test_picked_parts_go_by_their_question(tmp_path: Path) -> None:
    text = HEAD + 'n = 8\npick = 2\nask = ["fit", "r-squared", "error-variance"]' + MODEL
    exam = Sitting.build(tmp_path, text, roster=[["email"], *([f"s{at}@u.example"] for at in range(12))])
    rows = [(id, {box: right[box] for box in right if "r_squared" not in box}) for id, right in exam.right.items()]
    parts = json.loads(exam.grade(rows).stdout)["parts"]
    assert {part["part"]: part["difficulty"] for part in parts} == {"1.fit": 1, "1.r-squared": 0, "1.error-variance": 1}
    exam.adjust('void = ["1b"]')
    assert "Name the question: 1.error-variance, 1.r-squared" in exam.grade(rows).stderr
    exam.adjust('void = ["1.r-squared"]')
    assert set(points(exam.grade(rows)).values()) == {3, 6}
    assert {row["Midterm (out of 6)"] for row in read_rows(exam.results / "gradebook-moodle.csv")} == {"6.0"}


def test_difficulty_and_discrimination(numbered: Sitting) -> None:
    answered = ["abcd", "abc", "ab", "a", "bd", "c"]
    rows = [
        (id, {box: answer for box, answer in right.items() if box[1] in letters})
        for (id, right), letters in zip(numbered.right.items(), answered, strict=False)
    ]
    first = grade_class(numbered.folder, numbered.table(rows), formats=()).parts[0]
    assert (first.part, first.students, first.difficulty) == ("1a", 6, pytest.approx(4 / 6))
    assert first.discrimination == pytest.approx(statistics.correlation([1, 1, 1, 1, 0, 0], [5, 2, 1, 0, 4, 1]))
    assert not (numbered.results / "feedback").exists()


def test_only_answers_that_chance_cannot_explain_fit_another_variant(numbered: Sitting) -> None:
    right, noise = numbered.right, random.Random(2)
    rows = {
        id: {box: f"{float(answer) * noise.choice([1, noise.gauss(1, 0.2)]):.4f}" for box, answer in answers.items()}
        for id, answers in right.items()
    }
    rows["001"] = {box: f"{float(answer):.4f}" for box, answer in right["040"].items()}
    rows["002"] = right["002"] | {"1a.b1": right["041"]["1a.b1"], "1c.s_squared": "99", "1d.critical": "2.306"}
    (found,) = json.loads(numbered.grade(rows.items()).stdout)["lookalikes"]
    assert found == {"student": "001", "other": "040", "boxes": [box for box in right["001"] if box != "1d.critical"]}
    report = (numbered.results / "report.html").read_text(encoding="utf-8")
    assert "001 040 6 1a.b1" in page_text(numbered.results / "report.html")
    assert report.count("src=") == report.count('src="data:image/svg') == 2


def test_answers_that_variants_share_by_themselves_are_no_match(tmp_path: Path) -> None:
    text = HEAD + (
        'figure = false\nask = ["rho", "eigenvalues", "ellipse-axes", "conditional"]\n[exercise.model]\n'
        'type = "bivariate-normal"\nmean_x = 8\nmean_y = { between = [7, 9], step = 0.01 }\n'
        "var_x = { between = [0.3, 0.9], step = 0.01 }\nvar_y = 0.4\ncov = 0.2"
    )
    exam = Sitting.build(tmp_path, text, "-n", 40)
    own = exam.right["001"]
    other = max(exam.right, key=lambda id: abs(float(exam.right[id]["1a.rho"]) - float(own["1a.rho"])))
    # Whoever misreads one variance gets these answers of whichever variant has that variance.
    misread = exam.right[other] | {"1d.mean": own["1d.mean"]}
    assert json.loads(exam.grade([("001", misread)]).stdout)["lookalikes"] == []
    assert json.loads(exam.grade([("001", exam.right[other])]).stdout)["lookalikes"][0]["other"] == other


def test_another_exams_responses_are_refused(numbered: Sitting, tmp_path_factory: pytest.TempPathFactory) -> None:
    other = Sitting.build(tmp_path_factory.mktemp("other"), EXAM, "-n", 12, "--seed", 2)
    assert "another seed" in numbered.grade(other.right.items()).stderr
    assert "another exam" in numbered.grade([("s9", {"1a.b1": "1"})]).stderr
    boxes = write_rows(numbered.folder / "other.csv", [["id", "1a.b1", "1a.b0", "2a.r", "2b.low"], ["001", 1, 2, 3, 4]])
    assert "has no box 2a.r, 2b.low" in run("grade", numbered.folder, boxes).stderr
    assert not numbered.results.exists()
    assert len(points(numbered.grade(other.right.items(), "--force"))) == 12


def test_results_never_replace_the_exam(tmp_path: Path) -> None:
    exam = Sitting.build(tmp_path, FIXED)
    assert "holds an exam" in exam.grade(exam.right.items(), "--out", exam.folder).stderr
    assert (exam.folder / "key.json").exists()


@pytest.mark.parametrize(("language", "word"), [("en", "Correct"), ("el", "Σωστή"), ("da", "Rigtigt")])
def test_pdf_feedback_in_the_exams_language(tmp_path: Path, language: str, word: str) -> None:
    exam = Sitting.build(tmp_path, FIXED, "-n", 2, "--language", language)
    # No font has a character that Unicode has not assigned.
    result = exam.grade(
        [("001", {"1a.b1": "0.6", "1a.b0": '#panic("x")'}), ("002", {"1a.b1": "\u0378"})], "--format", "pdf"
    )
    text = PdfReader(exam.results / "feedback" / "001.pdf").pages[0].extract_text()
    assert word in text
    assert '#panic("x")' in text
    assert sorted(path.name for path in (exam.results / "feedback").iterdir()) == ["001.pdf", "002.html"]
    assert '"002" is in HTML only' in result.stderr


def test_a_huge_cell_is_refused_quickly(named: Sitting) -> None:
    started = time.process_time()
    result = named.grade([("007", {"1a.b1": "9" * 10_000_000})])
    assert "row 2: a cell has more than" in result.stderr
    assert time.process_time() - started < 5


def test_a_killed_grading_leaves_the_earlier_results(numbered: Sitting) -> None:
    numbered.grade([("001", numbered.right["001"])])
    before = numbered.snapshot()
    script = (
        "import os, sys; from fitsheet.batch.grade import grade_class\n"
        "grade_class(*sys.argv[1:], jobs=1, progress=lambda done, total: os._exit(9))"
    )
    killed = subprocess.run([sys.executable, "-c", script, numbered.folder, numbered.table(numbered.right.items())])
    assert killed.returncode == 9
    assert list(numbered.results.glob(".fitsheet-work-*/new/gradebook.csv"))
    assert numbered.snapshot() == before
    assert len(points(numbered.grade(numbered.right.items()))) == 60
    assert not list(numbered.results.glob(".fitsheet-work-*"))


def places(node: Any) -> Iterator[tuple[Any, Any]]:
    for at in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, at
        yield from places(node[at])


def mutated(key: Any, noise: random.Random) -> str:
    key = json.loads(json.dumps(key))
    parent, at = noise.choice(list(places(key if noise.random() < 0.5 else key["variants"][0])))
    kinds = {
        float: [0, -1.5, 1e308, -1e308, 5e-324],
        int: [0, -1, 3, 10**30],
        str: ["", "b1", "S1", "$\\frac{$", "${{x}}$", "</style>"],
    }
    if noise.random() < 0.25:
        del parent[at]
    else:
        parent[at] = noise.choice([*kinds.get(type(parent[at]), []) * 2, None, [], {}, "x", 1.0])
    return json.dumps(key)


def test_a_damaged_key_gives_a_result_or_a_plain_error(named: Sitting) -> None:
    rows = [(id, answers | {"1a.b1": "0.5", "1c.s_squared": "2"}) for id, answers in named.right.items()]
    outcomes = set()
    for seed in range(150):
        (named.folder / "key.json").write_text(mutated(named.key, random.Random(seed)))
        result = named.grade(rows)
        assert result.exit_code == 0 or "Error: " in result.stderr, seed
        assert result.exit_code or None not in points(result).values(), seed
        outcomes.add(result.exit_code)
    assert outcomes == {0, 1}


def test_a_damaged_response_file_gives_a_result_or_a_plain_error(named: Sitting) -> None:
    whole = [named.table(named.right.items()).read_bytes(), (named.folder / "responses.xlsx").read_bytes()]
    for seed in range(80):
        noise = random.Random(seed)
        content = bytearray(whole[seed % 4 == 0])
        for _ in range(3):
            at = noise.randrange(len(content))
            content[at : at + noise.randrange(9)] = noise.choice([b"", b'"', b",", b"\n", b"\0", noise.randbytes(3)])
        (named.folder / "damaged").write_bytes(content)
        result = run("grade", named.folder, named.folder / "damaged")
        assert "Marked " in result.stderr or "Error: " in result.stderr, seed
