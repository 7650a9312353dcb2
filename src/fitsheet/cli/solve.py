"""fitsheet solve"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fitsheet.cli import shared
from fitsheet.errors import DataError

if TYPE_CHECKING:
    from fitsheet.sheets.document import Sheet
    from fitsheet.tables.sample import Sample


@click.command()
@click.argument("data", type=shared.PATH)
@click.option("--x", metavar="COLUMN", help="The column of the explanatory variable.")
@click.option("--y", metavar="COLUMN", help="The column of the response.")
@click.option("--x0", type=float, help="Also give the intervals for the mean and for a new value at this x.")
@click.option("--level", type=click.FloatRange(0.5, 1, min_open=True, max_open=True), default=0.95, show_default=True)
@click.option(
    "--format", type=click.Choice(["pdf", "tex", "md", "html"]), help="Write a sheet. [default: the terminal]"
)
@click.option("--out", type=shared.PATH, metavar="DIR", help="The sheet's folder. [default: output/<data name>-solved]")
@shared.language_option
@shared.templates_option
@shared.json_option
def solve(
    data: Path, x: str | None, y: str | None, x0: float | None, level: float, as_json: bool, **output: Any
) -> None:
    """Work out the regression and the correlation of your own data, step by step."""
    from fitsheet.tables.sample import read_sample

    sample = read_sample(data, x, y)
    shared.print_notes(sample.notes)
    try:
        results = _results(sample, x0, level)
    except DataError as error:
        raise DataError(f"{data}: {error}") from None
    if x0 is not None and not sample.x.min() <= x0 <= sample.x.max():
        shared.print_notes([f"x0 = {x0:g} is outside the observed x, so its intervals extrapolate."])
    if as_json:
        shared.print_json(results)
    if output["format"] or output["out"] or not as_json:
        from fitsheet.locales import load_language
        from fitsheet.sheets.analysis import analysis_sheet

        _show(analysis_sheet(sample, load_language(output.pop("language") or "en"), x0, level), data, **output)


def _results(sample: "Sample", x0: float | None, level: float) -> dict[str, Any]:
    from fitsheet.stats.results import fit_line

    fit = fit_line(sample.x, sample.y)
    found = {
        "slope_interval": fit.slope_interval(level),
        "intercept_interval": fit.intercept_interval(level),
        "slope_test": fit.slope_test(alpha=1 - level),
        "intercept_test": fit.intercept_test(alpha=1 - level),
    }
    if x0 is not None:
        found |= {
            "mean_interval": fit.mean_interval(x0, level),
            "prediction_interval": fit.prediction_interval(x0, level),
        }
    return {"x": sample.x_name, "y": sample.y_name, **fit.as_dict(), **found}


def _show(sheet: "Sheet", data: Path, format: str | None, out: Path | None, templates: Path | None) -> None:
    if not format and not out:
        from rich.console import Console

        from fitsheet.render.terminal import print_solution

        print_solution(Console(highlight=False), sheet)
        return
    from fitsheet.batch.analysis import write_analysis

    path, notes = write_analysis(sheet, out or Path("output", f"{data.stem}-solved"), format or "pdf", templates)
    shared.print_notes(notes)
    click.echo(f"Wrote {path}", err=True)
