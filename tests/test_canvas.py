"""Reads canvas.zip by the rules of Classic Quizzes, and marks answers as they do."""

import re
from decimal import ROUND_HALF_UP, Decimal
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from platform_cases import AWKWARD, EXAM, Page, build, cases, graded

import fitsheet

UNIT = Decimal("0.0001")


class Item:
    def __init__(self, element) -> None:
        self.element = element
        self.fields = {field[0].text: field[1].text for field in element.iterfind(".//{*}qtimetadatafield")}
        self.stem = element.findtext("{*}presentation/{*}material/{*}mattext")
        self.feedback = {
            found.get("ident"): found.findtext(".//{*}mattext") for found in element.iterfind("{*}itemfeedback")
        }
        # Every numeric condition is a right answer, whatever it sets.
        lows, highs = ([found.text for found in element.iterfind(f".//{{*}}{tag}")] for tag in ("vargte", "varlte"))
        assert all(re.fullmatch(r"-?\d+\.\d{1,4}", bound) for bound in lows + highs)
        self.ranges = [(Decimal(low), Decimal(high)) for low, high in zip(lows, highs, strict=True)]
        factor = re.search(r"multiply your answer by \\\(10\^\{(\d+)\}", Page(self.stem).visible)
        self.power = int(factor[1]) if factor else 0

    def accepts(self, answer: float) -> bool:
        """The student multiplies as the stem says, and Canvas rounds."""
        typed = Decimal(repr(answer)).scaleb(self.power).quantize(UNIT, ROUND_HALF_UP)
        return any(low <= typed <= high for low, high in self.ranges)

    def choose(self, index: int) -> tuple[bool, str]:
        ident = self.element.findall(".//{*}response_label")[index].get("ident")
        met = [
            found for found in self.element.iterfind(".//{*}respcondition") if found.findtext(".//{*}varequal") == ident
        ]
        links = [link.get("linkrefid") for found in met for link in found.iterfind("{*}displayfeedback")]
        right = any(found.findtext("{*}setvar") == "100" for found in met)
        return right, "".join(Page(self.feedback[link]).visible for link in links)


def read(built) -> tuple[dict[str, bytes], list[list[Item]]]:
    with ZipFile(built.folder / "canvas.zip") as package:
        files = {name: package.read(name) for name in package.namelist()}
    quizzes = ElementTree.fromstring(files["imsmanifest.xml"]).iterfind(".//*[@type='imsqti_xmlv1p2']/{*}file")
    roots = [ElementTree.fromstring(files[quiz.get("href")]) for quiz in quizzes]
    return files, [[Item(item) for item in root.iterfind(".//{*}item")] for root in roots]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("canvas"), EXAM, "canvas", n=3)


@pytest.fixture(scope="module")
def quizzes(built):
    return [{item.element.get("title"): item for item in quiz} for quiz in read(built)[1]]


def test_each_variant_is_a_quiz_with_its_boxes_in_order(built, quizzes):
    for variant, quiz in zip(built.key.variants, quizzes, strict=True):
        assert list(quiz) == [box.id for box in variant.boxes()]
        for box in variant.boxes():
            kind = "multiple_choice_question" if box.options else "numerical_question"
            assert quiz[box.id].fields["question_type"] == kind
            assert float(quiz[box.id].fields["points_possible"]) == pytest.approx(box.points)
    idents = [item.element.get("ident") for quiz in quizzes for item in quiz.values()]
    assert len(set(idents)) == len(idents)


