"""Findings into files: one module a format, listed in FORMATS.

A format's module has one of two names:

    write(results, file)      needs the whole run
    batches(file, columns)    a context manager that yields write(findings, metadata)
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from likethis.core.errors import Error, UsageError, unknown_choice
from likethis.core.files import atomic_file, check_writable
from likethis.exports.checks import Inputs, check_highlight_folder, check_not_input
from likethis.exports.rows import WriteBatch

if TYPE_CHECKING:
    from likethis.exports.results import Results

__all__ = [
    "FORMATS",
    "check_highlight_folder",
    "check_not_input",
    "check_output",
    "is_streamable",
    "need_tables",
    "open_batches",
    "save",
]


@dataclass(frozen=True)
class Format:
    module: str
    name: str
    streams: bool = False

    def load(self) -> Any:
        return import_module(f"likethis.exports.{self.module}")


FORMATS = {
    ".xlsx": Format("excel", "Excel workbook"),
    ".html": Format("report", "HTML report"),
    ".docx": Format("word", "Word document"),
    ".md": Format("markdown", "Markdown"),
    ".csv": Format("csv", "CSV table", streams=True),
    ".parquet": Format("parquet", "Parquet table", streams=True),
    ".jsonl": Format("jsonl", "JSON Lines", streams=True),
    ".zip": Format("highlights", "Highlighted PDF and Word files"),
}


def check_output(path: Path, inputs: Inputs = ()) -> None:
    """Refuse an unknown format, an unwritable place, or one of the run's own inputs."""
    if _format_of(path).module == "parquet":
        need_tables("pyarrow", "Writing Parquet")
    check_not_input(path, inputs)
    check_writable(path)


def need_tables(library: str, purpose: str) -> None:
    if not find_spec(library):
        raise Error(
            f"{purpose} needs {library}, which is not installed.",
            hint="Run: pip install 'likethis[tables]'",
        )


def is_streamable(path: Path) -> bool:
    return _format_of(path).streams


@contextmanager
def open_batches(path: Path, columns: Sequence[str] = ()) -> Iterator[WriteBatch]:
    """Write a streamable format a batch at a time. `columns` are the keys of all metadata."""
    check_output(path)
    module = _format_of(path).load()
    with atomic_file(path) as file, module.batches(file, columns) as add:
        yield add


def save(results: "Results", path: Path) -> None:
    check_output(path, results.inputs)
    if is_streamable(path):
        with open_batches(path, results.columns) as write:
            write(results.findings, results.metadata)
    else:
        with atomic_file(path) as file:
            _format_of(path).load().write(results, file)


def _format_of(path: Path) -> Format:
    if not path.suffix:
        raise UsageError(
            f"{path} has no extension to tell its format by.",
            hint=f"End its name with one of: {', '.join(FORMATS)}.",
        )
    if path.suffix.lower() not in FORMATS:
        raise unknown_choice("output format", path.suffix, FORMATS)
    return FORMATS[path.suffix.lower()]
