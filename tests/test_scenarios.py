"""The built-in scenarios and the starter exams."""

import tomllib
from pathlib import Path

import pytest

import fitsheet
from fitsheet.exam.check import check_exam
from fitsheet.exam.loading import exam_from, load_exam
from fitsheet.exam.variants import draw_variants, numbered
from fitsheet.locales import language_codes, load_language
from fitsheet.scenarios import scenario_files

SCENARIOS = {name: tomllib.loads(path.read_text(encoding="utf-8")) for name, path in scenario_files().items()}
STARTERS = ("regression", "correlation", "bivariate", "full-course")

KNOWN_LINE = ["response-range", "response-probability"]
FITTED_LINE = [
    *("fit", "fitted-value", "residual", "residuals", "sums-of-squares", "r-squared", "unexplained", "error-variance"),
    *("standard-errors", "slope-interval", "intercept-interval", "slope-test", "intercept-test", "mean-interval"),
    *("prediction-interval", "anova"),
]
CORRELATION = ["correlation", "independence-test", "correlation-test", "correlation-interval"]
BIVARIATE = [
    *("rho", "covariance", "marginal-density", "marginal-probability", "joint-density", "conditional"),
    *("conditional-density", "conditional-probability", "total-variance", "regression-lines", "ellipse"),
    *("inside-ellipse", "ellipse-axes", "eigenvalues", "principal-components", "linear-combination"),
]
ON_THE_SAMPLE = ["interpret-slope", "interpret-r-squared", "which-interval", "extrapolation"]
ON_IDEAS = ["assumptions", "residual-plot", "match-scatter", "study-type", "linear-model", "zero-correlation"]


def is_controlled(scenario):
    return "from" in scenario["model"].get("x", {})


def suitable(scenario):
    """Inference on the correlation and the bivariate normal need a random x."""
    if "n" not in scenario:
        return BIVARIATE + ON_IDEAS
    known = KNOWN_LINE if scenario["model"]["type"] == "linear" else []
    joint = ["correlation"] if is_controlled(scenario) else [*CORRELATION, "moments", *BIVARIATE]
    return known + FITTED_LINE + joint + ON_THE_SAMPLE + ON_IDEAS


def exam_of(exercise, **options):
    return exam_from({"seed": 1, "exercise": [exercise]}, Path("exam.toml"), **options)


def starter_text(name):
    return (Path(fitsheet.__file__).parent / "starters" / f"{name}.toml").read_text(encoding="utf-8")


def starter(name, **options):
    return exam_from(tomllib.loads(starter_text(name)), Path("exam.toml"), **options)


def test_the_scenarios_cover_each_kind_of_study():
    def dependence(model):
        given = next(model[name] for name in ("beta1", "rho", "cov") if name in model)
        return given["between"][0]

    linear = [scenario for scenario in SCENARIOS.values() if scenario["model"]["type"] == "linear"]
    normal = [scenario for scenario in SCENARIOS.values() if scenario not in linear]
    kinds = (
        [scenario for scenario in linear if is_controlled(scenario)],
        [scenario for scenario in linear if not is_controlled(scenario)],
        [scenario for scenario in normal if "n" in scenario],
        [scenario for scenario in normal if "n" not in scenario],
    )
    assert len(SCENARIOS) >= 14
    for kind in kinds:
        assert len(kind) >= 3
        assert {dependence(scenario["model"]) > 0 for scenario in kind} == {True, False}


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_as_it_stands_keeps_the_usual_rule_and_is_seldom_drawn_again(name):
    exam = exam_of({"scenario": name})
    (result,) = check_exam(exam, 100).exercises
    assert (exam.notes, result.problems, result.decimals) == ([], [], 4)
    assert result.redraw_rate < 0.3


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_is_fair_with_every_question_that_suits_it(name):
    exam = exam_of({"scenario": name, "ask": suitable(SCENARIOS[name])})
    (result,) = check_exam(exam, 30).exercises
    assert (exam.notes, result.problems) == ([], [])


@pytest.mark.parametrize("name", [name for name, scenario in SCENARIOS.items() if "n" in scenario])
def test_a_sample_is_small_and_possible(name):
    scenario = SCENARIOS[name]
    assert scenario["n"] <= 12
    for variant in draw_variants(exam_of({"scenario": name, "ask": ["fit"]}), numbered(100)):
        (exercise,) = variant.key.exercises
        for values, about in ((exercise.x, scenario["x"]), (exercise.y, scenario["y"])):
            assert len(values) == scenario["n"]
            assert about["min"] <= min(values) <= max(values) <= about.get("max", float("inf"))


def test_a_copied_scenario_draws_the_same_numbers(tmp_path):
    (tmp_path / "mine.toml").write_bytes(scenario_files()["tool-wear"].read_bytes())
    (tmp_path / "exam.toml").write_text('seed = 1\n[[exercise]]\nscenario = "mine.toml"\n')
    copied, built_in = (
        draw_variants(exam, ["001"])[0].key.exercises[0]
        for exam in (load_exam(tmp_path / "exam.toml"), exam_of({"scenario": "tool-wear"}))
    )
    assert (copied.x, copied.y, copied.parts) == (built_in.x, built_in.y, built_in.parts)


def test_the_language_changes_the_words_and_not_the_numbers():
    exams = [exam_of({"scenario": "tool-wear"}, language=code) for code in ("en", "el", "da")]
    assert [exam.setups()[0].source.y.name for exam in exams] == ["Tool life", "Διάρκεια ζωής", "Levetid"]
    english, greek, danish = (draw_variants(exam, ["001"])[0].key.exercises[0] for exam in exams)
    assert english.y == greek.y == danish.y
    assert english.parts == greek.parts == danish.parts


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_is_a_fair_exam(name):
    assert {'seed = "SEED"', "variants = 30"} <= set(starter_text(name).splitlines())
    exam = starter(name)
    result = check_exam(exam, 30)
    assert (exam.notes, result.fair, result.duplicates) == ([], True, 0)
    assert {exercise.decimals for exercise in result.exercises} == {4}


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_has_its_texts_in_every_language(name):
    content = tomllib.loads(starter_text(name))
    # The first exercise of `regression` shows the plainest form: one string a text.
    exercises = content["exercise"][1:] if name == "regression" else content["exercise"]
    texts = [
        table[field] for table in (content, *exercises) for field in ("title", "course", "story") if field in table
    ]
    texts += [table[letter]["name"] for table in exercises for letter in "xy" if letter in table]
    for text in texts:
        assert set(text) >= {"en", "el", "da"}
        assert len(set(text.values())) == len(text)


def test_the_full_course_starter_asks_from_every_topic():
    asked = set(starter("full-course").questions())
    for topic in (KNOWN_LINE, FITTED_LINE, CORRELATION, BIVARIATE, ON_THE_SAMPLE + ON_IDEAS):
        assert asked & set(topic)


@pytest.mark.parametrize("code", [code for code in language_codes() if code != "en"])
def test_every_scenario_is_translated(code):
    translations = load_language(code).messages["scenarios"]
    assert translations.keys() == SCENARIOS.keys()
    for name, english in SCENARIOS.items():
        translated = translations[name]
        assert translated.keys() == {"title", "story", "x", "y"}, name
        assert all(translated[field] not in ("", english[field]) for field in ("title", "story")), name
        for letter in "xy":
            assert translated[letter].keys() == english[letter].keys() & {"name", "unit"}, name
            assert translated[letter]["name"] not in ("", english[letter]["name"]), name
