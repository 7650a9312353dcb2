"""Verdicts and points on the lecture's example: Sxx = 437.5, Sxy = 116.75, Syy = 33.555, means 152.5 and 16.75."""

from math import sqrt

import pytest
from scipy import stats
from students.exams import LECTURE, key_for

from fitsheet.marking.verdicts import mark_papers

B1 = 116.75 / 437.5
SSE = 33.555 - 116.75**2 / 437.5
SE = sqrt(SSE / 4 / 437.5)
T = stats.t.ppf(0.975, 4)


def marks(ask, answers, **marking):
    key = key_for({**LECTURE, "ask": ask}, 1, **marking)
    typed = {box: answer if isinstance(answer, str) else f"{answer:.4f}" for box, answer in answers.items()}
    (found,) = mark_papers(key, [(key.variants[0], typed)])
    return {mark.box.id: mark for mark in found}


def verdicts(ask, answers, **marking):
    found = marks(ask, answers, **marking)
    return [found[box].verdict for box in answers]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        *((typed, "correct") for typed in ("0.2669", "0,267", ".267", "2.67e-1", "4/15", "b1 = 0.267", repr(B1))),
        *(("0.3", "wrong"), ("-0.267", "wrong"), ("3.7473", "mistake"), (" ", "blank"), ("no idea", "unreadable")),
    ],
)
def test_the_verdicts_of_one_box(typed, verdict):
    assert verdicts(["fit"], {"1a.b1": typed}) == [verdict]


def test_bounds_are_inclusive_and_nothing_beyond_them_passes():
    ((low, high),) = marks(["fit"], {})["1a.b0"].box.accept
    for value, verdict in ((low, "correct"), (high, "correct"), (low - 1e-4, "wrong"), (high + 1e-4, "wrong")):
        assert verdicts(["fit"], {"1a.b0": repr(value)}) == [verdict]


def test_a_number_with_two_readings_is_right_if_either_is():
    assert verdicts(["slope-interval"], {"1a.critical": "2,776"}) == ["correct"]


@pytest.mark.parametrize("share", [1, 0.5, 0])
def test_a_slip_costs_its_own_box(share):
    found = marks(["fit"], {"1a.b1": 0.25, "1a.b0": 16.75 - 0.25 * 152.5}, follow_through=share)
    assert [(mark.verdict, mark.points) for mark in found.values()] == [("wrong", 0), ("follow-through", share)]


@pytest.mark.parametrize("sse", [33.555 - 0.25 * 116.75, 33.555 - 0.25**2 * 437.5])
def test_each_route_follows_through(sse):
    assert verdicts(["fit", "error-variance"], {"1a.b1": 0.25, "1b.s_squared": sse / 4})[1] == "follow-through"


def test_what_lies_between_two_routes_does_not():
    assert verdicts(["fit", "error-variance"], {"1a.b1": 0.25, "1b.s_squared": 1.27})[1] == "wrong"


def test_a_decision_follows_from_the_students_own_figures():
    answers = {"1a.statistic": 1.5, "1a.critical": T, "1a.decision": "do not reject"}
    assert verdicts(["slope-test"], answers) == ["wrong", "correct", "follow-through"]
    assert verdicts(["slope-test"], answers | {"1a.statistic": B1 / SE}) == ["correct", "correct", "wrong"]


def test_impossible_values_earn_nothing():
    assert (
        verdicts(["fit", "error-variance"], {"1a.b1": 0.4, "1b.s_squared": (33.555 - 0.4 * 116.75) / 4})[1] == "wrong"
    )
    swapped = {"1a.critical": -3.2, "1a.low": B1 + 3.2 * SE, "1a.high": B1 - 3.2 * SE}
    assert sum(mark.points for mark in marks(["slope-interval"], swapped).values()) == 0


def test_a_misread_table_value_costs_once_and_a_wrong_method_each_time():
    ask = ["slope-interval", "slope-test"]
    assert verdicts(ask, {"1a.critical": 2.667, "1b.critical": 2.667}) == ["wrong", "follow-through"]
    assert verdicts(ask, {"1a.critical": 1.96, "1b.critical": 1.96}) == ["mistake", "mistake"]


def test_a_mistake_is_named_and_can_earn_credit():
    answers = {"1a.critical": 1.96, "1a.low": B1 - 1.96 * SE, "1a.high": B1 + 1.96 * SE}
    critical, low, high = marks(["slope-interval"], answers, mistake_credit={"z-for-t": 0.25}).values()
    assert (critical.mistake, critical.points) == ("z-for-t", 0.25)
    assert low.verdict == high.verdict == "follow-through"


def test_a_plain_tolerance_replaces_the_ranges():
    assert verdicts(["fit"], {"1a.b1": repr(B1 + 0.01)}, tolerance=0.01) == ["correct"]
    assert verdicts(["fit"], {"1a.b1": repr(B1 + 0.0101)}, tolerance=0.01) == ["wrong"]
    assert verdicts(["fit"], {"1a.b1": B1 * 1.04}, relative_tolerance=0.05) == ["correct"]


def test_zeros_earn_nothing():
    ask = ["fit", "error-variance", "standard-errors", "slope-interval", "slope-test", "mean-interval"]
    zeros = {box: "retain" if box.endswith("decision") else "0" for box in marks(ask, {})}
    assert sum(mark.points for mark in marks(ask, zeros).values()) == 0


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        *((typed, "correct") for typed in ("0.05 < p < 0.1", "0,10 > p > 0,05", "5% ≤ p-value ≤ 10%")),
        *((typed, "wrong") for typed in ("p > 0.1", "p < 0.005", "0.025 < p < 0.05", "p < 0.5", "0.01 < p < 0.1")),
        *((typed, "unreadable") for typed in ("0.1 < p < 0.05", "0.05 < p > 0.1", "p < alpha")),
    ],
)
def test_a_p_value_may_be_read_from_a_table(typed, verdict):
    assert 0.05 < stats.t.sf((B1 - 0.2) / SE, 4) < 0.1
    ask = [{"question": "slope-test", "null": 0.2, "alternative": "greater", "p_value": True}]
    assert verdicts(ask, {"1a.p_value": typed}) == [verdict]


def test_limits_with_their_brackets_and_a_dash_for_a_blank():
    answers = {"1a.critical": "-", "1a.low": f"({B1 - T * SE:.4f}", "1a.high": f"{B1 + T * SE:.4f})"}
    assert verdicts(["slope-interval"], answers) == ["blank", "correct", "correct"]


@pytest.mark.parametrize(
    ("question", "answers", "remark"),
    [
        ("fit", {"1a.b1": "0.3"}, "too-few-digits"),
        ("slope-interval", {"1a.low": B1 + T * SE, "1a.high": B1 - T * SE}, "limits-swapped"),
        ({"question": "slope-test", "p_value": True}, {"1a.p_value": "p < 0.05"}, "bracket-too-wide"),
    ],
)
def test_a_near_miss_is_told_why(question, answers, remark):
    found = marks([question], answers, mistake_credit=0.5)
    assert {(found[box].verdict, found[box].points, found[box].mistake) for box in answers} == {("wrong", 0, remark)}
