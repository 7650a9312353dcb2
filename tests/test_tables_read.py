import contextlib
import datetime
import zipfile
from pathlib import Path
from typing import Any

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitsheet.errors import DataError
from fitsheet.tables.cells import column_letter
from fitsheet.tables.read import read_table, read_text
from fitsheet.tables.responses import read_responses
from fitsheet.tables.roster import read_roster
from fitsheet.tables.sample import read_sample

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=250)
ODS = "application/vnd.oasis.opendocument.spreadsheet"


def xlsx(path: Path, rows: list[list[Any]], **formats: str) -> Path:
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, code in formats.items():
        book.active[cell].number_format = code
    book.save(path)
    return path


def ods(path: Path, *rows: str) -> Path:
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    body = "".join(row if "table-row" in row else f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", ODS)
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def cell(shown: str, kind: str = "string", value: float | None = None, repeat: int = 1) -> str:
    stored = "" if value is None else f' office:value="{value}"'
    return (
        f'<table:table-cell table:number-columns-repeated="{repeat}" office:value-type="{kind}"{stored}>'
        f"<text:p>{shown}</text:p></table:table-cell>"
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Ύψος,Βάρος\n1,2\n", name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1253")]
    + [("Højde,Vægt °C\n1,2\n", "cp1252"), ("Hansen,1\n" * 30_000 + "Søren Møller,2", "cp1252")],
    ids=lambda value: value[:9],
)
def test_encodings(tmp_path: Path, text: str, encoding: str) -> None:
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a", 1_000_000) == text


def test_rows_keep_their_numbers(tmp_path: Path) -> None:
    (tmp_path / "a.csv").write_text('Trial 4\n\nx,y,note\n1,2,"two\nlines"\n,,\n3,4\n')
    table = read_table(tmp_path / "a.csv")
    assert table.header == ("x", "y", "note")
    assert table.rows == [("1", "2", "two\nlines"), ("3", "4", "")]
    assert table.row_numbers == [4, 6]


def test_column_letters() -> None:
    assert [column_letter(at) for at in (0, 25, 26, 701, 702, 16_383)] == ["A", "Z", "AA", "ZZ", "AAA", "XFD"]


def test_xlsx_keeps_its_place_and_what_formats_show(tmp_path: Path) -> None:
    rows = [[], [None, "id", "1a.r", "1a.s", "1a.t", "1a.u"], [None, 7, 0.928, 1234, datetime.date(2026, 4, 15), 0.5]]
    path = xlsx(tmp_path / "a.xlsx", rows, B3="000", C3="0.0%", D3="#,##0", F3='0.0"%"')
    responses = read_responses(path, ["1a.r", "1a.s", "1a.t", "1a.u"])
    (row,) = responses.rows
    assert (row.id, row.row, responses.columns["1a.r"]) == ("007", 3, "C")
    assert row.answers == {"1a.r": "92.8%", "1a.s": "1,234", "1a.t": "2026-04-15", "1a.u": "0.5"}
    assert "a date or a time of E3" in responses.notes[0]


def test_ods_keeps_its_place_and_what_formats_show(tmp_path: Path) -> None:
    path = ods(
        tmp_path / "a.ods",
        '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>',
        "".join(map(cell, ["id", "1a.r", "1a.s", "1a.t"])),
        cell("007", "float", 7) + cell("92,8%", "percentage", 0.928, repeat=2) + cell("1.234", "float", 1234),
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>',
    )
    (row,) = read_responses(path, ["1a.r", "1a.s", "1a.t"]).rows
    assert (row.id, row.row, row.answers) == ("007", 4, {"1a.r": "92.8%", "1a.s": "92.8%", "1a.t": "1,234"})


