"""Puts an exam's key together."""

from collections.abc import Sequence
from functools import lru_cache

from fitsheet.exam.model import Exam
from fitsheet.exam.variants import Variant
from fitsheet.locales import Language
from fitsheet.marking.key import Key
from fitsheet.marking.marks import REMARKS
from fitsheet.questions.model import Question


def feedback_of(question: Question, language: Language) -> dict[str, str]:
    """The sentence for each of a question's mistakes and wrong options, by id."""
    sentences = {
        mistake.id: language.choose(mistake.feedback) if mistake.feedback else language.markup(f"mistakes.{mistake.id}")
        for case in (question, *question.cases.values())
        for mistake in case.mistakes
    }
    options = language.entry(f"questions.{question.id}.feedback") or {}
    return sentences | {f"{question.id}.{option}": sentence for option, sentence in options.items()}


@lru_cache(maxsize=4)
def all_feedback(exam: Exam) -> dict[str, str]:
    return {remark: exam.language.markup(f"remarks.{remark}") for remark in REMARKS} | {
        id: text for ask in exam.questions().values() for id, text in feedback_of(ask.question, exam.language).items()
    }


def title_of(question: Question, language: Language) -> str:
    return language.markup(f"questions.{question.id}.title") or question.id


def key_of(exam: Exam, variants: Sequence[Variant] = ()) -> Key:
    questions = [ask.question for ask in exam.questions().values()]
    return Key(
        title=exam.title,
        language=exam.language.code,
        paper=exam.paper,
        marking=exam.marking,
        feedback=all_feedback(exam),
        titles={question.id: title_of(question, exam.language) for question in questions},
        words=exam.language.entry("typed"),
        methods={id: method for variant in variants for id, method in variant.methods().items()},
        variants=[variant.key for variant in variants],
    )
