"""The LaTeX and Markdown sheets, in the programs that users give them to."""

import html
import re
import shutil
import subprocess
import unicodedata

import pytest
from exam_support import EVERYTHING, MIDTERM, build
from test_build import AWKWARD, awkward_exam, roster  # noqa: F401


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


def output(*command, folder=None):
    return subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=300).stdout.decode(
        errors="replace"
    )


def printed(pdf):
    return "".join(unicodedata.normalize("NFKC", output("pdftotext", "-raw", pdf, "-")).replace("∆", "Δ").split())


@needs("pdflatex", "pdftotext")
@pytest.mark.parametrize(("language", "word"), [("en", "Exercise"), ("el", "Παραλλαγή"), ("da", "værdi")])
def test_latex_compiles_as_it_stands(tmp_path, language, word):
    build(EVERYTHING, tmp_path, "--format", "tex", "--language", language)
    for kind in ("questions", "solutions"):
        log = output("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "001.tex", folder=tmp_path / kind)
        assert "Missing character" not in (tmp_path / kind / "001.log").read_text(errors="replace")
        assert all(float(points) < 3 for points in re.findall(r"Overfull \\hbox \(([\d.]+)pt", log))
        assert word in printed(tmp_path / kind / "001.pdf")


@needs("pdflatex", "xelatex", "pdftotext")
@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_own_tex_keeps_awkward_text(tmp_path, awkward_exam, engine):  # noqa: F811
    students = roster(tmp_path / "class.csv", ("a_1", "Σοφία Ærø"))
    build(awkward_exam, tmp_path / "out", "--roster", students, "--tex", engine)
    text = printed(tmp_path / "out/questions/a_1.pdf")
    assert text.count("".join(AWKWARD.split())) == 4
    assert "ΣοφίαÆrø" in text
    assert re.search(r"Page1of[2-9]", text)


@needs("pandoc")
@pytest.mark.parametrize("reader", ["markdown", "gfm+tex_math_dollars"])
def test_pandoc_reads_the_markdown(tmp_path, awkward_exam, reader):  # noqa: F811
    build(EVERYTHING, tmp_path / "all", "--format", "md", "--language", "da")
    page = output("pandoc", "--from", reader, "--mathml", "--fail-if-warnings", tmp_path / "all/solutions/001.md")
    assert "$" not in page
    assert page.count("<table") == 4
    build(awkward_exam, tmp_path / "awkward", "-n", 1, "--format", "md")
    page = output("pandoc", "--from", reader, "--wrap=none", tmp_path / "awkward/questions/001.md")
    assert "<b>" not in page
    assert html.unescape(page).count(AWKWARD) == 4


@needs("fc-list")
def test_a_name_in_another_script_uses_a_system_font(tmp_path):
    if not output("fc-list", ":charset=674e"):
        pytest.skip("no Chinese font is installed")
    build(MIDTERM, tmp_path / "out", "--roster", roster(tmp_path / "class.csv", ("1", "李明")))
    assert "李明" in printed(tmp_path / "out/questions/1.pdf")
