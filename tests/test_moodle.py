"""Reads moodle.xml by the rules of Moodle's importer, and marks answers as Moodle does."""

import base64
import html
import re
from dataclasses import dataclass
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from platform_cases import AWKWARD, EXAM, Page, boxes_of, build, exercise_cases, expected_feedback

from fitsheet.formats.bands import bands
from fitsheet.marking.key import Box, BoxMethod, Marking, NamedMistake

GAP = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)
NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
EMOTICONS = ("(n)", "(h)", "(y)", "8-)", ":)", ";)", ":(", "( )")
FIXED = """
title = "Fixed"
seed = 1
{top}
[[exercise]]
data = {{ x = [1, 2, 3, 4], y = {y} }}
ask = [{ask}]
"""


@dataclass
class Gap:
    weight: int
    kind: str
    # The share of the mark, the answer and the feedback.
    alternatives: list[tuple[float, str, str]]

    def mark(self, value: float) -> tuple[float, str]:
        for share, answer, feedback in self.alternatives:
            assert re.fullmatch(f"{NUMBER}:{NUMBER}", answer)
            centre, tolerance = (float(f"{float(number):.14g}") for number in answer.split(":"))
            tolerance += 1e-14 * max(tolerance, abs(centre), 1e-14)
            if centre - tolerance <= value <= centre + tolerance:
                return share, feedback
        return 0, ""


def decoded(text: str) -> str:
    return Page(html.unescape(text).replace(r"\}", "}").replace(r"\#", "#")).visible


def gaps(question) -> list[Gap]:
    found = []
    for weight, kind, body in GAP.findall(question.findtext("questiontext/text")):
        alternatives = []
        for alternative in body.split("~"):
            pattern = r"(=)?(?:%([\d.]+)%)?(.+?)(?:(?<!&)#(.*))?"
            right, percent, answer, feedback = re.fullmatch(pattern, alternative, re.DOTALL).groups("")
            alternatives.append((1 if right else float(percent or 0) / 100, decoded(answer), decoded(feedback)))
        found.append(Gap(int(weight), kind, alternatives))
    return found


def categories(built) -> dict[str, list]:
    found: dict[str, list] = {}
    for question in ElementTree.parse(built.folder / "moodle.xml").getroot():
        if question.get("type") == "category":
            questions = found[question.findtext("category/text")] = []
        else:
            assert question.get("type") == "cloze"
            questions.append(question)
    return found


def only_question(folder, *, top="", y="[2, 3, 5, 6]", ask='"fit"'):
    [[question]] = categories(build(folder, FIXED.format(top=top, y=y, ask=ask), "moodle")).values()
    return question


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("moodle"), EXAM, "moodle", n=3)


@pytest.fixture(scope="module")
def bank(built):
    return list(categories(built).values())


def test_each_exercise_is_a_category_with_a_question_for_each_variant(built, bank):
    assert list(categories(built)) == [f"$course$/top/Test//exam ‹1› & co/Exercise {number}" for number in (1, 2, 3)]
    assert [question.findtext("name/text") for question in bank[1]] == [f"Exercise 2, Variant 00{i}" for i in (1, 2, 3)]
    assert "maximum marks to 12.5, 5, 4." in built.notes[-1]


def test_answers_get_the_graders_marks_and_feedback(built, bank):
    shares = set()
    for position, number, boxes, cases in exercise_cases(built.key):
        own = dict(zip((box.id for box in boxes), gaps(bank[number][position]), strict=True))
        for case in cases:
            gap = own[case.box.id]
            if case.box.options:
                share, _, feedback = gap.alternatives[list(case.box.options).index(case.typed)]
            else:
                share, feedback = gap.mark(float(case.typed))
            assert (share, feedback) == (pytest.approx(case.credit), expected_feedback(built.key, case.mistake)), case
            shares.add(round(share, 2))
    assert shares == {0, 0.25, 0.4, 0.5, 1}


def test_weights_are_whole_and_in_the_ratio_of_the_points(built, bank):
    points = [box.points for box in boxes_of(built.key.variants[0].exercises[0])]
    assert [gap.weight for gap in gaps(bank[0][0])] == pytest.approx([6 * share for share in points])
    assert {gap.weight for gap in gaps(bank[1][0])} == {1}


def test_awkward_points_stay_within_the_largest_mark(tmp_path):
    ask = '{ question = "fit", points = 12.34567 }, { question = "sums-of-squares", points = 1 }'
    weights = [gap.weight for gap in gaps(only_question(tmp_path, ask=ask))]
    assert sum(weights) < 100_000
    assert weights[0] / weights[-1] == pytest.approx(12.34567 / 2 * 3, rel=1e-3)


def test_every_box_is_equally_wide(bank):
    numeric = [gap for questions in bank for question in questions for gap in gaps(question) if gap.kind == "NUMERICAL"]
    assert len({max(len(answer.split(":")[0]) for _, answer, _ in gap.alternatives) for gap in numeric}) == 1


