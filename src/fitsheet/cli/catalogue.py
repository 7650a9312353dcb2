import click


@click.command()
def list_command() -> None: ...
