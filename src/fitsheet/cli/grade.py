"""fitsheet grade"""

from pathlib import Path
from typing import Any

import click

from fitsheet.cli import shared

_MOST_LISTED = 50


@click.command()
@click.argument("exam", metavar="DIR", type=shared.PATH)
@click.argument("responses", type=shared.PATH)
@click.option(
    "--adjustments",
    type=shared.PATH,
    metavar="FILE",
    help="Void parts, and marks given by hand. [default: DIR/adjustments.toml]",
)
@click.option(
    "--format",
    "formats",
    multiple=True,
    default=["html"],
    metavar="LIST",
    help="Of the feedback sheets: html, pdf or none. [default: html]",
)
@click.option("--out", type=shared.PATH, metavar="DIR", help="[default: DIR/results]")
@shared.templates_option
@shared.jobs_option
@click.option("--force", is_flag=True, help="Mark even if hardly any answer fits this key.")
@shared.json_option
def grade(exam: Path, responses: Path, formats: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Mark a class from DIR/key.json: gradebooks, feedback, report.

    RESPONSES is the filled-in responses.xlsx, a table like it, or an export from Google or Microsoft Forms.
    """
    from fitsheet.batch.grade import grade_class

    with shared.progress_bar("Writing feedback") as progress:
        graded = grade_class(exam, responses, formats=",".join(formats), progress=progress, **options)
    if as_json:
        shared.print_json({**vars(graded), "folder": str(graded.folder)})
    shared.print_notes(graded.notes)
    count = len(graded.students)
    click.echo(f"Marked {count} paper{'s' * (count != 1)}. The results are in {graded.folder}", err=True)
    if graded.unmarked:
        rows = [f"Row {row.row} is not marked: {row.reason}" for row in graded.unmarked[:_MOST_LISTED]]
        remedy = f"Correct {responses} and grade again. problems.csv lists every row that is not marked."
        raise click.ClickException("\n".join([*rows, remedy]))
