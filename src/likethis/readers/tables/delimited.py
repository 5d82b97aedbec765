"""CSV and TSV, streamed."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from clevercsv import Detector

from likethis.core.documents import Document
from likethis.readers import limits
from likethis.readers.decoding import lines_of
from likethis.readers.file import File
from likethis.readers.tables.grid import Row, documents_in_rows

_DELIMITERS = ",;\t|"
_STATED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 30_000
_LABEL = re.compile(r'"?\w+(?: \w+)?"?')
_LONG_RUN = re.compile(r"[^\s,;|\"']{60,}")
_NO_DELIMITER = "\x1f"


def read_delimited(file: File) -> Iterator[Document]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LARGEST_TEXT))
    lines = lines_of(file)
    first = list(islice(lines, _SAMPLE_LINES))
    if first and (stated := _STATED.fullmatch(first[0])):
        delimiter, first = stated[1], first[1:]
    else:
        delimiter = "\t" if file.suffix == ".tsv" and b"\t" in file.head else _delimiter(first)
    yield from documents_in_rows(_rows(chain(first, lines), delimiter), file, file.name, delimiter)


def _delimiter(lines: list[str]) -> str:
    sample = "".join(line[:_SAMPLE_CHARACTERS] for line in lines)[:_SAMPLE_CHARACTERS]
    # The detector's search for addresses takes minutes on one long run of letters.
    short = _LONG_RUN.sub("x", sample.replace("\0", ""))
    dialect = Detector().detect(short, delimiters=_DELIMITERS)
    delimiter: str = (dialect.delimiter or "") if dialect else ","
    # A single column of prose has commas too, each with a space after it, but no such header.
    is_prose = sample.count(delimiter + " ") >= 0.9 * sample.count(delimiter)
    headers = (line.split(delimiter) for line in lines[:5] if delimiter and delimiter in line)
    has_header = any(all(_LABEL.fullmatch(cell.strip()) for cell in cells) for cells in headers)
    return delimiter if delimiter and (has_header or not is_prose) else _NO_DELIMITER


def _rows(lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    """A quotation mark that is never closed, or closed early, is text. It swallows no rows."""
    taken: list[str] = []
    again: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.pop() if again else next(lines, ""):
            taken.append(line)
            yield line

    numbers = count(1)
    while True:
        try:
            for cells in _reader(feed(), delimiter):
                taken.clear()
                yield next(numbers), cells
            return
        except csv.Error:
            # A cell that one of these lines left open would fail at the same last line.
            if len(taken) > 1:
                again.append(taken.pop())
            for line in taken:
                yield next(numbers), _cells_of_line(line, delimiter)
            taken.clear()


def _reader(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _cells_of_line(line: str, delimiter: str) -> list[str]:
    try:
        return next(_reader([line], delimiter))
    except csv.Error:
        return _loose_cells(line.rstrip("\r\n"), delimiter)


def _loose_cells(line: str, delimiter: str) -> list[str]:
    mark = re.escape(delimiter)
    cell = rf'(?:^|{mark}) *(?:"(.{{0,2000}}?)" *(?={mark}|$)|([^{mark}]*))'
    cells = re.findall(cell, line, re.DOTALL)
    return [re.sub(r'["\\]"', '"', quoted) or bare for quoted, bare in cells]
