"""`likethis extract`: the main job."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from likethis.cli.listing import show_listing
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
from likethis.cli.summary import say_counts, say_reading
from likethis.cli.terminal import SOME_UNREADABLE, say
from likethis.core.errors import UsageError
from likethis.core.files import check_writable


def extract(
    sources: Sources = None,
    like: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]FILE", help="Examples of an aspect; repeat it for several."),
    ] = None,
    unlike: Annotated[
        list[str] | None, typer.Option(metavar="[NAME=]FILE", help="Counter-examples.")
    ] = None,
    words: Annotated[
        int | None,
        typer.Option(metavar="N", help="The best N words of every document, present or not."),
    ] = None,
    recall: Annotated[
        float, typer.Option(metavar="0..1", help="Higher misses less; lower returns less noise.")
    ] = 0.5,
    output: Annotated[
        list[Path] | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write the format of this extension."),
    ] = None,
    format_: Annotated[
        Literal["text", "jsonl"] | None,
        typer.Option("--format", help="What to write to standard output."),
    ] = None,
    save_model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep what was learned.")
    ] = None,
    model_file: Annotated[
        Path | None, typer.Option("--model", metavar="FILE", help="Apply a saved model.")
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
) -> None:
    """Find the passages like your examples in every document.

    A text file of examples holds passages with blank lines between them. Its name is the aspect's,
    unless NAME gives another.

    \b
    Examples:
      likethis extract patents/ --like problem.txt
      likethis extract patents/ --like problem.txt --like effect=mine.txt -o chart.jsonl
      likethis extract patents/ --like problem.txt --words 250 --save-model problem.model
      likethis extract new/ --model problem.model --format jsonl
    """
    from likethis.api.collection import Collection
    from likethis.api.model import Model
    from likethis.exports import check_output
    from likethis.exports.jsonl import write_jsonl
    from likethis.methods import make_method
    from likethis.selection.select import Amount

    if not sources:
        raise UsageError("There is no SOURCE to search.", hint="Name a file or a folder.")
    if model_file and (like or unlike or settings or method != "default"):
        raise UsageError(
            "--model applies what was learned before, so it takes no examples, method or settings.",
            hint="Leave those out, or leave --model out to learn anew.",
        )
    if not model_file and not like:
        raise UsageError("There are no examples.", hint="Give --like FILE, or --model FILE.")
    Amount(words, recall)
    make_method(method, parse_pairs(settings))
    for path in output or ():
        check_output(path)
    if save_model:
        check_writable(save_model)

    model = Model.load(model_file) if model_file else None
    collection = Collection.read(
        sources,
        encoder=encoder,
        column=column,
        password=passwords or (),
        sections=sections or (),
        skip_sections=skip_sections or (),
    )
    model = model or collection.learn(
        parse_named_files(like),
        parse_named_files(unlike),
        method=method,
        settings=parse_pairs(settings),
    )
    if save_model:
        model.save(save_model)
    findings = model.extract(collection, words=words, recall=recall)

    for path in output or ():
        findings.save(path)
    if format_ == "jsonl":
        write_jsonl(findings, sys.stdout.buffer)
    elif format_ == "text" or not output:
        show_listing(findings)

    losses = [document.lost for document in collection if document.lost]
    say_reading(len(collection), losses, collection.passed_over)
    say_counts(model.learned.aspects, findings.counts())
    for path in filter(None, [*(output or ()), save_model]):
        say(f"Wrote {path}.")
    if losses:
        raise typer.Exit(SOME_UNREADABLE)
