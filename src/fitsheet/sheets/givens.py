"""The numbers of an exercise as the sheets print them: its table, its sums, its parameters or software output."""

from collections.abc import Sequence

from fitsheet.sheets.document import Block, Cell, Equation, Paragraph, Table
from fitsheet.sheets.wording import ExerciseWording
from fitsheet.stats.sample import SUMS
from fitsheet.text import Math, Numeral
from fitsheet.working.numerals import stated

# A larger sample is handed over as a file, and its solution shows only the totals.
LARGEST_TABLE = 60
_LINE_CHARACTERS = 84
_LONG_SUM_DIGITS = 6


def observations(wording: ExerciseWording) -> tuple[list[Numeral], list[Numeral]]:
    exercise, source = wording.exercise, wording.source
    x, y = (
        [stated(value) if decimals is None else Numeral(f"{value:.{decimals}f}") for value in values.tolist()]
        for values, decimals in ((exercise.x, source.x.decimals), (exercise.y, source.y.decimals))
    )
    return x, y


def given_blocks(wording: ExerciseWording, data_file: str = "") -> list[Block]:
    """With `data_file`, a large table is replaced by that file's name."""
    language, source = wording.language, wording.source
    if source.form == "table":
        if data_file:
            return [Paragraph(language.text("sheet.data_file", n=len(wording.exercise.x), file=data_file))]
        return list(_data_tables(wording))
    if source.form == "nothing":
        return []
    introduction = Paragraph(language.text(f"sheet.{source.form}"))
    if source.form == "output":
        return [introduction, *_output_tables(wording), _listed(wording, ["n", "mean_x", "s"])]
    return [introduction, _listed(wording, source.stated)]


def _listed(wording: ExerciseWording, names: Sequence[str]) -> Equation:
    """Figures side by side."""
    figures = [wording.equality(name, _LONG_SUM_DIGITS) for name in names if name in wording.source.givens]
    return Equation([Math(figure.latex + r" \qquad", figure.numbers) for figure in figures[:-1]] + figures[-1:])


def _data_tables(wording: ExerciseWording) -> list[Table]:
    x, y = ([numeral.plain(wording.language.mark) for numeral in column] for column in observations(wording))
    fit = max(2, _LINE_CHARACTERS // (3 + max(map(len, (*x, *y)))))
    width = -(-len(x) // -(-len(x) // fit))
    tables = []
    for start in range(0, len(x), width):
        numbers = [str(i + 1) for i in range(start, min(start + width, len(x)))]
        rows: list[list[Cell]] = [
            [Math("i"), *numbers],
            [Math("x_i"), *x[start : start + width]],
            [Math("y_i"), *y[start : start + width]],
        ]
        tables.append(Table(rows, "l" + "r" * len(numbers), side_headings=True))
    return tables


def _output_tables(wording: ExerciseWording) -> list[Table]:
    language, n = wording.language, int(wording.exercise.values["n"])

    def words(*names: str) -> list[Cell]:
        return [language.say(f"output.{name}") for name in names]

    def cells(*names: str) -> list[Cell]:
        return [wording.numeral(name).span(language.mark) if name in wording.source.stated else "?" for name in names]

    coefficients = [
        [*words("term", "estimate", "standard_error"), Math("t")],
        words("intercept") + cells("b0", "se_b0", "t_b0"),
        words("slope") + cells("b1", "se_b1", "t_b1"),
    ]
    variation = [
        [*words("source", "df", "sum_of_squares", "mean_square"), Math("F")],
        [*words("regression"), "1", *cells("ssr", "msr", "f_statistic")],
        [*words("residual"), "?", *cells("sse", "mse"), ""],
        [*words("total"), str(n - 1), *cells("sst"), "", ""],
    ]
    return [Table(coefficients, "lrrr", side_headings=True), Table(variation, "lrrrr", side_headings=True)]


def sums_blocks(wording: ExerciseWording) -> list[Block]:
    """The table of sums, with which a solution starts."""
    language, columns = wording.language, wording.exact_columns
    if wording.source.form != "table":
        return []
    if columns and len(wording.exercise.x) <= LARGEST_TABLE:
        rows = [
            [str(i), *(Numeral(f"{value:f}").plain(language.mark) for value in row)]
            for i, row in enumerate(zip(*columns.values(), strict=True), 1)
        ]
        totals = [wording.numeral(f"sum_{name}").plain(language.mark) for name in columns]
        if sum(map(len, totals)) < _LINE_CHARACTERS - 15:
            heading = [Math(symbol) for symbol in ("i", "x", "y", "x^2", "y^2", "xy")]
            table = Table([heading, *rows, [Math(r"\Sigma"), *totals]], "lrrrrr", side_headings=True, totals=True)
            return [Paragraph(language.text("sheet.table_of_sums")), table]
    return [Paragraph(language.text("sheet.sums_only")), _listed(wording, SUMS)]
