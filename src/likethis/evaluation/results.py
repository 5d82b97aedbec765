"""The figures of an evaluation: as rows, as a table, and as files."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from likethis.core.errors import Error, unknown_choice
from likethis.core.files import atomic_file, check_writable
from likethis.evaluation.measures import MEASURES, Estimate
from likethis.exports.checks import Inputs, check_not_input

USUAL_MEASURES = (
    "word_f1",
    "rouge_precision",
    "rouge_recall",
    "rouge_f",
    "average_precision",
    "free_f1",
    "presence",
)
_PLOTTED = ("word_f1", "rouge_f")
_PICTURES = (".png", ".svg", ".pdf")
_FORMATS = (".json", ".md", *_PICTURES)


@dataclass(frozen=True)
class Row:
    """One method at one point of a sweep. `aspect` is None for the mean over the aspects.

    `settings` holds the values that came from the sweep. `scores` lacks what is not defined.
    """

    method: str
    settings: dict[str, Any]
    aspect: str | None
    examples: int | None
    words: int | None
    scores: dict[str, Estimate]

    @property
    def label(self) -> str:
        return " ".join([self.method, *(f"{key}={value}" for key, value in self.settings.items())])


@dataclass(frozen=True, repr=False)
class Evaluation:
    rows: list[Row]
    documents: int
    draws: int | None
    folds: int | None
    seed: int
    files: Sequence[str] = field(default=(), compare=False)  # Read for it, so never overwritten.

    @property
    def means(self) -> list[Row]:
        """The rows that hold a mean over the aspects."""
        return [row for row in self.rows if row.aspect is None]

    @property
    def aspects(self) -> list[str]:
        return list(dict.fromkeys(row.aspect for row in self.rows if row.aspect is not None))

    def table(self, measures: Sequence[str] = ()) -> str:
        """Markdown. The first measure has its 95% interval beside it."""
        check_measures(measures)
        shown = [m for m in measures or USUAL_MEASURES if any(m in r.scores for r in self.rows)]
        aspects = [*self.aspects, None] if len(self.aspects) > 1 else self.aspects
        lines = [["aspect", "method", "examples", "words", *(MEASURES[name] for name in shown)]]
        for aspect in aspects:
            for row in (row for row in self.rows if row.aspect == aspect):
                about = [aspect or "(mean)", row.label, row.examples or "", row.words or ""]
                figures = [_figure(row.scores.get(name), name == shown[0]) for name in shown]
                lines.append([*map(str, about), *figures])
        return markdown([[*line[:2], *line[3:]] for line in lines] if self.folds else lines)

    def to_record(self) -> dict[str, Any]:
        rows = [
            vars(row) | {"scores": {name: own._asdict() for name, own in row.scores.items()}}
            for row in self.rows
        ]
        design = {"draws": self.draws, "folds": self.folds, "seed": self.seed}
        return {"rows": rows, "documents": self.documents, **design}

    def to_json(self) -> str:
        return json.dumps(self.to_record(), indent=1) + "\n"

    def save(self, path: str | os.PathLike[str], measures: Sequence[str] = ()) -> None:
        """Write .json (everything), .md (the table), or a plot as .png, .svg or .pdf."""
        path = Path(path).expanduser()
        check_output(path, self.files)
        check_measures(measures)
        with atomic_file(path) as file:
            if (suffix := path.suffix.lower()) in _PICTURES:
                from likethis.evaluation.plots import plot

                plot(self.means, measures or _PLOTTED, self.aspects, file, suffix[1:])
            else:
                text = self.to_json() if suffix == ".json" else self.table(measures) + "\n"
                file.write(text.encode("utf-8", "replace"))

    def __str__(self) -> str:
        return self.table()

    def __repr__(self) -> str:
        return f"<Evaluation of {len(self.means)} runs on {', '.join(self.aspects)}>"


def check_output(path: Path, inputs: Inputs) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise unknown_choice("format of evaluation", path.suffix, _FORMATS)
    if path.suffix.lower() in _PICTURES and not find_spec("matplotlib"):
        raise Error(
            "A plot needs matplotlib.", hint="Install the extra: pip install 'likethis[plots]'."
        )
    check_not_input(path, inputs)
    check_writable(path)


def check_measures(measures: Sequence[str]) -> None:
    for name in measures:
        if name not in MEASURES:
            raise unknown_choice("measure", name, MEASURES)


def markdown(lines: Sequence[Sequence[str]]) -> str:
    """A table whose first line is its header, padded so that it also reads as plain text."""
    escapes = str.maketrans({mark: "\\" + mark for mark in "\\|<["})
    cells = [[" ".join(cell.translate(escapes).split()) for cell in line] for line in lines]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in cells)


def _figure(estimate: Estimate | None, with_interval: bool) -> str:
    if estimate is None:
        return ""
    interval = f" ({estimate.low:.2f}-{estimate.high:.2f})" if with_interval else ""
    return f"{estimate.mean:.3f}{interval}"