def test_answers_get_the_graders_verdicts_to_the_last_decimal_that_canvas_keeps(built, quizzes):
    refused = 0
    for variant, quiz in zip(built.key.variants, quizzes, strict=True):
        for case in cases(built.key, variant):
            item = quiz[case.box.id]
            if case.box.options:
                feedback = built.key.feedback[case.mistake] if case.mistake else ""
                right, shown = item.choose(list(case.box.options).index(case.typed))
                assert (right, shown[:20]) == (case.credit == 1, feedback[:20]), case
                continue
            value, margin = float(case.typed), 1.5 * 10.0 ** -(4 + item.power)
            if case.credit == 1:
                assert item.accepts(value), case
            elif not any(low - margin <= value <= high + margin for low, high in case.box.accept):
                assert not item.accepts(value), case
                refused += 1
    assert refused > 500


def test_no_mistake_is_a_numeric_condition(built, quizzes):
    for variant, quiz in zip(built.key.variants, quizzes, strict=True):
        boxes = [box for box in variant.boxes() if box.accept and box.name != "p_value"]
        assert [len(quiz[box.id].ranges) for box in boxes] == [len(box.accept) for box in boxes]
        made = [(box, f"{mistake.value:.17e}") for box in boxes for mistake in box.mistakes]
        assert not [case for case in graded(built.key, variant, made) if quiz[case.box.id].accepts(float(case.typed))]


def test_a_small_answer_is_scaled_alike_in_every_variant(built, quizzes):
    [power] = {quiz["2a.density"].power for quiz in quizzes}
    assert power >= 3
    for variant, quiz in zip(built.key.variants, quizzes, strict=True):
        density = variant.exercises[1].parts[0].boxes[0].value
        assert density < 0.00005
        assert [quiz["2a.density"].accepts(value) for value in (density, 0.0, 2 * density)] == [True, False, False]
        assert quiz["1e.p_value"].power == quiz["1d.critical"].power == 0


def test_only_an_exercises_last_question_shows_the_solution(built, quizzes):
    last = [exercise.parts[-1].boxes[-1].id for exercise in built.key.variants[0].exercises]
    assert [id for id, item in quizzes[0].items() if "general_fb" in item.feedback] == last
    assert "The fitted line is" in quizzes[0][last[0]].feedback["general_fb"]
    assert not [id for id, item in quizzes[0].items() if "The fitted line is" in item.stem]


def test_every_stem_repeats_the_story_as_text(quizzes):
    for page in (Page(item.stem) for id, item in quizzes[0].items() if id.startswith("1")):
        assert AWKWARD in page.visible
        assert "table" in page.tags and not {"b", "i"} & page.tags
        assert "$$" not in page.text


def test_the_package_holds_what_it_names(built):
    files, quizzes = read(built)
    manifest = ElementTree.fromstring(files["imsmanifest.xml"])
    assert {file.get("href") for file in manifest.iterfind(".//{*}file")} == set(files) - {"imsmanifest.xml"}
    texts = [text for quiz in quizzes for item in quiz for text in (item.stem, *item.feedback.values())]
    links = {unquote(link).removeprefix("$IMS-CC-FILEBASE$/") for text in texts for link in Page(text).links}
    assert links == {found.get("href") for found in manifest.iterfind(".//*[@type='webcontent']")}
    assert {files[link][:4] for link in links} == {b"\x89PNG", b"x,y\n"}
    for path in (path for path in files if path.endswith("/assessment_meta.xml")):
        settings, folder = ElementTree.fromstring(files[path]), path.partition("/")[0]
        assert settings.get("identifier") == ElementTree.fromstring(files[f"{folder}/{folder}.xml"])[0].get("ident")
        assert settings.findtext("{*}title").startswith("Test/exam <1> & co, Variant 00")
        assert float(settings.findtext("{*}points_possible")) == 21.5


def test_a_stem_that_canvas_would_drop_is_refused(tmp_path):
    exam = f'title = "T"\nseed = 1\n[[exercise]]\nstory = "{"a & (b) " * 1200}"\nask = ["fit"]\n'
    with pytest.raises(fitsheet.OutputError, match="Shorten the story of exercise 1"):
        build(tmp_path, exam + "data = { x = [1, 2, 3, 4], y = [2, 3, 5, 6] }", "canvas")
