"""Shared by the tests of exams and builds."""

import json
from pathlib import Path

from click.testing import CliRunner

from fitsheet.cli import main
from fitsheet.exam.loading import exam_from
from fitsheet.exam.variants import draw_variants, numbered

ROOT = Path(__file__).parent.parent
EVERYTHING = ROOT / "tests/exams/everything.toml"
TEXTBOOK = ROOT / "tests/exams/textbook.toml"
MIDTERM = ROOT / "examples/midterm.toml"
LINE = {"type": "linear", "x": {"from": 1, "to": 20}, "beta0": 10, "beta1": 2, "sigma": 4}
NORMAL = {"type": "bivariate-normal", "mean_x": 10, "mean_y": 20, "sd_x": 2, "sd_y": 3, "rho": 0.6}


def exam_of(*exercises, **top):
    return exam_from({"seed": 1, **top, "exercise": list(exercises)}, Path("exam.toml"))


def drawn(count, **exercise):
    """The key's entry for each of so many variants of one exercise."""
    return [variant.key.exercises[0] for variant in draw_variants(exam_of(exercise), numbered(count))]


def answers(exercise):
    return {box.id: box.value for part in exercise.parts for box in part.boxes}


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def build(exam, out, *options):
    result = run("build", exam, "--out", out, "--jobs", 1, *options)
    assert result.exit_code == 0, result.output
    return json.loads((out / "key.json").read_bytes())


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
