"""Group lines into paragraphs and headings, across columns and pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from likethis.core.progress import track
from likethis.readers.pdf.columns import columns_of
from likethis.readers.pdf.lines import Line, Page
from likethis.readers.pdf.pages import SOFT_HYPHEN
from likethis.readers.structure import heading_level

_CLOSED = re.compile(r"(?:[.!?:。！？：][\"'”’)\] ]*(?:(?<=\D\.)\d{1,3})?|; ?(?:and|or)?)$")
_ITEM = re.compile(
    r"\(?(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivx]{2,4}) ?[.)] |\d+(?:\.\d+)+ [A-Z]|[-–*] "
)
_ALWAYS_OPENS = re.compile(r"[\[(【] ?0\d{3,4} ?[\])】]|[•●▪◦■\uf0b7\uf0a7]")
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table|TABLE|Listing|Algorithm) ?[\dIVX]+(?:[.:]| [A-Z]|$)")
_MOST_ASIDES = 150
_OTHER_SIZE = 0.1


@dataclass(slots=True)
class Paragraph:
    """`size` is its type's, over the body's. An `open` one ends in mid-sentence."""

    lines: list[Line]
    size: float = 1
    level: int | None = None  # A heading's.
    open: bool = False
    room: float = 0  # Left at the end of its last line.
    tops_column: bool = False
    ends_column: bool = False


def paragraphs_of(pages: Sequence[Page]) -> list[Paragraph]:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[round(line.points, 1)] += len(line.text)
    body = max(sizes.most_common(1)[0][0], 1) if sizes else 1
    found: list[Paragraph] = []
    for page in track(pages, "Layout"):
        columns = list(columns_of(page.lines))
        pitch = _pitch(columns)
        for column in columns:
            found += _split(column, pitch, body, page.recognised)
        if page.sideways:
            found.append(Paragraph(page.sideways, size=0))
    found = list(_rejoined(found))
    for number, paragraph in enumerate(found):
        # Labels in drawings and tables are in capitals too, but no prose follows them.
        if paragraph.level and not any(map(_is_prose, found[number + 1 : number + 5])):
            paragraph.level = None
    return found


def _is_prose(paragraph: Paragraph) -> bool:
    line = paragraph.lines[0]
    if line.has_cells or line.text.isupper():
        return False
    is_long = len(paragraph.lines) > 1 and sum(len(own.text) for own in paragraph.lines[:3]) > 40
    return is_long or bool(_CLOSED.search(paragraph.lines[-1].text[-12:]))


def _pitch(columns: list[list[Line]]) -> float:
    """The usual step from a line to the next of its paragraph, in heights of a line."""
    steps = sorted(
        (below.bottom - above.bottom) / max(above.size, 1)
        for column in columns
        for above, below in pairwise(column)
        if below.text[0].islower() and len(above.text) > 25 and below.bottom > above.bottom
    )
    return steps[len(steps) // 2] if steps else 1.25


def _split(column: list[Line], pitch: float, body: float, recognised: bool) -> list[Paragraph]:
    rights = sorted(line.right for line in column)
    edge = rights[-1 - len(rights) // 10]
    groups = [[column[0]]]
    for above, line in pairwise(column):
        if _opens(line, above, edge, pitch, recognised):
            groups.append([line])
        else:
            groups[-1].append(line)
    paragraphs = []
    for lines in groups:
        last = lines[-1]
        size = 1 if recognised else max(lines, key=lambda line: len(line.text)).points / body
        paragraph = Paragraph(lines, size)
        if len(lines) <= 3 and size > 0.8 and not last.has_cells:
            stands_out = size > 1.15 or all(line.bold for line in lines)
            text = " ".join(line.text for line in lines)
            paragraph.level = None if _CAPTION.match(text) else heading_level(text, stands_out)
        paragraph.open = not (paragraph.level or last.has_cells or _CLOSED.search(last.text[-12:]))
        paragraph.room = edge - last.right
        paragraphs.append(paragraph)
    paragraphs[0].tops_column = paragraphs[-1].ends_column = True
    return paragraphs


def _opens(line: Line, above: Line, edge: float, pitch: float, recognised: bool) -> bool:
    size, own = above.bottom - above.top, line.bottom - line.top
    step = line.bottom - above.bottom
    text = line.text
    lower = text[0].islower()
    if step < 0 or step > (1.9 if recognised else 1.3) * pitch * max(size, own):
        return True
    if above.text[-1] == SOFT_HYPHEN:
        return False
    if not lower and (line.has_cells or above.has_cells or _ALWAYS_OPENS.match(text)):
        return True
    had_room = _fits(line, edge - above.right)
    is_closed = _CLOSED.search(above.text[-12:])
    # A line of code or symbols may be smaller than the rest of its paragraph.
    change = 0 if recognised else abs(above.points - line.points) / max(above.points, 1)
    if not lower and change > (_OTHER_SIZE if had_room or is_closed else 2.5 * _OTHER_SIZE):
        return True
    if is_closed:
        indented = line.left - above.left > 0.5 * size and not _ITEM.match(above.text)
        return had_room or bool(_ITEM.match(text)) or (indented and not lower)
    if lower:
        return False
    if above.bold != line.bold and (above.bold or had_room):
        return True
    if above.text.isupper() != text.isupper() and (had_room or step > 1.2 * pitch * size):
        return True
    is_title = (above.bold and line.bold) or (above.text.isupper() and text.isupper())
    stops_short = edge - above.right > 0.3 * (edge - above.left) and above.text[-1] != ","
    return had_room and (bool(_ITEM.match(text)) or (stops_short and not is_title))


def _fits(line: Line, room: float) -> bool:
    """The line's first word would have gone into that room, so the break before it was meant."""
    text = line.text
    letter = (line.right - line.left - sum(line.gaps)) / len(text)
    first_word = text.find(" ") if " " in text else 1 if text[0] > "\u2e7f" else len(text)
    return room > letter * (1.3 * first_word + 4)


