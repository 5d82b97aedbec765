"""Findings as a listing for people to read."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

import typer

from likethis.cli.terminal import printable
from likethis.core.findings import Finding, Passage

_COLOURS = {"found": "green", "unsure": "yellow", "absent": "bright_black", "unreadable": "red"}
_WIDEST = 100
_INDENT = " " * 4


def show_listing(findings: Iterable[Finding]) -> None:
    on_terminal = sys.stdout.isatty()
    width = min(shutil.get_terminal_size().columns, _WIDEST) if on_terminal else None
    encoding = sys.stdout.encoding if on_terminal else "utf-8"
    for _, group in groupby(findings, key=lambda finding: finding.document):
        lines = "\n".join(_document_lines(list(group), width)) + "\n\n"
        sys.stdout.buffer.write(lines.encode(encoding, "replace"))
    sys.stdout.flush()


def _document_lines(findings: list[Finding], width: int | None) -> Iterator[str]:
    first = findings[0]
    yield _styled(_one_line(first.document), bold=True) + f"  {_one_line(first.title)}".rstrip()
    for finding in findings:
        yield f"  {_one_line(finding.aspect)}: " + _styled(
            finding.status, fg=_COLOURS[finding.status]
        )
        if finding.reason:
            yield _wrapped(finding.reason, width)
        for passage in finding.passages:
            yield _wrapped(passage.text, width)
            yield _styled(_INDENT + _one_line(_caption(passage)), dim=True)


def _caption(passage: Passage) -> str:
    parts = [
        "your highlight" if passage.highlighted else f"score {passage.score:.2f}",
        passage.page and f"page {passage.page}",
        passage.section,
        passage.paragraph and f"paragraph {passage.paragraph}",
        passage.claim and f"claim {passage.claim}",
    ]
    return f"({', '.join(part for part in parts if part)})"


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _wrapped(text: str, width: int | None) -> str:
    """A file or a pipe gets whole lines, which can be searched."""
    if width is None:
        return _INDENT + _one_line(text)
    return textwrap.fill(_one_line(text), width, initial_indent=_INDENT, subsequent_indent=_INDENT)


def _styled(text: str, **style: Any) -> str:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return typer.style(text, **style) if coloured else text
