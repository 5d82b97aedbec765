"""The closing account of a run: what was read, learned and found."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from likethis.cli.terminal import say
from likethis.core.findings import Status
from likethis.exports.phrases import counted

if TYPE_CHECKING:
    from likethis.run.learning import Aspect

_MOST_LOSSES = 20
_MOST_NAMES = 3


def say_reading(documents: int, losses: Sequence[str], passed_over: Sequence[str]) -> None:
    for loss in losses[:_MOST_LOSSES]:
        say(loss)
    if len(losses) > _MOST_LOSSES:
        say(f"... and {len(losses) - _MOST_LOSSES:,} more; the output gives each reason.")
    line = counted(documents, "document")
    if losses:
        line += f", {len(losses):,} not read in full"
    if passed_over:
        names = [Path(file).name for file in passed_over[:_MOST_NAMES]]
        more = ", ..." if len(passed_over) > _MOST_NAMES else ""
        line += (
            f"; {counted(len(passed_over), 'other file')} passed over ({', '.join(names)}{more})"
        )
    say(line + ".")


def say_counts(aspects: Sequence["Aspect"], counts: Mapping[str, Mapping[Status, int]]) -> None:
    for aspect in aspects:
        statuses = ", ".join(
            f"{number:,} {status}" for status, number in counts[aspect.name].items()
        )
        loose = f", {aspect.loose} of them in no document" if aspect.loose else ""
        say(f"{aspect.name}: {statuses} (from {counted(len(aspect.like), 'example')}{loose}).")
