"""Draws each variant of an exercise again until it is sound and fair."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from fitsheet.exam.batch import COARSE, Batch, Design
from fitsheet.exam.calibration import any_of, calibration_of, unfair_rows
from fitsheet.exam.model import Setup
from fitsheet.exam.plan import Plan
from fitsheet.exam.stream import Stream
from fitsheet.working.terms import Array

_Result = TypeVar("_Result")
MAX_ATTEMPTS = 4096
# Only so many attempts are turned down for docking a student who keeps a decimal too few.
_FORGIVING_ATTEMPTS = 4
_MOST_ROWS = 4096
_MOST_CELLS = 500_000


@dataclass
class Tally:
    """The attempts that were made, and how many of them each cause turned down."""

    attempts: int = 0
    causes: Counter[str] = field(default_factory=Counter)


def draw_exercise(setups: Sequence[Setup], stream: Stream, tally: Tally | None = None) -> list[tuple[Batch, int]]:
    """For each row of the stream, the batch and the row that hold its first usable attempt."""
    kept: dict[int, tuple[Batch, int]] = {}
    scenarios = stream.indices("scenario", len(setups))
    for index, setup in enumerate(setups):
        if len(rows := np.flatnonzero(scenarios == index)):
            design = Design.draw(setup, Stream([stream.names[row] for row in rows.tolist()]))
            for plan, planned in design.by_plan(setup):
                found = _draw_rows(setup, plan, design, planned, tally or Tally())
                kept.update((int(rows[row]), place) for row, place in found.items())
    return [kept[row] for row in range(len(stream))]


def by_batch(kept: Sequence[tuple[Batch, int]], work: Callable[[Batch, list[int]], Iterable[_Result]]) -> list[_Result]:
    """Work on all kept rows of a batch at once, and put the results back in order."""
    rows: dict[Batch, list[int]] = {}
    for batch, row in kept:
        rows.setdefault(batch, []).append(row)
    results = {batch: iter(work(batch, chosen)) for batch, chosen in rows.items()}
    return [next(results[batch]) for batch, _ in kept]


def _draw_rows(setup: Setup, plan: Plan, design: Design, rows: Array, tally: Tally) -> dict[int, tuple[Batch, int]]:
    calibration = calibration_of(setup)
    room = min(_MOST_ROWS, _MOST_CELLS // setup.source.columns)
    kept: dict[int, tuple[Batch, int]] = {}
    made = dict.fromkeys(rows.tolist(), 0)
    refused: Counter[str] = Counter()
    while made:
        # A small batch costs as much as one of some hundred rows, so few variants try ahead. The first variant
        # that is waiting tries ever more, which brings an impossible exercise to its end soon.
        done = next(iter(made.values()))
        tries = min(max(done, min(8, 256 // len(made)), 1), room, MAX_ATTEMPTS - done)
        waiting = list(made)[: room // tries]
        numbers = np.add.outer([made[row] for row in waiting], np.arange(tries))
        batch = Batch(setup, plan, design.attempts(np.repeat(waiting, tries), numbers.ravel()), calibration.decimals)
        causes = _causes(batch, numbers.ravel())
        usable = ~any_of(list(causes.values())).reshape(numbers.shape) & (numbers < MAX_ATTEMPTS)
        first = np.where(usable.any(axis=1), usable.argmax(axis=1), tries)
        reached = (np.arange(tries) <= first[:, None]).ravel()
        tally.attempts += int(reached.sum())
        counts = +Counter({cause: int((found & reached).sum()) for cause, found in causes.items()})
        tally.causes.update(counts)
        refused.update(counts)
        for position, (row, attempt) in enumerate(zip(waiting, first.tolist(), strict=True)):
            made[row] += tries
            if attempt < tries:
                kept[row] = (batch, position * tries + attempt)
                del made[row]
            elif made[row] >= MAX_ATTEMPTS:
                raise setup.place.error(_impossible(refused, fixed=setup.source.is_fixed))
    return kept


def _causes(batch: Batch, attempt: Array) -> dict[str, Array]:
    calibration = calibration_of(batch.setup)
    sound = ~any_of(list(batch.faults.values()))
    later = {**batch.wrong_outcomes, **unfair_rows(batch, calibration.unavoidable)}
    causes = {**batch.faults, **{cause: rows & sound for cause, rows in later.items()}}
    if calibration.forgiving:
        causes[COARSE] = batch.docks_coarse & (attempt < _FORGIVING_ATTEMPTS) & ~any_of(list(causes.values()))
    return causes


def _impossible(refused: Counter[str], *, fixed: bool) -> str:
    cause = refused.most_common(1)[0][0]
    remedy = "" if ". " in cause else ". Change the exercise's numbers or settings"
    return f"no usable variant{'' if fixed else f' in {MAX_ATTEMPTS:,} draws'}, because {cause}{remedy}."
