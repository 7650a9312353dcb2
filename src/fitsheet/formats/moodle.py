"""moodle.xml: a category for each exercise, and in it a cloze question for each variant."""

import base64
from collections.abc import Iterable, Sequence
from decimal import ROUND_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import lcm

from markupsafe import Markup

from fitsheet.formats.online import MATHJAX, Attachments, Entry, Task, task_html, tasks, variant_name
from fitsheet.marking.key import Key
from fitsheet.render.environment import render
from fitsheet.render.job import Job
from fitsheet.sheets.paper import Paper

# Moodle keeps 14 significant digits of a number, and a question's mark has at most five whole digits.
_KEPT = Context(prec=14)
_KEPT_UPWARDS = Context(prec=14, rounding=ROUND_UP)
_LARGEST_MARK = 90_000
# A box is as wide as its longest alternative. None is longer than this one, so the width says nothing.
_PADDING = "%0%-9.9999999999999E+99:0"
_IN_GAP = {ord(character): f"&#{ord(character)};" for character in "}~#\\=%"}
_LONGEST_NAME = 200


def write_paper(job: Job, position: int, paper: Paper) -> None:
    for task in tasks(job, paper):
        name = f"{job.exam.language.say('sheet.exercise', number=task.posed.number)}, {variant_name(paper)}"
        job.piece(f"moodle-{task.posed.number}", position).write_bytes(_question(job, task, name))


def finish(job: Job, key: Key) -> list[str]:
    with (job.folder / "moodle.xml").open("wb") as file:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n')
        for number in range(1, len(job.exam.exercises) + 1):
            file.write(_category(job, job.exam.title, job.exam.language.say("sheet.exercise", number=number)))
            for position in range(job.count):
                file.write(job.piece(f"moodle-{number}", position).read_bytes())
        file.write(b"</quiz>\n")
    marks = (
        max(sum(box.points for part in exercise.parts for box in part.boxes) for exercise in versions)
        for versions in zip(*(variant.exercises for variant in key.variants), strict=True)
    )
    return [
        "In the Moodle quiz, add one random question from each category and set the maximum marks to "
        f"{', '.join(f'{mark:g}' for mark in marks)}."
    ]


def _entry(job: Job, **context: object) -> bytes:
    return render("lms/moodle-entry.xml", job.renderer.templates, **context).encode()


def _name(text: str) -> str:
    """Moodle strips what looks like a tag from a name."""
    printable = "".join(character if character.isprintable() else " " for character in text[:_LONGEST_NAME])
    return printable.replace("<", "‹").replace(">", "›")


def _category(job: Job, *levels: str) -> bytes:
    names = (_name(level).strip("/ ").replace("/", "//") for level in levels)
    return _entry(job, category="/".join(["$course$", "top", *filter(None, names)]))


def _question(job: Job, task: Task, name: str) -> bytes:
    entries = task.entries
    weights = _weights(tuple(entry.key.points for entry in entries))
    gaps = {entry.key.id: _gap(entry, weight) for entry, weight in zip(entries, weights, strict=True)}
    texts = []
    for tag, template in (("questiontext", "moodle.html"), ("generalfeedback", "solution.html")):
        attachments = Attachments(job, base="@@PLUGINFILE@@/")
        html = task_html(template, task, attachments, gaps=gaps)
        files = {file: base64.b64encode(content).decode() for file, content in attachments.files.items()}
        texts.append((tag, html, files))
    return _entry(job, name=_name(name), texts=texts)


@lru_cache(maxsize=256)
def _weights(points: Sequence[float]) -> list[int]:
    """Whole numbers in the ratio of the points. With any other weight Moodle would show the gap's key as text."""
    scale: float = lcm(*(Fraction(share).limit_denominator(10**6).denominator for share in points))
    scale = min(scale, _LARGEST_MARK / sum(points))
    return [max(round(share * scale), 1) for share in points]


def _gap(entry: Entry, weight: int) -> Markup:
    kind, alternatives = ("MULTICHOICE_V", _choices(entry)) if entry.key.options else ("NUMERICAL", _numbers(entry))
    return Markup(f"{{{weight}:{kind}:{'~'.join(alternatives)}}}")


def _choices(entry: Entry) -> Iterable[str]:
    for choice in entry.choices():
        yield _alternative(_in_gap(MATHJAX.text(choice.text)), choice.credit, entry.feedback(choice.mistake))


def _numbers(entry: Entry) -> Iterable[str]:
    # A review shows the first alternative as the answer, and the middle of a range is not that.
    yield f"={_number(_KEPT.create_decimal(repr(entry.answer)))}:0"
    for band in entry.bands():
        low, high = Decimal(repr(band.low)), Decimal(repr(band.high))
        middle = _KEPT.divide(low + high, 2)
        tolerance = _KEPT_UPWARDS.plus(max(middle - low, high - middle))
        yield _alternative(f"{_number(middle)}:{_number(tolerance)}", band.credit, entry.feedback(band.mistake))
    yield _PADDING


def _number(value: Decimal) -> str:
    return f"{float(value):.14g}"


def _alternative(answer: str, credit: float, feedback: str) -> str:
    share = "=" if credit == 1 else f"%{100 * credit:.5f}".rstrip("0").rstrip(".") + "%"
    return share + answer + _feedback(feedback)


@lru_cache(maxsize=1024)
def _feedback(sentence: str) -> str:
    return sentence and "#" + _in_gap(MATHJAX.text(sentence))


def _in_gap(html: str) -> str:
    """Moodle decodes entities once inside a gap, and then takes a backslash off each escaped } and #."""
    return html.replace("&", "&amp;").replace(r"\}", r"\\}").replace(r"\#", r"\\#").translate(_IN_GAP)
