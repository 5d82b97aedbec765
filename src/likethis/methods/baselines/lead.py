"""A document's first words: BL-s in both papers. It ignores the examples."""

from dataclasses import dataclass

import numpy as np

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.text.arrays import Floats


@dataclass(frozen=True)
class Settings:
    pass


@dataclass(frozen=True)
class Ranker:
    def score(self, shard: Shard) -> Floats:
        return -np.log1p(shard.words_before)


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    return Ranker()
