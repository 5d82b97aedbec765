"""The default method."""

import zlib
from dataclasses import dataclass

import numpy as np

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.text.arrays import Floats, Ints, reduce_groups

_BUCKETS = 1 << 18


@dataclass(frozen=True)
class Settings:
    pass


@dataclass(frozen=True, eq=False)
class Ranker:
    language: str
    weights: Floats
    mean: float
    spread: float

    def score(self, shard: Shard) -> Floats:
        sums = reduce_groups(
            np.add, self.weights[_terms(shard, self.language)], shard.sentence_bounds
        )
        return np.asarray(
            (sums / np.sqrt(np.diff(shard.sentence_bounds)) - self.mean) / self.spread * 1.3 - 4
        )


def _terms(shard: Shard, language: str) -> Ints:
    stems = [
        zlib.crc32(stem.encode("utf-8", "replace")) % _BUCKETS for stem in shard.stems(language)
    ]
    return np.array(stems, np.int64)[shard.tokens]


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    everywhere = np.bincount(_terms(index.shard, index.language), minlength=_BUCKETS) + 1
    places, _ = examples.shard.tokens_of(np.flatnonzero(examples.liked))
    liked = np.bincount(_terms(examples.shard, index.language)[places], minlength=_BUCKETS)
    weights = np.log1p(liked) * np.log1p(len(index.shard.tokens) / everywhere / 100) ** 2
    raw = (Ranker(index.language, weights, 0.0, 1.3).score(index.shard)) + 4
    return Ranker(index.language, weights, float(raw.mean()), float(raw.std()) + 1e-9)
