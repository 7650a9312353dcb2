import click


@click.command()
def practice() -> None: ...
