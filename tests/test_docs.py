"""Runs the manual's commands and examples."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest
from exam_support import MIDTERM, ROOT, run

from fitsheet import load_exam

PAGES = sorted((ROOT / "docs").glob("*.md"))
BLOCK = re.compile(r"(?:<!-- (file|include): (\S+) -->\n)?```(\w*)\n(.*?)```", re.DOTALL)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A folder with the files that the pages take for granted."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copy(MIDTERM, tmp_path / "exam.toml")
    (tmp_path / "class.csv").write_text("id,name\ns1001,Ann\ns1024,Bo\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FITSHEET_DATA_DIR", str(tmp_path))
    # Stands in for a web browser.
    monkeypatch.setenv("BROWSER", f"{sys.executable} -c pass %s")
    return tmp_path


def execute(*arguments):
    result = subprocess.run([sys.executable, *arguments], input="", capture_output=True, text=True, env=os.environ)
    assert result.returncode == 0, (arguments, result.stderr)
    return result.stdout


def sit_the_exam(text, desk):
    """Fill in the responses that a command or a script is about to read."""
    for folder in re.findall(r"(output/\w+)/responses.xlsx", text):
        if not (desk / folder).exists():
            run("build", MIDTERM, "-n", 3, "--format", "md", "--out", folder)
        shutil.copy(desk / folder / "key.xlsx", desk / folder / "responses.xlsx")


def run_command(line, desk):
    sit_the_exam(line, desk)
    command, _, target = line.partition(" > ")
    printed = execute("-m", *shlex.split(command, comments=True))
    if target:
        (desk / target.split()[0]).write_text(printed, encoding="utf-8")


def check_toml(text, desk):
    if "[[exercise]]" not in text:
        assert tomllib.loads(text)
        return
    (desk / "snippet.toml").write_text(text, encoding="utf-8")
    assert load_exam(desk / "snippet.toml", seed=1).exercises


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.stem)
def test_the_examples_run(page, desk):
    script = ""
    for directive, name, language, text in blocks(page):
        if directive == "include":
            assert text == (ROOT / name).read_text(encoding="utf-8")
        elif directive == "file":
            (desk / name).parent.mkdir(parents=True, exist_ok=True)
            (desk / name).write_text(text, encoding="utf-8")
        elif language == "toml":
            check_toml(text, desk)
        elif language == "python":
            script += text
        elif language in ("sh", ""):
            for line in text.splitlines():
                if line.startswith("fitsheet "):
                    run_command(line, desk)
    if script:
        sit_the_exam(script, desk)
        execute("-c", script)


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_catalogue_page_is_current():
    assert (ROOT / "docs/questions.md").read_text(encoding="utf-8").endswith(run("list", "--markdown").stdout)
