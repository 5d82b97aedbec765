"""Sentences as sets of terms: stems, and pairs of adjacent stems.

Stop words and punctuation stay, because they carry a sentence's role. A stem is a word's first
letters, which needs no language and ranks as well as a stemmer does.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray
from scipy.sparse import csr_array

from likethis.core.threads import in_order
from likethis.index.shard import Shard
from likethis.text.arrays import Floats, Ints, bounds_of

_STEM_LETTERS = 6
_PAIR_BITS = 22
_RARITY_POWER = 1.45
_PAIR_WEIGHT = 0.8
_LENGTH_POWER = 0.7  # Below 1, so that a long sentence is not diluted in full.
_TOKENS_PER_PAIR_SEEN = 1_000_000  # A pair must be seen once more for each so many tokens.
_FEW_TOKENS = 30_000  # Below this, every pair is kept.


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The terms of a collection, by hash. They are numbered: stems, any other stem, then pairs."""

    stems: NDArray[np.uint64]  # Sorted.
    pairs: Ints
    rarity: Floats  # (n_terms,)

    @cached_property
    def fingerprint(self) -> str:
        arrays = self.stems, self.pairs, self.rarity
        return xxhash.xxh3_128_hexdigest(b"".join(array.tobytes() for array in arrays))

    @cached_property
    def pair_numbers(self) -> NDArray[np.uint32]:
        """By a pair's hash: its place in `pairs` plus one, or 0."""
        numbers = np.zeros(1 << _PAIR_BITS, np.uint32)
        numbers[self.pairs] = np.arange(1, len(self.pairs) + 1)
        return numbers

    @property
    def first_pair(self) -> int:
        return len(self.stems) + 1


@dataclass(frozen=True, eq=False)
class Terms:
    """Sentences of one shard. The columns are its own vocabulary, then the lexicon's pairs."""

    has: "csr_array[np.float32]"  # (n_sentences, n_columns) of ones
    scale: Floats  # (n_sentences,) Makes up for length.
    stem: Ints  # (n_words,) Each word's term.

    def rows(self, sentences: Ints) -> "Terms":
        return Terms(self.has[sentences], self.scale[sentences], self.stem)

    def sums(self, weights: Floats) -> Floats:
        """(n_sums, n_sentences) from (n_columns, n_sums). One at a time is twice as fast."""
        return np.stack(list(in_order(self.has.dot, np.ascontiguousarray(weights.T))))

    def by_column(self, by_term: NDArray[Any]) -> NDArray[Any]:
        n_pairs = self.has.shape[1] - len(self.stem)
        return np.concatenate([by_term[self.stem], by_term[len(by_term) - n_pairs :]])


def lexicon_of(shard: Shard) -> Lexicon:
    def build() -> Lexicon:
        stems, stem_of_word = np.unique(_stem_hashes(shard), return_inverse=True)
        stem_counts = np.bincount(stem_of_word, word_counts(shard), len(stems))
        pair_counts = np.bincount(_pair_hashes(shard), minlength=1 << _PAIR_BITS)
        size = len(shard.tokens)
        least = 1 if size < _FEW_TOKENS else max(2, size // _TOKENS_PER_PAIR_SEEN)
        pairs = np.flatnonzero(pair_counts >= least)
        counts = np.r_[stem_counts, 0, pair_counts[pairs]]
        rarity = (1 + np.log1p(shard.n_sentences / (1 + counts))) ** _RARITY_POWER
        rarity[len(stems) + 1 :] *= _PAIR_WEIGHT
        return Lexicon(stems, pairs.astype(np.int32), rarity.astype(np.float32))

    return shard.derived("lexicon", build)


def terms_of(shard: Shard, lexicon: Lexicon) -> Terms:
    def build() -> Terms:
        hashes = _stem_hashes(shard)
        stem = np.searchsorted(lexicon.stems, hashes)
        stem[lexicon.stems.take(stem, mode="clip") != hashes] = len(lexicon.stems)
        has = _distinct_columns(shard, lexicon)
        unscaled = Terms(has, np.ones(0, np.float32), stem)
        length = has @ unscaled.by_column(lexicon.rarity**2)
        return Terms(has, length ** np.float32(-_LENGTH_POWER / 2), stem)

    return shard.derived(("terms", lexicon.fingerprint), build)


def word_counts(shard: Shard) -> Ints:
    size = len(shard.vocabulary)
    return shard.derived("word counts", lambda: np.bincount(shard.tokens, minlength=size))


def pair_of_each_token(shard: Shard, lexicon: Lexicon) -> NDArray[np.uint32]:
    """As `Lexicon.pair_numbers`, for the pair that ends at each token."""
    return lexicon.pair_numbers.take(_pair_hashes(shard))


def _stem_hashes(shard: Shard) -> NDArray[np.uint64]:
    def build() -> NDArray[np.uint64]:
        stems = (b"0" if w.isdigit() else w[:_STEM_LETTERS].encode() for w in shard.vocabulary)
        return np.fromiter(map(xxhash.xxh3_64_intdigest, stems), np.uint64, len(shard.vocabulary))

    return shard.derived("stem hashes", build)


def _pair_hashes(shard: Shard) -> NDArray[np.uint32]:
    """A sentence's first token pairs with the start of the sentence."""
    own = _stem_hashes(shard).astype(np.uint32).take(shard.tokens)
    before = np.roll(own, 1)
    before[shard.sentence_bounds[:-1]] = 1
    before *= np.uint32(0x9E3779B1)
    before += own
    before >>= np.uint32(32 - _PAIR_BITS)
    return before


def _distinct_columns(shard: Shard, lexicon: Lexicon) -> Any:
    """Sorting keys of (sentence, column), a few sentences at a time, finds the repeats."""
    n_words = len(shard.vocabulary)
    n_columns = n_words + len(lexicon.pairs)
    bits = max(n_columns.bit_length(), 21)
    pairs = pair_of_each_token(shard, lexicon)
    columns, sizes = [np.zeros(0, np.uint32)], [np.zeros(0, np.int64)]
    for first in range(0, shard.n_sentences, 1 << (32 - bits)):
        bounds = shard.sentence_bounds[first : first + (1 << (32 - bits)) + 1]
        rows = np.arange(len(bounds) - 1, dtype=np.uint32) << np.uint32(bits)
        row = np.repeat(rows, np.diff(bounds))
        word, pair = shard.tokens[bounds[0] : bounds[-1]], pairs[bounds[0] : bounds[-1]]
        known = np.flatnonzero(pair)
        keys = np.r_[row | word.astype(np.uint32), row[known] | (pair[known] + (n_words - 1))]
        keys.sort()
        keys = keys[np.r_[True, keys[1:] != keys[:-1]]]
        sizes.append(np.diff(np.searchsorted(keys, rows), append=len(keys)))
        columns.append(keys & np.uint32((1 << bits) - 1))
    indices = np.concatenate(columns).view(np.int32)
    parts = (
        np.ones(len(indices), np.float32),
        indices,
        bounds_of(np.concatenate(sizes)).astype("i4"),
    )
    return csr_array(parts, shape=(shard.n_sentences, n_columns))
