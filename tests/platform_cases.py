"""What the tests of the exports share: exams, typed answers with the grader's marks, and a reader of HTML."""

from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path

import fitsheet
from fitsheet.marking.key import Box, Key, Variant
from fitsheet.marking.verdicts import mark_papers

AWKWARD = r"& % $ # _ { } \ < > ]]> {1:NUMERICAL:=1} {#1} ~ (n) 8-) \(x\) $$ @@PLUGINFILE@@ <b>x</b> &amp;"

# Every kind of box: either sign, words, letters, numbers as options, a picture, fractions of a point, partial credit.
EXAM = rf"""
title = 'Test/exam <1> & co'
seed = 11
[marking]
mistake_credit = {{ z-for-t = 0.5, divisor-n = 0.25, r-for-r-squared = 0.4, percentage-for-fraction = 0.3 }}

[[exercise]]
story = '''{AWKWARD.replace("$", chr(92) + "$")} and $a_{{1:NM:=2}} < \text{{<i>}}$'''
x = {{ name = '{AWKWARD}', unit = "h" }}
y = {{ name = "Yield", decimals = 1 }}
n = {{ between = [7, 10] }}
model = {{ type = "linear", x = {{ from = 120, to = 190, step = 5 }}, beta0 = 10, beta1 = 0.2, sigma = 2.5 }}
ask = [
  "fit", {{ question = "r-squared", choice = true }}, "error-variance", {{ question = "slope-interval", points = 2.5 }},
  {{ question = "slope-test", p_value = true }}, "interpret-slope", "residual-plot",
]

[[exercise]]
ask = ["joint-density", "conditional", "eigenvalues"]
[exercise.model]
type = "bivariate-normal"
mean_x = 1700
mean_y = 700
sd_x = {{ between = [80, 95] }}
sd_y = 110
rho = -0.6

[[exercise]]
n = 70
x = {{ decimals = 0 }}
y = {{ decimals = 0 }}
model = {{ type = "linear", x = {{ mean = 50, sd = 10 }}, beta0 = 1e7, beta1 = 3e6, sigma = 2e7 }}
ask = ["r-squared", "sums-of-squares"]
"""


def build(folder: Path, exam: str, format: str, **options) -> fitsheet.Build:
    (folder / "exam.toml").write_text(exam, encoding="utf-8")
    return fitsheet.build_exam(folder / "exam.toml", formats=[format], out=folder / "out", jobs=1, **options)


def boxes_of(exercise) -> list[Box]:
    return [box for part in exercise.parts for box in part.boxes]


def exercise_cases(key: Key) -> Iterator[tuple[int, int, list[Box], list["Case"]]]:
    """The positions of a variant and of an exercise, its boxes, and the cases for them."""
    for position, variant in enumerate(key.variants):
        found = cases(key, variant)
        for number, exercise in enumerate(variant.exercises):
            boxes = boxes_of(exercise)
            yield position, number, boxes, [case for case in found if case.box in boxes]


@dataclass
class Case:
    box: Box
    typed: str
    # What the grader gives it: a share of the box's points, and the id of the mistake that it names.
    credit: float
    mistake: str


def probes(box: Box) -> list[str]:
    """The key, each range's bounds, just outside and inside them, each mistake, and what lies between two."""
    if box.options:
        return list(box.options)
    values = [box.value, 0.0, 3 * box.value + 7, *(bound for span in box.accept for bound in span)]
    for low, high in [*box.accept, *(mistake.range for mistake in box.mistakes)]:
        step = (high - low) / 1000
        values += [low - step, low + step, high - step, high + step]
    landings = sorted(mistake.value for mistake in box.mistakes)
    values += [sign * landing for landing in landings for sign in (1, -1)]
    values += [share * a + (1 - share) * b for a in landings for b in landings if a < b for share in (0.49, 0.51)]
    # With an exponent, the grader cannot take a point for a thousands mark.
    return [f"{value:.17e}" for value in values]


def graded(key: Key, variant: Variant, answers: list[tuple[Box, str]]) -> list[Case]:
    """Each answer is alone on its paper. What follows through even so is left out, as no platform can mark it."""
    papers = mark_papers(key, [(variant, {box.id: typed}) for box, typed in answers])
    marks = [next(mark for mark in paper if mark.typed) for paper in papers]
    return [
        Case(mark.box, mark.typed, mark.points / mark.box.points, mark.mistake)
        for mark in marks
        if mark.verdict != "follow-through"
    ]


def cases(key: Key, variant: Variant) -> list[Case]:
    return graded(key, variant, [(box, typed) for box in variant.boxes() for typed in probes(box)])


def expected_feedback(key: Key, mistake: str) -> str:
    if mistake == "percentage-for-fraction":
        return "This is a percentage. Give r² as a number between 0 and 1."
    return key.feedback[mistake] if mistake else ""


class Page(HTMLParser):
    """What a browser makes of some HTML."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.text, self.tags, self.links = "", set(), []
        self.feed(html)
        self.close()
        self.visible = self.text.replace("\u2060", "")

    def handle_starttag(self, tag, attributes) -> None:
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data) -> None:
        self.text += data
