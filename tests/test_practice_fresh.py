"""Practice never repeats an exam's paper, and holds nothing that follows from its seed."""

import base64
import gzip
import json
import re
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pytest

from fitsheet.batch.build import build_exam
from fitsheet.errors import ExamError
from fitsheet.exam.loading import exam_from
from fitsheet.exam.model import Exam
from fitsheet.exam.variants import Exercise, draw_variants, numbered
from fitsheet.practice import page
from fitsheet.practice.fresh import practice_exam

SEED = "a-secret-4f9c1d7e"
TEMPERATURES, YIELDS = [140, 145, 150, 155, 160, 165], [14.1, 14.4, 15.1, 18.1, 18.3, 20.5]
LINE = {"type": "linear", "beta0": 1, "beta1": 2, "sigma": 0.7}
NORMAL = {"type": "bivariate-normal", "mean_x": 8.06, "mean_y": 7.84, "var_x": 0.32, "var_y": 0.25}
FEW_SAMPLES = {"model": {**LINE, "x": [1, 2, 3, 5]}, "y": {"decimals": 0}, "ask": ["fit"]}
FIXED = {"data": {"x": TEMPERATURES, "y": YIELDS}, "ask": ["fit", "fitted-value"]}
TWO_SUMS = {"data": {"n": 6, "sum_x": 21, "sum_y": 40, "sum_xx": 91, "sum_xy": 163}, "ask": ["fit"]}
EXERCISES = {
    "fixed sample": FIXED,
    "fixed sample as output": {**FIXED, "show": "output"},
    "fixed figures": {"data": {"n": 28, "r": -0.65}, "ask": ["independence-test"]},
    "fixed sums": {**TWO_SUMS, "data": {**TWO_SUMS["data"], "sum_yy": 304}},
    "fixed line": {"model": LINE, "ask": ["response-range"]},
    "fixed parameters": {"model": {**NORMAL, "cov": 0.2}, "ask": ["conditional"]},
    "fixed product moment": {"model": {**NORMAL, "mean_xy": 63.39}, "ask": ["covariance"]},
    "few parameters": {"model": {**NORMAL, "rho": {"one_of": [0.5, 0.6, -0.7]}}, "ask": ["eigenvalues"]},
    "a grid of parameters": {"model": {**NORMAL, "rho": {"between": [0.3, 0.8]}}, "ask": ["covariance"]},
    "few samples": FEW_SAMPLES,
    "few sums": {**FEW_SAMPLES, "show": "sums"},
    "few outputs": {**FEW_SAMPLES, "show": "output"},
    "tidy samples": {**FEW_SAMPLES, "model": {**LINE, "x": [1, 2, 3, 4, 5]}, "tidy": True},
    "many samples": {"model": {**NORMAL, "rho": 0.6}, "n": 12, "ask": ["correlation"]},
}


def exam_of(*exercises: dict[str, Any], seed: str = SEED) -> Exam:
    return exam_from({"title": "Test", "seed": seed, "exercise": list(exercises)}, Path("exam.toml"))


def drawn(exam: Exam, count: int) -> list[Exercise]:
    return [variant.exercises[0] for variant in draw_variants(exam, numbered(count))]


def printed(exercise: Exercise) -> tuple[float, ...]:
    """The data on the sheet, without the settings of its questions."""
    if exercise.setup.source.form == "table":
        return (*exercise.x, *exercise.y)
    return tuple(round(value, 9) for value in exercise.key.stated.values())


def unpacked(html: str) -> list[list[str]]:
    data = json.loads(re.findall(r'type="application/json">(.*?)</script>', html)[0])
    return [[gzip.decompress(base64.b64decode(text)).decode() for text in topic["pool"]] for topic in data["topics"]]


@pytest.mark.parametrize("name", EXERCISES)
def test_no_practice_variant_has_the_data_of_an_exam_variant(name: str) -> None:
    exam = exam_of(EXERCISES[name])
    practised = {printed(exercise) for exercise in drawn(practice_exam(exam, Random(1)), 100)}
    assert len(practised) > 5
    assert not practised & {printed(exercise) for exercise in drawn(exam, 500)}


