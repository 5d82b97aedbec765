"""Turn a ranker's scores into probabilities, and learn where to cut them."""

from dataclasses import dataclass

import numpy as np

from likethis.index.examples import Examples, unknown_sentences
from likethis.index.shard import Shard
from likethis.text.arrays import Floats, Ints

BALANCED = 0.5


@dataclass(frozen=True)
class Scale:
    """A sentence's probability is the logistic of `slope * score + offset`.

    `cuts` holds, for each favour for recall from 0 to 1 in equal steps, the lowest probability that
    is worth returning.
    """

    slope: float
    offset: float
    cuts: list[float]

    def log_odds(self, scores: Floats) -> Floats:
        return self.slope * scores.astype(np.float64) + self.offset

    def cut(self, recall: float) -> float:
        return float(np.interp(recall, np.linspace(0, 1, len(self.cuts)), self.cuts))


def logistic(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def learn_scale(scores: Floats, shard: Shard, examples: Examples, share: float | None) -> Scale:
    """`scores` are those of `shard`, the index's sample of the collection.

    A ranker that knows what `share` of the words to expect gives log odds but for a constant.
    """
    if share is None:
        slope, offset = _to_examples_length(scores, shard, examples)
        return Scale(slope, offset, _best_cuts(logistic(slope * scores + offset), shard.words))
    unknown = np.flatnonzero(unknown_sentences(shard, examples))
    levels, words = _levels(scores[unknown], shard.words[unknown])
    offset = _offset_for(_with_complete_documents(share, examples), levels, words)
    return Scale(1.0, offset, _best_cuts(logistic(levels + offset), words))


def _levels(scores: Floats, words: Ints) -> tuple[Floats, Floats]:
    """The scores, rounded to hundredths, with the words at each."""
    steps = np.rint(scores * 100).astype(np.int64)
    counts = np.bincount(steps - steps.min(), words)
    return (np.flatnonzero(counts) + steps.min()) / 100, counts[counts > 0]


def _with_complete_documents(share: float, examples: Examples) -> float:
    """Complete documents show the share; the more of them have the aspect, the more they count."""
    own = examples.shard
    complete = examples.complete[own.document]
    liked = complete & examples.liked
    if not liked.any():
        return share
    count = len(np.unique(own.document[liked]))
    trust = count / (count + 2)
    seen = own.words[liked].sum() / own.words[complete].sum()
    return float(min(share ** (1 - trust) * seen**trust, 0.9))


def _offset_for(share: float, scores: Floats, words: Floats) -> float:
    low, high = -scores.max() - 20, -scores.min() + 20
    for _ in range(30):
        middle = (low + high) / 2
        too_few = logistic(scores + middle) @ words < share * words.sum()
        low, high = (middle, high) if too_few else (low, middle)
    return float(low)


def _to_examples_length(scores: Floats, shard: Shard, examples: Examples) -> tuple[float, float]:
    """Even odds fall where each document gets, on average, as much as the examples' documents."""
    liked = examples.liked
    length = examples.shard.words[liked].sum() / len(np.unique(examples.shard.document[liked]))
    order = np.argsort(-scores, kind="stable")
    wanted = min(length * np.count_nonzero(shard.document_words), shard.words.sum() / 2)
    taken = int(np.searchsorted(np.cumsum(shard.words[order]), wanted))
    threshold = float(scores[order[taken]])
    spread = float(scores[order[: taken + 1]].mean()) - threshold or float(np.std(scores)) or 1.0
    return 2 / spread, -2 * threshold / spread


def _best_cuts(probability: Floats, words: Floats | Ints) -> list[float]:
    """The cuts with the best expected F-measure, by words, for each weight on recall."""
    order = np.argsort(-probability)
    ranked, words = probability[order], words[order]
    right, returned = np.cumsum(ranked * words), np.cumsum(words)
    # At the best cut, a sentence adds as much as it costs: its probability is (1 - weight) * F.
    return [
        float((1 - weight) * np.max(right / (weight * right[-1] + (1 - weight) * returned)))
        for weight in np.linspace(0.05, 0.95, 19)
    ]
