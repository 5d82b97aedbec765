"""Find pasted text in documents: the same words, whatever the case, spacing and punctuation."""

import codecs
import re
import string
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from likethis.core.examples import Mark
from likethis.index.building import searched_text, take
from likethis.index.shard import Shard
from likethis.text.arrays import Ints, bounds_of
from likethis.text.tokens import normalise

_NOT_LETTERS = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_THOUSANDS = re.compile(r"(?<=\d)[.,'\s]+(?=\d{3}(?!\d))")
_INSIDE_NUMBER = re.compile(r"(?<=\d[.,])\d|(?<=\d)[.,]\d")
_SIGN = re.compile("[<>≤≥$¢£¥\u20a0-\u20cf]")
_OPTIONAL_MARK = re.compile("[\u0307\u0590-\u06ff]")  # The dot of İ; Hebrew and Arabic vowels.
_LOWER_CASE = bytes(range(256)).lower()
_NOT_IN_SKETCH = bytes(set(range(256)) - set((string.ascii_letters + string.digits).encode()))
_SMALL_SHARE = 0.2
_SKETCH_ERRORS = "likethis-sketch"


class Particulars(NamedTuple):
    """What tells passages of the same letters apart: 1.5 is not 15, nor is $5 €5."""

    numbers: tuple[str, ...]
    accents: str  # In Indic scripts and Thai, these are the vowels.
    signs: str

    def agree(self, other: "Particulars") -> bool:
        """Signs may be lost in copying, but none turns into another."""
        same_signs = self.signs == other.signs or not (self.signs and other.signs)
        return same_signs and (self.numbers, self.accents) == (other.numbers, other.accents)


def letters_of(text: str) -> str:
    """What two spellings of one passage have in common."""
    plain = _decomposed(text)
    return plain if plain.isalnum() else _NOT_LETTERS.sub("", plain)


@lru_cache(maxsize=1 << 10)
def particulars_of(text: str) -> Particulars:
    plain = _decomposed(text)
    numbers = _NUMBER.findall(_THOUSANDS.sub("", plain).replace(",", "."))
    accents = "" if plain.isascii() else _OPTIONAL_MARK.sub("", "".join(filter(_is_accent, plain)))
    return Particulars(tuple(numbers), accents, "".join(_SIGN.findall(plain)))


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFKD", normalise(text))


def _is_accent(character: str) -> bool:
    # Half-width kana have theirs as letters.
    return unicodedata.category(character)[0] == "M" or character in "\uff9e\uff9f"


def sketch_of(text: str) -> bytes:
    """The letters and digits in ASCII, made quickly. A document's holds those of all its quotes."""
    return text.encode("ascii", _SKETCH_ERRORS).translate(_LOWER_CASE, _NOT_IN_SKETCH)


@lru_cache(maxsize=1 << 16)
def _in_ascii(character: str) -> bytes:
    # Letters of other scripts become a number each, so that their sketches tell texts apart too.
    return b"".join(
        letter.encode() if letter.isascii() else b"%x" % ord(letter)
        for letter in letters_of(character)
    )


def _sketch_of_run(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return b"".join(map(_in_ascii, error.object[error.start : error.end])), error.end


codecs.register_error(_SKETCH_ERRORS, _sketch_of_run)


def locate(quote: str, shard: Shard) -> Iterator[Mark]:
    """Every place in the shard that has the quote's words, from a word's start to a word's end."""
    if likely := _likely_documents(sketch_of(quote), shard):
        # A large share is searched in the shard itself, whose letters serve all quotes.
        is_small = shard.document_words[likely].sum() < _SMALL_SHARE * shard.document_words.sum()
        yield from _locate_exactly(quote, take(shard, np.array(likely)) if is_small else shard)


def _likely_documents(wanted: bytes, shard: Shard) -> list[int]:
    sketches, bounds = shard.derived("sketches", lambda: _sketches(shard))
    likely: list[int] = []
    at = sketches.find(wanted) if wanted else -1
    while at >= 0:
        likely.append(bisect_right(bounds, at) - 1)
        at = sketches.find(wanted, bounds[likely[-1] + 1])
    return likely


def _sketches(shard: Shard) -> tuple[bytes, list[int]]:
    sketches = [sketch_of(searched_text(document)) for document in shard.documents]
    return b"".join(sketches), bounds_of(list(map(len, sketches))).tolist()


def _locate_exactly(quote: str, shard: Shard) -> Iterator[Mark]:
    """Places do not overlap, so the time is linear even in a text that repeats itself."""
    wanted, particulars = letters_of(quote), particulars_of(quote)
    stream, token_bounds = shard.derived("letters", lambda: _letters(shard))
    bounds = token_bounds.data  # Far quicker than the array, an item at a time.
    document_starts = shard.sentence_bounds[shard.document_bounds].data
    opening, closing = _marks(quote.strip()), _marks(quote.strip()[::-1])
    at = stream.find(wanted)
    while at >= 0:
        first = bisect_right(bounds, at) - 1
        resume = bounds[first + 1]
        after = bisect_left(bounds, at + len(wanted), first) if bounds[first] == at else first
        if bounds[after] == at + len(wanted):
            number = bisect_right(document_starts, first) - 1
            if after <= document_starts[number + 1]:
                document = shard.documents[number]
                start, end = int(shard.token_start[first]), int(shard.token_end[after - 1])
                text = document.text
                if not (_INSIDE_NUMBER.match(text, start) or _INSIDE_NUMBER.match(text, end)):
                    mark = Mark(document, *_with_marks(text, start, end, opening, closing))
                    if particulars.agree(particulars_of(mark.text)):
                        yield mark
                        resume = bounds[after]
        at = stream.find(wanted, resume)


def _letters(shard: Shard) -> tuple[str, Ints]:
    """The shard's letters as one string, and each token's bounds in it."""
    spellings = list(map(letters_of, shard.vocabulary))
    sizes = np.fromiter(map(len, spellings), np.int32, len(spellings))
    stream = "".join(np.array(spellings, object).take(shard.tokens).tolist())
    return stream, bounds_of(sizes.take(shard.tokens))


def _marks(text: str) -> int:
    """How many marks it opens with, less the accents of the letter beside them."""
    marks = takewhile(lambda mark: not (mark.isalnum() or mark.isspace()), text)
    return sum(not _is_accent(mark) for mark in marks)


def _with_marks(text: str, start: int, end: int, opening: int, closing: int) -> tuple[int, int]:
    """Take in the last letter's accents, and as many marks at either end as the quote has."""
    while end < len(text) and _is_accent(text[end]):
        end += 1
    before = text[max(start - opening, 0) : start]
    end += _marks(text[end : end + closing])
    return start - _marks(before[::-1]), end + text.startswith("\ufe0f", end)
