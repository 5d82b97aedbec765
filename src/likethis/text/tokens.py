"""Cut text into tokens, without a Python object for each.

A token is a run of letters and digits, one punctuation mark, or one character of a script that is
written without spaces.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from likethis.text.arrays import Bools, Ints, factorize

_UNSEEN, _SPACE, _NEWLINE, _LETTER, _PUNCTUATION, _UNSPACED = range(6)
_KINDS = np.zeros(0x110000, np.uint8)  # Filled as characters are met.
_UNSPACED_SCRIPTS = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0003ffff]"
)
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200c\u200d\u2060\ufe0e\ufe0f"))
_PLAIN = _INVISIBLE | str.maketrans("‘’‚“”„«»‐‑‒–—−", '\'\'\'"""""------')
_BASE = 0x9E3779B97F4A7C15
_TABLE_BITS = 18
_HASH_BLOCK = 1 << 17  # Characters hashed at a time: the work stays in the processor's cache.


@dataclass(frozen=True, slots=True)
class Tokens:
    """Token i is `forms[form[i]]`, which is `text[start[i]:end[i]]`."""

    forms: list[str]
    form: Ints
    start: Ints
    end: Ints
    spaced: Bools  # White space, or the start of the text, comes before it.
    unspaced_script: Bools
    newlines: Ints  # Line breaks between it and the token before.


def normalise(form: str) -> str:
    """The spelling that features use: one case, no ligatures, plain quotes and dashes."""
    if form.isascii():
        return form.lower()
    return (
        unicodedata.normalize("NFKC", form)
        .casefold()
        .translate(_PLAIN)
        .encode("utf-8", "replace")
        .decode()
    )


def tokenise(text: str) -> Tokens:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    kinds = _kinds(codes)
    visible, letter = kinds >= _LETTER, kinds == _LETTER
    apart = ~(letter[1:] & letter[:-1])
    start = np.flatnonzero(visible & np.r_[True, apart])
    end = np.flatnonzero(visible & np.r_[apart, True]) + 1

    places, form = _distinct(_hashes(codes, start, end))
    forms = [text[a:b] for a, b in zip(start[places].tolist(), end[places].tolist(), strict=True)]

    breaks = np.flatnonzero(kinds == _NEWLINE)
    half_of_crlf = (codes[breaks] == 13) & (codes.take(breaks + 1, mode="clip") == 10)
    newlines = np.bincount(np.searchsorted(start, breaks[~half_of_crlf]), minlength=len(start) + 1)
    spaced = start > np.r_[-1, end][:-1]
    return Tokens(forms, form, start, end, spaced, kinds[start] == _UNSPACED, newlines[:-1])


def _kinds(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    kinds = _KINDS.take(codes)
    if not kinds.all():
        for code in np.flatnonzero(np.bincount(codes[kinds == _UNSEEN])).tolist():
            _KINDS[code] = _kind(chr(code))
        kinds = _KINDS.take(codes)
    return kinds


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character in "\n\r\v\f\x85\u2028\u2029":
        return _NEWLINE
    if character.isspace() or category == "Cc" or character in "\ufeff\u200b":
        return _SPACE
    if category[0] in "LNM" and _UNSPACED_SCRIPTS.match(character):
        return _UNSPACED
    return _LETTER if category[0] in "LNM" or ord(character) in _INVISIBLE else _PUNCTUATION


def _hashes(codes: NDArray[np.uint32], start: Ints, end: Ints) -> NDArray[np.uint64]:
    """A polynomial hash of each token, modulo 2**64, as the difference of two running sums."""
    powers, inverses = _powers()
    end = np.minimum(end, start + _HASH_BLOCK // 2)  # Nothing longer is a word.
    hashes = np.empty(len(start), np.uint64)
    sums = np.zeros(len(powers) + 1, np.uint64)
    edges = np.searchsorted(start, np.arange(0, len(codes) + _HASH_BLOCK, _HASH_BLOCK))
    for first, last in pairwise(edges):
        if first < last:
            origin = start[first]
            block = codes[origin : end[last - 1]]
            np.cumsum(block * powers[: len(block)], out=sums[1 : len(block) + 1])
            left, right = start[first:last] - origin, end[first:last] - origin
            hashes[first:last] = (sums.take(right) - sums.take(left)) * inverses.take(left)
    return hashes


def _distinct(hashes: NDArray[np.uint64]) -> tuple[Ints, Ints]:
    """One place of each distinct hash, and each hash's number. Only collisions are sorted."""
    bits = min(len(hashes).bit_length() + 1, _TABLE_BITS)
    slots = (hashes * np.uint64(_BASE) >> np.uint64(64 - bits)).view(np.int64)
    table = np.full(1 << bits, -1, np.int32)
    table[slots] = np.arange(len(hashes), dtype=np.int32)
    filled = np.flatnonzero(table >= 0)
    places = table[filled]
    table[filled] = np.arange(len(filled))
    numbers = table.take(slots)
    collided = np.flatnonzero(hashes[places].take(numbers) != hashes)
    their_places, their_numbers = factorize(hashes[collided])
    numbers[collided] = their_numbers + len(places)
    return np.r_[places, collided[their_places]], numbers


@cache
def _powers() -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    size = 2 * _HASH_BLOCK
    return (
        np.cumprod(np.full(size, _BASE, np.uint64), dtype=np.uint64),
        np.cumprod(np.full(size, pow(_BASE, -1, 1 << 64), np.uint64), dtype=np.uint64),
    )
