"""Turns an exam into one for practice, whose variants no build of the exam can share, however large."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import lgamma, log, pi, sqrt
from random import Random, SystemRandom

import numpy as np

from fitsheet.errors import ExamError
from fitsheet.exam.drawing import draw_exercise
from fitsheet.exam.fields import Span
from fitsheet.exam.model import Exam, Setup
from fitsheet.exam.populations import Draws, FixedPairs, GridX, LinearModel, NormalModel, NormalX
from fitsheet.exam.sources import Figures, Parameters, Sample, Source, Variable, sample_figures
from fitsheet.exam.stream import Stream
from fitsheet.limits import MAX_DRAWN_SAMPLE
from fitsheet.practice.nearby import NoFreshNumbersError, decimals_for, is_nearly_fixed, moved, typical
from fitsheet.stats.sample import SUMS, measure
from fitsheet.working.planner import UnreachableError
from fitsheet.working.terms import Array

# With this chance for each pair, 200 practice variants meet one of 100,000 papers once in 50,000 exams.
_LOG_NEGLIGIBLE = log(1e-12)
_MOMENTS = ("mean_x", "mean_y", "sd_x", "sd_y", "r")
# A number in running text, but not the digit of CO2, {{beta0}} or x^2.
_QUOTED_NUMBER = re.compile(r"(?<![\w^])(?<![_^]\{)\d")


def practice_exam(exam: Exam, luck: Random | None = None) -> Exam:
    """Nothing in the result follows from the exam's seed. Its `notes` say what was changed or left out."""
    luck = luck or SystemRandom()
    exercises, notes = [], []
    for setups in exam.exercises:
        kept = []
        for setup in setups:
            try:
                fresh, note = _fresh_setup(setup, exam.setups(), luck)
                kept.append(fresh)
            except NoFreshNumbersError as reason:
                note = f"is left out of practice, which could repeat an exam's paper: {reason}. Give it a `model`"
            notes += [f"{setup.place.owner} {note}."] if note else []
        exercises += [kept] if kept else []
    if not exercises:
        raise ExamError(" ".join([*notes, "That leaves nothing to practise."]))
    return replace(exam, seed=f"{luck.getrandbits(128):032x}", signature="", exercises=exercises, notes=notes)


def _fresh_setup(setup: Setup, everyone: Sequence[Setup], luck: Random) -> tuple[Setup, str]:
    source = setup.source
    alike = [_spans(other.source) for other in everyone if other.source.x.name == source.x.name]
    prints_line = any(ask.id.startswith("response-") for ask in setup.asks)
    if (changed := _fresh_source(source, alike, luck, prints_line=prints_line)) is source:
        return setup, ""
    fresh = replace(setup, source=changed, calibration=None)
    try:
        draw_exercise([fresh], Stream.of("practice trial", "", 0, list("abcdefgh")))
    except ExamError:
        raise NoFreshNumbersError("no other numbers suit its settings") from None
    old, new = _spans(source), _spans(changed)
    if source.is_fixed or any(is_nearly_fixed(span) and span != new.get(name) for name, span in old.items()):
        quoting = [name for name in ("title", "story") if _QUOTED_NUMBER.search(getattr(setup, name))]
        for name in quoting:
            setattr(fresh, name, "")
        if quoting:
            return fresh, f"is practised on fresh numbers, without its {' and '.join(quoting)}, which may quote the old"
    return fresh, "is practised on fresh numbers, since its own are fixed" if source.is_fixed else ""


def _spans(source: Source) -> Mapping[str, Span]:
    """The numbers of the exam file that a sheet may print."""
    if isinstance(source, Figures):
        return source.spans
    if isinstance(source, Parameters):
        return source.model.parameters
    return source.population.line if isinstance(source, Sample) and isinstance(source.population, LinearModel) else {}


