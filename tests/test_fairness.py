"""A seeded sample of benchmarks/fairness.py."""

from random import Random

import pytest
from exam_support import exam_of
from students import exams, sitting

from fitsheet import check_exam
from fitsheet.questions.model import CATALOGUE, Choice

EXERCISES = exams.catalogue()


@pytest.mark.parametrize("place", EXERCISES, ids=str)
def test_students_are_marked_fairly(place):
    key, rng = exams.key_for(EXERCISES[place], 20), Random(1)
    assert sitting.right_method(key, rng).cases.get("docked") is None
    mistakes = sitting.named_mistakes(key, rng, 8, exams.unavoidable(*place))
    assert mistakes.cases.get("full marks") is None
    assert mistakes.share("not told") <= 0.05
    assert sitting.slip_in_b1(key, rng).cases.get("more lost") is None


@pytest.mark.parametrize("place", [place for place in EXERCISES if exams.unavoidable(*place)], ids=str)
def test_check_reports_the_mistakes_that_the_students_leave_out(place):
    (exercise,) = check_exam(exam_of(EXERCISES[place]), 5).exercises
    assert all(f'"{mistake}"' in " ".join(exercise.problems) for mistake in exams.unavoidable(*place))


def test_the_students_make_every_named_mistake_of_every_numeric_question():
    made = set()
    for (_, scale), exercise in EXERCISES.items():
        if scale == (0, 0):
            made |= set(sitting.named_mistakes(exams.key_for(exercise, 12), Random(1)).covered)
    named = {
        (question.id, mistake.id)
        for question in CATALOGUE.values()
        if not all(isinstance(box, Choice) for box in question.boxes.values())
        for mistake in question.mistakes
    }
    assert len(named) > 80
    assert named - made == set()


def test_three_decimals_seldom_cost_a_mark_where_a_fixed_tolerance_mostly_would():
    found = sitting.right_method(exams.key_for(exams.BENCHMARK, 2000), Random(1), 3)
    assert found.share("docked") <= 0.01
    assert found.share("docked by tolerance") > 0.5


@pytest.mark.parametrize("name", ["sxx", "sxy"])
@pytest.mark.parametrize("source", ["small table", "sums"])
def test_a_slip_in_a_sum_without_a_box_costs_one_box(source, name):
    found = sitting.slip_in_a_sum(exams.key_for(EXERCISES[source, (0, 0)], 60), Random(1), name)
    assert found.counts["papers"] > 20
    assert found.cases.get("more lost") is None


def test_guesses_seldom_earn_a_box():
    assert sitting.wrong_numbers(exams.key_for(exams.BENCHMARK, 300), Random(1), guessing=True).share("credited") < 0.03
