"""Checks an instructor's markup: its mathematics can only typeset, and its fields exist."""

import re
from collections.abc import Collection

from fitsheet.errors import suggest
from fitsheet.exam.fields import Place
from fitsheet.text import SLOT, Emphasis, Math, Numeral, Text, Value, fill

WORD_FIELDS = ("x_name", "y_name", "x_unit", "y_unit")
# Commands that LaTeX, Typst, MathML and MathJax all know, and that reach nothing outside the formula.
_COMMANDS = frozenset(
    r"""alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho varrho sigma
    tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega
    frac sqrt sum prod int bar hat tilde overline vec dot mathrm mathbf mathit mathbb mathcal text operatorname
    cdot times pm mp div le leq ge geq ne neq approx sim equiv propto in notin subset cup cap mid to rightarrow
    infty partial ldots dots cdots circ prime top perp left right quad qquad ln log exp sin cos tan tanh min max det
    lbrace rbrace , ; %""".split()  # noqa: SIM905
)
_WITH_ARGUMENTS = "frac|sqrt|bar|hat|math[a-z]+|text|operatorname"
# What TOML makes of \beta, \frac, \rho, \theta, \nu and their like.
_SWALLOWED_BACKSLASH = re.compile(
    r"[\b\f]|\$[^$]{0,500}?(?:\r[a-z]+|\t(?:heta|au|imes|ilde|ext|anh?|op?)|\n(?:u|eq?|otin))(?![a-z])[^$]{0,500}\$"
)
_TOKEN = re.compile(r"\\([A-Za-z]+|.|$)|(\^\^|[^A-Za-z0-9 \n+\-*/=<>()\[\]{}|_^.,;:!'])")


def check_markup(markup: str, numbers: Collection[str], place: Place, words: Collection[str] = WORD_FIELDS) -> None:
    def lookup(name: str) -> Value:
        if name not in numbers and name not in words:
            remedy = suggest(name, [*numbers, *words]) if numbers or words else "Fields are for stories."
            raise place.error(
                f'"{{{{{name}}}}}" is not a value of this exercise. {remedy} For the braces themselves, write \\{{{{.'
            )
        return name if name in words else Numeral("1")

    if _SWALLOWED_BACKSLASH.search(markup):
        raise place.error(
            'between "double quotes", TOML reads a backslash as an escape, which has spoilt a command such as '
            "\\theta or \\rho. Put the text between 'single quotes'."
        )
    try:
        _check_text(fill(markup, lookup, "."), place)
    except TypeError:
        raise place.error("a name or a unit cannot stand between dollar signs. Move it outside them.") from None


def _check_text(text: Text, place: Place) -> None:
    for span in text:
        if isinstance(span, Emphasis):
            _check_text(span.text, place)
        elif isinstance(span, Math) and (problem := _problem(span)):
            raise place.error(
                f"the mathematics ${span.latex[:60]}$ {problem}. Simplify it, or write \\$ for a dollar sign."
            )


def _problem(math: Math) -> str:
    if math.latex.count(SLOT) != len(math.numbers):
        return f'cannot hold "{SLOT}"'
    latex = math.latex.replace(SLOT, "1")
    for found in _TOKEN.finditer(latex):
        if found[2] or found[1] not in _COMMANDS:
            return f'cannot hold "{found[0]}"'
    depth = 0
    for brace in re.findall("[{}]", latex):
        if (depth := depth + (1 if brace == "{" else -1)) < 0 or depth > 8:
            break
    if depth or len(re.findall(r"\\left\b", latex)) != len(re.findall(r"\\right\b", latex)):
        return "has brackets that do not pair up"
    if re.search(rf"[_^]\s*(?:$|[_^}}])|\\(?:{_WITH_ARGUMENTS})\s*(?:$|[}}_^])", latex):
        return "has a command, _ or ^ with nothing after it"
    return ""
