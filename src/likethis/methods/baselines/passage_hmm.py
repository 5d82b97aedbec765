"""One relevant passage a document, found by an HMM over words (after Jiang and Zhai, 2006).

This is our reading of that paper's abstract and of the 2011 paper's account: background, then a
passage that may hold background words, then background. The states are before, relevant, gap and
after; all but `relevant` speak the collection's language.

The passage on Viterbi's path ranks first. Within it and outside it, sentences rank by their words'
chance of lying in the passage, so that any budget can be filled.
"""

from dataclasses import dataclass, replace

import numpy as np

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods.graph import hmm
from likethis.methods.settings import setting
from likethis.methods.terms import (
    STOP_WORDS_MEANING,
    Lexicon,
    StopWords,
    distribution,
    lexicon_of,
)
from likethis.text.arrays import Floats, Ints

_IN_PASSAGE = np.array([0.0, 1, 1, 0])
_FIRST_CHAIN = hmm.Chain(
    np.array([0.999, 0.001, 0, 0]),
    np.array([[0.999, 0.001, 0, 0], [0, 0.6, 0.38, 0.02], [0, 0.4, 0.6, 0], [0, 0, 0, 1]]),
)


@dataclass(frozen=True)
class Settings:
    smoothing: float = setting(0.5, "The share of background in the relevant state.", 0.001, 1)
    iterations: int = setting(5, "Rounds of Baum-Welch.", 0, 1000)
    stop_words: StopWords = setting("keep", STOP_WORDS_MEANING)


@dataclass(frozen=True, eq=False)
class Ranker:
    lexicon: Lexicon
    emission: Floats  # (n_rows, 4)
    chain: hmm.Chain

    def score(self, shard: Shard) -> Floats:
        terms, observed = self.lexicon.terms(shard), self.observe(shard)
        on_path = _IN_PASSAGE[hmm.viterbi(self.chain, *observed)]
        chances = hmm.posteriors(self.chain, *observed, _IN_PASSAGE)
        return terms.sum_by_sentence(on_path + chances) / np.maximum(terms.lengths, 1)

    def observe(self, shard: Shard) -> tuple[Floats, Ints, Ints]:
        terms = self.lexicon.terms(shard)
        return self.emission[self.lexicon.rows(terms)], terms.sequence, terms.document_bounds


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    lexicon = lexicon_of([index.shard, examples.shard], index.language, settings.stop_words)
    background = distribution(lexicon.total(index.shard) + 0.5)
    liked = distribution(lexicon.total(examples.shard, examples.liked))
    relevant = (1 - settings.smoothing) * liked + settings.smoothing * background
    emission = np.column_stack([background, relevant, background, background])
    ranker = Ranker(lexicon, emission, _FIRST_CHAIN)
    training = index.shard if examples.loose.any() else examples.shard
    chain = hmm.baum_welch(_FIRST_CHAIN, *ranker.observe(training), settings.iterations, prior=1)
    return replace(ranker, chain=chain)
