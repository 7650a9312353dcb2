"""Keys every printed line of a solution into a calculator that knows only the LaTeX."""

import math
import re

import pytest
from exam_support import EVERYTHING, LINE, NORMAL, exam_of
from scipy import special

from fitsheet import load_exam
from fitsheet.exam.variants import draw_variants, numbered
from fitsheet.render.environment import render
from fitsheet.sheets.paper import Paper

NUMBER = r"-?[\d.]+(?: \\times 10\^\{-?\d+\})?"
REWRITES = [
    (r"([\d.]+) \\times 10\^\{(-?\d+)\}", r"\1e\2"),
    (r"P\\left\(t_\{([^}]*)\} > ", r"t_tail(\1, "),
    (r"P\\left\(F_\{1;([^}]*)\} > ", r"f_tail(\1, "),
    (r"([tzF])_\{([^}]*)\}", lambda found: f"{found[1]}({found[2].replace(';', ',')})"),
    (r"\\left\|", "abs("),
    (r"\\right[|)]", ")"),
    (r"\\left\(", "("),
]
KEYS = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "tanh": math.tanh,
    "pi": math.pi,
    "sgn": lambda value: math.copysign(1, value),
    "Phi": lambda z: math.erfc(-z / math.sqrt(2)) / 2,
    "t": lambda df, area: special.stdtrit(df, 1 - area),
    "z": lambda area: special.ndtri(1 - area),
    "F": lambda top, bottom, area: special.stdtrit(bottom, 1 - area / 2) ** 2,
    "t_tail": lambda df, t: special.stdtr(df, -t),
    "f_tail": lambda df, f: 2 * special.stdtr(df, -math.sqrt(f)),
}


def key_in(latex):
    for pattern, replacement in REWRITES:
        latex = re.sub(pattern, replacement, latex)
    latex = latex.replace("^{2}", "**2").replace(r"\operatorname{sgn}", "sgn")
    # Innermost braces first.
    while "{" in latex:
        latex, before = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))", latex), latex
        latex = re.sub(r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)", latex)
        assert latex != before, latex
    return eval(latex.replace(r"\cdot", "*").replace("\\", ""), dict(KEYS))


def printed_lines(exam, count):
    for variant in draw_variants(exam, numbered(count)):
        sheet = Paper(exam, variant).solutions
        source = render("latex/solution.tex", sheet=sheet, image=lambda figure: "figure").replace("{,}", ".")
        for line in re.findall(r"^\\worked\{(.*)\}$", source, re.MULTILINE):
            pieces = re.findall(r"\\displaystyle\{\}(.*?)\$", line)
            if len(pieces) == 3 and pieces[1].startswith("= "):
                yield pieces[1][2:], pieces[2][2:]


def check_lines(exam, count):
    checked = 0
    for numbers, result in printed_lines(exam, count):
        assert re.fullmatch(NUMBER, result)
        mantissa, _, exponent = re.sub(r" \\times 10\^\{(.*)\}", r"e\1", result).partition("e")
        last_place = 10.0 ** (int(exponent or 0) - len(mantissa.partition(".")[2]))
        assert abs(key_in(numbers) - key_in(result)) <= last_place, (numbers, result)
        checked += 1
    return checked


def test_every_line_of_500_variants():
    assert check_lines(load_exam(EVERYTHING), 500) > 500 * 100


def test_lines_with_decimal_commas():
    assert check_lines(load_exam(EVERYTHING, language="da"), 5) > 500


@pytest.mark.parametrize("scale", [0.001, 1e6])
def test_lines_at_other_scales(scale):
    line = {**LINE, "x": {"mean": 10 * scale, "sd": 3 * scale}, "beta0": 10 * scale, "sigma": 4 * scale}
    normal = {name: value * scale if name[-2:] in ("_x", "_y") else value for name, value in NORMAL.items()}
    exam = exam_of(
        {"model": line, "n": 9, "ask": ["fit", "standard-errors", "anova", "prediction-interval", "correlation"]},
        {"model": normal, "ask": ["covariance", "joint-density", "principal-components", "ellipse"]},
    )
    assert check_lines(exam, 40) > 40 * 30


def test_a_quantity_is_derived_once():
    exam = exam_of({"model": LINE, "n": 8, "ask": ["slope-interval", "fit", "error-variance", "slope-test", "anova"]})
    (worked,) = Paper(exam, draw_variants(exam, ["001"])[0]).worked
    symbols = [line.pieces[0].latex.partition(" = ")[0] for part in worked.parts for line in part.lines]
    assert {"b_1", "s^2", "S_{xx}"} <= set(symbols)
    assert len(symbols) == len(set(symbols))
    assert worked.parts[2].lines == []
    assert worked.parts[2].earlier[0] == "From (a): "
