from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitsheet.errors import DataError
from fitsheet.tables.sample import Sample, read_sample


def read(folder: Path, text: str, x: str | None = None, y: str | None = None) -> Sample:
    (folder / "data.csv").write_bytes(text.encode())
    return read_sample(folder / "data.csv", x, y)


SAME = {
    "clean": "a,b\n1400,2.5\n1500,-3\n",
    "no header": "1400,2.5\n1500,-3\n",
    "old line ends": "a,b\r1400,2.5\r1500,-3",
    "tabs": "a b\tc d\n1400\t2,5\n1500\t-3\n",
    "tabs under spaces": "y x\n2.5\t1400\n-3\t1500\n",
    "semicolons": "Height, cm;Weight, kg\n1400,0;2,5\n1500,0;−3,0\n",
    "title with a comma": "Trial, 2026\nHeight, cm;Weight, kg\n1400,0;2,5\n1500,0;-3,0\n",
    "thousands points": "a;b\n1.400;2,5\n1.500;-3\n",
    "thousands commas": 'a,b\n"1,400",2.5\n"1,500",-3\n',
    "thousands spaces": "a;b\n1\u00a0400,0;2,5\n1 500;-3\n",
    "declared separator": "sep=|\na|b\n1400|2.5\n1500|-3\n",
    "metadata": "Rows,2\nBy,Ann\n\na,b\n1400,2.5\n\n1500,-3\n,\n",
    "units": "y,x\n(kg),(cm)\n2.5,1400\n-3,1500\n",
    "groups above": "Body,Body\na,b\n1400,2.5\n1500,-3\n",
    "years as headings": "Land,2019,2020\nDK,1400,2.5\nGR,1500,-3\n",
    "trailing separators": "a,b\n1400,2.5,\n1500,-3,\n",
    "write.table": '"a" "b" "c"\n"1" 1400 2.5 "far \\"off\\""\n"2" 1500 -3 "near, by"\n',
    "write.table unquoted": "a b\n1 1400 2,5\n2 1500 -3\n",
    "write.csv": '"","a","b"\n"1",1400,2.5\n"2",1500,-3\n',
    "aligned": "Model: y = B0 + B1*x\n  B0  0.26  0.23\n\nData:  y      x\n     2.5   1400\n      -3   1500\n",
    "dates": "day;a;b\n01.02.2026;1400;2,5\n02.02.2026;1500;-3\n",
    "totals": "who,a,b\nAnn,1400,2.5\nBo,1500,-3\nTotal,2900,-0.5\nSource: us\n",
    "missing code": "Missing: -999\na,b\n1400,2.5\n1450,-999\n1500,-3\n",
    "x and y among others": "n,Y,X\n1,2.5,1400\n2,-3,1500\n",
    "money and percent": "a,b\n$1400,2.5%\n$1500,-3%\n",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_the_same_data_however_saved(tmp_path: Path, text: str) -> None:
    sample = read(tmp_path, text)
    assert (sample.x.tolist(), sample.y.tolist()) == ([1400, 1500], [2.5, -3])


def test_rows_left_out_and_columns_chosen_are_told(tmp_path: Path) -> None:
    sample = read(tmp_path, "a,b\nNA,NA\n1,\n2,3\n4,5\n")
    assert sample.notes == [
        'Took column "a" as x and column "b" as y.',
        "Left out 2 of 4 rows for a missing value: rows 2, 3.",
    ]


def test_names_match_in_any_case_and_one_is_enough_of_two(tmp_path: Path) -> None:
    sample = read(tmp_path, "Βάρος,Ύψος\n1,2\n3,4\n", x="ΥΨΟΣ")
    assert (sample.x_name, sample.y_name, sample.x.tolist()) == ("Ύψος", "Βάρος", [2, 4])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x,y\n1.234,1\n2.345,2\n", [1.234, 2.345]),
        ("x;y\n1,234;1\n0,345;2\n", [1.234, 0.345]),
        ("x;y\n1,2340;1\n2,345;2\n", [1.234, 2.345]),
        ("x;y\n1,234;1\n2,345;2,5\n", [1.234, 2.345]),
        ("x;y\n1.234;1\n2.345.678;2\n", [1234, 2345678]),
        ("x;y\n1.234;1\n2.345,678;2\n", [1234, 2345.678]),
    ],
)
def test_other_numbers_settle_a_doubtful_mark(tmp_path: Path, text: str, values: list[float]) -> None:
    assert read(tmp_path, text).x.tolist() == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('x,y\n"1,234",1\n"2,345",2\n', 'row 2, column "x": "1,234" may have three decimals'),
        ("x;y\n1.234;1\n2.345;2\n", "may have three decimals"),
        ("x;y\n1.5;1\n2,5;2\n", 'row 3, column "x": "2,5" is not a number with "."'),
        ("x,y\n1,2,5\n2,3,5\n", "row 2 has 3 cells but the header has 2"),
        ("a,b\n1,2,5\n2,3\n4,5\n6,7\n", "row 2 has 3 cells"),
        ("x y\n1 2\n3 4\n5 6\n7\n", "row 5 has 1 values"),
        ("a,b\nabout 1,2\n2,3\n4,5\n", 'row 2, column "a": "about 1" is not a number'),
        ("x,y\n1,2\nx,y\n3,4\n", "row 3.*not a number"),
        ("x,y\n1,2\n3,inf\n4,5\n", "not a number"),
        ("x,y\n1,2\n3,1_0\n4,5\n", "not a number"),
        ("x,y\n1,2\n3,1e16\n", "larger than the limit"),
        ("x,y\n1,0.2\n3,30%\n", "is a percentage"),
        ("a,b,c\n1,2,3\n", '3 columns of numbers: "a", "b", "c"'),
        ("a,b\nAnn,2\n", "needs two columns of numbers"),
        ("x,1,2,3\ny,4,5,6\n", "variables in rows"),
        ("x,y\n", "no rows"),
        ("x,y\n1,\n,2\n", "no row with a number under both"),
    ],
)
def test_what_is_in_doubt_is_refused(tmp_path: Path, text: str, message: str) -> None:
    with pytest.raises(DataError, match=message):
        read(tmp_path, text)


def test_a_mistyped_name_gets_the_nearest(tmp_path: Path) -> None:
    with pytest.raises(DataError, match='Did you mean "height"'):
        read(tmp_path, "height,weight\n1,2\n", "hieght", "weight")


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(
    pairs=st.lists(st.tuples(st.integers(-(10**8), 10**8), st.integers(-9999, 9999)), min_size=2, max_size=6),
    separator=st.sampled_from(",;\t "),
    comma=st.booleans(),
    form=st.sampled_from([".2f", ",.2f", ".4f", ".9e"]),
    top=st.sampled_from(["", "a{0}b\n", "Trial 4, spring\n\na{0}b\n"]),
)
def test_written_numbers_read_back(
    tmp_path_factory: pytest.TempPathFactory,
    pairs: list[tuple[int, int]],
    separator: str,
    comma: bool,
    form: str,
    top: str,
) -> None:
    def written(hundredths: int) -> str:
        text = format(hundredths / 100, form).translate(str.maketrans(".,", ",.") if comma else {})
        return f'"{text}"' if separator in text else text

    lines = "".join(f"{written(x)}{separator}{written(y)}\n" for x, y in pairs)
    sample = read(tmp_path_factory.getbasetemp(), top.format(separator) + lines)
    assert list(zip(sample.x, sample.y, strict=True)) == [(x / 100, y / 100) for x, y in pairs]
