"""Lets an exercise's questions draw its figures."""

from contextlib import suppress

import numpy as np

from fitsheet.exam.variants import Part
from fitsheet.plot import Dots, Plot
from fitsheet.questions.canvas import Canvas
from fitsheet.sheets.document import Figure
from fitsheet.sheets.wording import ExerciseWording, PartWording
from fitsheet.text import plain
from fitsheet.working.planner import UnreachableError


def _canvas(plot: Plot, wording: ExerciseWording, part: Part) -> Canvas:
    exercise, words = wording.exercise, PartWording(wording, part)
    return Canvas(
        plot,
        words.fact,
        lambda name: plain(words.message(f"figure.{name}")),
        lambda count: exercise.stream.uniforms(f"picture of {part.key.id} {count}", count)[0],
        exercise.x,
        exercise.y,
    )


def own_picture(wording: ExerciseWording, part: Part) -> Figure | None:
    """The figure that a part asks about. Its description gives nothing away."""
    if (picture := part.plan.ask.question.picture) is None:
        return None
    plot = Plot(wording.language.say("figure.picture"), "", "")
    picture(_canvas(plot, wording, part))
    return Figure(plot, part.key.id)


def solution_figure(wording: ExerciseWording) -> Figure | None:
    exercise, names = wording.exercise, wording.names
    drawing = [part for part in exercise.parts if part.plan.ask.question.figure]
    if not exercise.setup.figure or not drawing:
        return None
    plot = Plot(wording.language.say("figure.description", **names), names["x_label"], names["y_label"])
    if len(exercise.x):
        plot.dots.append(Dots(exercise.x, exercise.y, label=wording.language.say("figure.observations")))
    for part in drawing:
        canvas = _canvas(plot, wording, part)
        for layer in part.plan.ask.question.figure:
            # Summary figures such as n and r alone give nothing to draw.
            with suppress(UnreachableError), np.errstate(all="ignore"):
                layer(canvas)
    return Figure(plot, str(exercise.number)) if plot.curves or len(exercise.x) else None