def _fresh_source(source: Source, alike: Sequence[Mapping[str, Span]], luck: Random, *, prints_line: bool) -> Source:
    spans = dict(_spans(source))
    if isinstance(source, Sample):
        if isinstance(population := source.population, FixedPairs):
            measured = {name: Span((float(value),)) for name, value in measure(population.x, population.y).items()}
            return _lookalike(source, measured, luck)
        if prints_line and isinstance(population, LinearModel):
            source = replace(source, population=replace(population, line=moved(spans, alike, luck)))
        return _unrepeatable(source)
    if isinstance(source, Parameters):
        # E[XY] is tied to the means. The source works it out again from the new numbers.
        if "mean_xy" in spans:
            spans |= typical(spans, ("r",))
            del spans["mean_xy"]
        return replace(source, model=NormalModel(moved(spans, alike, luck)))
    assert isinstance(source, Figures)
    if source.n and set(spans) & set(SUMS):
        return _lookalike(source, {**spans, "n": source.n}, luck)
    return replace(source, spans=moved(spans, alike, luck))


def _lookalike(source: Source, figures: Mapping[str, Span], luck: Random) -> Sample:
    """Samples from a population whose moments are near those of fixed data."""
    try:
        moments = typical(figures, _MOMENTS)
    except UnreachableError:
        raise NoFreshNumbersError("its sums do not describe a whole sample") from None
    if not source.n or source.n.most > MAX_DRAWN_SAMPLE or not abs(moments["r"].least) < 1:
        raise NoFreshNumbersError("no sample like it can be drawn")
    if abs(moments["r"].least) < 0.1:
        moments["r"] = Span((0.1,))

    def resolved(variable: Variable, spread: Span) -> Variable:
        fine = decimals_for(2 * spread.least)
        return replace(variable, decimals=fine if variable.decimals is None else variable.decimals)

    like = sample_figures("sums", set()) if isinstance(source, Figures) else vars(source)
    lookalike = Sample(
        description=source.description,
        form=source.form,
        x=resolved(source.x, moments["sd_x"]),
        y=resolved(source.y, moments["sd_y"]),
        n=source.n,
        tags=tuple(tag for tag in source.tags if tag != "uncorrelated"),
        constants=source.constants,
        population=NormalModel(moved(moments, (), luck)),
        stated=like["stated"],
        implied=like["implied"],
        measured=like["measured"],
    )
    return _unrepeatable(lookalike)


def _log_chance_of_repeat(source: Sample, n: int) -> float:
    """Roughly the chance of the likeliest sample, and rather too much than too little."""
    population = source.population
    if isinstance(population, LinearModel):
        design, sd_y = population.x, population.line["sigma"].least
    else:
        assert isinstance(population, NormalModel)
        least, most = (typical(population.parameters, _MOMENTS, along) for along in (0, 1))
        design = NormalX(least["mean_x"], least["sd_x"])
        sd_y = least["sd_y"].least * sqrt(max(1 - max(least["r"].least ** 2, most["r"].least ** 2), 1e-12))

    def of_one(variable: Variable, sd: float) -> float:
        return min(0.0, log(10.0 ** -(variable.decimals or 0) / (sd * sqrt(2 * pi))))

    # Sums and software output tell samples apart by few figures, and tidying fixes three.
    free = max((n if source.form == "table" else min(n, 3)) - 3 * source.tidy, 0)
    chance = free * of_one(source.y, sd_y)
    if isinstance(design, NormalX):
        chance += min(free, 2 if source.form != "table" else n) * of_one(source.x, design.sd.least)
    elif isinstance(design, GridX) and free == n:
        chance += min(0.0, lgamma(n + 1) - n * log(design.least_size - n + 1))
    return chance


@dataclass(frozen=True, kw_only=True)
class _FinerSample(Sample):
    """Its y has one decimal more than the exam's, and that decimal shows in the table and in the sums."""

    def draw(self, stream: Stream, n: Array) -> Draws:
        drawn = super().draw(stream, n)
        known = drawn.known if "y" in drawn.known else Sample.draw(replace(self, form="table"), stream, n).known
        units = np.nan_to_num(np.rint(known["y"] * 10.0 ** (self.y.decimals or 0))) % 100
        coarse = (units.sum(axis=1) % 10 == 0) & ((units**2).sum(axis=1) % 100 == 0)
        drawn.faults["the exam could have the same sample"] = coarse
        return drawn


def _unrepeatable(source: Sample) -> Sample:
    assert source.n is not None
    if max(_log_chance_of_repeat(source, int(n)) for n in (source.n.least, source.n.most)) < _LOG_NEGLIGIBLE:
        return source
    return replace(_FinerSample(**vars(source)), y=replace(source.y, decimals=(source.y.decimals or 0) + 1))
