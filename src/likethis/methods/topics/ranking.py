"""Score sentences with topic and context models (Section 3.4). `lda` and `plsa` share this.

Eqs. 15 and 16 choose a topic and sum P(w|z) over a sentence, which favours long sentences of
frequent words; that is `scoring=sum`. The other two choose the topic under which the examples are
likeliest. `ratio` then compares it with θ_U, and `posterior` takes the share of the sentence's
words that the topic explains, by Eq. 9.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from likethis.index.shard import Shard
from likethis.methods.terms import Lexicon
from likethis.methods.topics import em
from likethis.methods.topics.gradients import Gradient
from likethis.methods.topics.units import Unit, Units, units_of
from likethis.text.arrays import Floats, owners, reduce_groups

Ranking = Literal["train", "main"]
Scoring = Literal["posterior", "ratio", "sum"]
RAREST = 1e-8  # θ_U of a word that the collection lacks.
_BACKGROUND = 0.9  # θ_U's share wherever a logarithm needs P(w|z) smoothed.
_EVEN = 0.2  # The share of P(z|d) that is spread evenly, so that no topic is ruled out.
# F_main needs a settled winner. For the posterior, stopping early smooths a short unit's mix.
_FOLDING_STEPS = {"main": 30, "train": 5}
_IDLE_WORDS = 8  # Added to a sentence's length, so that one lucky word does not rank it first.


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
            return log_ratio(chance, self.background[counts.indices])
        shares = (1 - _EVEN) * shares + _EVEN / topics.shape[1]
        return np.asarray(chance * shares[unit, topic] / em.chances(counts, topics, shares))


def log_ratio(chance: Floats, background: Floats) -> Floats:
    ratio = chance / np.maximum(background, RAREST)
    return np.asarray(np.log(_BACKGROUND + (1 - _BACKGROUND) * ratio))
