"""The `likethis` command: its table of subcommands, and how failures end."""

import os
import sys
from typing import Annotated

import typer

from likethis import __version__
from likethis.cli.cache import cache
from likethis.cli.evaluate import evaluate
from likethis.cli.extract import extract
from likethis.cli.read import read
from likethis.cli.terminal import reporting, say_error
from likethis.core.errors import Error, UsageError

app = typer.Typer(
    help="Highlight a few passages; get the passages like them from every document.",
    epilog="Example: likethis extract patents/ --like problems.txt -o problems.xlsx",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (extract, read, evaluate):
    app.command(no_args_is_help=True)(_command)
app.command()(cache)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"likethis {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        with reporting():
            try:
                app(prog_name="likethis")
            finally:
                sys.stdout.flush()
    except Error as error:
        say_error(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        # Python would flush the failed stream again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            say_error(
                Error(f"{error.filename or 'Writing the output'}: {error.strerror or error}.")
            )
        sys.exit(1)
