"""What is drawn: the same every time, true to the model, and within the exercise's conditions."""

import hashlib
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from exam_support import EVERYTHING, LINE, NORMAL, answers, drawn, exam_of
from pytest import approx
from scipy import stats

from fitsheet import ExamError, check_exam, load_exam
from fitsheet.exam.stream import Stream
from fitsheet.exam.variants import draw_variants, numbered
from fitsheet.sheets.paper import Paper


def test_the_stream_is_shake_256_of_its_names():
    digest = hashlib.shake_256(b'["exam", "7", 2]"001"/x').digest(8)
    expected = ((int.from_bytes(digest, "little") >> 12) + 0.5) / 2**52
    assert Stream.of("exam", "7", 2, ["001"]).uniform("x")[0] == expected


def test_pinned_draws():
    """If these change, an exam file no longer gives the papers that it gave before."""
    (line,), (normal,) = drawn(1, model=LINE, n=5, ask=["fit"]), drawn(1, model=NORMAL, n=4, ask=["correlation"])
    assert (line.x, line.y) == ([3.0, 6.0, 13.0, 16.0, 20.0], [19.5, 16.0, 34.7, 42.7, 43.7])
    assert (normal.x, normal.y) == ([15.4, 8.2, 11.7, 10.9], [27.0, 14.8, 20.8, 21.2])


def test_a_variant_does_not_depend_on_the_others():
    exam = load_exam(EVERYTHING)
    together = draw_variants(exam, numbered(40))
    assert [variant.key for variant in draw_variants(exam, ["033", "002"])] == [together[32].key, together[1].key]


def test_another_exercise_leaves_the_earlier_ones():
    first = {"model": LINE, "n": 8, "ask": ["fit"]}
    alone, both = (draw_variants(exam, ["001"])[0].key for exam in (exam_of(first), exam_of(first, first)))
    assert alone.exercises[0] == both.exercises[0] != both.exercises[1]


def test_linear_draws_have_the_model_moments_and_intervals_cover():
    exercises = drawn(4000, model=LINE, n=10, ask=["slope-interval", {"question": "mean-interval", "x0": 4}])
    errors = np.array([np.array(exercise.y) - 10 - 2 * np.array(exercise.x) for exercise in exercises])
    assert errors.mean() == approx(0, abs=0.07)
    assert errors.std() == approx(4, rel=0.02)
    assert stats.kurtosis(errors.ravel()) == approx(0, abs=0.1)
    assert all(len(set(exercise.x)) == 10 and set(exercise.x) <= set(range(1, 21)) for exercise in exercises)
    found = [answers(exercise) for exercise in exercises]
    assert np.mean([boxes["1a.low"] < 2 < boxes["1a.high"] for boxes in found]) == approx(0.95, abs=0.012)
    assert np.mean([boxes["1b.low"] < 18 < boxes["1b.high"] for boxes in found]) == approx(0.95, abs=0.012)


def test_bivariate_draws_have_the_model_moments():
    exercises = drawn(2000, model={**NORMAL, "rho": -0.6}, n=20, ask=["correlation-interval"])
    x, y = (np.concatenate([getattr(exercise, name) for exercise in exercises]) for name in "xy")
    assert [x.mean(), y.mean(), x.std(), y.std(), np.corrcoef(x, y)[0, 1]] == approx([10, 20, 2, 3, -0.6], rel=0.015)
    covered = [boxes["1a.low"] < -0.6 < boxes["1a.high"] for boxes in map(answers, exercises)]
    assert np.mean(covered) == approx(0.95, abs=0.015)


def test_the_key_is_solved_from_the_rounded_data():
    for exercise in drawn(20, model={**LINE, "x": {"mean": 5, "sd": 2}}, n=7, y={"decimals": 0}, ask=["fit"]):
        assert exercise.x == [round(value, 1) for value in exercise.x]
        assert all(value.is_integer() for value in exercise.y)
        assert answers(exercise)["1a.b1"] == approx(stats.linregress(exercise.x, exercise.y).slope, rel=1e-12)


def test_ranged_numbers_stay_on_their_steps():
    model = {
        "type": "linear",
        "beta0": {"one_of": [1, 5]},
        "beta1": {"between": [0.1, 0.3], "step": 0.05},
        "sigma": 0.3,
    }
    exercises = drawn(200, model=model, ask=["response-range"])
    assert {exercise.stated["beta0"] for exercise in exercises} == {1, 5}
    assert {exercise.stated["beta1"] for exercise in exercises} == {0.1, 0.15, 0.2, 0.25, 0.3}


@pytest.mark.parametrize(("outcome", "share"), [("reject", 1), ("retain", 0), ("mixed", 0.5)])
def test_outcome(outcome, share):
    exercises = drawn(400, model={**LINE, "beta1": 0.8}, n=8, ask=[{"question": "slope-test", "outcome": outcome}])
    rejected = [stats.linregress(exercise.x, exercise.y).pvalue < 0.05 for exercise in exercises]
    assert [answers(exercise)["1a.decision"] == "reject" for exercise in exercises] == rejected
    assert np.mean(rejected) == approx(share, abs=0.07 if outcome == "mixed" else 0)


