"""Put a page's lines in reading order: down each column, and across each row of a table."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from likethis.readers.pdf.lines import Line

_PROSE = 9  # A line of prose is at least this many times as wide as it is high.
_MOST_GUTTERS = 12  # Candidates that are tried.
_DEEPEST = 6
_PICTURE = 6  # Heights of a line.
_MOST_LABELS = 200
_LABEL = re.compile(r"[•●▪◦■–-]|\(?\w{1,3}[.)]")


def columns_of(lines: list[Line], depth: int = 0) -> Iterator[list[Line]]:
    """Stretches of lines that run straight down, in the order in which they are read."""
    gutter = _gutter(lines) if depth < _DEEPEST else None
    if gutter is None:
        if lines:
            yield _downwards(lines)
        return
    across = _across(lines, gutter)
    ordered = sorted(lines, key=lambda line: line.top + line.bottom)
    plain: list[Line] = []
    for is_across, group in _bands(ordered, across, gutter):
        band = sorted(group, key=lambda line: line.parts[0])
        left = [line for line in band if line.left < gutter]
        right = [line for line in band if line.left >= gutter]
        if is_across or not (any(map(_is_prose, left)) and right):
            plain += band
            continue
        if plain:
            yield _downwards(plain)
            plain = []
        yield from columns_of(left, depth + 1)
        yield from columns_of(right, depth + 1)
    if plain:
        yield _downwards(plain)


def _bands(
    ordered: list[Line], across: set[int], gutter: float
) -> Iterator[tuple[bool, list[Line]]]:
    """Columns are cut by lines that span them, and by the blank that a wide picture leaves."""
    for is_across, group in groupby(ordered, key=lambda line: id(line) in across):
        lines, done = list(group), 0
        for number, (above, below) in enumerate(pairwise(lines), 1):
            if below.top - above.bottom > _PICTURE * (above.bottom - above.top):
                sides = {line.left < gutter for line in lines[number:] if _is_prose(line)}
                if len(sides) == 2:
                    yield is_across, lines[done:number]
                    done = number
        yield is_across, lines[done:]


def _is_prose(line: Line) -> bool:
    return line.right - line.left > _PROSE * (line.bottom - line.top)


def _gutter(lines: list[Line]) -> float | None:
    """A place with prose side by side, which the fewest lines cross."""
    prose = [n for n in lines if n.right - n.left > _PROSE * (n.bottom - n.top)]
    if len(prose) < 4 or max(n.left for n in prose) < min(n.right for n in prose):
        return None
    left, right, top, bottom = np.array([(n.left, n.right, n.top, n.bottom) for n in prose]).T
    edges = Counter((left[left > right.min()] // 4).tolist())
    best: tuple[int, float] | None = None
    for edge, _ in edges.most_common(_MOST_GUTTERS):
        place = 4 * edge - 2
        before, after = right <= place + 2, left >= place
        if not before.any():
            continue
        beside = after & (bottom > top[before].min()) & (top < bottom[before].max())
        if before.sum() >= 2 and beside.any() and before.sum() + beside.sum() >= 4:
            # A list's numbers may hang to the left of its prose.
            middle = (2 * right[before].max() + left[after].min()) / 3
            candidate = (int((~before & ~after).sum()), float(middle))
            best = min(best or candidate, candidate)
    return best[1] if best else None


def _across(lines: list[Line], gutter: float) -> set[int]:
    """The lines that span the gutter, alone or as the cells of one row."""
    rows = [list(row) for _, row in groupby(lines, key=lambda line: line.row)]
    across: set[int] = set()
    straddling = []
    for row in rows:
        if row[0].left >= gutter or row[-1].right <= gutter:
            continue
        if any(line.left < gutter - line.size and line.right > gutter + line.size for line in row):
            across.update(map(id, row))
        elif row[0].left < gutter <= row[-1].left:
            straddling.append(row)
    # Some programs write both columns row by row; then a shared row says nothing.
    starts = [next(line for line in row if line.left >= gutter) for row in straddling]
    flush = sum(
        below.row == above.row + 1 and abs(below.left - above.left) < 2 and _is_prose(below)
        for above, below in pairwise(starts)
    )
    if flush < max(2, sum(_is_prose(line) and line.left >= gutter for line in lines) / 5):
        across.update(id(line) for row in straddling for line in row)
    return across


def _downwards(lines: list[Line]) -> list[Line]:
    """Lines that the file has one below the other stay together, as in a table's cell."""
    runs: list[list[Line]] = []
    for line in _with_labels(_joined(sorted(lines, key=lambda line: line.parts[0]))):
        last = runs[-1][-1] if runs else None
        if (
            last
            and 0 < line.bottom - last.bottom < 1.7 * (last.bottom - last.top)
            and line.left < last.right
            and line.right > last.left
        ):
            runs[-1].append(line)
        else:
            runs.append([line])
    # Unless they are all short: then they are the cells of a column.
    runs = [own for run in runs for own in ([[n] for n in run] if _is_cells(run) else [run])]
    runs.sort(key=lambda run: run[0].middle)
    levels: list[list[list[Line]]] = []
    for run in runs:
        if levels and _level(levels[-1][0][0], run[0]):
            levels[-1].append(run)
        else:
            levels.append([run])
    ordered = (run for level in levels for run in sorted(level, key=lambda run: run[0].left))
    return _joined([line for run in ordered for line in run])


def _is_cells(run: list[Line]) -> bool:
    return len(run) > 3 and all(len(line.text) < 15 for line in run)


def _with_labels(lines: list[Line]) -> list[Line]:
    """Join bullets and numbers to their lines, where the file has them elsewhere."""
    labels = [line for line in lines if len(line.text) < 6 and _LABEL.fullmatch(line.text)]
    if not labels or len(labels) > _MOST_LABELS:
        return lines
    before: dict[int, Line] = {}
    others = [line for line in lines if len(line.text) >= 6]
    for label in labels:
        near = (line for line in others if 0 < line.left - label.right < 4 * label.size)
        if line := next((line for line in near if _level(label, line)), None):
            before.setdefault(id(line), label)
    moved = set(map(id, before.values()))
    pairs = ((before.get(id(line)), line) for line in lines if id(line) not in moved)
    return _joined([line for pair in pairs for line in pair if line])


def _level(one: Line, other: Line) -> bool:
    apart = abs(one.top + one.bottom - other.top - other.bottom)
    return apart < min(one.bottom - one.top, other.bottom - other.top)


def _joined(lines: list[Line]) -> list[Line]:
    """Neighbours in one row become one line."""
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else None
        if not last or not (last.row == line.row or (line.left > last.left and _level(last, line))):
            joined.append(line)
            continue
        last.gaps += (line.left - last.right, *line.gaps)
        if len(line.text) > len(last.text):
            last.top, last.bottom = line.top, line.bottom
            last.points, last.bold = line.points, line.bold
        last.text += " " + line.text
        last.parts += line.parts
        last.left, last.right = min(last.left, line.left), max(last.right, line.right)
    return joined
