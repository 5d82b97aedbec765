"""What is drawn on an original."""

from typing import NamedTuple

from likethis.core.documents import Document
from likethis.core.errors import Error
from likethis.exports.colours import Colour


class Highlight(NamedTuple):
    start: int
    end: int
    aspect: str
    colour: Colour


def check_unchanged(text: str, document: Document) -> None:
    """Offsets into one text must never be drawn on another."""
    if text != document.text:
        raise Error("It has changed since it was read.", hint="Run the search again.")
