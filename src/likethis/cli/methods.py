"""`likethis methods` and `likethis topics`: what the methods offer, and what they learned."""

import shutil
import textwrap
from pathlib import Path
from typing import Annotated, Literal

import typer

from likethis.cli.terminal import show
from likethis.methods import METHODS, module_of
from likethis.methods.settings import declared

_WIDEST = 100


def methods(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Show only this method.")
    ] = None,
) -> None:
    """List the methods and their settings.

    \b
    Example:
      likethis methods hybrid-topic
    """
    for own in [name] if name else METHODS:
        settings = declared(module_of(own).Settings)
        _show_wrapped(f"{own}: ", METHODS[own].summary)
        for key, setting in settings.items():
            printed = "" if setting.printed is None else f"; printed: {setting.printed}"
            usual = f"{key}={setting.default}"
            _show_wrapped(f"  {usual:23} ", f"{setting.meaning} [{setting.values}{printed}]")
        print()


def topics(
    model_file: Annotated[
        Path, typer.Argument(metavar="MODEL", help="Saved from hybrid-topic, plsa or lda.")
    ],
    terms: Annotated[int, typer.Option(metavar="N", help="How many for each topic.")] = 25,
    by: Annotated[
        Literal["contrast", "probability"],
        typer.Option(help="Order by excess over the collection, or by P(w|z)."),
    ] = "contrast",
) -> None:
    """Show the top terms of a saved topic model.

    \b
    Example:
      likethis extract patents/ --like problem.txt --method hybrid-topic --save-model problem.model
      likethis topics problem.model
    """
    from likethis.api.model import Model

    for aspect, own in Model.load(model_file).topics(terms, by).items():
        _show_wrapped("", aspect)
        for topic in own:
            chosen = " (chosen)" if topic.chosen else ""
            name = f"{topic.model} {topic.number}{chosen}"
            _show_wrapped(f"  {name:20} ", ", ".join(topic.terms))
        print()


def _show_wrapped(head: str, text: str) -> None:
    width = min(max(shutil.get_terminal_size((_WIDEST, 0)).columns, 60), _WIDEST)
    lines = textwrap.fill(text, width, initial_indent=head, subsequent_indent=" " * len(head))
    show(lines or head)
