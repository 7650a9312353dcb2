"""Trial draws that settle an exercise's rule, and find what no draw of it can make fair."""

from collections import defaultdict
from functools import reduce

import numpy as np

from fitsheet.exam.batch import Batch, Design
from fitsheet.exam.model import Calibration, Setup
from fitsheet.exam.stream import Stream
from fitsheet.working.terms import Array

USUAL_DECIMALS = 4
_MORE_DECIMALS = (5, 6, 7, 8, 10, 12)
_TRIALS = 96
# A rule is fine enough when it keeps this share of the draws that the finest rule would,
_ENOUGH_KEPT = 0.7
# and when it moves these differences of large numbers by no more than this share in a typical draw.
_CANCELLING = ("s_xx", "s_yy", "sse", "conditional_variance", "lambda2", "major_slope", "minor_slope")
_WIDEST = 0.03
_LEAST_EVIDENCE = 8


class _Trial:
    def __init__(self, setup: Setup, decimals: int) -> None:
        # The same trials for every seed, so that the rule depends on the exercise alone.
        size = _TRIALS if not setup.source.n or setup.source.n.most <= 1000 else 2 * _LEAST_EVIDENCE
        design = Design.draw(setup, Stream.of("trial", "", 0, [str(number) for number in range(size)]))
        self.decimals = decimals
        self.batches = [
            Batch(setup, plan, design.attempts(rows, 0 * rows), decimals) for plan, rows in design.by_plan(setup)
        ]
        self.sound = [~any_of(list(batch.faults.values())) for batch in self.batches]

    def _share(self, rows: list[Array]) -> float:
        chosen = np.concatenate([found[sound] for found, sound in zip(rows, self.sound, strict=True)])
        return float(chosen.mean()) if len(chosen) else 1.0

    def kept(self, unavoidable: frozenset[str]) -> float:
        return self._share([~any_of(list(unfair_rows(batch, unavoidable).values())) for batch in self.batches])

    def unavoidable(self) -> frozenset[str]:
        counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
        for batch, sound in zip(self.batches, self.sound, strict=True):
            for cause, found in batch.unfairness.items():
                counts[cause][0] += int((found.applies & sound).sum())
                counts[cause][1] += int((found.arises & sound).sum())
        return frozenset(cause for cause, (applies, arises) in counts.items() if arises == applies >= _LEAST_EVIDENCE)

    def is_narrow(self) -> bool:
        spreads = [batch.spreads(_CANCELLING) for batch in self.batches]
        wide = [
            any_of([np.zeros(batch.size, bool), *(~(share <= _WIDEST) for share in shares)])
            for batch, shares in zip(self.batches, spreads, strict=True)
        ]
        return self._share([~rows for rows in wide]) >= 0.5

    def result(self, unavoidable: frozenset[str], *, plain: bool) -> Calibration:
        forgiving = not plain and self._share([~batch.docks_coarse for batch in self.batches]) >= 0.3
        return Calibration(self.decimals, forgiving, unavoidable)


def any_of(masks: list[Array]) -> Array:
    return reduce(np.logical_or, masks)


def unfair_rows(batch: Batch, unavoidable: frozenset[str]) -> dict[str, Array]:
    return {
        **batch.unbounded,
        **{cause: found.arises for cause, found in batch.unfairness.items() if cause not in unavoidable},
    }


def calibration_of(setup: Setup) -> Calibration:
    if setup.calibration is None:
        setup.calibration = _calibrate(setup)
    return setup.calibration


def _calibrate(setup: Setup) -> Calibration:
    plain = setup.marking.is_plain
    trial = _Trial(setup, setup.marking.decimals or USUAL_DECIMALS)
    if setup.marking.decimals or plain:
        return trial.result(trial.unavoidable(), plain=plain)
    finer = iter(_MORE_DECIMALS)
    while not trial.is_narrow() and (decimals := next(finer, None)):
        trial = _Trial(setup, decimals)
    # Fixed numbers keep the usual rule, and what they cannot tell apart is reported.
    if setup.source.is_fixed or trial.kept(frozenset()) >= _ENOUGH_KEPT:
        return trial.result(trial.unavoidable(), plain=False)
    finest = _Trial(setup, _MORE_DECIMALS[-1])
    unavoidable = finest.unavoidable()
    while trial.kept(unavoidable) < _ENOUGH_KEPT * finest.kept(unavoidable) and (decimals := next(finer, None)):
        trial = _Trial(setup, decimals)
    return trial.result(unavoidable, plain=False)
