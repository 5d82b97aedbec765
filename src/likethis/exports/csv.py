"""CSV: a row a passage, followed by the source's own columns."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

from likethis.core.findings import Finding
from likethis.exports.phrases import as_text, storable
from likethis.exports.rows import COLUMNS, Metadata, WriteBatch, rows_of, source_headers

_FORMULA = re.compile(r"(?![-+]?[\d.,]+\Z)\s*[-=+@＝＋－＠]")


@contextmanager
def batches(file: BinaryIO, columns: Sequence[str]) -> Iterator[WriteBatch]:
    def write_rows(rows: Any) -> None:
        lines = io.StringIO(newline="")
        # Quoting all text keeps a cell whole where a spreadsheet splits at semicolons too.
        csv.writer(lines, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
        file.write(storable(lines.getvalue()).encode())

    def write(findings: Sequence[Finding], metadata: Metadata) -> None:
        write_rows(
            (*row, nearest and nearest.text, *map(metadata.get(row[0], {}).get, columns))
            for *row, nearest in rows_of(findings)
        )

    # Excel takes a file without the byte-order mark for the system's old code page.
    file.write(("\ufeff" + ",".join(COLUMNS) + ("," if columns else "\r\n")).encode())
    if columns:
        write_rows([source_headers(columns, COLUMNS)])
    yield write


def _cell(value: Any) -> Any:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    if value is None or (isinstance(value, int | float) and value == value):
        return value
    text = as_text(value)
    return "'" + text if _FORMULA.match(text) else text
