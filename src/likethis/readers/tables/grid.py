"""Rows of cells into documents, wherever the header stands."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from likethis.core.documents import Document
from likethis.readers.file import File
from likethis.readers.tables.cells import plain, text_of
from likethis.readers.tables.columns import (
    SAMPLE_ROWS,
    NoTextColumn,
    is_text_name,
    named,
    simple,
    text_column,
)

Row = tuple[int, Sequence[Any]]  # Its number as a spreadsheet shows it, and its cells.
_LATEST_HEADER = 30
_LONGEST_LABEL = 15
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|summe|gesamt|合计|合計):?", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")


def documents_in_rows(
    rows: Iterable[Row], file: File, place: str, delimiter: str = ""
) -> Iterator[Document]:
    """`place` names the table. Cells past the last column were split off by `delimiter`."""
    filled = (row for row in rows if any(row[1]) or any(cell != "" for cell in row[1]))
    sample = list(islice(filled, SAMPLE_ROWS))
    if not sample:
        raise NoTextColumn(f"{place} is empty.", "Remove it, or save it again.")
    at = _header_row([cells for _, cells in sample], file.options.column)
    header = sample[at][1]
    has_header = not _is_data(header, file.options.column)
    body = sample[at + has_header :]
    if not body:
        raise NoTextColumn(f"{place} has a header but no rows.", "Remove it, or save it again.")
    names = _names(header if has_header else [""] * len(header))
    used = {
        name: n
        for n, name in enumerate(names)
        if (has_header and header[n] != "") or any(n in _filled(cells) for _, cells in body)
    }
    columns = {name: [c[n] if n < len(c) else "" for _, c in body] for name, n in used.items()}
    text = used.pop(text_column(columns, file.options.column, place))
    id_, title = (used.pop(named(name, used) or "", None) for name in ("id", "title"))
    others, width, source = list(used.items()), len(names), file.source

    for number, cells in chain(body, filled):
        if len(cells) < width:
            cells = [*cells, *[""] * (width - len(cells))]
        elif len(cells) > width and any(cells[width:]):
            if text != width - 1:
                yield file.unreadable(
                    f"{place}, row {number} has {len(cells)} cells, but the header has {width}. "
                    f"Put quotation marks round any text that holds {delimiter!r}.",
                    f"{place}:{number}",
                )
                continue
            cells = [*cells[:text], delimiter.join(cells[text:])]
        if has_header and cells == header:  # Exports that were joined end to end repeat it.
            continue
        own_text = text_of(cells[text])
        if len(own_text) < _LONGEST_LABEL and _is_total(cells, own_text):
            continue
        yield Document(
            (id_ is not None and text_of(cells[id_])) or f"{place}:{number}",
            own_text,
            "" if title is None else text_of(cells[title]),
            metadata={
                name: cell if type(cell := cells[n]) is str else plain(cell) for name, n in others
            },
            source=source,
        )


def _is_total(cells: Sequence[Any], text: str) -> bool:
    """A row that opens with "Total", and has no text of its own."""
    first = next((label for cell in cells if (label := str(cell).strip())), "")
    return text in ("", first) and _TOTAL.fullmatch(first) is not None


def _filled(cells: Sequence[Any]) -> set[int]:
    return {n for n, cell in enumerate(cells) if str(cell).strip()}


def _header_row(rows: list[Sequence[Any]], wanted: str | None) -> int:
    """The first row that names the columns in use. Titles and notes above it fill fewer."""
    filled = [_filled(cells) for cells in rows]
    counts = Counter(n for own in filled for n in own)
    usual = {n for n, count in counts.items() if 2 * count >= len(rows)}
    first = rows[:_LATEST_HEADER]
    for number, cells in enumerate(first):
        labels = [simple(cell) for cell in cells if isinstance(cell, str) and len(cell) < 200]
        is_named = simple(wanted) in labels if wanted else any(map(is_text_name, labels))
        if is_named and len(filled[number]) >= min(len(usual), 2):
            return number
        # The first column may go unnamed, as an index does.
        needed = usual - {min(usual)} if len(usual) > 2 else usual
        if len(usual) > 1 and needed <= filled[number]:
            return number
    if len(counts) < 2:
        return 0
    if len(usual) <= 1:
        return next((n for n, own in enumerate(filled) if len(own) > 1), len(rows) - 1)
    widest = max(map(len, filled[:_LATEST_HEADER]))
    return next(n for n, own in enumerate(filled) if len(own) > 0.6 * widest)


def _is_data(cells: Sequence[Any], wanted: str | None) -> bool:
    """A table may have no header. A survey's has long questions, but no statements."""
    texts = [str(cell).strip() for cell in cells]
    if any(is_text_name(text) or (wanted and simple(text) == simple(wanted)) for text in texts):
        return False
    long = [text for text in texts if len(text.split()) > 3 or text.endswith("。")]
    if any(text.endswith(("?", ":")) for text in long):
        return False
    has_number = any(_NUMBER.fullmatch(text) for text in texts)
    return any(has_number or text.endswith((".", "!", "。")) or len(text) > 150 for text in long)


def _names(header: Sequence[Any]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, 1):
        name = " ".join(text_of(cell).split()) or f"column {number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
