"""fitsheet list"""

from pathlib import Path

import click

from fitsheet.cli import shared
from fitsheet.errors import ExamError, suggest
from fitsheet.scenarios import scenario_files


@click.command("list")
@click.option("--scenario", metavar="NAME", help="Print this scenario's file, to copy and edit.")
@click.option("--markdown", is_flag=True, help="Print the questions as a Markdown table, with their mistakes.")
@shared.questions_option
def list_command(scenario: str | None, markdown: bool, questions: tuple[Path, ...]) -> None:
    """List the questions, their settings, and the scenarios."""
    if scenario is not None:
        if scenario not in scenario_files():
            raise ExamError(f'"{scenario}" is not a scenario. {suggest(scenario, scenario_files())}')
        click.echo(scenario_files()[scenario].read_bytes(), nl=False)
        return
    from fitsheet.exam.catalogue import catalogue_table, question_entries, scenario_titles
    from fitsheet.plugins import load_questions

    load_questions(questions)
    if markdown:
        click.echo(catalogue_table())
        return
    click.secho("Questions", bold=True)
    click.echo(
        "A setting without a value is drawn. [Brackets] mark a default. All take `points` and `choice = true`.\n"
    )
    for entry in question_entries():
        click.echo(f"  {entry.id:25}{entry.title}: {', '.join(entry.boxes)}")
        if entry.settings:
            click.secho(click.wrap_text(", ".join(entry.settings), 110, " " * 27, " " * 27), dim=True)
    click.secho("\nScenarios\n", bold=True)
    for name, title in scenario_titles().items():
        click.echo(f"  {name:25}{title}")
