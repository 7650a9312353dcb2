"""The full worked analysis of a user's own data."""

from dataclasses import replace

from fitsheet.exam.asks import read_asks
from fitsheet.exam.fields import Place
from fitsheet.exam.model import Setup
from fitsheet.exam.read_source import fixed_sample
from fitsheet.exam.sources import Variable
from fitsheet.exam.variants import worked_as_given
from fitsheet.locales import Language
from fitsheet.marking.key import Marking
from fitsheet.sheets.document import Block, Paragraph, Sheet
from fitsheet.sheets.givens import LARGEST_TABLE
from fitsheet.sheets.posing import pose
from fitsheet.sheets.wording import ExerciseWording
from fitsheet.sheets.working import work
from fitsheet.tables.sample import Sample

_MOST_RESIDUALS = 20


def _asks(n: int, x0: float | None, level: float) -> list[object]:
    interval, test = {"level": level}, {"alpha": round(1 - level, 12), "p_value": True}
    asks: dict[str, dict[str, float]] = {
        "fit": {},
        **({"residuals": {}} if n <= _MOST_RESIDUALS else {}),
        **{id: {} for id in ("sums-of-squares", "r-squared", "error-variance", "standard-errors")},
        **dict.fromkeys(("slope-interval", "intercept-interval"), interval),
        **dict.fromkeys(("slope-test", "intercept-test", "anova"), test),
        **({} if x0 is None else {id: {**interval, "x0": x0} for id in ("mean-interval", "prediction-interval")}),
        "correlation": {},
        "independence-test": test,
        **({"correlation-interval": interval} if n > 3 else {}),
    }
    return [{"question": id, **settings} for id, settings in asks.items()]


def analysis_sheet(sample: Sample, language: Language, x0: float | None = None, level: float = 0.95) -> Sheet:
    source = fixed_sample(sample.x, sample.y, Variable(sample.x_name), Variable(sample.y_name))
    asks = read_asks(_asks(len(sample.x), x0, level), Place("solve"))
    setup = Setup(place=Place("solve"), source=source, asks=asks, language=language, marking=Marking())
    wording = ExerciseWording(worked_as_given(setup))
    # The table of sums shows the observations, or there are too many to show.
    posed = pose(wording, data_file="-" if len(sample.x) > LARGEST_TABLE else "")
    blocks: list[Block] = [Paragraph(language.text("sheet.variables", **wording.names))]
    parts = [replace(part, points="") for part in posed.parts]
    return Sheet(
        language=language,
        title=language.say("sheet.analysis", **wording.names),
        instructions=[language.text("sheet.guard_digits")],
        exercises=[replace(posed, heading="", points="", blocks=blocks, parts=parts)],
        solutions=[work(wording)],
    )
