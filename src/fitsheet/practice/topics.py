"""What there is to practise without an exam file: the catalogue in topics, set in the built-in scenarios."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, Literal

from fitsheet.errors import ExamError, suggest
from fitsheet.exam.loading import exam_from, fresh_seed
from fitsheet.exam.model import Exam
from fitsheet.locales import Language
from fitsheet.plugins import load_installed
from fitsheet.questions.model import CATALOGUE
from fitsheet.scenarios import read_scenario, scenario_files

Kind = Literal["line", "sample", "parameters"]
_SCENARIOS_ON_A_PAGE = 3


@dataclass(frozen=True)
class Topic:
    id: str
    # The scenarios that suit it. None for any.
    kind: Kind | None
    questions: tuple[str, ...]

    def title(self, language: Language) -> str:
        return language.markup(f"practice.topics.{self.id}") or language.markup(f"questions.{self.id}.title") or self.id


def _topic(id: str, kind: Kind, questions: str) -> tuple[str, Topic]:
    return id, Topic(id, kind, tuple(questions.split()))


TOPICS = dict(
    [
        _topic("line", "line", "fit interpret-slope fitted-value residual residuals"),
        _topic("variation", "line", "sums-of-squares r-squared interpret-r-squared unexplained error-variance"),
        _topic("intervals", "line", "standard-errors slope-interval intercept-interval"),
        _topic("tests", "line", "slope-test intercept-test anova"),
        _topic("prediction", "line", "which-interval mean-interval prediction-interval extrapolation"),
        _topic("known-line", "line", "response-range response-probability"),
        _topic("association", "sample", "moments correlation independence-test correlation-test correlation-interval"),
        _topic(
            "bivariate",
            "parameters",
            "covariance rho marginal-density marginal-probability joint-density linear-combination",
        ),
        _topic(
            "conditioning",
            "parameters",
            "conditional conditional-density conditional-probability total-variance regression-lines",
        ),
        _topic("ellipses", "parameters", "eigenvalues ellipse ellipse-axes inside-ellipse principal-components"),
        _topic("ideas", "line", "study-type assumptions residual-plot match-scatter linear-model zero-correlation"),
    ]
)


def find_topics(name: str | None) -> list[Topic]:
    """A topic, a single question as a topic, or all topics."""
    if name is None:
        return list(TOPICS.values())
    if name in TOPICS:
        return [TOPICS[name]]
    if name not in CATALOGUE:
        load_installed()
    if name not in CATALOGUE:
        raise ExamError(
            f'"{name[:60]}" is not a topic, a question or an exam file. {suggest(name, [*TOPICS, *CATALOGUE])} '
            "`fitsheet practice --list` shows them."
        )
    return [Topic(name, next((topic.kind for topic in TOPICS.values() if name in topic.questions), None), (name,))]


def _kind(scenario: dict[str, Any]) -> Kind:
    if scenario.get("model", {}).get("type") == "linear":
        return "line"
    return "sample" if "n" in scenario or "data" in scenario else "parameters"


def exams_on(kind: Kind | None, questions: Sequence[str], language: Language, luck: Random) -> Iterator[Exam]:
    """An exam of one exercise for each scenario that can ask the questions, in random order and only on demand."""
    names, found = list(scenario_files()), False
    luck.shuffle(names)
    for name in (name for name in names if kind in (None, _kind(read_scenario(name)))):
        # A scenario's own settings, such as the null of a test, suit its story.
        own = {ask["question"]: ask for ask in read_scenario(name)["ask"] if isinstance(ask, dict)}
        exercise = {"scenario": name, "ask": [own.get(id, id) for id in questions]}
        content = {"title": language.say("practice.title"), "exercise": [exercise]}
        try:
            exam = exam_from(content, Path("practice"), seed=fresh_seed(), language=language.code)
        except ExamError:
            continue
        found = True
        yield exam
    if not found:
        raise ExamError(f"No built-in scenario can ask {', '.join(questions)}. Practise from an exam file that does.")


def exam_of_topics(topics: Sequence[Topic], language: Language, luck: Random) -> Exam:
    """An exercise for each topic, in a few scenarios."""
    exams = [
        list(islice(exams_on(topic.kind, topic.questions, language, luck), _SCENARIOS_ON_A_PAGE)) for topic in topics
    ]
    return replace(exams[0][0], exercises=[[exam.setups()[0] for exam in row] for row in exams], notes=())
