"""The `likethis` command: its table of subcommands, and how failures end."""

import gc
import os
import signal
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from likethis import __version__
from likethis.cli.options import with_examples_spread
from likethis.cli.terminal import reporting, say_error
from likethis.core.errors import Error, UsageError

# Each subcommand's module, and whether it needs arguments.
COMMANDS = {
    "extract": ("extract", True),
    "review": ("review", False),
    "read": ("read", True),
    "evaluate": ("evaluate", True),
    "methods": ("methods", False),
    "topics": ("methods", True),
    "cache": ("cache", False),
}
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def make_app(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        help="Highlight a few passages; get the passages like them from every document.",
        epilog="Example: likethis extract patents/ --like problems.txt -o problems.xlsx",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name in names:
        module, needs_arguments = COMMANDS[name]
        command = getattr(import_module(f"likethis.cli.{module}"), name)
        app.command(no_args_is_help=needs_arguments)(command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"likethis {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    # A run makes many objects and few cycles, and idle BLAS threads would spin on its cores.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Tidy up, as after Ctrl-C.
    chosen = [name for name in sys.argv[1:2] if name in COMMANDS]
    try:
        with reporting():
            try:
                make_app(chosen or COMMANDS)(with_examples_spread(sys.argv[1:]), "likethis")
            finally:
                gc.freeze()  # Spares the collections on the way out.
                sys.stdout.flush()
    except Error as error:
        say_error(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        hint = "Write .jsonl, .csv or .parquet, which are streamed, or divide the largest files."
        say_error(Error("There is not enough memory for this run.", hint))
        sys.exit(1)
    except OSError as error:
        # Python would flush the failed stream again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            say_error(
                Error(f"{error.filename or 'Writing the output'}: {error.strerror or error}.")
            )
        sys.exit(1)
