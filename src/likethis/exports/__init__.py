"""Findings into files: one module a format, listed in FORMATS."""

from collections.abc import Iterable
from pathlib import Path

from likethis.core.errors import unknown_choice
from likethis.core.files import atomic_path, check_writable
from likethis.core.findings import Finding
from likethis.exports.jsonl import write_jsonl

FORMATS = {".jsonl": write_jsonl}


def check_output(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise unknown_choice("output format", path.suffix or path.name, FORMATS)
    check_writable(path)


def save(findings: Iterable[Finding], path: Path) -> None:
    check_output(path)
    with atomic_path(path) as draft, draft.open("wb") as file:
        FORMATS[path.suffix.lower()](findings, file)
