"""Chooses each next exercise for a terminal, so that weak questions come up more often."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

from fitsheet.errors import ExamError
from fitsheet.exam.model import Exam
from fitsheet.locales import Language
from fitsheet.practice.progress import Progress
from fitsheet.practice.topics import Topic, exams_on
from fitsheet.questions.model import CATALOGUE

# Sums that were worked out for one question serve a few more.
_PARTS = 3


def needs_picture(question: str) -> bool:
    return CATALOGUE[question].picture is not None


def _showable(questions: Iterable[str]) -> list[str]:
    if not (found := [question for question in questions if not needs_picture(question)]):
        raise ExamError("These questions need a picture, which a terminal cannot show. Add --web.")
    return found


def _weakest(questions: Sequence[str], progress: Progress, luck: Random) -> str:
    return luck.choices(questions, [progress.weight(question) for question in questions])[0]


def from_topics(topics: Sequence[Topic], language: Language, progress: Progress, luck: Random) -> Iterator[Exam]:
    """Endless exams of one exercise. Someone who has tried none of the questions starts with the first."""
    topic_of = {question: topic for topic in topics for question in topic.questions}
    questions = _showable(topic_of)
    focus = _weakest(questions, progress, luck) if progress.questions.keys() & topic_of else questions[0]
    while True:
        topic, chosen = topic_of[focus], {focus}
        while len(chosen) < _PARTS and (rest := [id for id in _showable(topic.questions) if id not in chosen]):
            chosen.add(_weakest(rest, progress, luck))
        yield next(exams_on(topic.kind, [id for id in topic.questions if id in chosen], language, luck))
        focus = _weakest(questions, progress, luck)


def from_exam(exam: Exam, progress: Progress, luck: Random) -> Iterator[Exam]:
    """Endless exams of one exercise: each of the exam's in turn, and then by weakness."""
    questions = _showable(exam.questions())
    asked = [(setups, {ask.id for ask in setups[0].asks}) for setups in exam.exercises]
    yield from (replace(exam, exercises=[setups]) for setups, ids in asked if ids.intersection(questions))
    while True:
        focus = _weakest(questions, progress, luck)
        yield replace(exam, exercises=[luck.choice([setups for setups, ids in asked if focus in ids])])
