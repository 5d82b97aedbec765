"""`likethis read`."""

import sys

import typer

from likethis.cli.options import Column, Passwords, Sections, SkipSections, Sources
from likethis.cli.summary import say_reading
from likethis.cli.terminal import SOME_UNREADABLE


def read(
    sources: Sources = None,
    column: Column = None,
    passwords: Passwords = None,
    sections: Sections = None,
    skip_sections: SkipSections = None,
) -> None:
    """Show the documents as understood, as JSON Lines.

    \b
    Reads text, Markdown and JSON Lines, also gzipped.

    \b
    Example:
      likethis read patents/ > patents.jsonl
    """
    from likethis.api.collection import Collection
    from likethis.exports.jsonl import json_line
    from likethis.readers.jsonl import to_record

    collection = Collection.read(
        sources or [],
        column=column,
        password=passwords or (),
        sections=sections or (),
        skip_sections=skip_sections or (),
    )
    sys.stdout.buffer.writelines(json_line(to_record(document)) for document in collection)
    losses = [document.lost for document in collection if document.lost]
    say_reading(len(collection), losses, collection.passed_over)
    if losses:
        raise typer.Exit(SOME_UNREADABLE)
