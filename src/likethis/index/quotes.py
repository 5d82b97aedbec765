"""Find pasted text in documents: the same words, whatever the case, spacing and punctuation."""

import codecs
import re
import string
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from likethis.core.examples import Mark
from likethis.index.building import searched_text, take
from likethis.index.shard import Shard
from likethis.text.arrays import Ints, bounds_of
from likethis.text.tokens import normalise

_NOT_LETTERS = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_THOUSANDS = re.compile(r"[.,](?=\d{3}(?!\d))")
_LOWER_CASE = bytes(range(256)).lower()
_NOT_IN_SKETCH = bytes(set(range(256)) - set((string.ascii_letters + string.digits).encode()))
_SMALL_SHARE = 0.2
_SKETCH_ERRORS = "likethis-sketch"


def letters_of(text: str) -> str:
    """What two spellings of one passage have in common."""
    plain = normalise(text)
    return plain if plain.isalnum() else _NOT_LETTERS.sub("", plain)


def sketch_of(text: str) -> bytes:
    """The letters and digits in ASCII, made quickly. A document's holds those of all its quotes."""
    return text.encode("ascii", _SKETCH_ERRORS).translate(_LOWER_CASE, _NOT_IN_SKETCH)


@lru_cache(maxsize=1 << 16)
def _in_ascii(character: str) -> bytes:
    plain = unicodedata.normalize("NFKD", normalise(character))
    # Letters of other scripts become a number each, so that their sketches tell texts apart too.
    return b"".join(
        letter.encode() if letter.isascii() else b"%x" % ord(letter)
        for letter in plain
        if letter.isalnum()
    )


def _sketch_of_run(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return b"".join(map(_in_ascii, error.object[error.start : error.end])), error.end


codecs.register_error(_SKETCH_ERRORS, _sketch_of_run)


def locate(quote: str, shard: Shard) -> Iterator[Mark]:
    """Every place in the shard that has the quote's words, from a word's start to a word's end."""
    sketches, bounds = shard.derived("sketches", lambda: _sketches(shard))
    wanted = sketch_of(quote)
    likely = [n for n, own in enumerate(pairwise(bounds)) if sketches.find(wanted, *own) >= 0]
    if likely and letters_of(quote):
        # A large share is searched in the shard itself, whose letters serve all quotes.
        is_small = shard.document_words[likely].sum() < _SMALL_SHARE * shard.document_words.sum()
        yield from _locate_exactly(quote, take(shard, np.array(likely)) if is_small else shard)


def _sketches(shard: Shard) -> tuple[bytes, list[int]]:
    sketches = [sketch_of(searched_text(document)) for document in shard.documents]
    return b"".join(sketches), bounds_of(list(map(len, sketches))).tolist()


def _locate_exactly(quote: str, shard: Shard) -> Iterator[Mark]:
    wanted = letters_of(quote)
    stream, bounds = shard.derived("letters", lambda: _letters(shard))
    document_starts = shard.sentence_bounds[shard.document_bounds]
    at = stream.find(wanted)
    while at >= 0:
        first = np.searchsorted(bounds, at, side="right") - 1
        after = np.searchsorted(bounds, at + len(wanted))
        number = int(np.searchsorted(document_starts, first, side="right")) - 1
        whole_words = bounds[first] == at and bounds[after] == at + len(wanted)
        if whole_words and after <= document_starts[number + 1]:
            document = shard.documents[number]
            start, end = int(shard.token_start[first]), int(shard.token_end[after - 1])
            if _decimals(document.text, start, end) == _decimals(quote, 0, len(quote)):
                yield Mark(document, *_with_punctuation(document.text, start, end, quote.strip()))
        at = stream.find(wanted, at + 1)


def _letters(shard: Shard) -> tuple[str, Ints]:
    """The shard's letters as one string, and each token's bounds in it."""
    spellings = list(map(letters_of, shard.vocabulary))
    sizes = np.fromiter(map(len, spellings), np.int32, len(spellings))
    stream = "".join(np.array(spellings, object).take(shard.tokens).tolist())
    return stream, bounds_of(sizes.take(shard.tokens))


def _decimals(text: str, start: int, end: int) -> list[str]:
    """The numbers with a point that touch the range: 1.5 is not 15, nor is it 5."""
    numbers = (
        _THOUSANDS.sub("", number.group()).replace(",", ".")
        for number in _NUMBER.finditer(text, max(start - 20, 0), end + 20)
        if number.end() > start and number.start() < end
    )
    return [number for number in numbers if "." in number]


def _with_punctuation(text: str, start: int, end: int, quote: str) -> tuple[int, int]:
    """Take in as many marks at either end as the quote has there."""

    def marks(characters: str) -> int:
        plain = (i for i, mark in enumerate(characters) if mark.isalnum() or mark.isspace())
        return next(plain, len(characters))

    before = text[max(start - marks(quote), 0) : start]
    return start - marks(before[::-1]), end + marks(text[end : end + marks(quote[::-1])])
