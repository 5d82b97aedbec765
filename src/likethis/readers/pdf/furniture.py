"""Remove what belongs to the page and not to the text: running heads, stamps and page numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from likethis.readers.pdf.lines import Line, Page

_EDGE = 0.17  # Of the page's height.
_RIM = 0.07  # So near the edge, a running head need not stand apart from the text.
_MOST_ROWS = 4
_SAME_PLACE = 0.02
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*(?:(?i:page|seite|p\.) *)?(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))"
    r"(?: *(?:of|von|de|sur|/) *\d{1,4}|\.? +\d{1,3})?[-–—\]) ]*"
)
_STAMP = re.compile(
    r"Page\w{0,5}:? ?\d+ ?of \d+|^DocuSign Envelope ID|^Downloaded from", re.IGNORECASE
)
_COUNTED_HEADING = re.compile(
    r"(?:article|section|chapter|clause|part|exhibit|schedule|annex|appendix|example|table) \d",
    re.IGNORECASE,
)


class _Row(NamedTuple):
    lines: list[Line]
    text: str
    keys: set[str]  # What stays the same from page to page.
    depth: float  # From its edge of the page, as a share of the height.
    apart: bool  # From the next row inwards.


def remove_furniture(pages: Sequence[Page]) -> None:
    edges = [(page, side, _edge_rows(page, side)) for page in pages for side in (1, -1)]
    depths: defaultdict[tuple[int, str], list[float]] = defaultdict(list)
    for _, side, rows in edges:
        for row in rows:
            for key in row.keys:
                depths[side, key].append(row.depth)
    enough = 2 if len(pages) < 7 else 3

    def repeats(side: int, row: _Row) -> bool:
        return any(
            sum(abs(depth - row.depth) < _SAME_PLACE for depth in depths[side, key][:200]) >= enough
            for key in row.keys
        )

    for page, side, rows in edges:
        taken = 0
        for count, row in enumerate(rows, 1):
            if _PAGE_NUMBER.fullmatch(row.text) or (
                len(row.text) < 130 and _STAMP.search(row.text)
            ):
                taken = count
            elif not repeats(side, row):
                break
            elif row.apart or row.depth < _RIM:
                taken = count
        if gone := {id(line) for row in rows[:taken] for line in row.lines}:
            page.lines = [line for line in page.lines if id(line) not in gone]


def _edge_rows(page: Page, side: int) -> list[_Row]:
    """The outermost rows at the top (side 1) or the bottom (-1), from the edge inwards."""
    edge, height = page.top if side == 1 else page.bottom, max(page.bottom - page.top, 1)
    groups: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: side * (line.top + line.bottom)):
        if groups and abs(line.middle - groups[-1][0].middle) < 0.5 * line.size:
            groups[-1].append(line)
        elif len(groups) > _MOST_ROWS:
            break
        else:
            groups.append([line])
    rows = []
    for number, lines in enumerate(groups[:_MOST_ROWS]):
        first = lines[0]
        depth = abs(first.middle - edge) / height
        text = " ".join(line.text for line in sorted(lines, key=lambda line: line.left))
        inner = groups[number + 1][0] if number + 1 < len(groups) else None
        apart = inner is None or abs(inner.middle - first.middle) > 1.6 * min(
            first.size, inner.size
        )
        # LaTeX sets its page numbers far from the edge.
        if depth > _EDGE and not (side == -1 and apart and depth < 0.25 and text.isdecimal()):
            break
        is_sentence = text.endswith(".") and depth > _RIM
        exact = is_sentence or _COUNTED_HEADING.match(text)
        key = text if exact else _NOT_LETTERS.sub("", text)
        # A head may change with each chapter, but the page's number beside it keeps in step.
        numbers = [line.text for line in lines if line.text.isdecimal() and len(line.text) < 7]
        step = f"+{int(numbers[0]) - page.number}" if numbers and apart and not number else key
        rows.append(_Row(lines, text, {key, step} - {""}, depth, apart))
    return rows
