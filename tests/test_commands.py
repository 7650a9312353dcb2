"""init, list, solve and check, and questions of one's own."""

import json
import re
import subprocess
import sys

import pytest
from exam_support import MIDTERM, ROOT, TEXTBOOK, run
from pypdf import PdfReader
from scipy import stats

DATA = ROOT / "examples/hardness.csv"
X, Y = zip(*(map(float, line.split(",")) for line in DATA.read_text().splitlines()[1:]), strict=True)


def python(*arguments, folder=None):
    result = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, cwd=folder)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_help_does_not_import_numpy():
    assert python("-c", "import sys, fitsheet.cli; print('numpy' in sys.modules)").strip() == "False"


@pytest.mark.parametrize("starter", ["regression", "correlation", "bivariate", "full-course"])
def test_each_starter_is_fair_and_has_its_own_long_seed(tmp_path, starter):
    for name in ("a.toml", "b.toml"):
        assert run("init", tmp_path / name, "--starter", starter).exit_code == 0
    seeds = {re.search('seed = "(.*)"', path.read_text(encoding="utf-8"))[1] for path in tmp_path.iterdir()}
    assert [len(seed) for seed in seeds] == [32, 32]
    assert run("check", tmp_path / "a.toml", "-n", 40, "--seed", 1).exit_code == 0


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "exam.toml").write_text("mine")
    assert run("init", tmp_path / "exam.toml").exit_code == 1
    assert (tmp_path / "exam.toml").read_text() == "mine"


def test_list():
    listed = run("list").stdout
    assert "alternative = [two-sided]|greater|less" in listed
    scenario = listed.split("Scenarios")[1].split()[0]
    assert "[model]" in run("list", "--scenario", scenario).stdout


def test_solve_as_json():
    result, expected = json.loads(run("solve", DATA, "--x0", 95, "--json").stdout), stats.linregress(X, Y)
    assert [result[name] for name in ("n", "b1", "b0", "r", "se_b1", "se_b0")] == pytest.approx(
        [7, expected.slope, expected.intercept, expected.rvalue, expected.stderr, expected.intercept_stderr]
    )
    assert result["mean_interval"]["estimate"] == pytest.approx(expected.intercept + 95 * expected.slope)


def test_solve_in_the_terminal_and_as_sheets(tmp_path):
    slope = f"{stats.linregress(X, Y).slope:.4f}"
    assert re.search(rf"b1 = Sxy/Sxx = \S+ = {slope}", run("solve", DATA).stdout)
    for format in ("pdf", "tex", "md", "html"):
        assert run("solve", DATA, "--format", format, "--out", tmp_path).exit_code == 0
    assert slope in PdfReader(tmp_path / "solution.pdf").pages[0].extract_text()
    assert all(
        slope in (tmp_path / f"solution.{ending}").read_text(encoding="utf-8") for ending in ("tex", "md", "html")
    )


def test_solve_refuses_what_has_no_line(tmp_path):
    (tmp_path / "flat.csv").write_text("x,y\n1,1\n1,2\n1,4\n")
    result = run("solve", tmp_path / "flat.csv")
    assert result.exit_code == 1
    assert "flat.csv: all x are equal" in result.stderr


def test_check_reports_on_a_fair_exam():
    result = run("check", MIDTERM, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["variants"], report["fair"], report["duplicates"]) == (0, 1000, True, 0)
    (decision,) = report["exercises"][0]["balances"]
    assert decision["shares"]["reject"] == pytest.approx(0.5, abs=0.05)
    assert any("outcome" in cause for cause in report["exercises"][0]["causes"])


def test_check_names_what_fixed_data_cannot_tell_apart():
    # x0 = 153 is next to the mean 152.5, so the distance term changes nothing that rounding does not.
    result = run("check", TEXTBOOK, "-n", 10)
    assert result.exit_code == 1
    assert '(mean-interval): the mistake "distance-dropped"' in result.stderr
    assert "10 of 10 variants share" in result.stdout


def test_an_own_question_gets_solution_ranges_and_follow_through(tmp_path):
    plugin = ROOT / "examples/calibration.py"
    assert len(plugin.read_text().splitlines()) < 30
    (tmp_path / "exam.toml").write_text(
        f'seed = 1\n[[exercise]]\ndata = {{ x = {list(X)}, y = {list(Y)} }}\nask = ["fit", "calibration"]'
    )
    assert '"calibration" is not known' in run("build", tmp_path / "exam.toml", "--out", tmp_path / "out").stderr
    python(
        "-m",
        "fitsheet",
        "build",
        "exam.toml",
        "-n",
        20,
        "--format",
        "md",
        "--out",
        "out",
        "--questions",
        plugin,
        folder=tmp_path,
    )
    assert r"\hat{x} = \frac{y _ 0 - b _ 0}{b _ 1}" in (tmp_path / "out/solutions/020.md").read_text(encoding="utf-8")
    b1, b0 = stats.linregress(X, Y)[:2]
    rows = [
        ("001", b1, b0, round((40 - b0) / b1, 4)),
        ("002", 0.5, 3.357, (40 - 3.357) / 0.5),
        ("003", b1, b0, 40 / b1),
    ]
    (tmp_path / "answers.csv").write_text("id,1a.b1,1a.b0,1b.x\n" + "\n".join(",".join(map(str, row)) for row in rows))
    # Marking needs only the key, and not the question's file.
    students = json.loads(run("grade", tmp_path / "out", tmp_path / "answers.csv", "--json").stdout)["students"]
    assert [student["boxes"][2]["verdict"] for student in students[:3]] == ["correct", "follow-through", "mistake"]