def test_a_cover_sheet_is_passed_over(tmp_path: Path) -> None:
    book = openpyxl.Workbook()
    book.active["A1"] = "Exported on Monday"
    sheet = book.create_sheet("Data")
    for row in (["x", "y"], [1, 2]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx")
    assert (table.rows, table.notes) == ([("1", "2")], ['Read the sheet "Data" of a.xlsx, not "Sheet".'])


def test_stored_numbers_are_never_in_doubt(tmp_path: Path) -> None:
    sample = read_sample(xlsx(tmp_path / "a.xlsx", [["x", "y"], [1.234, 2.345], [3.456, "2,5"]]))
    assert (sample.x.tolist(), sample.y.tolist()) == ([1.234, 3.456], [2.345, 2.5])


@pytest.mark.parametrize(("value", "cause"), [(datetime.date(2026, 5, 1), "is a date"), ("#DIV/0!", "not a number")])
def test_a_date_or_an_error_among_numbers_is_named(tmp_path: Path, value: object, cause: str) -> None:
    with pytest.raises(DataError, match=f"row 3.*{cause}"):
        read_sample(xlsx(tmp_path / "a.xlsx", [["x", "y"], [1, 2], [3, value], [4, 5]]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"x,y\n1," + b"9" * 10_000_000, "row 2: a cell has more than"),
        (b'x,y\n1,"2\n3,4\n', "row 2: a quotation mark"),
        (b"\n" * 3_000_001, "more than 3,000,000 rows"),
        (b"1," * 20_000, "more than 16,384 columns"),
        (b"PK\x03\x04 and no more", "not a readable workbook"),
        (b"\xd0\xcf\x11\xe0", "old Excel file"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path: Path, content: bytes, cause: str) -> None:
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(DataError, match=cause):
        read_table(tmp_path / "a")


def test_a_missing_or_large_file_is_refused(tmp_path: Path) -> None:
    (tmp_path / "a").write_text("12345")
    for path, cause in ((tmp_path / "b", "Cannot read"), (tmp_path, "Cannot read"), (tmp_path / "a", "limit of 4")):
        with pytest.raises(DataError, match=cause):
            read_text(path, 4)


def test_small_workbooks_that_unpack_to_huge_ones_are_refused(tmp_path: Path) -> None:
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "corner.xlsx")
    xlsx(tmp_path / "shared.xlsx", [["a" * 30_000] * 100] * 70)
    with (
        zipfile.ZipFile(tmp_path / "zeros.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/workbook.xml", "w") as member,
    ):
        for _ in range(201):
            member.write(bytes(1_000_000))
    repeated = '<table:table-row table:number-rows-repeated="1000000">{}</table:table-row>'
    ods(tmp_path / "cells.ods", repeated.format(cell("1", "float", 1, repeat=1000)))
    ods(tmp_path / "text.ods", repeated.format(cell("a" * 1000)))
    for path in tmp_path.iterdir():
        with pytest.raises(DataError, match="more than"):
            read_table(path)


def read_every_way(path: Path) -> None:
    for read in (read_sample, read_roster, lambda path: read_responses(path, ["1a.r"])):
        with contextlib.suppress(DataError):
            read(path)


PIECES = [
    *',,;\t \n\n"12.-%\\',
    "x",
    "y",
    "id",
    "1a.r",
    "NA",
    "1,234",
    "1e999",
    "Timestamp",
    "name",
    "²",
    "SIS Login ID",
]


@seeded
@given(content=st.binary() | st.lists(st.sampled_from(PIECES), min_size=6, max_size=50).map("".join).map(str.encode))
def test_any_file_gives_a_result_or_a_data_error(tmp_path_factory: pytest.TempPathFactory, content: bytes) -> None:
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(content)
    read_every_way(path)


@settings(seeded, max_examples=100)
@given(member=st.integers(0, 20), place=st.floats(0, 1), junk=st.sampled_from([b"", b"9", b"<", b"-", b"A"]))
def test_a_damaged_workbook_gives_a_result_or_a_data_error(
    tmp_path_factory: pytest.TempPathFactory, member: int, place: float, junk: bytes
) -> None:
    whole, damaged = (tmp_path_factory.getbasetemp() / name for name in ("whole.xlsx", "damaged.xlsx"))
    if not whole.exists():
        xlsx(whole, [["id", "1a.r"], [1, 0.5], [2, 0.7]], B2="0%")
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(damaged, "w") as target:
        for at, name in enumerate(names := source.namelist()):
            data = source.read(name)
            cut = int(place * len(data))
            target.writestr(name, data[:cut] + junk + data[cut + 1 :] if at == member % len(names) else data)
    read_every_way(damaged)
