"""What the workbook library does not tell: how far each sheet reaches, and which cells have a number format.

A typed `92.8%` is stored as 0.928 and an id shown as `007` as 7; only the format says so. And one stray cell in a
sheet's far corner, or one long text repeated, would have the library fill the memory.
"""

import re
from collections.abc import Callable
from pathlib import Path
from xml.parsers import expat
from zipfile import ZipFile

from fitsheet.errors import DataError
from fitsheet.limits import MAX_TABLE_BYTES, MAX_TABLE_CELLS
from fitsheet.tables.cells import check_size

Formats = dict[tuple[int, int], str]
_Attributes = dict[str, str]

_BUILT_IN = {"3": "#,##0", "9": "0%", "10": "0.00%"}
_MATTERS = re.compile(r".*%.*|#,##0|0{2,20}")


def number_formats(path: Path, archive: ZipFile) -> dict[str, Formats]:
    """For each sheet, the percent, thousands and leading-zero formats by (row, column). Refuses a sheet too large."""
    if "content.xml" in archive.namelist():
        walker = _OdsWalker(path)
        _walk(archive, "content.xml", walker.start, walker.text)
        return walker.sheets
    styles, lengths = _xlsx_styles(archive), _shared_lengths(archive)
    targets = {link["Id"]: link["Target"] for _, link in _find(archive, "xl/_rels/workbook.xml.rels", "Relationship")}
    sheets, cells = {}, 0
    for _, sheet in _find(archive, "xl/workbook.xml", "sheet"):
        target = targets[next((link for name, link in sheet.items() if name.endswith(":id")), "")]
        member = target[1:] if target.startswith("/") else f"xl/{target}"
        sheets[sheet["name"]], area = _xlsx_sheet(path, archive, member, styles, lengths)
        cells += area
    if cells > MAX_TABLE_CELLS:
        raise DataError(f"{path} spans more than {MAX_TABLE_CELLS:,} cells in all. Save the one sheet by itself.")
    return sheets


def _walk(
    archive: ZipFile, member: str, start: Callable[[str, _Attributes], None], text: Callable[[str], None] | None = None
) -> None:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.CharacterDataHandler = text
    with archive.open(member) as file:
        while chunk := file.read(1 << 20):
            parser.Parse(chunk)


def _find(archive: ZipFile, member: str, *tags: str) -> list[tuple[str, _Attributes]]:
    found = []

    def start(tag: str, attributes: _Attributes) -> None:
        if (tag := tag.rpartition(":")[2]) in tags:
            found.append((tag, attributes))

    _walk(archive, member, start)
    return found


def _xlsx_styles(archive: ZipFile) -> dict[str, str]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    codes, styles = dict(_BUILT_IN), list[str]()
    for tag, attributes in _find(archive, "xl/styles.xml", "numFmt", "cellXfs", "xf"):
        if tag == "numFmt":
            # A quoted or escaped % is only a label: it does not scale the value.
            codes[attributes["numFmtId"]] = re.sub(r'"[^"]*"|\\.', "", attributes["formatCode"])
        elif tag == "cellXfs":
            styles.clear()
        else:
            styles.append(codes.get(attributes.get("numFmtId", ""), ""))
    return {str(index): code for index, code in enumerate(styles) if _MATTERS.fullmatch(code[:300])}


def _shared_lengths(archive: ZipFile) -> list[int]:
    """The lengths of the texts that an xlsx file stores once, for its cells to refer to by position."""
    lengths: list[int] = []

    def start(tag: str, _: _Attributes) -> None:
        if tag.rpartition(":")[2] == "si":
            lengths.append(0)

    def text(piece: str) -> None:
        if lengths:
            lengths[-1] += len(piece)

    if "xl/sharedStrings.xml" in archive.namelist():
        _walk(archive, "xl/sharedStrings.xml", start, text)
    return lengths


def _check_text(path: Path, characters: int) -> None:
    if characters > MAX_TABLE_BYTES:
        raise DataError(f"{path} holds more than {MAX_TABLE_BYTES:,} characters. Save only the cells that you need.")


def _xlsx_sheet(
    path: Path, archive: ZipFile, member: str, styles: dict[str, str], lengths: list[int]
) -> tuple[Formats, int]:
    """A sheet's formats, and the number of cells that it spans."""
    formats: Formats = {}
    row = column = height = width = characters = 0
    shared = False

    def text(piece: str) -> None:
        nonlocal characters
        if shared and piece.isdigit() and int(piece) < len(lengths):
            characters += lengths[int(piece)]

    def start(tag: str, attributes: _Attributes) -> None:
        nonlocal row, column, height, width, shared
        tag = tag.rpartition(":")[2]
        if tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif tag == "c":
            row, column = _place(attributes["r"]) if "r" in attributes else (row, column + 1)
            shared = attributes.get("t") == "s"
            if code := styles.get(attributes.get("s", "0")):
                formats[row - 1, column - 1] = code
        elif tag in ("v", "is"):
            height, width = max(height, row), max(width, column)

    _walk(archive, member, start, text)
    check_size(path, height, width)
    _check_text(path, characters)
    return formats, height * width


def _place(reference: str) -> tuple[int, int]:
    letters = reference[:20].rstrip("0123456789")
    column = 0
    for letter in letters.upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return int(reference[len(letters) :]), column


class _OdsWalker:
    """Follows the rows and cells of an ods file, in which one element may stand for many equal ones."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.sheets: dict[str, Formats] = {}
        self.formats: Formats = {}
        self.rows = self.columns = range(0)
        self.width = self.cells_in_earlier_sheets = self.cells = self.characters = 0
        self.number = ""

    def start(self, tag: str, attributes: _Attributes) -> None:
        if tag == "table:table":
            self.formats = self.sheets[attributes.get("table:name", "")] = {}
            self.rows, self.width, self.cells_in_earlier_sheets = range(0), 0, self.cells
        elif tag == "table:table-row":
            self.rows = _next(self.rows, attributes.get("table:number-rows-repeated"))
            self.columns = range(0)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.columns = _next(self.columns, attributes.get("table:number-columns-repeated"))
            self.number = attributes.get("office:value", "")
            if self.number or "office:value-type" in attributes:
                self.width = max(self.width, self.columns.stop)
                self.cells = self.cells_in_earlier_sheets + self.rows.stop * self.width
                # The library loads all sheets of an ods file at once.
                check_size(self.path, self.rows.stop + self.cells_in_earlier_sheets // self.width, self.width)
            if attributes.get("office:value-type") == "percentage":
                self._mark("0%")
            self._count(len(attributes.get("office:string-value", "")))
        elif tag == "text:s":
            self._count(abs(int(attributes.get("text:c", 1))))

    def _count(self, characters: int) -> None:
        self.characters += characters * len(self.rows) * len(self.columns)
        _check_text(self.path, self.characters)

    def text(self, shown: str) -> None:
        self._count(len(shown.strip()))
        if self.number and re.fullmatch(r"0\d{1,19}", shown):
            self._mark("0" * len(shown))
        elif re.fullmatch(r"-?\d+[.,]\d{3}", shown) and re.sub("[.,]", "", shown) == self.number:
            self._mark("#,##0")

    def _mark(self, code: str) -> None:
        self.formats.update({(row, column): code for row in self.rows for column in self.columns})


def _next(last: range, repeated: str | None) -> range:
    return range(last.stop, last.stop + max(1, int(repeated or 1)))
