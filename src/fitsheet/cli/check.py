"""fitsheet check"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from fitsheet.cli import shared

if TYPE_CHECKING:
    from fitsheet.exam.check import ExerciseCheck

_LOPSIDED = 0.8


@click.command()
@click.argument("exam", type=shared.PATH)
@click.option("-n", "n", type=int, default=1000, show_default=True, help="How many variants to draw.")
@shared.seed_option
@shared.questions_option
@shared.json_option
def check(exam: Path, n: int, seed: str | None, questions: tuple[Path, ...], as_json: bool) -> None:
    """Is this exam fair? Draw many variants, and write no sheets."""
    from fitsheet.exam.check import check_exam

    report = check_exam(shared.open_exam(exam, questions, seed), n)
    if as_json:
        shared.print_json(report)
    else:
        for exercise in report.exercises:
            _print_exercise(exercise)
        click.echo(f"{report.duplicates:,} of {n:,} variants share their whole paper with another.")
    if not report.fair:
        problems = (problem for exercise in report.exercises for problem in exercise.problems)
        raise click.ClickException("\n".join(["this exam cannot be made fair.", *problems]))
    click.echo("The exam is fair.", err=as_json)


def _print_exercise(exercise: "ExerciseCheck") -> None:
    click.secho(f"Exercise {exercise.number}", bold=True)
    click.echo(
        f"  Rule: {exercise.decimals} decimals. Variants with the same numbers as another: {exercise.duplicates:,}."
    )
    click.echo(f"  Drawn again: {exercise.redraw_rate:.1%} of draws")
    for cause, count in exercise.causes.items():
        click.echo(f"  {count:9,}  {cause.partition('. ')[0]}")
    if exercise.spreads:
        click.echo(f"  {'Answers':46}{'least':>12}{'median':>12}{'most':>12}")
    for box in exercise.spreads:
        click.echo(f"    {box.part + ' ' + box.box:44}{box.least:12.5g}{box.median:12.5g}{box.most:12.5g}")
    for balance in exercise.balances:
        shares = ", ".join(f"{option} {share:.0%}" for option, share in balance.shares.items())
        guessable = balance.box == "decision" and max(balance.shares.values()) > _LOPSIDED
        advice = ' (guessing pays; try outcome = "mixed")' if guessable else ""
        click.echo(f"    {balance.part} {balance.box}: {shares}{advice}")
    click.echo()
