"""What `build` writes, and what it leaves alone."""

import json
import re
from functools import partial

import openpyxl
import pytest
from exam_support import EVERYTHING, MIDTERM, ROOT, TEXTBOOK, build, contents, run
from pypdf import PdfReader

import fitsheet
from fitsheet.output.workers import run_in_order

AWKWARD = r"""& % $ # _ { } \ < > ]]> <b> #x @y [z] "q" -- ~ ^"""


def pdf_text(path):
    return "\n".join(page.extract_text() for page in PdfReader(path).pages)


def roster(path, *rows):
    path.write_text("id,name\n" + "".join(f"{id},{name}\n" for id, name in rows), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def midterm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("midterm")
    return folder, build(MIDTERM, folder, "--format", "pdf,tex,md,html")


def test_thirty_different_variants_in_four_formats(midterm):
    folder, key = midterm
    assert len({tuple(variant["exercises"][0]["y"]) for variant in key["variants"]}) == 30
    for kind in ("questions", "solutions"):
        expected = {f"{number:03}.{ending}" for number in range(1, 31) for ending in ("pdf", "tex", "md", "html")}
        assert {path.name for path in (folder / kind).glob("*.*")} == expected


def test_a_question_sheet_looks_like_an_exam(midterm):
    folder, key = midterm
    text = pdf_text(folder / "questions/007.pdf")
    pages = len(PdfReader(folder / "questions/007.pdf").pages)
    for expected in ("Statistics for engineers", "12 March", "Name", "Variant 007", "4 decimals", f"Page 2 of {pages}"):
        assert expected in text
    assert all(f"{value:.1f}" in text for value in key["variants"][6]["exercises"][0]["y"])


def test_questions_hold_no_answer_and_no_seed(tmp_path):
    (variant,) = build(EVERYTHING, tmp_path, "--format", "pdf,tex,md,html")["variants"]
    boxes = [box for exercise in variant["exercises"] for part in exercise["parts"] for box in part["boxes"]]
    secrets = [
        f"{abs(box['value']):.{box['decimals']}f}"
        for box in boxes
        if box.get("accept")
        and box["name"] != "critical"
        and abs(box["value"]) > 1
        and abs(box["value"] - round(box["value"], 3)) > 1e-9
    ]
    assert len(secrets) > 30
    for ending in ("pdf", "tex", "md", "html"):
        read = pdf_text if ending == "pdf" else lambda path: path.read_text(encoding="utf-8")
        questions, solutions = (read(tmp_path / kind / f"001.{ending}") for kind in ("questions", "solutions"))
        assert [secret for secret in secrets if secret not in solutions] == []
        assert [secret for secret in secrets if secret in questions] == []
    assert not any(b"a secret seed" in content for content in contents(tmp_path).values())
    # Only the two questions that ask about a picture have one.
    assert len(list((tmp_path / "questions/figures").glob("*.svg"))) == 2


def test_html_is_self_contained(midterm):
    page = (midterm[0] / "solutions/001.html").read_text(encoding="utf-8")
    assert len(re.findall('src="data:image', page)) == len(re.findall("src=|href=|url\\(|@import", page)) == 2


def test_workbooks_and_the_markers_sheet_agree_with_the_key(midterm):
    folder, key = midterm
    boxes = [box for exercise in key["variants"][2]["exercises"] for part in exercise["parts"] for box in part["boxes"]]
    heading, *rows = openpyxl.load_workbook(folder / "key.xlsx")["answers"].values
    assert dict(zip(heading[2:], rows[2][2:], strict=True)) == pytest.approx({box["id"]: box["value"] for box in boxes})
    blank_heading, *blank = openpyxl.load_workbook(folder / "responses.xlsx").active.values
    assert blank_heading == heading
    assert [row[0] for row in blank] == [f"{number:03}" for number in range(1, 31)]
    page = (folder / "marker.html").read_text(encoding="utf-8").split("<section")[3]
    assert "{:.12g} to {:.12g}".format(*boxes[0]["accept"][0]) in page
    assert "You regressed x on y" in page


def test_the_key_is_the_same_for_any_jobs_and_grows_at_its_end(tmp_path):
    small = build(MIDTERM, tmp_path / "a", "-n", 20, "--format", "md")
    assert build(MIDTERM, tmp_path / "b", "-n", 20, "--format", "md", "--jobs", 2) == small
    assert contents(tmp_path / "a/solutions") == contents(tmp_path / "b/solutions")
    assert build(MIDTERM, tmp_path / "a", "-n", 25, "--format", "md")["variants"][:20] == small["variants"]


@pytest.mark.parametrize("change", [("--seed", "other"), ("-n", 2)])
def test_other_variants_need_force(tmp_path, change):
    build(MIDTERM, tmp_path, "-n", 3, "--format", "md,html")
    (tmp_path / "questions/notes.txt").write_text("mine")
    before = contents(tmp_path)
    refused = run("build", MIDTERM, "-n", 3, "--format", "md", "--out", tmp_path, *change)
    assert refused.exit_code == 1
    assert "--force" in refused.stderr
    assert contents(tmp_path) == before
    count = len(build(MIDTERM, tmp_path, "-n", 3, "--format", "md", "--force", *change)["variants"])
    assert {path.name for path in (tmp_path / "questions").iterdir()} == {
        "notes.txt",
        *(f"00{i + 1}.md" for i in range(count)),
    }


def test_another_format_of_the_same_papers_stays_and_another_language_does_not(tmp_path):
    build(MIDTERM, tmp_path, "-n", 1, "--format", "md")
    build(MIDTERM, tmp_path, "-n", 1, "--format", "html")
    assert {path.name for path in (tmp_path / "questions").iterdir()} == {"001.md", "001.html"}
    build(MIDTERM, tmp_path, "-n", 1, "--format", "html", "--language", "da")
    assert {path.name for path in (tmp_path / "questions").iterdir()} == {"001.html"}


def test_a_filled_in_workbook_survives_a_rebuild(tmp_path):
    build(MIDTERM, tmp_path, "-n", 2, "--format", "md")
    book = openpyxl.load_workbook(tmp_path / "responses.xlsx")
    book.active["C2"] = "0.41"
    book.save(tmp_path / "responses.xlsx")
    build(MIDTERM, tmp_path, "-n", 3, "--format", "md")
    assert openpyxl.load_workbook(tmp_path / "responses.xlsx").active["C2"].value == "0.41"


def test_a_late_student_and_a_resit_change_nobody_else(tmp_path):
    def papers(*rows, options=()):
        key = build(
            MIDTERM, tmp_path / "out", "--format", "md", "--roster", roster(tmp_path / "class.csv", *rows), *options
        )
        return {variant["id"]: variant for variant in key["variants"]}

    students = [("007", "Ann"), ("../x", "Bo"), ("ab", "Cy"), ("AB", "Di")]
    first = papers(*students)
    assert len({path.name.lower() for path in (tmp_path / "out/questions").glob("*.md")}) == 4
    assert "Ann" in (tmp_path / "out/questions/007.md").read_text(encoding="utf-8")
    late = [("S9", "Ed"), *reversed(students)]
    with_late = papers(*late)
    assert "Ed" in (tmp_path / "out/questions/S9.md").read_text(encoding="utf-8")
    assert {id: with_late[id] for id in first} == first
    resat = papers(*late, options=("--resit", "007"))
    assert [id for id in first if resat[id] != first[id]] == ["007"]
    assert papers(*late) == resat
    earlier = json.loads((tmp_path / "out/before-resit-1/key.json").read_bytes())
    assert {variant["id"]: variant for variant in earlier["variants"]} == with_late


def test_a_format_that_goes_out_of_date_is_named(tmp_path):
    build(MIDTERM, tmp_path, "-n", 1, "--format", "md,html,moodle")
    result = run("build", MIDTERM, "-n", 2, "--format", "html", "--out", tmp_path)
    assert "Removed, as out of date: moodle.xml, questions/*.md, solutions/*.md." in " ".join(result.stderr.split())


def test_shared_papers_are_counted(tmp_path):
    result = run("build", TEXTBOOK, "-n", 3, "--format", "md", "--out", tmp_path)
    assert "3 of 3 variants share their paper" in result.stderr


def test_a_large_sample_comes_as_a_file(tmp_path):
    (tmp_path / "exam.toml").write_text(
        MIDTERM.read_text(encoding="utf-8")
        .replace("n = 7", "n = 100")
        .replace("step = 5 }\nbeta0", "step = 0.5 }\nbeta0"),
        encoding="utf-8",
    )
    exercise = build(tmp_path / "exam.toml", tmp_path / "out", "-n", 1, "--format", "html")["variants"][0]["exercises"][
        0
    ]
    (data,) = (tmp_path / "out/questions").glob("*.csv")
    assert data.name in (tmp_path / "out/questions/001.html").read_text(encoding="utf-8")
    assert json.loads(run("solve", data, "--json").stdout)["b1"] == pytest.approx(
        exercise["parts"][0]["boxes"][0]["value"]
    )


@pytest.fixture
def awkward_exam(tmp_path):
    text = MIDTERM.read_text(encoding="utf-8").replace('"Curing a coating"', f"'{AWKWARD}'")
    text = text.replace('"Hardness"', f"'{AWKWARD}'").replace('"Statistics for engineers"', f"'{AWKWARD}'")
    (tmp_path / "awkward.toml").write_text(
        re.sub('story = "The length.*', lambda _: f"story = '{AWKWARD} *so* $x^2$'", text), encoding="utf-8"
    )
    return tmp_path / "awkward.toml"


def test_text_stays_text(awkward_exam, tmp_path):
    students = roster(tmp_path / "class.csv", ("=1+1", '"' + AWKWARD.replace('"', '""') + '"'))
    build(awkward_exam, tmp_path / "out", "--roster", students, "--format", "pdf,html")
    (sheet,), (page,) = ((tmp_path / "out/questions").glob(pattern) for pattern in ("*.pdf", "*.html"))
    assert "".join(pdf_text(sheet).split()).count("".join(AWKWARD.split())) == 5
    assert "<b>" not in page.read_text(encoding="utf-8")
    assert "<em>so</em>" in page.read_text(encoding="utf-8")
    cell = openpyxl.load_workbook(tmp_path / "out/key.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_mathematics_in_a_story_cannot_open_a_tag(tmp_path):
    story = r"""story = 'Look: $\text{<i>} < \frac{a, b}{2}$'"""
    (tmp_path / "exam.toml").write_text(
        re.sub("story = .*", lambda _: story, MIDTERM.read_text(encoding="utf-8")), "utf-8"
    )
    build(tmp_path / "exam.toml", tmp_path / "out", "-n", 1, "--format", "html,pdf")
    assert "<mtext>&lt;i&gt;</mtext>" in (tmp_path / "out/questions/001.html").read_text(encoding="utf-8")
    assert "<i>" in pdf_text(tmp_path / "out/questions/001.pdf")


def test_a_character_that_no_font_has_stops_the_build(tmp_path):
    result = run(
        "build", MIDTERM, "--roster", roster(tmp_path / "class.csv", ("1", "\U00016e40")), "--out", tmp_path / "out"
    )
    assert result.exit_code == 1
    assert "No installed font can print" in result.stderr


def test_one_block_of_one_template_can_be_replaced(tmp_path):
    (tmp_path / "own/html").mkdir(parents=True)
    template = tmp_path / "own/html/question.html"
    template.write_text('{% extends "default/html/question.html" %}{% block footer %}Good luck{% endblock %}')
    build(MIDTERM, tmp_path / "out", "-n", 1, "--format", "html", "--templates", tmp_path / "own")
    page = (tmp_path / "out/questions/001.html").read_text(encoding="utf-8")
    assert "Good luck" in page
    assert "Curing a coating" in page


def test_copied_templates_give_the_same_sheets_and_a_broken_one_is_named(tmp_path, midterm):
    assert run("templates", tmp_path / "own").exit_code == 0
    build(MIDTERM, tmp_path / "out", "-n", 1, "--format", "tex,pdf", "--templates", tmp_path / "own")
    assert (tmp_path / "out/solutions/001.tex").read_bytes() == (midterm[0] / "solutions/001.tex").read_bytes()
    (tmp_path / "own/markdown/question.md").write_text("\n{{ sheet.nothing }}")
    result = run("build", MIDTERM, "--format", "md", "--templates", tmp_path / "own", "--out", tmp_path / "out")
    assert re.match(r"Error: .*question.md, line 2: .*nothing", result.stderr)


def test_the_python_api_builds_and_reports_progress(tmp_path):
    seen = []
    built = fitsheet.build_exam(
        MIDTERM, n=20, formats=["md"], out=tmp_path, jobs=1, progress=lambda *step: seen.append(step)
    )
    assert seen[-1] == (20, 20)
    assert [variant.id for variant in built.key.variants] == [
        v.id for v in fitsheet.read_key(tmp_path / "key.json").variants
    ]


def test_the_committed_sample_is_current(midterm):
    for kind in ("questions", "solutions"):
        sample = (ROOT / "output/sample" / kind / "001.md").read_text(encoding="utf-8")
        assert sample == (midterm[0] / kind / "001.md").read_text(encoding="utf-8")


def test_spawned_workers_build_the_same(tmp_path, monkeypatch):
    expected = build(EVERYTHING, tmp_path / "here", "-n", 10, "--format", "md")
    monkeypatch.setattr("fitsheet.batch.build.run_in_order", partial(run_in_order, start_method="spawn"))
    assert build(EVERYTHING, tmp_path / "spawned", "-n", 10, "--format", "md", "--jobs", 2) == expected
