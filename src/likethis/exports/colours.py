"""One colour an aspect and one a status, the same in every format."""

from typing import NamedTuple

from likethis.core.findings import Status


class Colour(NamedTuple):
    fill: str  # Pale enough to read black text on.
    ink: str  # Dark enough to read on white, and on the fill.
    word: str = ""  # The nearest of Word's fixed highlighter colours.


_ASPECTS = (
    Colour("#ffeb99", "#8a6100", "yellow"),
    Colour("#bfe6fa", "#0b6394", "cyan"),
    Colour("#c8efc4", "#24702c", "green"),
    Colour("#fad0e8", "#a02470", "magenta"),
    Colour("#dcd6f7", "#5743b5", "lightGray"),
    Colour("#ffd2bd", "#a8400f", "red"),
    Colour("#e3e3b0", "#626211", "darkYellow"),
    Colour("#b8ebe2", "#0c6a5e", "darkCyan"),
)
STATUS_COLOURS: dict[Status, Colour] = {
    "found": Colour("#dcf0e3", "#1d6b43"),
    "unsure": Colour("#fdecc8", "#8a5a00"),
    "absent": Colour("#eef0f3", "#5b6472"),
    "unreadable": Colour("#fbdedb", "#a82a1f"),
}
DARK, GREY, RULE = "#1f2a3c", "#667085", "#d9dde4"


def colour_of(aspect: int) -> Colour:
    """By the aspect's place in the model. After eight, the colours repeat."""
    return _ASPECTS[aspect % len(_ASPECTS)]
