"""fitsheet practice"""

from pathlib import Path

import click

from fitsheet.cli import shared


@click.command()
@click.argument("name", metavar="[TOPIC | EXAM]", required=False)
@click.option("--web", is_flag=True, help="Build a page and open it in the browser.")
@click.option("--list", "listing", is_flag=True, help="Show the topics and your progress.")
@shared.language_option
@shared.questions_option
def practice(name: str | None, web: bool, listing: bool, language: str | None, questions: tuple[Path, ...]) -> None:
    """Work fresh exercises, with instant marking and hints.

    TOPIC is a topic or a question id. Without one, all topics come up, the weak ones more often.
    """
    from fitsheet.plugins import load_questions
    from fitsheet.practice import start

    if listing:
        shared.print_notes(start.list_topics(language))
        return
    load_questions(questions)
    subject = start.open_subject(name, language)
    shared.print_notes(subject.notes)
    if web:
        import webbrowser

        click.echo(path := start.write_page(subject))
        if not webbrowser.open(path.as_uri()):
            shared.print_notes(["No browser could be started. Open that file in one."])
    else:
        start.practise_in_terminal(subject)
