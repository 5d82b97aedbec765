"""Sentences in a random order: the floor of every measure. It ignores the examples."""

from dataclasses import dataclass

import numpy as np

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods.settings import seed_setting
from likethis.text.arrays import Floats


@dataclass(frozen=True)
class Settings:
    seed: int = seed_setting()


@dataclass(frozen=True)
class Ranker:
    seed: int

    def score(self, shard: Shard) -> Floats:
        scores = [
            np.random.default_rng([self.seed, int(document.digest(), 16)]).random(size)
            for document, size in zip(shard.documents, np.diff(shard.document_bounds), strict=True)
        ]
        return np.concatenate([np.empty(0), *scores])


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    return Ranker(settings.seed)
