import click


@click.command()
def init() -> None: ...


@click.command()
def templates() -> None: ...
