"""The `nameclf` command. Heavy imports wait inside the commands, so that --help is instant."""

import sys

import typer

from nameclf.cli import app, evaluate, inspect, predict, terminal, train
from nameclf.errors import NameclfError

commands = typer.Typer(
    description="Train, score and use classifiers of surnames and other text.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (app.app, inspect.inspect, train.train, evaluate.evaluate, predict.predict):
    commands.command()(command)


def main() -> None:
    # Names come in every script, and the locale's encoding may hold few.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        sys.exit(
            commands(args=sys.argv[1:] or ["--help"], prog_name="nameclf", standalone_mode=False)
        )
    except typer.TyperException as error:
        terminal.complain(error.format_message())
    except NameclfError as error:
        terminal.complain(str(error))
    sys.exit(2)
