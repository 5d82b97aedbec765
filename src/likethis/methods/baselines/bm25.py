"""Okapi BM25 in Lucene's form: sentences are the documents, and the examples are the query.

bm25s scores only what it has indexed, and a ranker must score new documents with the old
statistics. So the formula stands here, and the tests compare it with bm25s.
"""

from dataclasses import dataclass

import numpy as np

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods.settings import setting
from likethis.methods.terms import STOP_WORDS_MEANING, Lexicon, StopWords, lexicon_of
from likethis.text.arrays import Floats, owners, reduce_groups


@dataclass(frozen=True)
class Settings:
    k1: float = setting(3.0, "How slowly a repeated word saturates.", 0, 100)
    b: float = setting(1.0, "How much a sentence's length counts against it.", 0, 1)
    stop_words: StopWords = setting("keep", STOP_WORDS_MEANING)


@dataclass(frozen=True, eq=False)
class Ranker:
    settings: Settings
    lexicon: Lexicon
    weights: Floats  # (n_rows,) Its count in the examples times its idf.
    mean_length: float

    def score(self, shard: Shard) -> Floats:
        terms, k1, b = self.lexicon.terms(shard), self.settings.k1, self.settings.b
        counts = terms.by_sentence
        damping = k1 * (1 - b + b * terms.lengths / self.mean_length)
        saturated = counts.data / (counts.data + damping[owners(counts.indptr)])
        weights = self.weights[self.lexicon.rows(terms)]
        return reduce_groups(np.add, weights[counts.indices] * saturated, counts.indptr)


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    lexicon = lexicon_of([examples.shard], index.language, settings.stop_words)
    frequency = lexicon.sentence_frequency(index.shard)[:-1]
    idf = np.log1p((index.shard.n_sentences - frequency + 0.5) / (frequency + 0.5))
    query = lexicon.total(examples.shard, examples.liked)
    mean_length = float(lexicon.terms(index.shard).lengths.mean()) or 1.0
    return Ranker(settings, lexicon, query * np.r_[idf, 0], mean_length)
