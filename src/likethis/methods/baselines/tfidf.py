"""The cosine between a sentence's tf-idf vector and the examples': BL-TFIDF in the 2018 paper."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods.settings import setting
from likethis.methods.terms import STOP_WORDS_MEANING, Lexicon, StopWords, lexicon_of
from likethis.text.arrays import Floats, owners, reduce_groups


@dataclass(frozen=True)
class Settings:
    stop_words: StopWords = setting("drop", STOP_WORDS_MEANING)


@dataclass(frozen=True, eq=False)
class Weighting:
    """scikit-learn's tf-idf, with sublinear counts, in a form that a model file can hold."""

    lexicon: Lexicon
    idf: Floats  # (n_rows,)

    def vectors(self, shard: Shard) -> csr_array:
        """(n_sentences, n_stems) over the shard's own stems; rows have length 1 or 0."""
        terms = self.lexicon.terms(shard)
        counts = terms.by_sentence
        weights = (1 + np.log(counts.data)) * self.idf[self.lexicon.rows(terms)][counts.indices]
        norms = np.sqrt(reduce_groups(np.add, weights**2, counts.indptr))
        unit = weights / norms[owners(counts.indptr)]
        return csr_array((unit, counts.indices, counts.indptr), counts.shape)


@dataclass(frozen=True, eq=False)
class Ranker:
    weighting: Weighting
    direction: Floats  # (n_rows,)

    def score(self, shard: Shard) -> Floats:
        lexicon = self.weighting.lexicon
        direction = self.direction[lexicon.rows(lexicon.terms(shard))]
        return np.asarray(self.weighting.vectors(shard) @ direction)


def weighting_of(index: Index, examples: Examples, stop_words: StopWords) -> Weighting:
    lexicon = lexicon_of([index.shard, examples.shard], index.language, stop_words)
    frequency = lexicon.sentence_frequency(index.shard)
    return Weighting(lexicon, 1 + np.log((1 + index.shard.n_sentences) / (1 + frequency)))


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    weighting = weighting_of(index, examples, settings.stop_words)
    summed = examples.liked.astype(np.float64) @ weighting.vectors(examples.shard)
    direction = weighting.lexicon.table(weighting.lexicon.terms(examples.shard), summed)
    return Ranker(weighting, direction / (np.linalg.norm(direction) or 1))
