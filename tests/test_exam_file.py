"""A wrong exam file gets one plain message, and no exam file gets a traceback."""

import copy
import re
import tomllib
from pathlib import Path

import pytest
from exam_support import EVERYTHING, LINE, MIDTERM, NORMAL, TEXTBOOK, build, drawn, exam_of, run
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fitsheet import ExamError, FitsheetError, load_exam
from fitsheet.exam.loading import exam_from
from fitsheet.exam.variants import draw_variants
from fitsheet.render.sheets import Renderer
from fitsheet.sheets.paper import Paper

GOOD = {"model": LINE, "n": 8, "ask": ["fit"]}
SUMS = {"n": 5, "sum_x": 15, "sum_y": 20, "sum_xx": 55, "sum_yy": 90, "sum_xy": 68}


def fixed(x, y, ask="fit"):
    return {"data": {"x": x, "y": y}, "ask": [ask]}


@pytest.mark.parametrize(
    ("exercise", "message"),
    [
        ({**GOOD, "stroy": ""}, '"stroy" is not a field here. Did you mean "story"'),
        ({**GOOD, "ask": ["slope-intreval"]}, 'ask 1: .* Did you mean "slope-interval"'),
        ({**GOOD, "ask": ["fit", {"question": "slope-test", "alpah": 0.1}]}, r'ask 2 \(slope-test\): .*mean "alpha"'),
        ({**GOOD, "ask": [{"question": "slope-test", "alternative": "grater"}]}, 'alternative: .*mean "greater"'),
        ({**GOOD, "ask": [{"question": "slope-interval", "level": 95}]}, "level: 95 cannot be used.* below 1"),
        ({**GOOD, "ask": [{"question": "residual", "i": 9}]}, "only 8 observations"),
        ({**GOOD, "ask": [{"question": "response-probability", "above": 1, "below": 2}]}, "cannot both"),
        ({**GOOD, "model": {**LINE, "sigma": 0}}, "model.sigma: 0 cannot be used. It must be above 0"),
        ({**GOOD, "model": {**LINE, "sigma": {"between": [-1, 2]}}}, "model.sigma"),
        ({**GOOD, "model": {**LINE, "beta0": float("nan")}}, "model.beta0: nan"),
        ({**GOOD, "model": {**LINE, "beta0": "1,5"}}, "expected a number"),
        ({**GOOD, "model": {**LINE, "beta1": {"between": [3, 1]}}}, "smaller first"),
        ({**GOOD, "model": {**LINE, "type": "liner"}}, 'mean "linear"'),
        ({**GOOD, "model": {**LINE, "x": [3] * 8}}, "all x are equal"),
        ({**GOOD, "n": 2}, "n: n is 2. It must be at least 3"),
        ({**GOOD, "n": 21}, "the model has 20 values of x"),
        ({**GOOD, "n": 10**9}, "at most 10,000"),
        ({**GOOD, "n": 3, "ask": ["correlation-interval"]}, "Fisher's z needs at least 4"),
        ({**GOOD, "x": {"decimals": "two"}}, "x.decimals: expected a whole number"),
        ({**GOOD, "pick": 2}, "lists 1 questions"),
        ({**GOOD, "story": "{{nn}} runs"}, 'story: .*mean "n"'),
        ({**GOOD, "story": r"$\input{secret}$"}, r'cannot hold "\\input"'),
        ({**GOOD, "story": "$x^{2$"}, "do not pair up"),
        ({"scenario": "no-such-thing"}, "scenario: .* is not known"),
        ({"model": {**NORMAL, "rho": 1}, "ask": ["rho"]}, "model.rho: 1 cannot be used"),
        ({"model": {**NORMAL, "cov": 1}, "ask": ["rho"]}, "rho and cov cannot both"),
        ({"model": {**dict(list(NORMAL.items())[:-1]), "cov": 7}, "ask": ["eigenvalues"]}, "not positive definite"),
        ({"model": {**NORMAL, "rho": 0}, "ask": ["ellipse-axes"]}, "the covariance is 0"),
        ({"model": NORMAL, "ask": ["fit"]}, r"ask 1 \(fit\): it cannot be answered from .* without `n`"),
        ({"data": {"n": 28, "r": 0.5}, "ask": ["fit"]}, "cannot be answered from these summary figures"),
        ({"data": {"n": 28, "r": 0.5}, "ask": ["correlation"]}, "would print the answer"),
        ({"data": {**SUMS, "r": 0.1}, "ask": ["fit"]}, "follows from the other figures"),
        ({"data": {**SUMS, "sum_xy": 99}, "ask": ["fit"]}, "no sample has these figures"),
        ({"data": {**SUMS, "sum_yy": 9}, "ask": ["fit"]}, "no sample has these figures"),
        ({**GOOD, "show": "output", "ask": ["fit", "slope-test"]}, "software output prints its statistic"),
        ({**GOOD, "story": "$\theta$ and $\nu$"}, "'single quotes'"),
        ({**GOOD, "story": "$\beta_1$"}, "'single quotes'"),
        ({**GOOD, "language": "el"}, "belongs at the top"),
        ({**GOOD, "model": {**LINE, "ask": []}}, "belongs right under"),
        ({"model": {**NORMAL, "sigma_x": 1}, "ask": ["rho"]}, 'mean "sd_x"'),
        (fixed([1, 2], [1, 3]), "data: n is 2"),
        (fixed([1, 1, 1], [1, 2, 4]), "all x are equal"),
        (fixed([1, 2, 3], [2, 4, 6]), "the fit is perfect"),
        (fixed([1, 2, 3], [2, 4]), "same length"),
        (fixed([1, 2, 3], [2, 4, 7], "study-type"), "add study ="),
        ({"data": {"file": "missing.csv"}, "ask": ["fit"]}, "data: .*missing.csv"),
    ],
)
def test_a_wrong_exercise_is_named(exercise, message):
    with pytest.raises(ExamError, match=f"^exam.toml, exercise 2.*{message}"):
        draw_variants(exam_of(GOOD, exercise), ["001"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = “Exam”", "not valid TOML"),
        ('title = "Exam"', '"seed" is missing'),
        ("seed = 1", "it has 0 exercises"),
        ("seed = 1\n[exercise]", "Double its brackets"),
        ("seed = 1\n[[exercises]]", 'Did you mean "exercise"'),
        ("seed = 1\n" + "[[exercise]]\n" * 51, "Give 1 to 50"),
        ("#" * 1_000_001, "1,000,000|1 MB"),
        ("x = " + "[" * 5000, "not valid TOML"),
    ],
    ids=range(8),
)
def test_the_command_gives_one_message_and_writes_nothing(tmp_path, text, message):
    (tmp_path / "exam.toml").write_text(text, encoding="utf-8")
    result = run("build", tmp_path / "exam.toml", "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert re.fullmatch(f"Error: .*exam.toml.*({message}).*\n", result.stderr)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_exam_file_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "midterm.toml").write_text(MIDTERM.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert load_exam(tmp_path / "midterm.toml").signature == load_exam(MIDTERM).signature


def test_a_data_file_is_found_beside_the_exam(tmp_path):
    (tmp_path / "runs.csv").write_text("Dose;Effect\n1;2,5\n2;2,9\n3;NA\n4;5,5\n5;5,6\n")
    (tmp_path / "exam.toml").write_text(
        'seed = 1\n[[exercise]]\ndata = { file = "runs.csv", x = "dose", y = "effect" }\nask = ["fit"]'
    )
    (exercise,) = build(tmp_path / "exam.toml", tmp_path / "out", "--format", "md")["variants"][0]["exercises"]
    assert (exercise["x"], exercise["y"]) == ([1, 2, 4, 5], [2.5, 2.9, 5.5, 5.6])
    assert "$X$ is Dose" in (tmp_path / "out/questions/001.md").read_text(encoding="utf-8")


def test_fixed_data_far_from_zero():
    x, y = [1e9 + value for value in (140, 145, 150, 155, 160, 165)], [14.1, 14.4, 15.1, 18.1, 18.3, 20.5]
    with pytest.raises(ExamError, match="Use numbers nearer to 0, or set a tolerance"):
        drawn(1, **fixed(x, y))
    (variant,) = draw_variants(exam_of(fixed(x, y), marking={"tolerance": 0.001}), ["001"])
    slope = next(variant.key.boxes())
    assert slope.value == pytest.approx(116.75 / 437.5, rel=1e-9)
    assert 0.26 < slope.accept[0][0] <= slope.value <= slope.accept[0][1] < 0.27


def places_in(value, path=()):
    yield path
    children = value.items() if isinstance(value, dict) else enumerate(value[:3]) if isinstance(value, list) else ()
    for name, child in children:
        yield from places_in(child, (*path, name))


def single_exercises():
    for path in (EVERYTHING, TEXTBOOK, MIDTERM):
        content = tomllib.loads(path.read_text(encoding="utf-8"))
        for exercise in content["exercise"]:
            for start in range(0, len(exercise["ask"]), 3):
                yield {**content, "exercise": [{**exercise, "ask": exercise["ask"][start : start + 3]}]}


NUMBERS = st.sampled_from(
    [0, 1, -1, 2, 3, 4, 0.5, -0.999, 1e-15, 1e-7, 1e7, 1e15, -1e15, 10**30, float("inf"), float("nan")]
)
VALUES = st.one_of(
    NUMBERS,
    NUMBERS,
    st.lists(NUMBERS, max_size=4),
    st.builds(lambda ends: {"between": ends}, st.lists(NUMBERS, min_size=2, max_size=2)),
    st.builds(lambda values: {"one_of": values}, st.lists(NUMBERS, max_size=2)),
    st.sampled_from([True, "", "fit", "output", "$a_$", "{{x_min}} *", {}, {"en": 1}, [{}], [[]]]),
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(list(single_exercises())), st.data())
def test_any_exam_file_gives_sheets_or_a_plain_error(content, data):
    content = copy.deepcopy(content)
    for _ in range(data.draw(st.integers(1, 2))):
        *parents, last = data.draw(st.sampled_from(list(places_in(content))[1:]))
        owner = content
        for name in parents:
            owner = owner[name]
        if data.draw(st.integers(0, 7)):
            owner[last] = copy.deepcopy(data.draw(VALUES))
        else:
            del owner[last]
    try:
        exam = exam_from(content, Path("exam.toml"))
        paper = Paper(exam, draw_variants(exam, ["001"])[0])
    except FitsheetError as error:
        assert str(error).startswith("exam.toml")
        return
    for layout, sheet in (("question", paper.questions), ("solution", paper.solutions), ("document", paper.marker)):
        for name, text in Renderer().files(sheet, layout, "md", "001").items():
            assert not re.search(rb"\b(nan|inf)\b", text), name
