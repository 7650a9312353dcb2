"""fitsheet build"""

from pathlib import Path
from typing import Any

import click

from fitsheet.cli import shared
from fitsheet.formats import WRITERS


@click.command()
@click.argument("exam", type=shared.PATH)
@click.option("-n", "n", type=int, help="How many variants. [default: the file's `variants`, else 1]")
@click.option("--roster", type=shared.PATH, metavar="FILE", help="A class list: each student gets a named paper.")
@click.option("--resit", "resits", multiple=True, metavar="ID", help="Replace this student's variant with a new one.")
@click.option(
    "--format",
    "formats",
    multiple=True,
    default=["pdf"],
    metavar="LIST",
    help=f"Any of {','.join(WRITERS)}. [default: pdf]",
)
@click.option("--out", type=shared.PATH, metavar="DIR", help="[default: output/<exam name>]")
@shared.seed_option
@shared.language_option
@shared.templates_option
@shared.questions_option
@click.option("--tex", type=click.Choice(["pdflatex", "xelatex", "lualatex"]), help="Make the PDFs with your own TeX.")
@shared.jobs_option
@click.option("--force", is_flag=True, help="Build over a key that holds different variants.")
def build(
    exam: Path,
    questions: tuple[Path, ...],
    seed: str | None,
    language: str | None,
    formats: tuple[str, ...],
    **options: Any,
) -> None:
    """Draw variants, and write their sheets and their key."""
    from fitsheet.batch.build import build_exam

    loaded = shared.open_exam(exam, questions, seed, language)
    with shared.progress_bar("Building") as progress:
        built = build_exam(loaded, formats=formats, progress=progress, **options)
    shared.print_notes(built.notes)
    count = len(built.key.variants)
    click.echo(f"Built {count} variant{'s' * (count != 1)} in {built.folder}", err=True)
