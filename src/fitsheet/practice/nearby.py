"""Numbers that resemble those of an exam file, but that it can never draw."""

from collections.abc import Mapping, Sequence
from math import floor, log10
from random import Random

from fitsheet.exam.fields import Span
from fitsheet.stats.results import calculate

# A range with fewer steps counts as a list of fixed values.
_FEWEST_STEPS = 4
_MOST_VALUES = 60
# Spreads grow and these shrink, which keeps a covariance matrix positive definite.
_DEPENDENCE = ("r", "cov", "s_xy")
_SPREADS = ("sigma", "sd_x", "sd_y", "var_x", "var_y", "s_xx", "s_yy")


class NoFreshNumbersError(Exception):
    """An exercise cannot be practised without giving an exam paper away."""


def can_draw(span: Span, value: float) -> bool:
    if not span.steps:
        return value in span.values
    steps = (value - span.least) / span.step
    return abs(steps - round(steps)) < 1e-6 and 0 <= round(steps) <= span.steps


def is_nearly_fixed(span: Span) -> bool:
    return span.steps < _FEWEST_STEPS


def decimals_for(scale: float) -> int:
    """Enough to tell twenty values apart within `scale`."""
    return min(max(0, -floor(log10(scale / 20))), 15)


def moved(spans: Mapping[str, Span], others: Sequence[Mapping[str, Span]], luck: Random) -> dict[str, Span]:
    """New spans that share no value with `spans`, nor with `others` of the same name. No dependence stays none."""
    found = {}
    for name, span in spans.items():
        if name in _DEPENDENCE and span.least == span.most == 0 and len(spans) > 1:
            found[name] = span
            continue
        candidates = _beside(name, spans, luck) if is_nearly_fixed(span) else _between_steps(span, luck)
        taken = [span, *(other[name] for other in others if name in other)]
        if not (values := sorted({v for v in candidates if not any(can_draw(each, v) for each in taken)})):
            raise NoFreshNumbersError(f"no other value of {name} suits it")
        found[name] = Span(tuple(values))
    return found


def _between_steps(span: Span, luck: Random) -> list[float]:
    steps, decimals = luck.sample(range(span.steps), min(span.steps, _MOST_VALUES)), span.decimals + 1
    return [round(span.least + (step + 0.5) * span.step, decimals) for step in steps]


def _beside(name: str, spans: Mapping[str, Span], luck: Random) -> list[float]:
    """All to one side and at a secret distance, so that their average is not the exam's number either."""
    span, candidates = spans[name], []
    side, gap = 1 if name in _SPREADS else luck.choice((-1, 1)), luck.uniform(0.05, 0.25)
    for value in [span.least + step * span.step for step in range(span.steps + 1)] if span.steps else span.values:
        scale = _scale(name, value, spans)
        reach = scale * ((-1 if value > 0 else 1) if name in _DEPENDENCE else side)
        candidates += [round(value + reach * (gap + 0.02 * step), decimals_for(scale)) + 0.0 for step in range(16)]
    return candidates


def _scale(name: str, value: float, spans: Mapping[str, Span]) -> float:
    """How far a number can move while the story stays believable."""
    if name == "r":
        return min(abs(value) / 2, 1 - abs(value)) or 0.5
    if name in ("mean_x", "mean_y"):
        for spread, power in ((f"sd_{name[-1]}", 1), (f"var_{name[-1]}", 0.5)):
            if spread in spans:
                return float(spans[spread].least ** power)
    return abs(value) / 2 or 1.0


def typical(spans: Mapping[str, Span], names: tuple[str, ...], along: float = 0.5) -> dict[str, Span]:
    """The named quantities, worked from the value so far along each span."""
    middles = {name: span.least + along * (span.most - span.least) for name, span in spans.items()}
    return {name: Span((float(value),)) for name, value in zip(names, calculate(names, middles), strict=True)}
