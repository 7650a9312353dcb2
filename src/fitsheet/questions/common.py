"""Settings, boxes and mistakes that many questions share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fitsheet.questions.model import Case, Choice, Facts, Mistake, Question, Setting
from fitsheet.stats.inference import ALTERNATIVES, BY_T, BY_Z
from fitsheet.stats.tables import LAST_FULL_ROW, LAST_ROW, t_upper, z_upper
from fitsheet.working.numerals import power_below, to_multiple
from fitsheet.working.steps import given
from fitsheet.working.terms import Array

A_SAMPLE = "a sample: give `data`, or a model with `n`"

# The stretch of x that the exercise is about, and the unit of the last printed digit of each variable.
given("x_from").route(lambda x_min: x_min, lambda mean_x, sd_x: mean_x - 1.5 * sd_x)
given("x_to").route(lambda x_max: x_max, lambda mean_x, sd_x: mean_x + 1.5 * sd_x)


def along_x(facts: Facts, share: Array) -> Array:
    """A round value so far along the stretch of x."""
    start, width = facts("x_from"), facts("x_to") - facts("x_from")
    return to_multiple(start + share * width, np.maximum(power_below(width / 8), facts("x_resolution")))


def away_from(centre: str, spread: str, near: float = 0.3, far: float = 1.9) -> Callable[[Facts, Array], Array]:
    """Draws a round value between `near` and `far` spreads from a centre, on either side."""

    def draw(facts: Facts, uniform: Array) -> Array:
        distance = np.copysign(near + abs(2 * uniform - 1) * (far - near), uniform - 0.5)
        return to_multiple(facts(centre) + distance * facts(spread), power_below(facts(spread) / 2.5))

    return draw


# Not in the middle, where the distance from the mean would not matter.
X0 = Setting("x0", lambda facts, uniform: along_x(facts, 0.04 + 0.56 * uniform + 0.36 * (uniform > 0.5)))
LEVEL = Setting("level", 0.95, within=(0, 1), derived={"alpha": lambda facts: np.round(1 - facts("level"), 12)})
ALPHA = Setting("alpha", 0.05, within=(0, 0.5))
ALTERNATIVE = Setting("alternative", "two-sided", tuple(ALTERNATIVES))
P_VALUE = Setting("p_value", False)
OUTCOME = Setting("outcome", "any", ("any", "retain", "reject", "mixed"))
DECISION = Choice("rejects", ("retain", "reject"), in_words=True)

INTERVAL_BOXES = {"critical": "critical", "low": "low", "high": "high"}
Z_FOR_T = Mistake("z-for-t", {"critical": lambda tail_area: z_upper(tail_area)}, when=lambda n: LAST_ROW + 3 - n)
WRONG_ROW = Mistake(
    "row-n-minus-1", {"critical": lambda tail_area, n: t_upper(tail_area, n - 1)}, when=lambda n: LAST_FULL_ROW + 2 - n
)
TABLE_MISTAKES = (Z_FOR_T, Mistake("alpha-not-halved", {"critical": lambda alpha, n: t_upper(alpha, n - 2)}), WRONG_ROW)


def t_interval(bind: Mapping[str, str], mistakes: Sequence[Mistake], **fields: Any) -> Question:
    """estimate ± t(n - 2; α/2) · standard error."""
    return Question(
        boxes=INTERVAL_BOXES,
        bind={**BY_T, "tail_area": "half_alpha", **bind},
        mistakes=(*TABLE_MISTAKES, *mistakes),
        needs=("n",),
        requires=A_SAMPLE,
        **{"settings": (LEVEL,), **fields},
    )


def _tail_cases(by_t: bool) -> dict[str, Case]:
    def other_tails(mistake: str, area: float, tails: int) -> Mistake:
        def critical(alpha: Any, n: Any) -> Any:
            return t_upper(alpha * area, n - 2) if by_t else z_upper(alpha * area)

        return Mistake(mistake, {"critical": critical, "reported_p": lambda tail: tails * tail})

    one_for_two, two_for_one = other_tails("one-tail-for-two", 1, 1), other_tails("two-tails-for-one", 0.5, 2)
    return {
        word: Case(bind=bind, mistakes=[one_for_two if word == "two-sided" else two_for_one])
        for word, bind in ALTERNATIVES.items()
    }


def hypothesis_test(question: Question, *, by_t: bool = True) -> Question:
    """Complete a question that binds `statistic` into a test with a choice of alternatives."""
    return replace(
        question,
        boxes={"statistic": "statistic", "critical": "critical", "decision": DECISION},
        bind={**(BY_T if by_t else BY_Z), **question.bind},
        settings=(*question.settings, ALTERNATIVE, ALPHA, P_VALUE, OUTCOME),
        mistakes=(*question.mistakes, *((Z_FOR_T, WRONG_ROW) if by_t else ())),
        cases={**_tail_cases(by_t), **WITH_P_VALUE},
        needs=("n",),
        requires=A_SAMPLE,
    )


WITH_P_VALUE = {"p_value": Case(boxes={"p_value": "p_value"}, bind={"reported_p": "p_value"})}


def probability(question: Question) -> Question:
    """Complete a question that binds `centre` and `spread` into one about a normal tail."""
    draw = away_from("centre", "spread")
    tails = {
        side: Case(settings=[Setting(side, draw)], bind={"chance": f"chance_{side}", "bound": side})
        for side in ("above", "below")
    }
    return replace(
        question,
        boxes={"probability": "chance"},
        cases={**question.cases, **tails},
        either=(*question.either, ("above", "below")),
        mistakes=(
            Mistake("wrong-tail", {"chance": lambda chance: 1 - chance}),
            Mistake("variance-for-sd", {"z_score": lambda bound, centre, spread: (bound - centre) / spread**2}),
            *question.mistakes,
        ),
    )
