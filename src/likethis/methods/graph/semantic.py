"""Rank sentences on a graph whose links come from HMM word weights.

Follows Liang and Liu (2011), Sections 4.2 and 4.3.

    paper        here          shape
    p(Q'|Q)      transition    (4, 4), in the order S, T1, T2, U
    p(w|Q)       emission      (n_terms + 1, 4)
    y            prior         (n_nodes,)
    sim(i, j)    strength[i] + strength[j]

Departures from the paper, besides those in `emissions`:
- Figure 4 is missing from our copy. We read it as a chain with self-loops, S - T1 - T2 - U.
- Viterbi's path seldom enters S after a few examples, which leaves most sentences tied at zero.
  So by default a word counts by its chance of being in S, and not as all or nothing.
- The paper labels whole documents. With single passages the rest of their documents is taken as
  unselected, and by default, or with loose text, the rest of the collection too.
- A node with no word in S has strength 0; R1 and R2 leave it undefined.
- The ranking is the iteration's limit, so it needs no stopping rule. η is not given there.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods.graph import hmm
from likethis.methods.graph.emissions import (
    Normalise,
    Outputs,
    Transitional,
    document_factors,
    emission_table,
)
from likethis.methods.graph.manifold import rank_on_summed_links
from likethis.methods.settings import Variant, setting, variant_setting
from likethis.methods.terms import STOP_WORDS_MEANING, Lexicon, StopWords, lexicon_of
from likethis.text.arrays import Floats, Ints, owners, reduce_groups

Links = Literal["R1", "R2", "R3", "R4"]
_S = 0
# Baum-Welch starts from rare, long passages, in which words of S come singly or in short runs.
FIRST_CHAIN = hmm.Chain(
    np.full(hmm.STATES, 1 / hmm.STATES),
    np.array(
        [
            [0.8, 0.2, 0, 0],
            [0.05, 0.947, 0.003, 0],
            [0, 0.001, 0.998, 0.001],
            [0, 0, 0.0001, 0.9999],
        ]
    ),
)


@dataclass(frozen=True)
class Settings:
    variant: Variant = variant_setting()
    outputs: Outputs = setting("O1", "Emissions of S and U; O2 adds counts in the document.")
    transitional: Transitional = setting("T1", "Emissions of the two transitional states.")
    links: Links = setting(
        "R4", "A node's strength: maximum, mean, density or self-information.", printed="R1"
    )
    nodes: Literal["sentence", "paragraph"] = setting(
        "sentence", "What the graph ranks.", printed="paragraph"
    )
    eta: float = setting(0.97, "The weight of the links against a node's own words.", 0, 0.999)
    decoding: Literal["posterior", "viterbi"] = setting(
        "posterior", "Count words by their chance of state S, or by the path.", printed="viterbi"
    )
    unselected: Literal["collection", "examples"] = setting(
        "collection",
        "All other sentences, or those of the examples' documents.",
        printed="examples",
    )
    normalise: Normalise = setting("text", "What emissions sum to 1 over.", printed="vocabulary")
    smoothing: float = setting(0.7, "The share of U in S.", 0.001, 1, printed=0.1)
    blur: float = setting(0.8, "The share of U in the transitional states.", 0, 1, printed=0.0)
    iterations: int = setting(5, "Rounds of Baum-Welch.", 0, 1000, printed=10)
    stop_words: StopWords = setting("keep", STOP_WORDS_MEANING)


@dataclass(frozen=True, eq=False)
class Ranker:
    settings: Settings
    lexicon: Lexicon
    emission: Floats
    chain: hmm.Chain

    def score(self, shard: Shard) -> Floats:
        emission, symbols, bounds = self.observe(shard)
        if self.settings.decoding == "viterbi":
            in_s: Floats = (hmm.viterbi(self.chain, emission, symbols, bounds) == _S) * 1.0
        else:
            in_s = hmm.posteriors(self.chain, emission, symbols, bounds, np.eye(hmm.STATES)[_S])
        by_paragraph = self.settings.nodes == "paragraph"
        nodes = shard.paragraph_bounds if by_paragraph else np.arange(shard.n_sentences + 1)
        node_words = self.lexicon.terms(shard).sentence_bounds[nodes]
        weights = emission[symbols, _S]
        ranks = rank_on_summed_links(
            strengths(in_s, weights, node_words, self.settings.links),
            reduce_groups(np.add, in_s * weights, node_words),
            np.searchsorted(nodes, shard.document_bounds),
            self.settings.eta,
        )
        return np.asarray(np.log(ranks + 1e-300)[owners(nodes)])

    def observe(self, shard: Shard) -> tuple[Floats, Ints, Ints]:
        """A table of emissions, each word's row in it, and the documents' bounds in the words."""
        terms, settings = self.lexicon.terms(shard), self.settings
        emission = self.emission[self.lexicon.rows(terms)]
        if settings.outputs == "O1" and settings.transitional != "T4":
            return emission, terms.sequence, terms.document_bounds
        cells = terms.cells
        factors = document_factors(
            cells, settings.outputs, settings.transitional, settings.normalise
        )
        return emission[cells.stem] * factors, cells.of_word, terms.document_bounds


def strengths(in_s: Floats, weights: Floats, bounds: Ints, links: Links) -> Floats:
    """Each node's half of R1 to R4. `in_s` says how far a word counts; `weights` is p(w|S)."""
    if links == "R1":
        return reduce_groups(np.maximum, in_s * weights, bounds)
    total = reduce_groups(np.add, in_s * (-np.log(weights) if links == "R4" else weights), bounds)
    size = reduce_groups(np.add, in_s, bounds) if links == "R2" else np.diff(bounds)
    return np.asarray(total / np.maximum(size, 1))


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    lexicon = lexicon_of([index.shard, examples.shard], index.language, settings.stop_words)
    liked = examples.liked
    others = lexicon.sentence_frequency(examples.shard, ~liked)
    training = examples.shard
    if settings.unselected == "collection" or examples.loose[examples.shard.document[liked]].all():
        training = index.shard
        others += lexicon.sentence_frequency(
            index.shard, ~np.isin(index.shard.document, examples.in_index)
        )
    emission = emission_table(
        lexicon.sentence_frequency(examples.shard, liked),
        others,
        int(liked.sum()),
        settings.transitional,
        settings.normalise,
        settings.smoothing,
        settings.blur,
    )
    ranker = Ranker(settings, lexicon, emission, FIRST_CHAIN)
    chain = hmm.baum_welch(FIRST_CHAIN, *ranker.observe(training), settings.iterations, prior=1)
    return replace(ranker, chain=chain)
