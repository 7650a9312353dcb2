"""Options and output that several commands have in common."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fitsheet.locales import language_codes

if TYPE_CHECKING:
    from fitsheet.exam.model import Exam

PATH = click.Path(path_type=Path)
_QUIET_SECONDS = 0.5

language_option = click.option(
    "--language", metavar="|".join(language_codes()), help="The language of sheets and feedback."
)
seed_option = click.option("--seed", help="Use this seed in place of the exam file's.")
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1, 256), help="How many processes work. [default: all cores]"
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone on standard output.")
templates_option = click.option("--templates", type=PATH, metavar="DIR", help="A folder with your own templates.")
questions_option = click.option(
    "--questions",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    metavar="FILE.py",
    help="Run this Python file, which adds questions of your own.",
)


def open_exam(path: Path, questions: Iterable[Path], seed: str | None = None, language: str | None = None) -> "Exam":
    from fitsheet.exam.loading import load_exam
    from fitsheet.plugins import load_questions

    load_questions(questions)
    return load_exam(path, seed=seed, language=language)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=True)


def print_json(content: Any) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(content), indent=1))


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with (done, total). The bar shows on a terminal, once the work has taken a while."""
    started = time.monotonic()
    bars: list[Any] = []
    with ExitStack() as stack:

        def advance(done: int, total: int) -> None:
            if not bars and done < total and sys.stderr.isatty() and time.monotonic() - started > _QUIET_SECONDS:
                from rich.console import Console
                from rich.progress import Progress

                # Without its refreshing thread, worker processes can still be forked.
                bars.append(
                    stack.enter_context(Progress(console=Console(stderr=True), auto_refresh=False, transient=True))
                )
                bars[0].add_task(description, total=total)
            for bar in bars:
                bar.update(bar.task_ids[0], completed=done, total=total, refresh=True)

        yield advance
