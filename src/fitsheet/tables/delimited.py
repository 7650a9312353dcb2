"""Text to rows: comma, semicolon, tab, or spaces as R writes them."""

import csv
import re
from collections import Counter
from itertools import groupby
from pathlib import Path

from fitsheet.errors import DataError
from fitsheet.tables.cells import Grid, Row, check_size, long_cell
from fitsheet.tables.numbers import is_number

_SEPARATORS = "\t;,"
_SAMPLE_CHARACTERS = 300_000
_SAMPLE_LINES = 400
# The apostrophe with which `write_csv` keeps a spreadsheet from running a cell as a formula.
_GUARD = re.compile(r"^'(?='*\s*[-=+@])")


def split_text(path: Path, text: str) -> Grid:
    """The rows of a text file."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    check_size(path, text.count("\n"), 1)
    separator = _separator(text[:_SAMPLE_CHARACTERS])
    lines = text.split("\n")
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    # Counted before parsing, so that a file of bare separators is refused before it fills the memory.
    check_size(path, len(lines), text.count(separator) // len(lines) if separator.strip(" ") else 1)
    rows = _parse(path, lines, separator)
    if "'" in text:
        rows = [tuple(_GUARD.sub("", cell) if "'" in cell else cell for cell in row) for row in rows]
    return Grid(rows, separator, quoted=text.startswith('"'))


def _parse(path: Path, lines: list[str], separator: str) -> list[Row]:
    reader = csv.reader(
        (line + "\n" for line in lines),
        delimiter=separator or "\t",
        escapechar="\\" if separator == " " else None,
        skipinitialspace=True,
        strict=True,  # or else an open quotation mark swallows the rows below it
    )
    rows: list[Row] = []
    try:
        rows.extend(map(tuple, reader))
    except csv.Error as error:
        if "field limit" in str(error):
            raise long_cell(path, len(rows) + 1) from None
        raise DataError(
            f'{path}, row {len(rows) + 1}: a quotation mark (") is not closed, or text follows the closing one. '
            "Remove it, or save the file again from a spreadsheet."
        ) from None
    return rows


def _separator(sample: str) -> str:
    """The separator of the longest block of rows, or nothing for a single column.

    A dialect sniffer wants every line alike, so it is misled by title rows and by decimal commas.
    """
    if declared := re.match(r'"?sep=([\t;,|])', sample):
        return declared[1]
    bare = re.sub(r'(?<![^\s;,])"[^"]*(?:""[^"]*)*"', "\0", sample)
    lines = [line for line in bare.split("\n")[:_SAMPLE_LINES] if line.strip(" " + _SEPARATORS)]
    blocks = {separator: _block([line.count(separator) for line in lines]) for separator in _SEPARATORS}
    blocks[" "] = _spaced_block(lines)
    # A comma loses a tie, as it may be a decimal mark.
    best = max("\t; ,", key=blocks.__getitem__)
    return best if 2 * blocks[best] >= min(len(lines), 4) else ""


def _block(counts: list[int]) -> int:
    """The length of the longest run of separated lines, less the narrower title rows that lead it."""
    runs = [list(run) for separated, run in groupby(counts, bool) if separated]
    return max((len(run) - _titles(run) for run in runs), default=0)


def _titles(counts: list[int]) -> int:
    usual = Counter(counts).most_common(1)[0][0]
    return next(at for at, count in enumerate(counts) if count >= usual)


def _spaced_block(lines: list[str]) -> int:
    """The length of the longest run of lines with the same number of words, if they hold numbers or quoted text."""
    rows = [line.split() for line in lines]
    rows = [row if all(is_number(word) and word[-1] != "," for word in _marked(row)) else [] for row in rows]
    runs = [list(run) for width, run in groupby(rows, len) if width > 1]
    return max((len(run) for run in runs if 2 * sum(map(_has_values, run)) >= len(run)), default=0)


def _marked(words: list[str]) -> list[str]:
    return [word for word in words if "," in word or ";" in word]


def _has_values(words: list[str]) -> bool:
    return sum(word == "\0" or is_number(word) for word in words) > 1
