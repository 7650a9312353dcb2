"""Numeric boxes that are asked as single choice."""

from collections import Counter, defaultdict

import pytest
from scipy import stats
from students.exams import BENCHMARK, key_for

from fitsheet.marking.verdicts import mark_papers

ASKED = ("fit", "r-squared", "error-variance", "slope-interval")


@pytest.fixture(scope="module")
def key():
    return key_for({**BENCHMARK, "ask": [{"question": id, "choice": True} for id in ASKED]}, 600)


def test_four_distinct_options_and_the_right_one_is_the_least_squares_slope(key):
    for variant in key.variants:
        assert all(len(set(box.options.values())) == 4 for box in variant.boxes())
        (exercise,), slope = variant.exercises, next(variant.boxes())
        assert slope.options[slope.value] == pytest.approx(stats.linregress(exercise.x, exercise.y).slope, rel=6e-4)


def test_neither_position_nor_rank_gives_the_answer_away(key):
    positions, ranks = defaultdict(Counter), defaultdict(Counter)
    for box in (box for variant in key.variants for box in variant.boxes()):
        positions[box.id][box.value] += 1
        ranks[box.id][sorted(box.options.values()).index(box.options[box.value])] += 1
    for counts in (*positions.values(), *ranks.values()):
        assert max(counts.values()) / 600 < 0.32


def test_two_lists_do_not_single_out_an_answer_by_sharing_it():
    asked = ("correlation", "r-squared", "slope-interval", "intercept-interval")
    for variant in key_for({**BENCHMARK, "ask": [{"question": id, "choice": True} for id in asked]}, 50).variants:
        boxes = {box.id: box for box in variant.boxes()}
        r, squared, first, second = (boxes[id] for id in ("1a.r", "1b.r_squared", "1c.critical", "1d.critical"))
        assert not {"r-squared-for-r", "r-for-r-squared"} & {m.id for m in (*r.mistakes, *squared.mistakes)}
        assert set(first.options.values()) == set(second.options.values())


def test_a_distractor_names_its_mistake(key):
    variant = next(v for v in key.variants if "divisor-n" in [m.id for box in v.boxes() for m in box.mistakes])
    box = next(box for box in variant.boxes() if box.name == "s_squared")
    label = next(mistake.value for mistake in box.mistakes if mistake.id == "divisor-n")
    n = len(variant.exercises[0].x)
    assert box.options[label] == pytest.approx(box.options[box.value] * (n - 2) / n, rel=2e-3)
    wrong, right = mark_papers(key, [(variant, {box.id: label.lower()}), (variant, {box.id: box.value})])
    assert (wrong[box.slot].mistake, right[box.slot].verdict) == ("divisor-n", "correct")
