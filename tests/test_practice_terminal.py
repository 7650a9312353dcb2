import json
from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import pytest
from click.testing import CliRunner, Result

from fitsheet.cli import main
from fitsheet.exam.loading import exam_from
from fitsheet.exam.variants import draw_variants
from fitsheet.locales import language_codes, load_language
from fitsheet.practice.choosing import from_exam, from_topics
from fitsheet.practice.progress import FOLDER_VARIABLE, Progress
from fitsheet.practice.topics import TOPICS, exams_on, find_topics
from fitsheet.practice.tutor import Tutor
from fitsheet.questions.model import CATALOGUE

BUILT_IN = set(CATALOGUE)
# By statsmodels: b1 = 0.2668571, b0 = -23.945714, T = 7.206824 against 2.776445.
LECTURE = {"x": [140, 145, 150, 155, 160, 165], "y": [14.1, 14.4, 15.1, 18.1, 18.3, 20.5]}


@pytest.fixture(autouse=True)
def own_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def work(folder: Path, ask: list[Any], *lines: str, language: str = "en") -> str:
    """What a student sees who types these lines into the lecture's exercise."""
    exam = exam_from({"seed": 1, "exercise": [{"data": LECTURE, "ask": ask}]}, Path("exam.toml"), language=language)
    with CliRunner().isolation("".join(f"{line}\n" for line in lines)) as (output, *_):
        Tutor(exam.language, Progress(folder)).run([exam])
        return output.getvalue().decode().replace("\u00a0", " ")


def practice(*arguments: str, typed: str = "") -> Result:
    return CliRunner().invoke(main, ["practice", *arguments], input=typed, catch_exceptions=False)


def recent(folder: Path) -> dict[str, list[bool]]:
    stored = json.loads((folder / "progress.json").read_text())
    return {id: record["recent"] for id, record in stored["questions"].items()}


def test_right_answers_count_with_either_decimal_mark(tmp_path: Path) -> None:
    shown = work(tmp_path, ["fit", "slope-test"], "0,2669", "-23.9457", "7.2068", "2.776", "reject")
    assert shown.count("✓ Correct.") == 5
    assert "Right first time: 2 of 2" in shown
    assert recent(tmp_path) == {"fit": [True], "slope-test": [True]}


def test_a_named_mistake_is_explained_and_can_be_mended(tmp_path: Path) -> None:
    shown = work(tmp_path, ["fit"], f"{1 / 0.2668571:.4f}", "0.2669", "-23.9457")
    assert "The slope is upside down" in shown
    assert shown.count("✓ Correct.") == 2
    assert recent(tmp_path) == {"fit": [False]}


def test_unreadable_input_costs_no_attempt(tmp_path: Path) -> None:
    shown = work(tmp_path, ["fit"], "about a quarter", "", "1e999999999", "9" * 10_000, "0.2669", "-23.9457")
    assert shown.count("does not count") == 3
    assert recent(tmp_path) == {"fit": [True]}


def test_the_hints_come_in_order_and_only_the_last_has_the_result(tmp_path: Path) -> None:
    before, _, result = work(tmp_path, ["fit"], "h", "hint", "?", "h").partition("The result")
    assert before.index("the idea") < before.index("b1 = Sxy/Sxx") < before.index("116.75/437.5")
    assert "0.2669" not in before
    assert "b1: 0.2669" in result


def test_an_answer_that_follows_from_a_skipped_wrong_one_is_told_so(tmp_path: Path) -> None:
    shown = work(tmp_path, ["fit"], "0.3", "s", f"{16.75 - 0.3 * 152.5:.4f}")
    assert "follows from your earlier answers" in shown
    assert "b0: −23.9457" in shown


def test_three_wrong_attempts_show_the_result(tmp_path: Path) -> None:
    assert "0.2669" not in work(tmp_path, ["fit"], "7", "8")
    assert "b1: 0.2669" in work(tmp_path, ["fit"], "7", "8", "9")


def test_a_skipped_choice_shows_the_right_option(tmp_path: Path) -> None:
    solution = work(tmp_path, ["interpret-slope"], "s").partition("Solution")[2]
    assert "the estimated mean of Y rises by" in solution


