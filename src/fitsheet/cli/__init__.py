"""The command line. Each command reads its options, calls one library function and prints.

A command imports the library inside its function, so that --help stays quick.
"""

import gc
import os
from typing import Any

import click

from fitsheet.cli import build, catalogue, check, grade, practice, solve, starters
from fitsheet.errors import FitsheetError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FitsheetError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="fitsheet")
def main() -> None:
    """Exam variants, worked solutions and fair marking for regression, correlation and the bivariate normal."""
    # Nothing here multiplies matrices, and idle BLAS threads would spin on the cores that the workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The garbage collector would otherwise search the growing key again and again.
    gc.set_threshold(50_000)


for command in (
    starters.init,
    starters.templates,
    catalogue.list_command,
    build.build,
    solve.solve,
    check.check,
    grade.grade,
    practice.practice,
):
    main.add_command(command)
