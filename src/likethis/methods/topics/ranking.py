"""Score sentences with topic and context models (Section 3.4). `lda` and `plsa` share this.

Eqs. 15 and 16 choose a topic and sum P(w|z) over a sentence, which favours long sentences of
frequent words; that is `scoring=sum`. The other two choose the topic under which the examples are
likeliest. `ratio` then compares it with θ_U, and `posterior` takes the share of the sentence's
words that the topic explains, by Eq. 9.

The paper fits on whole documents, but an aspect is a part of each. So by default the paragraph
takes the document's place, in the model and in the gradients.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods.settings import Variant, seed_setting, setting, variant_setting
from likethis.methods.terms import (
    STOP_WORDS_MEANING,
    Cells,
    Lexicon,
    StopWords,
    distribution,
    lexicon_of,
)
from likethis.methods.topics import em
from likethis.methods.topics.gradients import Gradient, gradients
from likethis.text.arrays import Floats, Ints, owners, reduce_groups

Unit = Literal["paragraph", "document"]
Ranking = Literal["train", "main"]
Scoring = Literal["posterior", "ratio", "sum"]
RAREST = 1e-8  # θ_U of a word that the collection lacks.
_LONGEST_PARAGRAPH = 150  # Words. A longer one is cut, at a sentence.
_BACKGROUND = 0.9  # θ_U's share wherever a logarithm needs P(w|z) smoothed.
_EVEN = 0.2  # The share of P(z|d) that is spread evenly, so that no topic is ruled out.
# F_main needs a settled winner. For the posterior, stopping early smooths a short unit's mix.
_FOLDING_STEPS = {"main": 30, "train": 5}
_IDLE_WORDS = 8  # Added to a sentence's length, so that one lucky word does not rank it first.


@dataclass(frozen=True)
class TopicSettings:
    variant: Variant = variant_setting()
    topics: int = setting(8, "K, the number of topics.", 1, 200)
    unit: Unit = setting("paragraph", "What has its own mix of topics.", printed="document")
    ranking: Ranking = setting("train", "The examples' topic (F_train) or the document's (F_main).")
    scoring: Scoring = setting("posterior", "How a topic scores a sentence.", printed="sum")
    iterations: int = setting(20, "Rounds of EM.", 1, 1000, printed=50)
    stop_words: StopWords = setting("keep", STOP_WORDS_MEANING, printed="drop")
    seed: int = seed_setting()


class Units(NamedTuple):
    """A shard as a topic model sees it."""

    bounds: Ints  # (n_units + 1,) into the sentences
    cells: Cells
    counts: csr_array  # (n_units, n_rows) with one entry a cell: n(d, w), or n'(d, w)


@dataclass(frozen=True, eq=False)
class Model:
    """A topic model, or with a `gradient`, a context model."""

    topics: Floats  # (n_rows, n_topics)
    chosen: int  # The topic of F_train.
    weight: float  # β, or 1 - β
    gradient: Gradient | None


@dataclass(frozen=True, eq=False)
class Ranker:
    lexicon: Lexicon
    background: Floats  # (n_rows,) θ_U
    unit: Unit
    ranking: Ranking
    scoring: Scoring
    models: list[Model]

    def score(self, shard: Shard) -> Floats:
        terms = self.lexicon.terms(shard)
        total = np.zeros(shard.n_sentences)
        for model in self.models:
            units = units_of(shard, self.lexicon, self.unit, model.gradient)
            merit = self._merit(shard, model, units)
            total += model.weight * terms.sum_by_sentence(merit[units.cells.of_word])
        if self.scoring == "sum":
            return total
        length = terms.lengths + _IDLE_WORDS
        return np.asarray(total / (length if self.scoring == "posterior" else np.sqrt(length)))

    def _merit(self, shard: Shard, model: Model, units: Units) -> Floats:
        """(n_cells,) What a word adds to its sentence."""
        counts, topics = units.counts, model.topics
        unit, topic = owners(counts.indptr), np.full(counts.nnz, model.chosen)
        if self.ranking == "main" or self.scoring == "posterior":
            shares = em.fold_in(counts, topics, _FOLDING_STEPS[self.ranking])
        if self.ranking == "main":
            sizes = reduce_groups(np.add, counts.data, counts.indptr)
            of_documents = np.searchsorted(units.bounds, shard.document_bounds)
            main = reduce_groups(np.add, shares * sizes[:, None], of_documents).argmax(axis=1)
            topic = main[owners(of_documents)][unit]
        chance: Floats = topics[counts.indices, topic]
        if self.scoring == "sum":
            return chance
        if self.scoring == "ratio":
            return _log_ratio(chance, self.background[counts.indices])
        shares = (1 - _EVEN) * shares + _EVEN / topics.shape[1]
        return np.asarray(chance * shares[unit, topic] / em.chances(counts, topics, shares))


@dataclass(frozen=True, eq=False)
class Evidence:
    """What every topic method starts from: the collection's terms, and Eq. 3."""

    shard: Shard
    settings: TopicSettings
    lexicon: Lexicon
    relevant: Floats
    background: Floats

    def counts(self, gradient: Gradient | None = None) -> csr_array:
        return units_of(self.shard, self.lexicon, self.settings.unit, gradient).counts

    def once(self, method: str, learn: Callable[[], Floats]) -> Floats:
        """Topics that owe nothing to the examples serve every aspect of the collection."""
        own = self.settings
        key = method, own.topics, own.unit, own.iterations, own.seed, own.stop_words
        return self.shard.derived((*key, *self.lexicon.stems), learn)

    def model(self, topics: Floats, weight: float = 1, gradient: Gradient | None = None) -> Model:
        by_sum = self.settings.scoring == "sum"
        merit = topics if by_sum else _log_ratio(topics, self.background[:, None])
        return Model(topics, int(np.argmax(self.relevant @ merit)), weight, gradient)

    def ranker(self, *models: Model) -> Ranker:
        own = self.settings
        return Ranker(self.lexicon, self.background, own.unit, own.ranking, own.scoring, [*models])