def test_another_stream_alone_would_repeat_papers() -> None:
    papers = [{printed(exercise) for exercise in drawn(exam_of(FEW_SAMPLES, seed=seed), 100)} for seed in "ab"]
    assert papers[0] & papers[1]


def test_one_exercise_does_not_move_onto_the_numbers_of_another() -> None:
    others = [-0.63, -0.62, -0.61, -0.6, -0.59, -0.58, -0.57]
    exam = exam_of(
        EXERCISES["fixed figures"], {"data": {"n": 28, "r": {"one_of": others}}, "ask": ["correlation-test"]}
    )
    assert not {exercise.values["r"] for exercise in drawn(practice_exam(exam, Random(1)), 100)} & {-0.65, *others}


def test_a_line_that_a_question_prints_is_fresh_beside_a_drawn_sample() -> None:
    exam = exam_of({"model": {**LINE, "x": {"from": 1, "to": 15}}, "ask": ["fit", "response-range"]})
    assert 2 not in {exercise.values["beta1"] for exercise in drawn(practice_exam(exam, Random(1)), 50)}


def test_the_pool_does_not_average_to_a_fixed_answer() -> None:
    exam = practice_exam(exam_of(EXERCISES["fixed parameters"]), Random(1))
    assert abs(np.mean([exercise.values["cov"] for exercise in drawn(exam, 200)]) - 0.2) > 0.015


def test_a_sample_with_plenty_to_draw_keeps_its_decimals() -> None:
    model = {**LINE, "x": {"from": 120, "to": 190, "step": 5}, "sigma": 0.8}
    exam = exam_of({"model": model, "n": {"between": [8, 12]}, "y": {"decimals": 1}, "ask": ["fit"]})
    assert all((exercise.y == exercise.y.round(1)).all() for exercise in drawn(practice_exam(exam, Random(1)), 20))


@pytest.mark.parametrize(
    ("story", "kept"), [("The mean yield was 16.75.", False), ("CO2 in {{n}} runs, and $\\sigma^2$.", True)]
)
def test_a_story_that_may_quote_fixed_numbers_is_dropped(story: str, kept: bool) -> None:
    exam = practice_exam(exam_of({**FIXED, "story": story}), Random(1))
    assert exam.setups()[0].story == (story if kept else "")
    assert ("without its story" in exam.notes[0]) is not kept


def test_an_exercise_without_fresh_numbers_is_left_out_with_a_message() -> None:
    exam = practice_exam(exam_of(TWO_SUMS, FIXED), Random(1))
    assert [ask.id for setup in exam.setups() for ask in setup.asks] == ["fit", "fitted-value"]
    assert "exercise 1 is left out" in exam.notes[0]
    with pytest.raises(ExamError, match="nothing to practise"):
        practice_exam(exam_of(TWO_SUMS))


def test_the_page_is_the_same_whatever_the_seed() -> None:
    exams = [practice_exam(exam_of(EXERCISES["many samples"], seed=seed), Random(1)) for seed in (SEED, "1")]
    assert page.build_page(exams[0], 3).html == page.build_page(exams[1], 3).html


def test_a_build_writes_a_new_pool_without_the_seed_or_the_fixed_data(tmp_path: Path) -> None:
    builds = [build_exam(exam_of(FIXED), n=1, formats=["practice"], out=tmp_path / name, jobs=1) for name in "ab"]
    first, second = ((build.folder / "practice.html").read_text(encoding="utf-8") for build in builds)
    (pool,) = unpacked(first)
    assert len(pool) == 20
    assert not set(pool) & set(unpacked(second)[0])
    assert SEED not in first + "".join(pool)
    assert not any("140\t14.1\n145\t14.4" in variant for variant in pool)
    assert any("fresh numbers" in note for note in builds[0].notes)


def test_the_pool_stops_growing_at_its_limit(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(page, "MOST_BYTES", 1000)
    built = page.build_page(exam_of(EXERCISES["many samples"]), 100, jobs=1)
    assert built.count == len(unpacked(built.html)[0]) == 10