@pytest.mark.parametrize(
    ("y", "slope"),
    [("[2, 3, 5, 6]", 1.4), ("[2e-9, 3e-9, 5e-9, 6e-9]", 1.4e-9), ("[-2e12, -3e12, -5e12, -6e12]", -1.4e12)],
)
def test_review_shows_the_answer_itself_at_any_size(tmp_path, y, slope):
    gap = gaps(only_question(tmp_path, y=y))[0]
    assert float(gap.alternatives[0][1].split(":")[0]) == pytest.approx(slope, rel=1e-12, abs=0)
    assert [gap.mark(value)[0] for value in (slope, 0, 1.2 * slope)] == [1, 0, 0]


def test_a_tight_tolerance_refuses_the_printed_rounding(tmp_path):
    # Sxy = 8.5, Sxx = 5 and Syy = 14.75.
    exact = 8.5**2 / (5 * 14.75)
    [gap] = gaps(only_question(tmp_path, top="[marking]\ntolerance = 1e-7", y="[2, 3, 5, 7]", ask='"r-squared"'))
    assert [gap.mark(value)[0] for value in (exact, exact + 1e-7, exact + 2e-7, round(exact, 4))] == [1, 1, 0, 0]


def test_users_text_stays_text(built, bank):
    question = bank[0][0]
    assert len(gaps(question)) == len(boxes_of(built.key.variants[0].exercises[0]))
    assert any(AWKWARD in answer for gap in gaps(question) for _, answer, _ in gap.alternatives)
    for tag in ("questiontext", "generalfeedback"):
        source = GAP.sub("", question.findtext(f"{tag}/text"))
        page = Page(source)
        assert AWKWARD in page.visible
        assert not {"b", "i"} & page.tags
        assert source.count("@@PLUGINFILE@@") == len(page.links)
        assert not [mark for mark in (*EMOTICONS, "{#1}") if mark in re.sub(r"\\\(.*?\\\)", "", source)]
        assert "$$" not in page.text and r"\(x\) $" not in page.text


def test_all_text_is_in_cdata_where_moodle_keeps_its_spaces(built):
    source = (built.folder / "moodle.xml").read_text(encoding="utf-8")
    assert source.count("<text>") == source.count("<text><![CDATA[") == 3 + 3 * 9


def test_each_text_carries_its_own_files(built, bank):
    files = {}
    for number, tag in ((0, "questiontext"), (0, "generalfeedback"), (2, "questiontext")):
        element = bank[number][0].find(tag)
        [link], [file] = Page(element.findtext("text")).links, element.findall("file")
        assert unquote(link) == "@@PLUGINFILE@@/" + file.get("name")
        files[number, tag] = base64.b64decode(file.text).decode()
    assert "Fitted line" in files[0, "generalfeedback"] and "Fitted line" not in files[0, "questiontext"]
    rows = files[2, "questiontext"].split()[1:]
    assert [float(row.split(",")[1]) for row in rows] == built.key.variants[0].exercises[2].y


@pytest.mark.parametrize(
    ("language", "word", "slope"), [("en", "point", "1.4"), ("el", "τελεία", "1,4"), ("da", "punktum", "1,4")]
)
def test_every_language_asks_for_a_point_and_keys_have_one(tmp_path, language, word, slope):
    question = only_question(tmp_path, top=f'language = "{language}"')
    assert word in Page(question.findtext("questiontext/text")).visible
    assert slope in Page(question.findtext("generalfeedback/text")).visible
    assert gaps(question)[0].alternatives[0][1] == "1.4:0"


def mistaken(method: BoxMethod, *mistakes: NamedMistake) -> list[tuple]:
    box = Box(id="1a.r", name="r", value=0.5, accept=[(0.4, 0.6)], points=1, slot=0, mistakes=list(mistakes))
    return [
        (band.low, band.high, band.credit, band.mistake) for band in bands(box, method, Marking(mistake_credit=0.5))[1:]
    ]


def test_overlapping_mistakes_part_halfway():
    wide, narrow = NamedMistake("wide", 2, (1, 9)), NamedMistake("narrow", 4, (2.5, 5))
    assert mistaken(BoxMethod("", "", ""), wide, narrow) == [
        (1, 3, 0.5, "wide"),
        (3, 5, 0.5, "narrow"),
        (5, 9, 0.5, "wide"),
    ]


def test_an_impossible_value_gets_feedback_but_no_credit():
    found = mistaken(
        BoxMethod("", "", "", least=0, most=1), NamedMistake("a", 1, (0.9, 1.1)), NamedMistake("b", 50, (49, 51))
    )
    assert found == [(0.9, 1, 0.5, "a"), (0.9, 1.1, 0, "a"), (49, 51, 0, "b")]
