"""Arguments and options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer

from likethis.core.errors import UsageError

Sources = Annotated[
    list[str] | None,
    typer.Argument(metavar="SOURCE...", help="Files, folders, globs, or - for standard input."),
]
Column = Annotated[str | None, typer.Option(metavar="NAME", help="The text column of a table.")]
Passwords = Annotated[
    list[str] | None,
    typer.Option(
        "--password", metavar="TEXT", envvar="LIKETHIS_PASSWORD", help="Try this on locked PDFs."
    ),
]
Sections = Annotated[
    list[str] | None,
    typer.Option("--section", metavar="NAME", help="Search only sections with this in their name."),
]
SkipSections = Annotated[
    list[str] | None,
    typer.Option("--skip-section", metavar="NAME", help="Leave such sections out, e.g. claims."),
]
EncoderName = Annotated[
    str | None,
    typer.Option(
        "--encoder",
        metavar="NAME|DIR|none",
        envvar="LIKETHIS_ENCODER",
        help="Pretrained word vectors: a model on the Hugging Face hub, a folder, or none.",
    ),
]
MethodSettings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting of the method.")
]


def parse_pairs(pairs: list[str] | None) -> dict[str, str]:
    settings = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"The setting {pair!r} has no value.", hint="Write it as KEY=VALUE.")
        settings[key.strip()] = value
    return settings


def parse_named_files(arguments: list[str] | None) -> dict[str | None, list[Path]]:
    """[NAME=]FILE arguments by name. A file whose own name has an equals sign is taken whole."""
    files: dict[str | None, list[Path]] = {}
    for argument in arguments or ():
        name, equals, path = argument.partition("=")
        if not equals or os.path.lexists(argument):
            name, path = "", argument
        if not path or (_reads_as_a_passage(argument) and not os.path.lexists(path)):
            raise UsageError(
                f"{argument[:40]!r} names no file of examples.",
                hint="Paste the passages into a text file, and give FILE or NAME=FILE.",
            )
        files.setdefault(name or None, []).append(Path(os.path.expanduser(path)))  # noqa: PTH111
    return files


def _reads_as_a_passage(argument: str) -> bool:
    return " " in argument and (argument.endswith(".") or not set(argument) & set("./\\"))


def with_examples_spread(arguments: list[str]) -> list[str]:
    """Once a source is given, `--like a b` means `--like a --like b`, as from `--like *.txt`."""
    if len(arguments) < 2 or _is_option(arguments[1]):
        return arguments
    spread: list[str] = []
    option = ""
    for argument in arguments:
        if _is_option(argument):
            option = argument
        elif option in ("--like", "--unlike") and spread[-1] != option:
            spread.append(option)
        spread.append(argument)
    return spread


def _is_option(argument: str) -> bool:
    return argument.startswith("-") and argument != "-"
