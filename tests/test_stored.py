"""Files as the first release stored them. They are never written again: every later version must open them whole."""

import csv
import json
import shutil

import msgspec
import pytest
from exam_support import ROOT, build, run
from scipy import stats

from fitsheet.marking.key import read_key

STORED = ROOT / "tests/stored/format-1"
# Of the first exercise, which is the lecture's.
T, SE_B1, MEAN_X, MEAN_Y = 2.776445, 0.0370284, 152.5, 16.75


@pytest.fixture
def folder(tmp_path):
    shutil.copy(STORED / "key.json", tmp_path)
    return tmp_path


def grade(folder, answers):
    with (folder / "answers.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", *answers], ["007", *answers.values()]])
    return run("grade", folder, folder / "answers.csv", "--json")


def marks(folder, answers):
    (student,) = json.loads(grade(folder, answers).stdout)["students"]
    return {box["id"]: (box["verdict"], box["points"]) for box in student["boxes"] if box["id"] in answers}


def test_no_field_of_the_key_is_lost():
    assert json.loads(msgspec.json.encode(read_key(STORED / "key.json"))) == json.loads(
        (STORED / "key.json").read_bytes()
    )


def test_right_answers_earn_their_points(folder):
    answers = {
        "1a.b1": 0.2669,
        "1a.b0": -23.9457,
        "1c.decision": "reject",
        "1d.critical": round(stats.f.isf(0.05, 1, 4), 2),
        "2a.density": 0.0602,
        "2b.probability": round(stats.norm.sf(9, 8.06, 0.32**0.5), 4),
    }
    assert marks(folder, answers) == dict.fromkeys(answers, ("correct", 1))


def test_the_stored_steps_give_follow_through(folder):
    slope = 0.31
    later = {"1a.b0": MEAN_Y - slope * MEAN_X, "1b.low": slope - T * SE_B1, "1c.statistic": slope / SE_B1}
    assert marks(folder, {"1a.b1": slope, **later}) == {
        "1a.b1": ("wrong", 0),
        **dict.fromkeys(later, ("follow-through", 0.5)),
    }


def test_a_stored_mistake_is_named_and_credited(folder):
    assert marks(folder, {"1b.critical": 1.96}) == {"1b.critical": ("mistake", 0.25)}


def test_the_stored_exam_file_still_draws_the_paper_that_was_handed_out(tmp_path):
    (before,) = json.loads((STORED / "key.json").read_bytes())["variants"]
    options = ("--roster", STORED / "roster.csv", "--resit", "007", "--format", "md")
    (after,) = build(STORED / "exam.toml", tmp_path, *options)["variants"]
    assert [(exercise["x"], exercise["y"]) for exercise in after["exercises"]] == [
        (exercise["x"], exercise["y"]) for exercise in before["exercises"]
    ]


def test_a_newer_key_is_refused_by_name(folder):
    (folder / "key.json").write_text('{"format": 2, "variants": "laid out otherwise"}')
    result = grade(folder, {"1a.b1": 1})
    assert result.exit_code != 0
    assert "has format 2" in result.stderr
