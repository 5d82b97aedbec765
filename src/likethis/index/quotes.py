"""Find pasted text in documents: the same words, whatever the case, spacing and punctuation."""

import codecs
import re
import string
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile

import numpy as np

from likethis.core.documents import Document
from likethis.core.examples import Mark
from likethis.index.building import searched_text, take
from likethis.index.shard import Shard
from likethis.text.arrays import Ints, bounds_of
from likethis.text.tokens import normalise

_NOT_LETTERS = re.compile(r"[\W_]+")
_CURRENCIES = "$¢£¥\u20a0-\u20cf"
# A dash is a minus if it touches its number and joins it to no word (Chinese has no spaces).
_MINUS = rf"(?<![^\W\u3040-\u9fff])(?<![)\]%°-])-[{_CURRENCIES}]?\.?(?=\d)"
_NUMBER = re.compile(rf"(?:({_MINUS})|(-[\s{_CURRENCIES}.]{{0,4}}))?(\d+(?:\.\d+)*)")
_THOUSANDS = re.compile(r"(?<=\d)[.,'\s]+(?=\d{3}(?!\d))")
_INSIDE_NUMBER = re.compile(r"(?<=\d[.,])\d|(?<=\d)[.,]\d")
_AFTER_MINUS = re.compile(r"(?<=[ (\[=][-−–])\d|(?<=−)\d")  # Opening a line, a dash is a bullet.
_SIGN = re.compile(f"[<>≤≥{_CURRENCIES}]")
_OPTIONAL_MARK = re.compile("[\u0307\u0590-\u06ff]")  # The dot of İ; Hebrew and Arabic vowels.
_LOWER_CASE = bytes(range(256)).lower()
_NOT_IN_SKETCH = bytes(set(range(256)) - set((string.ascii_letters + string.digits).encode()))
_SMALL_SHARE = 0.2
_SKETCH_ERRORS = "likethis-sketch"


@dataclass(frozen=True, slots=True)
class Particulars:
    """What tells passages of the same letters apart: 1.5 is not 15, -5 is not 5, $5 is not €5."""

    numbers: tuple[str, ...]
    accents: str  # In Indic scripts and Thai, these are the vowels.
    signs: str
    negative: frozenset[int]  # Places in `numbers`.
    after_dash: frozenset[int] = field(compare=False)  # Those too where it may be a hyphen.

    def agree(self, other: "Particulars") -> bool:
        """Signs may be lost in copying, but none turns into another, and a minus stays."""
        return (
            (self.numbers, self.accents) == (other.numbers, other.accents)
            and (self.signs == other.signs or not (self.signs and other.signs))
            and self.negative <= other.after_dash
            and other.negative <= self.after_dash
        )


def letters_of(text: str) -> str:
    """What two spellings of one passage have in common."""
    plain = text.lower() if text.isascii() else _decomposed(text)
    return plain if plain.isalnum() else _NOT_LETTERS.sub("", plain)


@lru_cache(maxsize=1 << 10)
def particulars_of(text: str) -> Particulars:
    plain = _decomposed(text.replace("—", "--"))  # A long dash is no minus.
    numbers = _NUMBER.findall(_THOUSANDS.sub("", plain).replace(",", "."))
    accents = "" if plain.isascii() else _OPTIONAL_MARK.sub("", "".join(filter(_is_accent, plain)))
    return Particulars(
        tuple(digits for _, _, digits in numbers),
        accents,
        "".join(_SIGN.findall(plain)),
        frozenset(place for place, (minus, _, _) in enumerate(numbers) if minus),
        frozenset(place for place, (minus, dash, _) in enumerate(numbers) if minus or dash),
    )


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
    wanted = letters_of(quote)
    stream, token_bounds = shard.derived("letters", lambda: _letters(shard))
    bounds = token_bounds.data  # Far quicker than the array, an item at a time.
    document_starts = shard.sentence_bounds[shard.document_bounds].data
    at = stream.find(wanted)
    while at >= 0:
        first = bisect_right(bounds, at) - 1
        resume = bounds[first + 1]
        after = bisect_left(bounds, at + len(wanted), first) if bounds[first] == at else first
        if bounds[after] == at + len(wanted):  # They are whole tokens.
            number = bisect_right(document_starts, first) - 1
            start, end = int(shard.token_start[first]), int(shard.token_end[after - 1])
            is_in_one = after <= document_starts[number + 1]
            if is_in_one and (mark := _mark_of(quote, shard.documents[number], start, end)):
                yield mark
                resume = bounds[after]
        at = stream.find(wanted, resume)


def _mark_of(quote: str, document: Document, start: int, end: int) -> Mark | None:
    """The range has the quote's letters. It is a mark if it has its particulars too."""
    text, quote = document.text, quote.strip()
    if _INSIDE_NUMBER.match(text, start) or _INSIDE_NUMBER.match(text, end):
        return None
    mark = Mark(document, *_with_marks(text, start, end, _marks(quote), _marks(quote[::-1])))
    drops_minus = _AFTER_MINUS.match(text, mark.start)
    return (
        mark if particulars_of(quote).agree(particulars_of(mark.text)) and not drops_minus else None
    )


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
