"""The class report: scores, how each part worked, the commonest mistakes, and answers that fit another variant."""

from collections.abc import Sequence
from math import ceil
from statistics import fmean, median

import numpy as np

from fitsheet.locales import Language, load_language
from fitsheet.marking.grading import ClassResult
from fitsheet.marking.key import Key
from fitsheet.marking.statistics import PartStatistics
from fitsheet.plot import Curve, Dots, Plot
from fitsheet.sheets.document import Block, Cell, Figure, Heading, Paragraph, Sheet, Table
from fitsheet.working.numerals import fixed

_MOST_MISTAKES, _MOST_NAMES, _MOST_TICKS, _LONGEST_TICK = 6, 12, 18, 4
_BINS = 10


def report_sheet(key: Key, result: ClassResult) -> Sheet:
    language = load_language(key.language)
    percents = [100 * student.points / student.max_points for student in result.students if student.max_points]
    blocks = _summary(result, percents, language)
    if percents and result.parts:
        blocks += [_score_figure(percents, language), *_parts(result.parts, language)]
        blocks += [*_mistakes(key, result, language), *_lookalikes(key, result, language)]
    subtitle = language.say("report.title")
    return Sheet(language=language, title=key.title, subtitle=subtitle, paper=key.paper, blocks=blocks)


def _some(names: Sequence[str], language: Language) -> str:
    shown = ", ".join(names[:_MOST_NAMES])
    return language.say("report.more", names=shown, count=len(names) - _MOST_NAMES) if names[_MOST_NAMES:] else shown


def _summary(result: ClassResult, percents: list[float], language: Language) -> list[Block]:
    size = len(result.students) + len(result.missing) + len(result.disputed)
    sentences = [language.say("report.marked", marked=len(result.students), size=size)]
    if percents:
        figures = {"mean": fmean(percents), "median": median(percents), "low": min(percents), "high": max(percents)}
        values = {name: fixed(figure, 1) for name, figure in figures.items()}
        sentences.append(language.say("report.scores", **values))
    problems = {
        "missing": result.missing,
        "unmarked": [str(row.row) for row in result.unmarked],
        "unreadable": [f"{cell.column}{cell.row}" for cell in result.unreadable],
    }
    sentences += [
        language.say(f"report.{kind}", names=_some(names, language)) for kind, names in problems.items() if names
    ]
    return [Paragraph((" ".join(sentences),))]


def _bars(middles: Sequence[float], heights: Sequence[float], width: float, label: str = "") -> Curve:
    x = np.add.outer(middles, width * np.array([-0.5, -0.5, 0.5, 0.5, -0.5, np.nan]))
    return Curve(x.ravel(), np.outer(heights, [0, 1, 1, 0, 0, np.nan]).ravel(), "area", label)


def _score_figure(percents: list[float], language: Language) -> Figure:
    counts, edges = np.histogram(np.round(percents, 6), _BINS, (0, 100))
    width = 100 / _BINS
    plot = Plot(language.say("report.score_figure"), language.say("report.score"), language.say("report.students"))
    plot.curves.append(_bars((edges[:-1] + width / 2).tolist(), counts.tolist(), width))
    # An axis that reaches this far is marked in whole students.
    plot.curves.append(Curve([0, np.nan, 0], [0, np.nan, 4]))
    return Figure(plot, "scores")


def _parts(parts: Sequence[PartStatistics], language: Language) -> list[Block]:
    """The figure and the table. Names that are too long for an axis are replaced there by the table's row numbers."""
    numbered = any(len(part.part) > _LONGEST_TICK for part in parts)
    ticks = [str(at) if numbered else part.part for at, part in enumerate(parts, 1)]
    difficulty, discrimination = language.say("report.difficulty"), language.say("report.discrimination")
    plot = Plot(language.say("report.part_figure"), language.say("report.part"), "")
    plot.x_names = dict(list(enumerate(ticks))[:: ceil(len(ticks) / _MOST_TICKS)])
    plot.curves.append(_bars(range(len(parts)), [part.difficulty for part in parts], 0.7, difficulty))
    plot.curves.append(Curve([0, np.nan, 0], [0, np.nan, 1]))
    if known := {at: part.discrimination for at, part in enumerate(parts) if part.discrimination is not None}:
        plot.dots.append(Dots(list(known), list(known.values()), label=discrimination))
    rows: list[list[Cell]] = [
        [language.say("report.part"), "", language.say("report.students"), difficulty, discrimination]
    ]
    for tick, part in zip(ticks, parts, strict=True):
        shares = (part.difficulty, part.discrimination)
        figures = ["–" if share is None else fixed(share, 2).plain(language.mark) for share in shares]
        rows.append([f"[{tick}] {part.part}" if numbered else tick, part.title, str(part.students), *figures])
    return [
        Figure(plot, "parts"),
        Heading(language.say("report.parts")),
        Table(rows, "lwrrr"),
        Paragraph(language.text("report.parts_note")),
    ]


def _mistakes(key: Key, result: ClassResult, language: Language) -> list[Block]:
    rows: list[list[Cell]] = [
        [str(common.students), _some(common.parts, language), key.feedback.get(common.mistake, common.mistake)]
        for common in result.mistakes[:_MOST_MISTAKES]
    ]
    return _section("mistakes", ("students", "part", "told"), "rww", rows, language)


def _lookalikes(key: Key, result: ClassResult, language: Language) -> list[Block]:
    names = {student.id: f"{student.id} {student.name}" for student in key.students if student.name != student.id}
    rows: list[list[Cell]] = [
        [
            *(names.get(id, id) for id in (found.student, found.other)),
            str(len(found.boxes)),
            _some(found.boxes, language),
        ]
        for found in result.lookalikes
    ]
    section = _section("lookalikes", ("student", "other", "count", "boxes"), "wwrw", rows, language)
    return [*section, Paragraph(language.text("report.lookalikes_note"))] if rows else section


def _section(name: str, headings: Sequence[str], align: str, rows: list[list[Cell]], language: Language) -> list[Block]:
    table = Table([[language.say(f"report.{heading}") for heading in headings], *rows], align)
    return [Heading(language.say(f"report.{name}")), table if rows else Paragraph(language.text("report.none"))]
