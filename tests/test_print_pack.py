"""Reads print.pdf and marker.pdf page by page."""

import re

import pytest
from platform_cases import build
from pypdf import PdfReader

import fitsheet
from fitsheet.formats import print_pack

NAMES = {"007": "Ann & % $ # _ { } \\ < > ]]>", "s2": "Ελένη Παππά", "s3": "Søren #pagebreak()"}
EXAM = """
title = "Midterm"
seed = 3
space = {space}
[[exercise]]
n = {n}
model = {{ type = "linear", x = {{ mean = 50, sd = 10 }}, beta0 = 10, beta1 = 0.5, sigma = 4 }}
ask = ["fit", "r-squared", "error-variance", "slope-interval"]
"""


def pages_of(path) -> list[str]:
    return [" ".join(page.extract_text().split()) for page in PdfReader(path, strict=True).pages]


def squeezed(text: str) -> str:
    return "".join(text.split())


@pytest.fixture(scope="module", params=[(0, 1), (1.5, 2)], ids=["odd", "even"])
def pack(request, tmp_path_factory):
    """A build, and how many pages each of its papers has."""
    space, length = request.param
    folder = tmp_path_factory.mktemp("print")
    rows = "".join(f'{id},"{name}"\n' for id, name in NAMES.items())
    (folder / "roster.csv").write_text("id,name\n" + rows, encoding="utf-8")
    return build(folder, EXAM.format(space=space, n=8), "print", roster=folder / "roster.csv"), length


def test_each_paper_starts_on_a_fresh_sheet_and_counts_its_own_pages(pack):
    built, length = pack
    pages = pages_of(built.folder / "print.pdf")
    assert len(pages) == 8
    for start, (id, name) in zip((0, 2, 4), NAMES.items(), strict=True):
        assert squeezed(name) in squeezed(pages[start])
        for number, page in enumerate(pages[start : start + length], 1):
            assert f"Variant {id}" in page and f"Page {number} of {length}" in page
        assert pages[start + length : start + 2] == ["This page is left blank."] * (2 - length)


def test_the_list_has_its_own_sheet_and_the_pack_no_answers(pack):
    built, _ = pack
    pages = pages_of(built.folder / "print.pdf")
    assert "Who has which variant" in pages[6]
    for (id, name), span in zip(NAMES.items(), ("1–2", "3–4", "5–6"), strict=True):
        assert squeezed(id + name + span) in squeezed(pages[6])
    answers = [f"{abs(box.value):.4f}" for variant in built.key.variants for box in variant.boxes()]
    assert not [answer for answer in answers if answer in " ".join(pages)]


def test_the_marker_has_a_page_for_each_variant(pack):
    built, _ = pack
    for page, variant in zip(pages_of(built.folder / "marker.pdf"), built.key.variants, strict=True):
        assert f"Variant {variant.id}" in page
        assert f"{variant.exercises[0].parts[0].boxes[0].value:.4f}" in page


def test_the_pack_holds_the_very_papers_and_their_data_files(tmp_path):
    folder = build(tmp_path, EXAM.format(space=0, n=61), "print", n=2).folder
    single = fitsheet.build_exam(tmp_path / "exam.toml", n=2, out=tmp_path / "single", jobs=1).folder / "questions"
    assert pages_of(folder / "print.pdf")[0:4:2] == pages_of(single / "001.pdf") + pages_of(single / "002.pdf")
    assert (folder / "questions/002~1.csv").read_bytes() == (single / "002~1.csv").read_bytes()


def test_a_long_list_loses_nobody_and_recurring_objects_are_stored_once(tmp_path, monkeypatch):
    monkeypatch.setattr(print_pack, "_LONGEST_LIST", 2)
    path = build(tmp_path, EXAM.format(space=0, n=8), "print", n=5).folder / "print.pdf"
    assert re.findall(r"(00\d) ?(\d+)–", " ".join(pages_of(path)[10:])) == [
        (f"00{i}", str(2 * i - 1)) for i in range(1, 6)
    ]
    assert len({page.raw_get("/Contents").idnum for page in PdfReader(path).pages[1::2]}) == 1
