"""Group a page's words into lines, leaving out line numbers, watermarks and sideways stamps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from likethis.readers.pdf.pages import SOFT_HYPHEN, Boxes, Layer, upright
from likethis.text.arrays import Bools, Ints

_WIDE_GAP = 0.75  # Heights of a line. A wider gap may be a gutter.
_MARGIN = 0.1  # Of the page.
_OPENS_HEADING = re.compile(r"[^a-z].{0,110}[^,;\ufffe]")


@dataclass(slots=True)
class Line:
    """Words that stand together. `text` is the page's characters in `parts`, with spaces between.

    Lines with the same `row` follow one another in the file, at one height.
    """

    text: str
    parts: list[tuple[int, int]]
    page: int
    row: int
    left: float
    right: float
    top: float
    bottom: float
    points: float
    bold: bool = False
    gaps: tuple[float, ...] = ()  # Between its parts.

    @property
    def has_cells(self) -> bool:
        """Its parts stand far apart, and not evenly as the words of a justified line do."""
        if not self.gaps:
            return False
        gaps = self.gaps[1:] if self.parts[0][1] - self.parts[0][0] <= 6 else self.gaps
        is_even = len(self.parts) > self.text.count(" ") and max(self.gaps) < 1.2 * min(self.gaps)
        return max(gaps, default=0) > 2.5 * self.size and not is_even

    @property
    def size(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


@dataclass(slots=True)
class Page:
    """`sideways` lines run in another direction, as the heads of a wide table may."""

    number: int
    top: float = 0
    bottom: float = 1
    turn: int = 0
    recognised: bool = False
    lines: list[Line] = field(default_factory=list)
    sideways: list[Line] = field(default_factory=list)


def page_of(layer: Layer, number: int, bounds: tuple[float, float, float, float]) -> Page:
    text = layer.text
    starts, ends = _words(text)
    if not len(starts):
        return Page(number)
    turn = layer.usual_turn(starts)
    left, top, right, bottom = upright(np.array([bounds], np.float32), turn)[0].tolist()
    page = Page(number, top, bottom, turn, layer.is_recognised(starts))
    first, last = upright(layer.boxes(starts), turn), upright(layer.boxes(ends - 1), turn)
    words = np.c_[
        np.minimum(first, last)[:, :1], first[:, 1], np.maximum(first, last)[:, 2], first[:, 3]
    ]

    kept = np.flatnonzero(~_line_numbers(text, starts, ends, words, bottom - top))
    if not len(kept):
        return page
    starts, ends, words, last = starts[kept], ends[kept], words[kept], last[kept]
    height = np.maximum(words[1:, 3] - words[1:, 1], last[:-1, 3] - last[:-1, 1])
    drop = np.abs(words[1:, 1] + words[1:, 3] - last[:-1, 1] - last[:-1, 3]) / 2
    gap = np.maximum(words[1:, 0] - words[:-1, 2], words[:-1, 0] - words[1:, 2])
    opens_row = np.r_[True, drop > 0.55 * height]
    opens = np.flatnonzero(
        opens_row | np.r_[True, (gap > _WIDE_GAP * height) | (np.diff(kept) > 1)]
    )
    closes = np.r_[opens[1:], len(starts)] - 1
    # Of a line's words, the one of middling height speaks for it: not a footnote mark or a symbol.
    line_of = np.repeat(np.arange(len(opens)), closes - opens + 1)
    typical = np.lexsort((words[:, 3] - words[:, 1], line_of))[(opens + closes + 1) // 2]
    columns = (
        starts[opens],
        ends[closes],
        np.cumsum(opens_row)[opens],
        np.minimum.reduceat(words[:, 0], opens),
        np.maximum.reduceat(words[:, 2], opens),
        words[typical, 1],
        words[typical, 3],
        starts[typical],
    )
    margin = _MARGIN * (right - left)
    points: dict[int, float] = {}
    for start, end, row, x0, x1, y0, y1, word in zip(*(c.tolist() for c in columns), strict=True):
        if (box := round(20 * (y1 - y0))) not in points:
            size = layer.points(word)
            # Some fonts are drawn at another size than they state.
            points[box] = size if 0.5 * size < y1 - y0 < 2 * size else y1 - y0
        line = Line(text[start:end], [(start, end)], number, row, x0, x1, y0, y1, points[box])
        # Turned text falls into short pieces, so a long line needs no asking.
        own_turn = turn if x1 - x0 > 10 * (y1 - y0) else layer.turn(start)
        if own_turn == turn:
            if not page.recognised and _OPENS_HEADING.fullmatch(line.text):
                line.bold = layer.is_bold(end - 1) and layer.is_bold(start)
            page.lines.append(line)
        elif own_turn % 1 == 0 and x1 > left + margin and x0 < right - margin:
            page.sideways.append(line)
    return page


def _words(text: str) -> tuple[Ints, Ints]:
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    ink = np.logical_and.reduce([codes != ord(space) for space in " \n\r\t\xa0"])
    joined = ink[:-1] & ink[1:] & (codes[:-1] != ord(SOFT_HYPHEN))
    opens, closes = ink & ~np.r_[False, joined], ink & ~np.r_[joined, False]
    return np.flatnonzero(opens), np.flatnonzero(closes) + 1


def _line_numbers(text: str, starts: Ints, ends: Ints, words: Boxes, height: float) -> Bools:
    """Numbers that count lines down a margin or a gutter: each line, or each fifth."""
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    is_digit = (codes >= ord("0")) & (codes <= ord("9"))
    short = ends - starts <= 4
    places = np.flatnonzero(short & is_digit[starts] & is_digit[ends - 1]).tolist()
    values = {
        word: int(digits)
        for word in places
        if (digits := text[starts[word] : ends[word]]).isdecimal()
    }
    found = np.zeros(len(starts), bool)
    for strip in _strips(list(values), words):
        counts, ys = np.array([values[word] for word in strip]), words[strip, 3]
        size = float(np.median(words[strip, 3] - words[strip, 1]))
        steps, drops = np.diff(counts), np.diff(ys)
        fifths = (
            (steps > 0) & (steps % 5 == 0) & (counts[1:] % 5 == 0) & (drops > 0.7 * size * steps)
        )
        by_fives = fifths.sum() >= max(2, 0.5 * len(steps))
        by_ones = (steps == 1).sum() >= max(12, 0.7 * len(steps)) and np.ptp(ys) > 0.4 * height
        if by_fives or by_ones:
            left, right = np.median(words[strip][:, [0, 2]], axis=0)
            centres = (words[:, 0] + words[:, 2]) / 2
            beside = (words[:, 3] >= ys[0] - 1) & (words[:, 3] <= ys[-1] + 1)
            crossing = beside & ~short & (words[:, 0] < right - 1) & (words[:, 2] > left + 1)
            if crossing.sum() <= len(strip) // 3:
                found[strip] = True
                found |= (ends - starts <= 2) & (centres > left) & (centres < right)
    return found


def _strips(numbers: list[int], words: Boxes) -> Iterator[list[int]]:
    """Three or more of the words that stand one above the other, from the top."""
    if len(numbers) < 3:
        return
    chosen = np.array(numbers)
    boxes = words[chosen]
    # Only a number with nothing close on one side can be in a margin or a gutter.
    before, after = words[np.maximum(chosen - 1, 0)], words[np.minimum(chosen + 1, len(words) - 1)]
    size = boxes[:, 3] - boxes[:, 1]
    hemmed = (np.abs(boxes[:, 0] - before[:, 2]) < 0.6 * size) & (
        np.abs(after[:, 0] - boxes[:, 2]) < 0.6 * size
    )
    chosen = chosen[~hemmed]
    centres = (words[chosen, 0] + words[chosen, 2]) / 2
    order = np.argsort(centres, kind="stable")
    for strip in np.split(chosen[order], np.flatnonzero(np.diff(centres[order]) > 4) + 1):
        if len(strip) >= 3:
            yield strip[np.argsort(words[strip, 3], kind="stable")].tolist()