def test_values_stay_possible():
    exercises = drawn(200, model=LINE, n=8, y={"min": 10, "max": 50}, ask=["fit"])
    assert all(10 <= value <= 50 for exercise in exercises for value in exercise.y)


@pytest.mark.parametrize(
    ("exercise", "condition"),
    [
        ({"y": {"max": 5}, "ask": ["fit"]}, "a value of y is outside its min and max"),
        ({"ask": [{"question": "slope-test", "null": 50, "outcome": "retain"}]}, 'the outcome is not "retain"'),
    ],
)
def test_an_impossible_exercise_names_its_condition(exercise, condition):
    with pytest.raises(ExamError, match=f"exercise 1: no usable variant.*{condition}"):
        drawn(500, model=LINE, n=8, **exercise)
    report = check_exam(exam_of({"model": LINE, "n": 8, **exercise}), 50)
    assert not report.fair
    assert condition in report.exercises[0].problems[0]


@pytest.mark.parametrize(
    ("model", "decimals"), [(LINE, 0), (LINE, 1), (NORMAL, 0), ({**LINE, "x": [2, 4, 6, 8, 10, 12]}, 0)]
)
def test_tidy_samples(model, decimals):
    for exercise in drawn(40, model=model, n=6, x={"decimals": 0}, y={"decimals": decimals}, tidy=True, ask=["fit"]):
        x, y = ([Fraction(str(value)) for value in values] for values in (exercise.x, exercise.y))
        mean_x, mean_y = sum(x) / 6, sum(y) / 6
        slope = sum((a - mean_x) * b for a, b in zip(x, y, strict=True)) / sum((a - mean_x) ** 2 for a in x)
        assert mean_x.denominator == mean_y.denominator == 1
        assert slope == Fraction(f"{float(slope):.2g}")


def test_pick_asks_so_many_in_order_for_equal_points():
    listed = ["fit", "r-squared", "error-variance", "slope-test"]
    exercises = drawn(300, model=LINE, n=8, ask=listed, pick=2)
    chosen = Counter(tuple(part.question for part in exercise.parts) for exercise in exercises)
    assert len(chosen) == 6
    assert all(listed.index(first) < listed.index(second) for first, second in chosen)
    assert {round(sum(box.points for part in exercise.parts for box in part.boxes), 9) for exercise in exercises} == {6}


def test_sums_and_output_are_solved_from_what_they_print():
    for exercise in drawn(10, model=LINE, n=12, show="sums", ask=["fit"]):
        n, sum_x, sum_y, sum_xx, _, sum_xy = exercise.stated.values()
        assert answers(exercise)["1a.b1"] == approx((n * sum_xy - sum_x * sum_y) / (n * sum_xx - sum_x**2), rel=1e-11)
    for exercise in drawn(10, model=LINE, n=12, show="output", ask=["fit", "r-squared"]):
        cells = exercise.stated
        assert "b1" not in cells
        assert all(value == round(value, 6) for value in cells.values())
        assert answers(exercise)["1a.b1"] == approx(cells["t_b1"] * cells["se_b1"], rel=1e-12)
        assert answers(exercise)["1b.r_squared"] == approx(cells["ssr"] / (cells["ssr"] + cells["sse"]), rel=1e-12)


@pytest.mark.parametrize(
    ("ask", "shown"), [(["rho"], "cov"), (["covariance"], "r"), (["rho", "covariance"], "mean_xy")]
)
def test_parameters_never_print_what_is_asked(ask, shown):
    (exercise,) = drawn(1, model=NORMAL, ask=ask)
    assert list(exercise.stated) == ["mean_x", "mean_y", "sd_x", "sd_y", shown]
    assert list(answers(exercise).values()) == approx([{"rho": 0.6, "covariance": 3.6}[id] for id in ask])


def test_without_covariance():
    ask = ["rho", "conditional", "joint-density", "eigenvalues", "principal-components", "regression-lines", "ellipse"]
    exam = exam_of({"model": {**NORMAL, "rho": 0}, "ask": ask})
    paper = Paper(exam, draw_variants(exam, ["001"])[0])
    found = answers(paper.variant.key.exercises[0])
    assert [found[id] for id in ("1a.rho", "1b.mean", "1d.lambda1", "1e.a1", "1e.a2")] == [0, 20, 9, 0, 1]
    assert "are uncorrelated" in paper.worked[0].parts[0].conclusion[-1]
    assert not exam.notes


def test_choice_questions_are_true_of_the_variant():
    exercises = drawn(200, model={**LINE, "beta1": 0}, n=8, ask=["interpret-slope", "extrapolation"])
    for exercise in exercises:
        slope, beyond = (part.boxes[0].options[part.boxes[0].value] for part in exercise.parts)
        assert slope == (stats.linregress(exercise.x, exercise.y).slope > 0)
        assert beyond == (not min(exercise.x) <= exercise.parts[1].given["x0"] <= max(exercise.x))
    letters = Counter(answers(exercise)["1b.choice"] for exercise in exercises)
    assert stats.chisquare([letters[letter] for letter in "ABCD"]).pvalue > 0.01
