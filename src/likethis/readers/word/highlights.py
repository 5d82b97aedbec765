"""The passages that a Word file's coloured runs cover."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from likethis.readers.word.names import attribute

if TYPE_CHECKING:
    from likethis.readers.word.document import Piece, WordText

_LONGEST_GAP = 20  # Characters of space and automatic numbers that one highlight may cross.


def highlights_of(word: "WordText") -> list[tuple[int, int, str]]:
    """Start, end and aspect: the colour's name, or the aspect in a comment by likethis."""
    found: list[tuple[int, int, str]] = []
    named: set[int] = set()
    for comment in word.children("comments", "comment"):
        aspect = "".join(t.text or "" for t in comment.iter("{*}t")).strip()
        ends = word.comments.get(attribute(comment, "id"), [])
        if aspect and len(ends) == 2 and attribute(comment, "author") == "likethis":
            inside = word.pieces_in(*ends)
            named.update(piece.start for piece in inside)
            found += [
                (word.numbers.get(start, start), end, aspect)
                for start, end, _ in _coloured(inside, word.text, by_colour=False)
            ]
    others = [piece for piece in word.pieces if piece.start not in named]
    return sorted([*found, *_coloured(others, word.text, by_colour=True)])


def _coloured(pieces: "list[Piece]", text: str, by_colour: bool) -> Iterator[tuple[int, int, str]]:
    inked = [piece for piece in pieces if text[piece.start : piece.end].strip()]
    for colour, group in groupby(inked, lambda p: p.colour if by_colour else p.colour and "any"):
        if not colour:
            continue
        first, *rest = group
        ranges = [[first.start, first.end]]
        for piece in rest:
            if by_colour and _keeps_apart(text[ranges[-1][1] - 1 : piece.start]):
                ranges.append([piece.start, piece.end])
            ranges[-1][1] = piece.end
        for start, end in ranges:
            covered = text[start:end]
            if any(map(str.isalnum, covered)):
                yield end - len(covered.lstrip()), start + len(covered.rstrip()), colour


def _keeps_apart(gap: str) -> bool:
    """A finished paragraph ends a highlight; a lead-in runs on into its list.

    `gap` opens with the last character before it.
    """
    return len(gap) > _LONGEST_GAP or ("\n\n" in gap and gap[0] not in ":;,")
