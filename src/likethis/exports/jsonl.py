"""JSON Lines: a finding a line."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from likethis.core.findings import Finding


def json_line(record: dict[str, Any]) -> bytes:
    # A lone surrogate has no UTF-8 form; this error handler writes the escape that JSON has for it.
    return (
        json.dumps(record, ensure_ascii=False, default=str).encode("utf-8", "backslashreplace")
        + b"\n"
    )


def write_jsonl(findings: Iterable[Finding], file: BinaryIO) -> None:
    file.writelines(json_line(finding.to_record()) for finding in findings)
