"""`likethis evaluate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from likethis.cli.options import EncoderName, Passwords, SkipSections, parse_pairs
from likethis.cli.summary import say_reading
from likethis.cli.terminal import SOME_UNREADABLE, say, show
from likethis.core.errors import UsageError


def evaluate(
    sources: Annotated[
        list[str], typer.Argument(metavar="LABELLED...", help="Documents with spans or highlights.")
    ],
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", metavar="NAME,...", help="`likethis methods` lists them."),
    ] = None,
    aspects: Annotated[
        list[str] | None, typer.Option("--aspect", metavar="NAME", help="Score only this aspect.")
    ] = None,
    examples: Annotated[
        str | None, typer.Option(metavar="N,...", help="Passages to learn from.  [default: 7]")
    ] = None,
    draws: Annotated[
        int | None, typer.Option(metavar="N", help="How often to draw them.  [default: 5]")
    ] = None,
    folds: Annotated[
        int | None, typer.Option(metavar="N", help="Cross-validate on whole documents instead.")
    ] = None,
    words: Annotated[
        str | None,
        typer.Option(metavar="N,...", help="The budget.  [default: the aspect's mean length]"),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE,...", help="For each method that has it."),
    ] = None,
    measures: Annotated[
        list[str] | None,
        typer.Option("--measure", metavar="NAME,...", help="What the table and plots show."),
    ] = None,
    output: Annotated[
        list[Path] | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write json, md, png, svg or pdf."),
    ] = None,
    format_: Annotated[
        Literal["text", "json"], typer.Option("--format", help="What to write to standard output.")
    ] = "text",
    seed: Annotated[int, typer.Option(metavar="N", help="Picks the examples and folds.")] = 0,
    encoder: EncoderName = None,
    passwords: Passwords = None,
    skip_sections: SkipSections = None,
) -> None:
    """Score methods against labelled documents.

    Documents that give examples are never scored. Several values, with commas, make a sweep.

    \b
    Examples:
      likethis evaluate examples/labelled.jsonl
      likethis evaluate labelled.jsonl --method default,bm25 --examples 1,3,5 -o curve.png
      likethis evaluate labelled.jsonl --method hybrid-topic --set topics=4,8,16 --folds 5
    """
    from likethis.api.collection import Collection
    from likethis.evaluation import running
    from likethis.evaluation.plan import USUAL_METHODS, plan_of
    from likethis.evaluation.results import check_measures, check_output

    chosen, shown = _listed(methods) or USUAL_METHODS, _listed(measures)
    grid = {key: value.split(",") for key, value in parse_pairs(settings).items()}
    counts, budgets = _numbers("--examples", examples), _numbers("--words", words)
    # Refuse a wrong call before reading.
    plan_of(chosen, grid, counts, budgets, draws, folds, seed)
    check_measures(shown)
    for path in output or ():
        check_output(path, sources)

    collection = Collection.read(
        sources, encoder=encoder, password=passwords, skip_sections=skip_sections
    )
    for path in output or ():
        check_output(path, collection.files)
    evaluation = running.evaluate(
        collection,
        chosen,
        aspects=aspects or (),
        examples=counts,
        draws=draws,
        folds=folds,
        words=budgets,
        settings=grid,
        seed=seed,
    )
    show(evaluation.to_json().rstrip() if format_ == "json" else evaluation.table(shown))
    losses = [document.lost for document in collection if document.lost]
    say_reading(len(collection), losses, collection.passed_over)
    design = f"{folds} folds" if folds else f"{evaluation.draws} draws of examples"
    say(f"Means over {design}, with 95% intervals in brackets.")
    for path in output or ():
        evaluation.save(path, shown)
        say(f"Wrote {path}.")
    if losses:
        raise typer.Exit(SOME_UNREADABLE)


def _listed(arguments: list[str] | None) -> list[str]:
    return [name.strip() for argument in arguments or () for name in argument.split(",")]


def _numbers(option: str, argument: str | None) -> list[int] | None:
    if argument is None:
        return None
    parts = _listed([argument])
    # "1,000" is far more likely a thousand than a sweep over one and none.
    if not all(part.isdecimal() and not part.startswith("0") for part in parts):
        raise UsageError(
            f"{option} cannot be {argument!r}.",
            hint="Give whole numbers from 1, with commas only between them: 100,250,1000.",
        )
    return [int(part) for part in parts]
