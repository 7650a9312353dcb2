"""Times whole commands and prints a Markdown table. Run it with an installed fitsheet on an idle machine.

python benchmarks/speed.py           the goals, and other formats and exams
python benchmarks/speed.py --large   also 2,000 and 20,000 variants
"""

import argparse
import compileall
import csv
import json
import os
import platform
import random
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import fitsheet

HERE = Path(__file__).resolve().parent
EXAM = HERE / "benchmark.toml"
EVERYTHING = HERE.parent / "tests/exams/everything.toml"
# Seconds a variant that R/exams 2.4 takes for the same work on a 2-core machine.
R_EXAMS = {"pdf": 0.84, "moodle": 0.19, "html": 0.23}
GOALS = {"pdf": 30, "moodle": 12, "html": 12}
COMMAND = [sys.executable, "-m", "fitsheet"]


def timed(*arguments, repeats=3, command=COMMAND, stdin=""):
    """The fastest of some runs in seconds, and the peak memory of the largest process in MB."""
    runs = []
    for _ in range(repeats):
        shutil.rmtree("output", ignore_errors=True)
        Path("input").write_text(stdin)
        started = time.perf_counter()
        with Path("input").open() as source, Path("log").open("w") as log:
            process = subprocess.Popen([*command, *map(str, arguments)], stdin=source, stdout=log, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(Path("log").read_text())
        runs.append((time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)))
    return min(runs)


def row(name, measured, goal="", remark=""):
    print(f"| {name} | {measured[0]:.2f} | {goal} | {measured[1]:.0f} | {remark} |", flush=True)


def pdflatex_baseline(variants=5):
    """Seconds a variant for one pdflatex run a sheet, on fitsheet's own LaTeX."""
    timed("build", EXAM, "-n", variants, "--format", "tex", "--out", "latex", repeats=1)
    started = time.perf_counter()
    for sheet in Path("latex").glob("*/*.tex"):
        subprocess.run(
            ["pdflatex", "-interaction=batchmode", sheet.name], cwd=sheet.parent, capture_output=True, check=True
        )
    return (time.perf_counter() - started) / variants


def builds():
    baseline = pdflatex_baseline() if shutil.which("pdflatex") else None
    if baseline:
        print(f"| baseline 200, a pdflatex run a sheet | {200 * baseline:.0f} | | | {baseline:.2f} s a variant |")
    for format in ("pdf", "moodle", "html", "tex", "md", "print", "canvas", "qti", "practice"):
        measured = timed("build", EXAM, "-n", 200, "--format", format, repeats=3 if format in GOALS else 1)
        goal = remark = ""
        if format in GOALS:
            goal, remark = (
                f"{200 * R_EXAMS[format] / GOALS[format]:.1f}",
                f"{200 * R_EXAMS[format] / measured[0]:.0f}× R/exams",
            )
        if baseline and format == "pdf":
            remark += f", {200 * baseline / measured[0]:.0f}× baseline"
        row(f"`build` 200, {format}", measured, goal, remark)
    row("`build` 1, pdf", timed("build", EXAM), 1.15)


def other_exams():
    long_sample = EXAM.read_text(encoding="utf-8").replace("n = 10\n", "n = 1000\n")
    Path("long.toml").write_text(long_sample, encoding="utf-8")
    row("`build` 200, pdf, Greek", timed("build", EXAM, "-n", 200, "--language", "el", repeats=1))
    row("`build` 200, pdf, a sample of 1,000", timed("build", "long.toml", "-n", 200, repeats=1))
    row("`build` 200, pdf, all questions", timed("build", EVERYTHING, "-n", 200, repeats=1))
    row("`check` 1,000, all questions", timed("check", EVERYTHING, repeats=1))


def write_responses():
    """A class that gets a fifth of its numbers wrong."""
    timed("build", EXAM, "-n", 1000, "--format", "md", "--out", "class", repeats=1)
    chance, rows = random.Random(1), []
    for variant in json.loads(Path("class/key.json").read_bytes())["variants"]:
        rows.append({"id": variant["id"]})
        for box in (box for exercise in variant["exercises"] for part in exercise["parts"] for box in part["boxes"]):
            slip = chance.uniform(1.1, 1.5) if chance.random() < 0.2 else 1
            rows[-1][box["id"]] = box["value"] if isinstance(box["value"], str) else f"{box['value'] * slip:.6g}"
    with Path("responses.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def other_commands():
    chance = random.Random(1)
    with Path("million.csv").open("w") as file:
        file.write("x,y\n")
        file.writelines(f"{chance.uniform(0, 99):.2f},{chance.gauss(50, 9):.3f}\n" for _ in range(10**6))
    # In a process of its own, since a command's peak memory counts that of the process that starts it.
    with ProcessPoolExecutor(1) as helper:
        helper.submit(write_responses).result()
    row("`--help`", timed("--help", repeats=7), 0.15)
    row("`solve`, 7 rows", timed("solve", HERE.parent / "examples/hardness.csv", repeats=7), 0.6)
    row("`solve --json`, a million rows", timed("solve", "million.csv", "--json"), 5)
    row("`solve`, a million rows", timed("solve", "million.csv", repeats=1))
    row("`practice`, first question", timed("practice", repeats=7), 0.6)
    row("`check` 10,000", timed("check", EXAM, "-n", 10000), 10)
    row("`grade` 1,000, no feedback sheets", timed("grade", "class", "responses.csv", "--format", "none"), 5)
    row("`grade` 1,000, HTML feedback", timed("grade", "class", "responses.csv", repeats=1))


def python_api():
    def script(code):
        return timed(command=[sys.executable, "-c", f"import fitsheet, numpy as np; {code}"], repeats=1)

    row("API: `build_exam` 200, pdf", script(f"fitsheet.build_exam({str(EXAM)!r}, n=200)"))
    row("API: `fit_line`, a million points", script("fitsheet.fit_line(*np.random.rand(2, 10**6))"))
    row(
        "API: 1,000 small fits with an interval",
        script("[fitsheet.fit_line(*np.random.rand(2, 9)).slope_interval() for _ in range(1000)]"),
    )


def scaling():
    for count, format in ((2000, "pdf"), (2000, "moodle"), (20000, "moodle"), (2000, "html"), (20000, "html")):
        measured = timed("build", EXAM, "-n", count, "--format", format, repeats=1)
        row(f"`build` {count:,}, {format}", measured, remark=f"{1000 * measured[0] / count:.1f} ms a variant")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    large = parser.parse_args().large
    # Without compiled bytecode, start-up takes twice as long.
    compileall.compile_dir(Path(fitsheet.__file__).parent, quiet=1)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| what | seconds | goal | peak MB | |\n|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["FITSHEET_DATA_DIR"] = scratch
        for section in (builds, other_commands, other_exams, python_api, *([scaling] if large else [])):
            section()
        os.chdir(HERE)


if __name__ == "__main__":
    main()
