"""Find a highlight again after its document has changed."""

from functools import cached_property
from os.path import commonprefix

from likethis.core.documents import Document
from likethis.index.building import shard_of
from likethis.index.quotes import letters_of, locate
from likethis.index.shard import Shard

_CONTEXT = 400  # Characters on each side that tell copies of a passage apart.
_DISTINCTIVE = 20  # Letters. A shorter passage needs its surroundings to make up the number.
_MOST_COPIES = 2000
Range = tuple[int, int]


class Version:
    """One text of a document."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def shard(self) -> Shard:
        return shard_of([Document("", self.text)])

    @cached_property
    def letters(self) -> str:
        return letters_of(self.text)

    def copies(self, quote: str) -> list[Range]:
        return [(mark.start, mark.end) for mark in locate(quote, self.shard)]

    def around(self, place: Range) -> tuple[str, str]:
        """The letters on each side, nearest first. A text's ends count as much as a full match."""
        before = letters_of(self.text[max(place[0] - _CONTEXT, 0) : place[0]])[::-1]
        after = letters_of(self.text[place[1] : place[1] + _CONTEXT])
        return before + " " * _DISTINCTIVE, after + " " * _DISTINCTIVE

    def whole_words(self, start: int, end: int) -> Range:
        tokens = (self.shard.token_end > start) & (self.shard.token_start < end)
        return int(self.shard.token_start[tokens][0]), int(self.shard.token_end[tokens][-1])


def find_again(start: int, end: int, old: Version, new: Version) -> Range | None:
    """The same words in the same surroundings, or None where there is any doubt."""
    if old.text == new.text:
        return start, end
    first, last = old.whole_words(start, end)
    quote = old.text[first:last]
    candidates = new.copies(quote)
    rivals = [(a, b) for a, b in old.copies(quote) if b <= first or a >= last]
    if not 0 < len(candidates) <= _MOST_COPIES:
        return None
    own = old.around((first, last))
    ranked = sorted((_agreement(own, new.around(place)), place) for place in candidates)
    fit, best = ranked.pop()
    # If another copy of the old text fits as well, the highlighted one may have been deleted.
    others = [_agreement(old.around(place), new.around(best)) for place in rivals]
    others += [other for other, _ in ranked]
    if max(others, default=-1) >= fit or fit + len(letters_of(quote)) < _DISTINCTIVE:
        return None
    if new.text[best[0] : best[1]] == quote:
        return best[0] + start - first, best[0] + end - first
    return best


def _agreement(one: tuple[str, str], other: tuple[str, str]) -> int:
    return sum(len(commonprefix(sides)) for sides in zip(one, other, strict=True))  # noqa: RUF071
