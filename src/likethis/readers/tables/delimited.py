"""CSV and TSV, streamed."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, count, islice

from likethis.core.documents import Document
from likethis.readers import limits
from likethis.readers.decoding import Decoder
from likethis.readers.file import File
from likethis.readers.tables.columns import is_text_name
from likethis.readers.tables.grid import Row, documents_in_rows

_DELIMITERS = ",;\t|"
_STATED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_SAMPLE_LINES = 200


def read_delimited(file: File) -> Iterator[Document]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.LARGEST_TEXT))
    lines = Decoder(file).lines()
    first = list(islice(lines, _SAMPLE_LINES))
    if first and (stated := _STATED.fullmatch(first[0])):
        delimiter, first = stated[1], first[1:]
    else:
        delimiter = _delimiter(first, "\t" if file.suffix in (".tsv", ".tab") else ",")
    yield from documents_in_rows(_rows(chain(first, lines), delimiter), file, file.name, delimiter)


def _delimiter(lines: list[str], usual: str) -> str:
    """The one that splits the most rows into as many cells as a header has."""

    def fit(delimiter: str) -> tuple[float, int, bool]:
        rows = [cells for _, cells in _rows(iter(lines), delimiter) if any(cells)]
        widths = [len(cells) for cells in rows]
        width = max(widths[:30], key=lambda own: (own > 1, widths.count(own), own), default=1)
        if width == 1:
            return 0, 0, delimiter == usual
        # Prose has commas too, but it has a space after each.
        header = rows[widths.index(width)]
        is_prose = (
            all(cell.startswith(" ") for cell in header[1:]) and len(delimiter.join(header)) > 60
        )
        is_named = any(map(is_text_name, header))
        return widths.count(width) / len(rows) - is_prose + is_named, width, delimiter == usual

    fits = {delimiter: fit(delimiter) for delimiter in _DELIMITERS}
    best = max(fits, key=fits.__getitem__)
    is_one_column = fits[best][0] < 1 and any(
        is_text_name(line.strip('"\r\n')) for line in lines[:5]
    )
    return best if fits[best][0] > 0.3 and not is_one_column else "\x1f"


def _rows(lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    """A quotation mark that is never closed, or closed early, is text. It swallows no rows."""
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    numbers = count(1)
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                taken.clear()
                yield next(numbers), cells
            return
        except csv.Error:
            line, *rest = taken
            again.extendleft(reversed(rest))
            taken.clear()
            yield next(numbers), _loose_cells(line.rstrip("\r\n"), delimiter)


def _loose_cells(line: str, delimiter: str) -> list[str]:
    mark = re.escape(delimiter)
    cells = re.findall(rf'(?:^|{mark}) *(?:"(.*?)" *(?={mark}|$)|([^{mark}]*))', line, re.DOTALL)
    return [re.sub(r'["\\]"', '"', quoted) or bare for quoted, bare in cells]
