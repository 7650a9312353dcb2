"""Reads qti.zip and runs each item's response processing by the rules of QTI 2.1."""

from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from platform_cases import AWKWARD, EXAM, build, exercise_cases, expected_feedback

OPERATORS = {
    "and": lambda *values: all(values),
    "gte": lambda a, b: a is not None and a >= b,
    "lte": lambda a, b: a is not None and a <= b,
    "match": lambda a, b: a == b,
    "sum": lambda *values: sum(values),
    "multiple": lambda *values: [one for value in values for one in (value if isinstance(value, list) else [value])],
}


def name_of(element) -> str:
    return element.tag.partition("}")[2]


def value_of(expression, variables):
    if name_of(expression) == "variable":
        return variables[expression.get("identifier")]
    if name_of(expression) == "baseValue":
        return float(expression.text) if expression.get("baseType") == "float" else expression.text
    return OPERATORS[name_of(expression)](*(value_of(child, variables) for child in expression))


def run(rules, variables) -> None:
    for rule in rules:
        if name_of(rule) == "setOutcomeValue":
            variables[rule.get("identifier")] = value_of(rule[0], variables)
        else:
            assert [name_of(branch) for branch in rule] == ["responseIf"] + ["responseElseIf"] * (len(rule) - 1)
            run(next((branch[1:] for branch in rule if value_of(branch[0], variables)), []), variables)


def attempt(item, typed: dict[int, str]) -> tuple[float, list[str]]:
    """The score, and the text of each feedback that is shown. Answers go by the box's place on the page."""
    kinds = {found.get("identifier"): found.get("baseType") for found in item.iterfind("{*}responseDeclaration")}
    variables = dict.fromkeys(kinds)
    shown = [found.get("responseIdentifier") for found in item.iterfind(".//*[@responseIdentifier]")]
    for index, text in typed.items():
        variables[shown[index]] = float(text) if kinds[shown[index]] == "float" else text
    run(item.find("{*}responseProcessing"), variables)
    feedback = [
        found for found in item.iterfind("{*}modalFeedback") if found.get("identifier") in variables["FEEDBACK"]
    ]
    return variables["SCORE"], ["".join(found.itertext()) for found in feedback]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("qti"), EXAM, "qti", n=2)


@pytest.fixture(scope="module")
def files(built):
    with ZipFile(built.folder / "qti.zip") as package:
        return {name: package.read(name) for name in package.namelist()}


@pytest.fixture(scope="module")
def sections(files):
    found = ElementTree.fromstring(files["test.xml"]).findall(".//{*}assessmentSection")
    assert [section.find("{*}selection").get("select") for section in found] == ["1"] * 3
    return [
        [ElementTree.fromstring(files[ref.get("href")]) for ref in section.iterfind("{*}assessmentItemRef")]
        for section in found
    ]


def test_answers_get_the_graders_marks_and_feedback(built, sections):
    shares = set()
    for position, number, boxes, cases in exercise_cases(built.key):
        for case in cases:
            score, (*named, _) = attempt(sections[number][position], {boxes.index(case.box): case.typed})
            assert score == pytest.approx(case.credit * case.box.points), case
            assert [text.endswith(expected_feedback(built.key, case.mistake)) for text in named] == [True] * bool(
                case.mistake
            ), case
            shares.add(round(case.credit, 2))
    assert shares == {0, 0.25, 0.4, 0.5, 1}


def test_the_declared_answers_earn_full_marks_and_blanks_none(sections):
    for items, total in zip(sections, (12.5, 5, 4), strict=True):
        for item in items:
            right = [found.text for found in item.iterfind(".//{*}correctResponse/{*}value")]
            assert attempt(item, dict(enumerate(right)))[0] == pytest.approx(total)
            assert float(item.findtext("*[@identifier='MAXSCORE']/*/*")) == total
            assert attempt(item, {})[0] == 0


def test_the_solution_is_feedback_and_not_in_the_body(sections):
    item = sections[0][0]
    assert "The fitted line is" in attempt(item, {})[1][0]
    assert "The fitted line is" not in "".join(item.find("{*}itemBody").itertext())


def test_the_manifest_lists_every_file_and_each_item_its_own(files):
    resources = ElementTree.fromstring(files["imsmanifest.xml"]).findall(".//{*}resource")
    listed = {found.get("href"): {file.get("href") for file in found.iterfind("{*}file")} for found in resources}
    assert set().union(*listed.values()) == set(files) - {"imsmanifest.xml"}
    test, *items = resources
    assert [found.get("identifierref") for found in test.iterfind("{*}dependency")] == [
        i.get("identifier") for i in items
    ]
    for path in (item.get("href") for item in items):
        links = {found.get("src") or found.get("href") for found in ElementTree.fromstring(files[path]).iter()} - {None}
        assert set(map(unquote, links)) == listed[path] - {path}


def test_the_body_is_strict_xhtml_in_which_users_text_stays_text(sections):
    item = sections[0][0]
    text = "".join(item.find("{*}itemBody").itertext())
    assert text.count(AWKWARD) > 2 and "<i>" in text
    assert not {"b", "i"} & set(map(name_of, item.iter()))
    assert not item.findall(".//*[@style]")
    assert {found.tag for found in item.iterfind(".//{*}math")} == {"{http://www.w3.org/1998/Math/MathML}math"}


def test_the_same_exam_gives_the_same_bytes(built, tmp_path):
    again = build(tmp_path, EXAM, "qti", n=2)
    assert (again.folder / "qti.zip").read_bytes() == (built.folder / "qti.zip").read_bytes()
