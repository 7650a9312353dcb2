"""Text that no format owns yet: plain spans, emphasis and mathematics, and the markup that gives them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias

SLOT = "@"


class Math(NamedTuple):
    """LaTeX with a SLOT for each number, so that one conversion of it serves every variant."""

    latex: str
    numbers: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Emphasis:
    text: "Text"
    strong: bool


@dataclass(frozen=True, slots=True)
class Field:
    """A `{{name}}` that waits for its value."""

    name: str


@dataclass(frozen=True, slots=True)
class Numeral:
    """A number as it is printed, with a point and perhaps an exponent: "-0.25", "3.1e-7"."""

    digits: str

    def math(self, mark: str, *, bracket: bool = False) -> Math:
        mantissa, _, exponent = self.digits.partition("e")
        latex = "-" + SLOT if mantissa[0] == "-" else SLOT
        numbers: tuple[str, ...] = (mantissa.lstrip("-").replace(".", mark),)
        if exponent:
            latex += rf" \times 10^{{{'-' if exponent[0] == '-' else ''}{SLOT}}}"
            numbers += (exponent.lstrip("+-").lstrip("0"),)
        return Math(rf"\left({latex}\right)" if bracket and latex != SLOT else latex, numbers)

    def plain(self, mark: str) -> str:
        return self.digits.replace(".", mark).replace("-", "−")

    def span(self, mark: str) -> "str | Math":
        return self.math(mark) if "e" in self.digits else self.plain(mark)


Span: TypeAlias = str | Math | Emphasis
Text: TypeAlias = tuple[Span, ...]
Value: TypeAlias = str | Numeral | Math | Text
Lookup: TypeAlias = Callable[[str], Value]


@dataclass(frozen=True, slots=True)
class _OpenMath:
    pieces: tuple[str | Field, ...]


@dataclass(frozen=True, slots=True)
class _OpenEmphasis:
    pieces: "_Pieces"
    strong: bool


_Pieces: TypeAlias = tuple[str | Field | _OpenMath | _OpenEmphasis, ...]
_FIELD = r"\{\{ ?(?P<field>[A-Za-z]\w*) ?\}\}"
# Pandoc's rule for dollars, so that "$5 and $10" stays text.
_MATH = r"\$(?P<math>[^\s$](?:[^$]{0,500}?[^\s$\\])?)\$(?!\d)"
_MARKUP = re.compile(
    rf"\\(?P<escaped>[$*_]|\{{\{{)|{_MATH}|{_FIELD}"
    r"|(?<![\w*])(?P<mark>\*\*|\*|__|_)(?P<emphasis>[^\s*_](?:.{0,500}?[^\s\\])??)(?P=mark)(?![\w*])"
)


@lru_cache(maxsize=4096)
def _parse(markup: str) -> _Pieces:
    pieces: list[str | Field | _OpenMath | _OpenEmphasis] = []
    position = 0
    for found in _MARKUP.finditer(markup):
        pieces.append(markup[position : found.start()])
        position = found.end()
        if found["escaped"]:
            pieces.append(found["escaped"])
        elif found["field"]:
            pieces.append(Field(found["field"]))
        elif found["math"]:
            split = re.split(_FIELD, found["math"])
            pieces.append(_OpenMath(tuple(Field(piece) if odd % 2 else piece for odd, piece in enumerate(split))))
        else:
            pieces.append(_OpenEmphasis(_parse(found["emphasis"]), len(found["mark"]) == 2))
    return tuple(piece for piece in (*pieces, markup[position:]) if piece)


def fill(markup: str, lookup: Lookup, mark: str) -> Text:
    """Read `*emphasis*`, `$math$` and `{{fields}}`. A field's value is never read as markup."""
    return _fill(_parse(markup), lookup, mark)


def _fill(pieces: _Pieces, lookup: Lookup, mark: str) -> Text:
    spans: list[Span] = []
    for piece in pieces:
        if isinstance(piece, str):
            spans.append(piece)
        elif isinstance(piece, _OpenMath):
            spans.append(_fill_math(piece, lookup, mark))
        elif isinstance(piece, _OpenEmphasis):
            spans.append(Emphasis(_fill(piece.pieces, lookup, mark), piece.strong))
        elif isinstance(value := lookup(piece.name), Numeral):
            spans.append(value.span(mark))
        elif isinstance(value, str | Math):
            spans.append(value)
        else:
            spans.extend(value)
    return tuple(spans)


def _fill_math(math: _OpenMath, lookup: Lookup, mark: str) -> Math:
    parts = []
    for piece in math.pieces:
        value = Math(piece) if isinstance(piece, str) else lookup(piece.name)
        if not isinstance(value, Numeral | Math):
            raise TypeError(f"{piece} holds words, which cannot stand in mathematics")
        parts.append(value.math(mark) if isinstance(value, Numeral) else value)
    return join_math(parts)


def join_math(parts: Iterable[Math]) -> Math:
    latex = ""
    numbers: tuple[str, ...] = ()
    for part in parts:
        latex += part.latex
        numbers += part.numbers
    return Math(latex, numbers)


def plain(text: Text) -> str:
    """The words of a text that holds no mathematics, for titles and alternative text."""
    return "".join(
        span if isinstance(span, str) else plain(span.text) if isinstance(span, Emphasis) else span.latex
        for span in text
    )
