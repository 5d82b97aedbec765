"""Find pasted text in documents: the same words, whatever the case, spacing and punctuation."""

import re
from collections.abc import Iterator

import numpy as np

from likethis.core.examples import Mark
from likethis.index.shard import Shard
from likethis.text.arrays import Ints, bounds_of
from likethis.text.tokens import normalise

_NOT_LETTERS = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_THOUSANDS = re.compile(r"[.,](?=\d{3}(?!\d))")


def letters_of(text: str) -> str:
    """What two spellings of one passage have in common."""
    plain = normalise(text)
    return plain if plain.isalnum() else _NOT_LETTERS.sub("", plain)


def locate(quote: str, shard: Shard) -> Iterator[Mark]:
    """Every place in the shard that has the quote's words, from a word's start to a word's end."""
    wanted = letters_of(quote)
    stream, bounds = shard.derived("letters", lambda: _letters(shard))
    document_starts = shard.derived("starts", lambda: shard.sentence_bounds[shard.document_bounds])
    at = stream.find(wanted) if wanted else -1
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
