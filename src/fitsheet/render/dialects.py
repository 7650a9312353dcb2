"""How each format writes text and mathematics. Whatever a user wrote stays text."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from fitsheet.text import SLOT, Emphasis, Math, Span, Text

# Stands in for a number while a formula is converted, so that each formula is converted once.
_STAND_IN = "98765432"
_HELD = "87654321"
_CONTROL = dict.fromkeys([*range(32), *range(127, 160), 0x2028, 0x2029, 0xFFFE, 0xFFFF], " ")


@dataclass(frozen=True, eq=False)
class Dialect:
    escape: Callable[[str], str]
    # From LaTeX, and from a number with its decimal mark.
    convert: Callable[[str], str]
    number: Callable[[str], str]
    # Patterns for str.format.
    inline: str
    emphasis: str
    strong: str

    def text(self, text: Span | Text) -> str:
        if isinstance(text, str):
            return self.escape(text if text.isprintable() else text.translate(_CONTROL))
        if isinstance(text, Math):
            return self.inline.format(self.math(text))
        if isinstance(text, Emphasis):
            return (self.strong if text.strong else self.emphasis).format(self.text(text.text))
        return "".join(map(self.text, text))

    def math(self, math: Math) -> str:
        """Without delimiters."""
        return _pattern(self, math.latex).format(*map(self.number, math.numbers))


@cache
def _pattern(dialect: Dialect, latex: str) -> str:
    first, *rest = latex.split(SLOT)
    converted = dialect.convert(first + "".join(f"{_STAND_IN}{index:03}{after}" for index, after in enumerate(rest)))
    return re.sub(rf"{_STAND_IN}(\d{{3}})", r"{\1}", converted.replace("{", "{{").replace("}", "}}"))


def _translator(table: dict[str, str]) -> Callable[[str], str]:
    mapping = str.maketrans(table)
    return lambda text: text.translate(mapping)


def _latex_number(number: str) -> str:
    return number.replace(",", "{,}")


LATEX = Dialect(
    _translator(
        {character: "\\" + character for character in "&%$#_{}"}
        | {character: f"{{{character}}}" for character in "[]*"}
        | {character: character + "{}" for character in "-,'!?"}
        | {digit: rf"\textsubscript{{{value}}}" for value, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")}
        | {
            character: rf"\text{name}{{}}"
            for character, name in zip(
                '\\~^<>|"`',
                ("backslash", "asciitilde", "asciicircum", "less", "greater", "bar", "quotedbl", "asciigrave"),
                strict=True,
            )
        }
        | {
            character: rf"\ensuremath{{{command}}}"
            for character, command in zip("−≤≥≈≠√", ("-", r"\le", r"\ge", r"\approx", r"\ne", r"\surd"), strict=True)
        }
        | {"\u00a0": "~"}
    ),
    str,
    _latex_number,
    "${}$",
    r"\emph{{{}}}",
    r"\textbf{{{}}}",
)


def _to_typst(latex: str) -> str:
    import tylax

    # tylax lets commas, semicolons and words through as Typst syntax, so they wait outside as stand-ins.
    held: list[str] = []

    def hold(found: re.Match[str]) -> str:
        held.append(typst_string(found[1]) if found[1] is not None else "\\" + found[0].strip("{}"))
        return f" {_HELD}{len(held) - 1:03} "

    latex = re.sub(r"\\text\{([^{}]*)\}|\{,\}|(?<!\\)[,;]", hold, latex)
    converted = str(tylax.latex_to_typst(latex, options=tylax.L2TOptions(frac_to_slash=False))).strip()
    # A number with a comma becomes a string, which would keep the space after a minus sign.
    converted = converted.replace(f"- {_STAND_IN}", f"-{_STAND_IN}")
    return re.sub(rf"{_HELD}(\d{{3}})", lambda found: held[int(found[1])], converted)


def typst_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


TYPST = Dialect(
    lambda text: f"#{typst_string(text)};",
    _to_typst,
    lambda number: f'"{number}"' if "," in number else number,
    "${}$",
    "#emph[{}];",
    "#strong[{}];",
)


def _to_mathml(latex: str) -> str:
    from xml.etree.ElementTree import tostring

    from latex2mathml.converter import convert_to_element

    # Through a tree, since the converter's own text leaves & and < unescaped.
    math = convert_to_element(latex)
    for element in math.iter():
        element.text = element.text and html.unescape(element.text)
    inner = "".join(tostring(child, encoding="unicode") for child in math)
    # The converter takes punctuation for a letter, and a negative number for a subtraction.
    inner = re.sub("<mi>([:;])</mi>", r"<mo>\1</mo>", inner)
    return re.sub("(>(?:[(=,;·≠|]|&lt;|&gt;)</mo>)<mo>−", r'\1<mo form="prefix">−', inner)


HTML = Dialect(html.escape, _to_mathml, str, "<math>{}</math>", "<em>{}</em>", "<strong>{}</strong>")

# GitHub reads Markdown first and mathematics second, and refuses \operatorname.
_FOR_GITHUB = {
    "_": " _ ",
    "*": r"\ast ",
    "<": r"\lt ",
    ">": r"\gt ",
    "|": r"\vert ",
    # It also halves the backslashes that end a matrix's row. \binom stacks two rows without any.
    r"\begin{pmatrix}": r"\binom{",
    r"\\": "}{",
    "&": r"\quad",
    r"\end{pmatrix}": "}",
    r"\operatorname": r"\mathrm",
}
_MARKDOWN_SPECIAL = re.compile(r"""[\\`*_{}\[\]<>#$&|~^@"']|^\s*[-+=:]|(?<=\d)[.)](?=\s|$)|(?<=-)-|:(?=\S)""")

MARKDOWN = Dialect(
    lambda text: _MARKDOWN_SPECIAL.sub(lambda found: found[0][:-1] + "\\" + found[0][-1], text),
    lambda latex: re.sub("|".join(map(re.escape, _FOR_GITHUB)), lambda found: _FOR_GITHUB[found[0]], latex).strip(),
    _latex_number,
    "${}$",
    "*{}*",
    "**{}**",
)