def _rejoined(paragraphs: list[Paragraph]) -> Iterator[Paragraph]:
    """A paragraph that a break cut runs on; footnotes and figures in between come after it."""
    taken: set[int] = set()
    for number, paragraph in enumerate(paragraphs):
        if number in taken:
            continue
        at = number
        while paragraph.open and (rest := _rest(paragraphs, at, taken)):
            taken.add(rest)
            paragraph.lines += paragraphs[rest].lines
            paragraph.open, at = paragraphs[rest].open, rest
        yield paragraph


def _rest(paragraphs: list[Paragraph], cut: int, taken: set[int]) -> int | None:
    first = paragraphs[cut]
    last, has_broken = first.lines[-1], first.ends_column
    for number in range(cut + 1, min(cut + _MOST_ASIDES, len(paragraphs))):
        other = paragraphs[number]
        line = other.lines[0]
        has_broken |= other.tops_column
        if number in taken or line.page > last.page + 2:
            return None
        is_alike = abs(other.size - first.size) <= _OTHER_SIZE * first.size
        is_prose = _is_prose(other)
        is_lower = is_alike and line.text[0].islower() and not _ITEM.match(line.text)
        if first.room > 0.6 * (last.right - last.left) and _fits(line, first.room):
            return number if is_lower and has_broken and number == cut + 1 else None
        if is_lower and (is_prose or len(line.text) > 25 or number == cut + 1):
            return number
        if (
            other.level
            and other.size >= 0.95
            and any(map(_is_prose, paragraphs[number : number + 2]))
        ):
            return None
        if is_alike and is_prose and not _CAPTION.match(line.text):
            opens = _ALWAYS_OPENS.match(line.text) or _ITEM.match(line.text)
            runs_on = has_broken and not opens and not _fits(line, first.room)
            return number if runs_on and (len(first.lines) > 1 or len(last.text) > 25) else None
        is_close = not has_broken and line.top - last.bottom < 0.4 * last.size
        # Only the body's text runs on past others, and only past what is set apart from it.
        if abs(first.size - 1) > _OTHER_SIZE or (is_close and number == cut + 1):
            return None
    return None
