"""Sentences as sums of word vectors, compared along the directions that a collection varies in.

A similarity to such a sum is itself a sum over word pieces. So a query becomes one weight a
piece, and no sentence vector is ever built but for a small sample.
"""

from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import xxhash
from scipy.sparse import csr_array

from likethis.index.encoder import Encoder, compiled_tokenizer
from likethis.index.shard import Shard
from likethis.methods.default.terms import Terms, word_counts
from likethis.text.arrays import Floats, bounds_of

_COMMON_SHARE = 1e-3  # A piece this frequent counts half (Arora, Liang and Ma, 2017).
_SHRINKAGE = 0.7


@dataclass(frozen=True, eq=False)
class Meaning:
    """What a collection does to the encoder's vectors."""

    emphasis: Floats  # (n_pieces,)
    mean: Floats  # (n_dimensions,) of sentences
    # (n_dimensions, n_dimensions) The shrunk covariance, inverted: common directions count less.
    metric: Floats


def pieces_of(shard: Shard, tokenizer: str) -> Any:
    """(n_words, n_pieces), sparse. A word of many pieces counts for little more than one."""

    def build() -> Any:
        compiled = compiled_tokenizer(tokenizer)
        encodings = compiled.encode_batch(list(shard.vocabulary), add_special_tokens=False)
        pieces = [encoding.ids for encoding in encodings]
        sizes = np.fromiter(map(len, pieces), np.int64, len(pieces))
        ids = np.fromiter(chain.from_iterable(pieces), np.int32, sizes.sum())
        shares = np.repeat(sizes, sizes).astype(np.float32) ** -0.5
        shape = len(pieces), compiled.get_vocab_size()
        return csr_array((shares, ids, bounds_of(sizes).astype(np.int32)), shape=shape)

    return shard.derived(("pieces", xxhash.xxh3_64_hexdigest(tokenizer.encode())), build)


def meaning_of(shard: Shard, sample: Terms, encoder: Encoder) -> Meaning:
    """`sample` holds sentences of `shard`."""

    def build() -> Meaning:
        pieces = pieces_of(shard, encoder.tokenizer_json)
        counts = pieces.T @ word_counts(shard).astype(np.float32)
        emphasis = _COMMON_SHARE / (_COMMON_SHARE + counts / (counts.sum() + 1 / _COMMON_SHARE))
        by_piece = sample.has[:, : len(sample.stem)] @ pieces
        by_piece.data *= emphasis[by_piece.indices]
        vectors = (by_piece @ encoder.piece_vectors) * sample.scale[:, None]
        mean = vectors.mean(axis=0)
        vectors -= mean
        covariance = vectors.T @ vectors / len(vectors)
        # Few sentences say little about many directions.
        shrinkage = _SHRINKAGE + 4 * len(mean) / len(vectors)
        floor = shrinkage * covariance.diagonal().mean() + 1e-9
        metric = np.linalg.inv(covariance + floor * np.eye(len(mean), dtype=np.float32))
        return Meaning(emphasis, mean, metric)

    return shard.derived(("meaning", encoder.fingerprint), build)