def test_the_data_come_again_as_columns(tmp_path: Path) -> None:
    assert ["165", "20.5"] in [line.split() for line in work(tmp_path, ["fit"], "data").splitlines()]


@pytest.mark.parametrize("language", language_codes())
def test_the_word_offered_for_an_option_is_understood(tmp_path: Path, language: str) -> None:
    words = load_language(language).entry("practice.terminal")
    ask = ["slope-test", {"question": "slope-test", "null": 0.2, "alternative": "greater", "alpha": 0.01}]
    ask += [{"question": "inside-ellipse", "x0": 152, "y0": y0} for y0 in (17, 25)]
    lines = ["s", "s", words["reject"], "s", "s", words["retain"], "s", words["yes"], "s", words["no"]]
    assert work(tmp_path, ask, *lines, language=language).count("✓") == 4


def test_ctrl_c_leaves_cleanly(monkeypatch: pytest.MonkeyPatch) -> None:
    def interrupt(prompt: str) -> str:
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    result = practice()
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize("typed", ["", "q\n"])
def test_a_newcomer_starts_with_the_line_and_can_leave(typed: str) -> None:
    result = practice(typed=typed)
    assert result.exit_code == 0
    assert "(a) Find the slope" in result.stdout


def test_exercises_keep_coming() -> None:
    shown = practice("correlation", typed="new\ns\n\nnew\n").stdout
    assert shown.count("(a) Find the sample correlation") == 4


def test_an_exam_file_needs_no_seed_and_its_fixed_numbers_are_not_shown(tmp_path: Path) -> None:
    (path := tmp_path / "exam.toml").write_text(
        '[[exercise]]\ndata = { n = 28, r = -0.65 }\nask = ["residual-plot", "independence-test"]'
    )
    result = practice(str(path))
    assert "n = 28" in result.stdout
    assert "−0.65" not in result.stdout.split()
    assert "(b) Assume" in result.stdout
    assert "fresh numbers" in result.stderr


@pytest.mark.parametrize(
    ("name", "remedy"), [("elipses", 'Did you mean "ellipses"?'), ("residual-plot", "--web"), ("no.toml", "no.toml")]
)
def test_what_cannot_be_practised_is_refused(name: str, remedy: str) -> None:
    result = practice(name)
    assert result.exit_code == 1
    assert remedy in result.stderr


def test_the_list_shows_progress_by_topic(tmp_path: Path) -> None:
    Progress(tmp_path).record("anova", right=True)
    assert "tests: Tests of the coefficients (Right first time: 1 of 1)" in practice("--list").stdout


def test_web_writes_a_page_and_opens_it(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    opened: list[str] = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    practice("known-line", "--web")
    assert opened == [(tmp_path / "practice.html").resolve().as_uri()]
    assert "A known line" in (tmp_path / "practice.html").read_text(encoding="utf-8")


def test_the_topics_cover_the_catalogue_once_and_hide_no_question() -> None:
    assert sorted(id for topic in TOPICS.values() for id in topic.questions) == sorted(BUILT_IN)
    assert not TOPICS.keys() & BUILT_IN


@pytest.mark.parametrize("name", TOPICS)
def test_every_scenario_of_a_topic_can_be_drawn(name: str) -> None:
    topic = TOPICS[name]
    exams = list(exams_on(topic.kind, topic.questions, load_language("en"), Random(1)))
    assert len(exams) >= 2
    for exam in exams:
        (variant,) = draw_variants(exam, ["1"])
        assert tuple(part.key.question for part in variant.exercises[0].parts) == topic.questions


def test_weak_questions_come_up_more_often(tmp_path: Path) -> None:
    progress = Progress(tmp_path)
    for question, right in [("rho", True), ("eigenvalues", False), ("eigenvalues", False)]:
        progress.record(question, right=right)
    exercises = [{"data": LECTURE, "ask": [id]} for id in ("rho", "eigenvalues")]
    exam = exam_from({"seed": 1, "exercise": exercises}, Path("exam.toml"))
    topics = [*find_topics("rho"), *find_topics("eigenvalues")]
    for exams in (from_exam(exam, progress, Random(1)), from_topics(topics, exam.language, progress, Random(1))):
        seen = Counter(id for exam in islice(exams, 30) for id in exam.questions())
        assert seen["eigenvalues"] > 2 * seen["rho"]
