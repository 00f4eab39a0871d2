"""The `nameclf` command. Heavy imports wait inside the commands, so that --help is instant."""

import sys

import typer

from nameclf.cli import app, evaluate, inspect, predict, terminal, train
from nameclf.cli.output import checked_output
from nameclf.cli.reading import OPTION_FOR
from nameclf.collecting import collect_seldom
from nameclf.errors import NameclfError

commands = typer.Typer(
    description="Train, score and use classifiers of surnames and other text.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (app.app, inspect.inspect, train.train, evaluate.evaluate, predict.predict):
    commands.command()(command)


def main() -> None:
    collect_seldom()
    arguments = sys.argv[1:] or ["--help"]
    try:
        with checked_output():
            sys.exit(commands(args=arguments, prog_name="nameclf", standalone_mode=False))
    except typer.TyperException as error:
        terminal.complain(error.format_message())
    except NameclfError as error:
        option = OPTION_FOR.get(getattr(error, "what", ""))  # it is a choice that is needed
        terminal.complain(f"{error} Use {option}." if option else str(error))
    sys.exit(2)
