"""Starts practice on a topic or on an exam file. The page and the terminal each load only what they need."""

from dataclasses import dataclass
from pathlib import Path
from random import Random, SystemRandom

from fitsheet.exam.loading import fresh_seed, load_exam
from fitsheet.exam.model import Exam
from fitsheet.locales import Language, load_language
from fitsheet.output.files import write_atomically
from fitsheet.practice.fresh import practice_exam
from fitsheet.practice.progress import Progress, data_folder
from fitsheet.practice.topics import Topic, exam_of_topics, find_topics

_VARIANTS_OF_A_TOPIC = 20


@dataclass(frozen=True)
class Subject:
    """Built-in topics, or else an exam that is already safe to practise."""

    language: Language
    topics: list[Topic]
    exam: Exam | None
    luck: Random

    @property
    def notes(self) -> list[str]:
        return list(self.exam.notes) if self.exam else []


def open_subject(name: str | None, language: str | None = None) -> Subject:
    luck = SystemRandom()
    if name and (name.lower().endswith(".toml") or Path(name).is_file()):
        # The file's seed is not used, so students can be given the file without it.
        exam = practice_exam(load_exam(name, seed=fresh_seed(), language=language), luck)
        return Subject(exam.language, [], exam, luck)
    return Subject(load_language(language or "en"), find_topics(name), None, luck)


def list_topics(language: str | None = None) -> list[str]:
    """Print the topics with the student's score in each, and return notes."""
    from fitsheet.practice.tutor import print_topics

    progress = Progress(data_folder())
    print_topics(find_topics(None), load_language(language or "en"), progress)
    return progress.notes


def practise_in_terminal(subject: Subject) -> None:
    from fitsheet.practice.choosing import from_exam, from_topics
    from fitsheet.practice.tutor import Tutor

    progress = Progress(data_folder())
    if subject.exam:
        exams = from_exam(subject.exam, progress, subject.luck)
    else:
        exams = from_topics(subject.topics, subject.language, progress, subject.luck)
    Tutor(subject.language, progress).run(exams)


def write_page(subject: Subject) -> Path:
    """Always to the same place, because a browser may keep a file's progress by its path."""
    from fitsheet.practice.page import FILE_NAME, build_page

    exam = subject.exam or exam_of_topics(subject.topics, subject.language, subject.luck)
    labels = [topic.title(subject.language) for topic in subject.topics]
    page = build_page(exam, max(exam.variants, _VARIANTS_OF_A_TOPIC), labels=labels)
    write_atomically(path := data_folder().resolve() / FILE_NAME, page.html.encode())
    return path