def evidence_of(index: Index, examples: Examples, settings: TopicSettings) -> Evidence:
    lexicon = lexicon_of([index.shard, examples.shard], index.language, settings.stop_words)
    relevant = distribution(lexicon.total(examples.shard, examples.liked))
    return Evidence(
        index.shard, settings, lexicon, relevant, distribution(lexicon.total(index.shard))
    )


def units_of(shard: Shard, lexicon: Lexicon, unit: Unit, gradient: Gradient | None) -> Units:
    terms, key = lexicon.terms(shard), (lexicon.language, lexicon.stop_words, unit)
    bounds = shard.document_bounds if unit == "document" else _paragraph_bounds(shard)
    words = terms.sentence_bounds[bounds]
    cells = shard.derived(("cells", *key), lambda: terms.cells_in(words))
    values = shard.derived(
        ("counts", *key, gradient),
        lambda: gradients(cells, words, gradient) if gradient else cells.count.astype(np.float64),
    )
    shape = len(bounds) - 1, len(lexicon.stems) + 1
    counts = csr_array((values, lexicon.rows(terms)[cells.stem], cells.bounds), shape)
    return Units(bounds, cells, counts)


def _paragraph_bounds(shard: Shard) -> Ints:
    bounds = shard.paragraph_bounds
    part = (shard.words_before - shard.words_before[bounds[owners(bounds)]]) // _LONGEST_PARAGRAPH
    return np.flatnonzero(np.r_[shard.opens_paragraph | (np.diff(part, prepend=0) > 0), True])


def _log_ratio(chance: Floats, background: Floats) -> Floats:
    ratio = chance / np.maximum(background, RAREST)
    return np.asarray(np.log(_BACKGROUND + (1 - _BACKGROUND) * ratio))
