"""One colour an aspect and one a status, the same in every format."""

from collections.abc import Collection
from itertools import cycle
from typing import NamedTuple

from likethis.core.findings import Status


class Colour(NamedTuple):
    fill: str  # Pale enough to read black text on.
    ink: str  # Dark enough to read on white, and on the fill.
    word: str = ""  # The nearest of Word's fixed highlighter colours.


_ASPECTS = {
    "yellow": Colour("#ffeb99", "#8a6100", "yellow"),
    "blue": Colour("#bfe6fa", "#0b6394", "cyan"),
    "green": Colour("#c8efc4", "#24702c", "green"),
    "pink": Colour("#fad0e8", "#a02470", "magenta"),
    "purple": Colour("#dcd6f7", "#5743b5", "lightGray"),
    "orange": Colour("#ffd2bd", "#a8400f", "red"),
    "dark yellow": Colour("#e3e3b0", "#626211", "darkYellow"),
    "dark cyan": Colour("#b8ebe2", "#0c6a5e", "darkCyan"),
}
_NAMED = _ASPECTS | {
    "turquoise": _ASPECTS["blue"],
    "red": _ASPECTS["orange"],
    "dark green": _ASPECTS["dark cyan"]._replace(word="darkGreen"),
}
STATUS_COLOURS: dict[Status, Colour] = {
    "found": Colour("#dcf0e3", "#1d6b43"),
    "unsure": Colour("#fdecc8", "#8a5a00"),
    "absent": Colour("#eef0f3", "#5b6472"),
    "unreadable": Colour("#fbdedb", "#a82a1f"),
}
DARK, GREY, RULE = "#1f2a3c", "#667085", "#d9dde4"


def colours_of(aspects: Collection[str]) -> dict[str, Colour]:
    """An aspect that is named after a highlighter keeps that colour; the others take turns."""
    named = {aspect: _NAMED[aspect] for aspect in aspects if aspect in _NAMED}
    free = [colour for colour in _ASPECTS.values() if colour not in named.values()]
    turns = cycle(free or _ASPECTS.values())
    return {aspect: named.get(aspect) or next(turns) for aspect in aspects}
