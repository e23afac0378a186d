from autograder.cli.commands import Commands


def add(commands: Commands) -> None:
    pass
