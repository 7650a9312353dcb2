"""Sheets as text in a terminal, with mathematics in Unicode."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table as RichTable
from rich.text import Text as RichText

from fitsheet.render.dialects import Dialect
from fitsheet.sheets.document import Block, Equation, Heading, Paragraph, Sheet, Table, WorkedPart

_SIGNS = {
    "cdot": "·", "times": "×", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠",
    "approx": "≈", "sim": "~", "mid": "|", "top": "T", "infty": "∞", "sum": "Σ", "ldots": "…", "dots": "…",
    "lambda": "λ", "Lambda": "Λ", "quad": "  ", "qquad": "   ", "left": "", "right": "", ",": " ", ";": " ", "\\": "; ",
}  # fmt: skip
_ACCENTS = {"bar": "\u0304", "overline": "\u0304", "hat": "\u0302", "tilde": "\u0303"}
_FONTS = ("mathrm", "mathbf", "mathit", "mathbb", "mathcal", "operatorname", "text")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_SIMPLE = re.compile(r"[\w.,²*\u0300-\u036f]+|(?:√|exp|ln)?\([^()]*\)²?")


def _held(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"({text})"


def _group(tokens: Iterator[str]) -> str:
    """Everything up to the brace that closes it."""
    text = ""
    for token in tokens:
        if token == "}":
            break
        text += _item(token, tokens)
    return text


def _item(token: str, tokens: Iterator[str]) -> str:
    def argument() -> str:
        return _item(next((token for token in tokens if token != " "), ""), tokens)

    name = token[1:]
    if token == "{":
        return _group(tokens)
    if token in ("_", "^"):
        script = argument().replace(" ", "")
        if token == "^":
            return {"2": "²", "3": "³", "*": "*"}.get(script, "^" + _held(script))
        return script if script.isdigit() or script in ("xx", "yy", "xy") else "_" + _held(script)
    if not token.startswith("\\"):
        return {"-": "−", "&": ","}.get(token, token)
    if name == "frac":
        return f"{_held(argument())}/{_held(argument())}"
    if name == "sqrt":
        return "√" + _held(argument())
    if name in _ACCENTS or name in _FONTS:
        return unicodedata.normalize("NFC", argument() + _ACCENTS.get(name, ""))
    if name in ("begin", "end"):
        return argument() and "[]"[name == "end"]
    return _SIGNS[name] if name in _SIGNS else _greek(name)


def _greek(name: str) -> str:
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name.istitle() else 'SMALL'} LETTER {name.removeprefix('var')}")
    except KeyError:
        return name


def _to_unicode(latex: str) -> str:
    return _group(iter(_TOKEN.findall(re.sub(r"(\\Sigma) (?=[xy])", r"\1{}", latex))))


PLAIN = Dialect(str, _to_unicode, str, "{}", "{}", "{}")


def equation_text(equation: Equation) -> str:
    return " ".join(map(PLAIN.math, equation.pieces))


def print_blocks(console: Console, blocks: Iterable[Block]) -> None:
    """Figures are left out."""
    for block in blocks:
        if isinstance(block, Paragraph | Heading):
            console.print(RichText(PLAIN.text(block.text), style="bold" if isinstance(block, Heading) else ""))
        elif isinstance(block, Equation):
            console.print(Padding(RichText(equation_text(block)), (0, 0, 0, 4), expand=False))
        elif isinstance(block, Table):
            heading, *rows = ([RichText(PLAIN.text(cell)) for cell in row] for row in block.rows)
            table = RichTable(box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
            for cell, side in zip(heading, block.align, strict=True):
                table.add_column(cell, justify="right" if side == "r" else "left", overflow="fold")
            for row in rows:
                table.add_row(*row)
            console.print(table)


def print_working(console: Console, worked: WorkedPart) -> None:
    print_blocks(
        console, [Paragraph((*worked.idea, " ", *worked.earlier)), *worked.lines, Paragraph(worked.conclusion)]
    )


def print_solution(console: Console, sheet: Sheet) -> None:
    print_blocks(console, [Heading(sheet.title)])
    for exercise, solution in zip(sheet.exercises, sheet.solutions, strict=True):
        print_blocks(console, [*exercise.blocks, *solution.sums])
        for part, worked in zip(exercise.parts, solution.parts, strict=True):
            console.print()
            print_blocks(console, [Heading((f"({part.letter}) ", *part.prompt))])
            print_working(console, worked)
