"""fitsheet init and fitsheet templates: files to start from."""

from pathlib import Path

import click

from fitsheet.cli import shared
from fitsheet.errors import OutputError

_STARTERS = Path(__file__).parent.parent / "starters"
_KINDS = ("regression", "correlation", "bivariate", "full-course")


def _write_new(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise OutputError(f"{path} cannot be written: {error.strerror}. Give another name.") from None


@click.command()
@click.argument("file", type=shared.PATH, default="exam.toml")
@click.option("--starter", type=click.Choice(_KINDS), default=_KINDS[0], show_default=True)
def init(file: Path, starter: str) -> None:
    """Write a commented starter exam with a fresh secret seed."""
    from fitsheet.exam.loading import fresh_seed

    _write_new(file, (_STARTERS / f"{starter}.toml").read_bytes().replace(b'"SEED"', f'"{fresh_seed()}"'.encode()))
    click.echo(f"Wrote {file}. Build it with: fitsheet build {file}", err=True)


@click.command()
@click.argument("folder", type=shared.PATH, default="my-templates")
def templates(folder: Path) -> None:
    """Copy the default templates to a folder, for editing. Files that are there already are kept."""
    from fitsheet.render.environment import default_templates

    defaults = default_templates()
    for source in sorted(defaults.glob("[!_]*/*")):
        if not (target := folder / source.relative_to(defaults)).exists():
            _write_new(target, source.read_bytes())
    click.echo(
        f"Edit the files in {folder}, delete those you leave alone, and build with --templates {folder}", err=True
    )
