"""practice.html: a pool of variants in one file. Each is HTML, packed on its own and unpacked when it is shown."""

import base64
import gzip
import hashlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from fitsheet import plugins
from fitsheet.exam.keys import all_feedback, title_of
from fitsheet.exam.model import Exam, Setup
from fitsheet.exam.stream import Stream
from fitsheet.exam.variants import Exercise, draw_exercises, numbered
from fitsheet.marking.key import Key
from fitsheet.output.workers import run_in_order
from fitsheet.practice import progress
from fitsheet.practice.columns import printed_pairs
from fitsheet.practice.fresh import practice_exam
from fitsheet.practice.hints import ladders
from fitsheet.practice.lookup import lookup_table, reader_settings
from fitsheet.render.environment import render
from fitsheet.render.figures import data_url
from fitsheet.render.job import Job
from fitsheet.render.terminal import PLAIN
from fitsheet.sheets.givens import LARGEST_TABLE
from fitsheet.sheets.paper import rule_text
from fitsheet.sheets.posing import pose
from fitsheet.sheets.wording import ExerciseWording
from fitsheet.sheets.working import work

FILE_NAME = "practice.html"
SMALLEST_POOL, LARGEST_POOL = 20, 200
# The pool stops growing here, so that a phone still opens the page quickly.
MOST_BYTES = 8_000_000
_CHUNK = 10
_DATA_FILE = "data.csv"


@dataclass(frozen=True)
class Page:
    html: str
    # Variants of each exercise.
    count: int


def finish(job: Job, key: Key) -> list[str]:
    exam = practice_exam(job.exam)
    page = build_page(exam, max(job.count, SMALLEST_POOL), templates=job.renderer.templates, jobs=job.jobs)
    job.write(FILE_NAME, page.html.encode())
    cut = [f"{FILE_NAME} holds {page.count} variants, to stay quick on a phone."] if page.count < job.count else []
    return [*exam.notes, *cut]


def build_page(
    exam: Exam, count: int, *, labels: Sequence[str] = (), templates: Path | None = None, jobs: int | None = None
) -> Page:
    """The page shows the answers to `exam`, so an exam that students will sit goes through `practice_exam` first."""
    ids = numbered(min(count, LARGEST_POOL))
    chunks = [ids[start : start + _CHUNK] for start in range(0, len(ids), _CHUNK)]
    pools: list[list[str]] = [[] for _ in exam.exercises]
    with closing(run_in_order(_pack_chunk, (exam, templates, plugins.loaded_files), chunks, jobs)) as results:
        for packed in results:
            for pool, more in zip(pools, packed, strict=True):
                pool += more
            if sum(len(variant) for pool in pools for variant in pool) > MOST_BYTES:
                break
    labels = labels or [_label(exam, number, setups) for number, setups in enumerate(exam.exercises, 1)]
    data = {
        # Tells this pool from the next, so that answers typed into one are not restored into the other.
        "id": hashlib.sha256(repr(pools).encode()).hexdigest()[:16],
        "title": exam.title,
        "topics": [
            {"questions": [ask.id for ask in setups[0].asks], "pool": pool}
            for setups, pool in zip(exam.exercises, pools, strict=True)
        ],
        "titles": {id: title_of(ask.question, exam.language) for id, ask in exam.questions().items()},
        "words": exam.language.entry("practice"),
        "reader": reader_settings(),
        "weights": {"byMisses": progress.WEIGHTS, "untried": progress.UNTRIED_WEIGHT, "last": progress.REMEMBERED},
    }
    heading = {"title": exam.title, "course": exam.course, "language": exam.language}
    return Page(render("practice/page.html", templates, labels=labels, data=data, **heading), len(pools[0]))


def _label(exam: Exam, number: int, setups: Sequence[Setup]) -> str:
    asks = setups[0].asks
    questions = ", ".join(title_of(ask.question, exam.language) for ask in asks[:2]) + (", …" if asks[2:] else "")
    return f"{number}. {setups[0].title if len(setups) == 1 and setups[0].title else questions}"


def _pack_chunk(context: tuple[Exam, Path | None, list[Path]], ids: Sequence[str]) -> list[list[str]]:
    exam, templates, question_files = context
    plugins.load_questions(question_files)
    return [
        [
            base64.b64encode(gzip.compress(_exercise_html(exam, exercise, templates).encode(), 6, mtime=0)).decode()
            for exercise in draw_exercises(setups, number, Stream.of("practice", exam.seed, number, ids))
        ]
        for number, setups in enumerate(exam.exercises, 1)
    ]


def _exercise_html(exam: Exam, exercise: Exercise, templates: Path | None) -> str:
    wording, mark, feedback = ExerciseWording(exercise), exam.language.mark, all_feedback(exam)
    rows = printed_pairs(wording)
    data_file = _DATA_FILE if len(rows) > LARGEST_TABLE else ""
    worked = work(wording)
    return render(
        "practice/exercise.html",
        templates,
        language=exam.language,
        title=exercise.setup.title,
        posed=pose(wording, data_file=data_file),
        worked=worked,
        questions=[part.key.question for part in exercise.parts],
        rule=rule_text(exam, wording.digits),
        rows=rows,
        data_file=data_file,
        ladders=ladders(wording, worked),
        lookups={
            box.id: lookup_table(box, exercise.plan.boxes[box.slot].method, feedback)
            for part in exercise.parts
            for box in part.key.boxes
        },
        # Mathematics alone gives an input no name that a screen reader would say.
        spoken=PLAIN.text,
        image=lambda figure: data_url(figure, mark, templates),
    )
