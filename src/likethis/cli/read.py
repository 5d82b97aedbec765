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
    """Show the documents as understood, as JSON Lines. They read back as the same documents.

    \b
    Formats, each also gzipped or in a .zip:
      documents  PDF, Word (.docx), HTML, text, Markdown, JATS and other XML
      patents    USPTO XML (also weekly files, PATDOC, pap, APS), EPO XML, Google Patents pages
      tables     CSV, TSV, Excel, OpenDocument, Parquet, Arrow, JSON, JSON Lines

    \b
    Examples:
      likethis read patents/ > patents.jsonl
      likethis read reviews.xlsx --column comment
      likethis read contract.pdf --password secret
    """
    from likethis.api.sources import no_documents, open_reading
    from likethis.exports.jsonl import json_line
    from likethis.readers.tables.records import to_record

    reading = open_reading(sources or [], column, passwords, sections, skip_sections)
    count, losses = 0, []
    for document in reading:
        sys.stdout.buffer.write(json_line(to_record(document)))
        count += 1
        if document.lost:
            losses.append(document.lost)
    if not count:
        raise no_documents(reading)
    say_reading(count, losses, reading.passed_over)
    if losses:
        raise typer.Exit(SOME_UNREADABLE)
