"""Manifold ranking on cosine links, with a uniform y: BL-cosine similarity in the 2011 paper.

It finds a document's central sentences, and ignores the examples. W is the product of the
sentences' tf-idf vectors less its diagonal, so it is applied without being built.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods.baselines.tfidf import Weighting, weighting_of
from likethis.methods.settings import setting
from likethis.methods.terms import STOP_WORDS_MEANING, StopWords
from likethis.text.arrays import Floats, factorize, owners

_ERROR = 1e-4  # Each round shrinks the error by η, which fixes the number of rounds.
_ROUNDING = 1e-9  # A sum of cosines below this is what subtracting the diagonal left over.


@dataclass(frozen=True)
class Settings:
    eta: float = setting(0.3, "The weight of the links.", 0.01, 0.99)
    stop_words: StopWords = setting("keep", STOP_WORDS_MEANING)


@dataclass(frozen=True, eq=False)
class Ranker:
    weighting: Weighting
    eta: float

    def score(self, shard: Shard) -> Floats:
        vectors = self.weighting.vectors(shard)
        # A column for each pair of document and term keeps the documents' graphs apart.
        document = shard.document[owners(vectors.indptr)].astype(np.int64)
        places, column = factorize(document * vectors.shape[1] + vectors.indices)
        apart = csr_array((vectors.data, column, vectors.indptr), (shard.n_sentences, len(places)))
        diagonal = np.diff(vectors.indptr) > 0

        def linked(values: Floats) -> Floats:
            return np.asarray(apart @ (apart.T @ values) - diagonal * values)

        ranks: Floats = np.ones(shard.n_sentences)
        degree = linked(ranks)
        scale = (degree > _ROUNDING) / np.sqrt(np.maximum(degree, _ROUNDING))
        for _ in range(int(np.ceil(np.log(_ERROR) / np.log(self.eta)))):
            ranks = self.eta * scale * linked(scale * ranks) + 1 - self.eta
        return ranks


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    return Ranker(weighting_of(index, examples, settings.stop_words), settings.eta)
