"""`likethis extract`: the main job's options, and all that can be refused before the work."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from likethis.cli.options import (
    Column,
    EncoderName,
    MethodSettings,
    Passwords,
    Sections,
    SkipSections,
    Sources,
    parse_named_files,
    parse_pairs,
)
from likethis.cli.terminal import SOME_UNREADABLE
from likethis.core.errors import UsageError


def extract(
    sources: Sources = None,
    like: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]FILE", help="Examples of an aspect; repeat it for several."),
    ] = None,
    unlike: Annotated[
        list[str] | None, typer.Option(metavar="[NAME=]FILE", help="Passages of a kind not wanted.")
    ] = None,
    words: Annotated[
        int | None,
        typer.Option(metavar="N", help="The best N words of every document, present or not."),
    ] = None,
    recall: Annotated[
        float, typer.Option(metavar="0..1", help="Higher misses less; lower returns less noise.")
    ] = 0.5,
    output: Annotated[
        list[str] | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            help="Write .xlsx, .html, .docx, .md, .csv, .parquet or .jsonl; repeat it for several. "
            "FOLDER/ gets partitioned Parquet.",
        ),
    ] = None,
    format_: Annotated[
        Literal["text", "jsonl"] | None,
        typer.Option("--format", help="What to write to standard output."),
    ] = None,
    themes: Annotated[
        bool, typer.Option("--themes", help="List each aspect's themes instead of its passages.")
    ] = False,
    highlight: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Write highlighted copies of the PDF and Word files here."
        ),
    ] = None,
    save_model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep what was learned.")
    ] = None,
    model_file: Annotated[
        Path | None, typer.Option("--model", metavar="FILE", help="Apply a saved model.")
    ] = None,
    workspace: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Apply what was taught in a review.")
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="`likethis methods` lists them.")
    ] = "default",
    settings: MethodSettings = None,
    encoder: EncoderName = None,
    column: Column = None,
    passwords: Passwords = None,
    sections: Sections = None,
    skip_sections: SkipSections = None,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS|local", help="Run on this Dask scheduler, or start one."),
    ] = None,
) -> None:
    """Find the passages like your examples in every document.

    A text file of examples holds passages with blank lines between them. Its name is the aspect's,
    unless NAME gives another. A PDF or Word file gives the passages that you highlighted in it: an
    aspect for each colour, or one for all if NAME is given.

    \b
    Examples:
      likethis extract patents/ --like problem.txt
      likethis extract patents/ --like problem.txt --like effect=mine.txt -o chart.xlsx
      likethis extract patents/ --like problem.txt --words 250 --save-model problem.model
      likethis extract new/ --model problem.model --format jsonl
    """
    if not sources and not workspace:
        raise UsageError("There is no SOURCE to search.", hint="Name a file or a folder.")
    if model_file and (like or unlike or settings or workspace or method != "default"):
        raise UsageError(
            "--model applies what was learned before, so it takes no examples, method or settings.",
            hint="Leave those out, or leave --model out to learn anew.",
        )
    if workspace and (like or unlike):
        raise UsageError(
            "--workspace brings its own examples, so it takes no --like or --unlike.",
            hint="Teach them in `likethis review`, or leave --workspace out.",
        )
    if not (like or model_file or workspace):
        raise UsageError(
            "There are no examples.", hint="Give --like FILE, --model FILE or --workspace FILE."
        )
    if themes and format_ == "jsonl":
        raise UsageError(
            "--themes and --format jsonl both write to standard output.",
            hint="Write the findings to a file with -o findings.jsonl.",
        )

    from likethis.api.sources import open_reading
    from likethis.cli.extraction import Outputs, Teaching, run
    from likethis.methods import make_method
    from likethis.selection.select import Amount

    amount = Amount(words, recall)
    teaching = Teaching(
        parse_named_files(like),
        parse_named_files(unlike),
        make_method(method, parse_pairs(settings)),
        model_file,
        workspace,
    )
    shown = "themes" if themes else format_ or (None if output or highlight else "text")
    reading = open_reading(sources, column, passwords, sections, skip_sections) if sources else None
    outputs = Outputs(output or [], shown, highlight, save_model)
    outputs.check([*(reading.files if reading else ()), *teaching.files], sources or [])
    if run(reading, teaching, amount, outputs, encoder, cluster):
        raise typer.Exit(SOME_UNREADABLE)
