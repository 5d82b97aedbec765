"""Turn a ranker's scores into probabilities, and learn where to cut them."""

from dataclasses import dataclass

import numpy as np

from likethis.index.examples import Examples, unknown_sentences
from likethis.index.shard import Shard
from likethis.text.arrays import Bools, Floats, Ints, logistic, reduce_groups

BALANCED = 0.5
_LENIENCE = 0.85  # A cut that is too high costs more than one that is too low.
_LOWEST_BAR = 0.6  # Of what it was. Rejecting the best must not make the ordinary look good.


@dataclass(frozen=True)
class Scale:
    """A sentence's probability is the logistic of `slope * score + offset`.

    `cuts` holds, for each favour for recall from 0 to 1 in equal steps, the lowest probability that
    is worth returning. `usual_evidence` and `usual_best` are robust means over the documents, of
    `evidence_in` and of the highest probability.
    """

    slope: float
    offset: float
    cuts: list[float]
    usual_evidence: float
    usual_best: float = 1.0

    def log_odds(self, scores: Floats) -> Floats:
        return self.slope * scores.astype(np.float64) + self.offset

    def cut(self, recall: float) -> float:
        return float(np.interp(recall, np.linspace(0, 1, len(self.cuts)), self.cuts))


def evidence_in(shard: Shard, probability: Floats) -> Floats:
    """For each document, its expected words of the aspect, with the unlikely ones played down."""
    return reduce_groups(np.add, probability**2 * shard.words, shard.document_bounds)


def learn_scale(scores: Floats, shard: Shard, examples: Examples, share: float | None) -> Scale:
    """`scores` are those of `shard`, the index's sample of the collection.

    A ranker that knows what `share` of the words to expect gives log odds but for a constant.
    """
    unknown = unknown_sentences(shard, examples)
    words = shard.words[unknown]
    if share is None:
        n_documents = len(np.unique(shard.document[unknown]))
        slope, offset = _to_examples_length(scores[unknown], words, n_documents, examples)
    else:
        share = _with_complete_documents(share, examples)
        slope, offset = 1.0, _offset_for(share, *_levels(scores[unknown], words))
    log_odds = slope * scores.astype(np.float64) + offset
    return Scale(slope, offset, *_cuts_and_usual(log_odds, shard, unknown))


def moved_scale(
    scale: Scale,
    log_odds: Floats,
    change: Floats,
    rise: float,
    shard: Shard,
    unknown: Bools,
    changing: Bools,
) -> Scale:
    """The scale once `change` is added to the log odds of the `changing` sentences.

    That only reorders them: their expected share is the one that a `rise` of all would give.
    But what a no takes from some sentences is not handed to the ordinary ones.
    """
    log_odds, offset = log_odds + rise, rise
    if changing.any():
        words, changed = shard.words[changing], (log_odds + change)[changing]
        share = logistic(log_odds[changing]) @ words / words.sum()
        level = _offset_for(share, *_levels(changed, words))
        level = min(level, -float(np.median(change[changing])))
        log_odds[changing], offset = changed + level, rise + level
    cuts, evidence, best = _cuts_and_usual(log_odds, shard, unknown)
    evidence = max(evidence, _LOWEST_BAR**2 * scale.usual_evidence)
    best = max(best, _LOWEST_BAR * scale.usual_best)
    return Scale(scale.slope, scale.offset + offset, cuts, evidence, best)


def _cuts_and_usual(
    log_odds: Floats, shard: Shard, unknown: Bools
) -> tuple[list[float], float, float]:
    is_open = reduce_groups(np.logical_or, unknown, shard.document_bounds)
    levels, words_at = _levels(log_odds[unknown], shard.words[unknown])
    probability = logistic(log_odds) * unknown
    evidence = evidence_in(shard, probability)[is_open]
    best = reduce_groups(np.maximum, probability, shard.document_bounds)[is_open]
    return _best_cuts(logistic(levels), words_at), _usual(evidence), _usual(best)


def _usual(values: Floats) -> float:
    """A few near copies of the examples must not set the bar for all other documents."""
    return float(np.minimum(values, np.quantile(values, 0.85)).mean())


def _levels(scores: Floats, words: Ints) -> tuple[Floats, Floats]:
    """The scores, rounded to hundredths, with the words at each."""
    steps = np.rint(np.clip(scores, -100, 100) * 100).astype(np.int64)
    counts = np.bincount(steps - steps.min(), words).astype(np.float64)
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


def _to_examples_length(
    scores: Floats, words: Ints, n_documents: int, examples: Examples
) -> tuple[float, float]:
    """Even odds fall where each document gets, on average, as much as the examples' documents."""
    liked = examples.liked
    length = examples.shard.words[liked].sum() / len(np.unique(examples.shard.document[liked]))
    order = np.argsort(-scores, kind="stable")
    wanted = min(length * n_documents, words.sum() / 2)
    taken = int(np.searchsorted(np.cumsum(words[order]), wanted))
    threshold = float(scores[order[taken]])
    spread = float(scores[order[: taken + 1]].mean()) - threshold or float(np.std(scores)) or 1.0
    return 2 / spread, -2 * threshold / spread


def _best_cuts(probability: Floats, words: Floats) -> list[float]:
    """The cuts with the best expected F-measure, by words, for each weight on recall."""
    order = np.argsort(-probability)
    ranked, words = probability[order], words[order]
    right, returned = np.cumsum(ranked * words), np.cumsum(words)
    # At the best cut, a sentence adds as much as it costs: its probability is (1 - weight) * F.
    return [
        float(
            _LENIENCE
            * (1 - weight)
            * np.max(right / (weight * right[-1] + (1 - weight) * returned))
        )
        for weight in np.linspace(0.05, 0.95, 19)
    ]
