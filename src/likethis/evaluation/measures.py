"""The measures, each as a mean of ratios of sums over documents, and their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from likethis.evaluation.labels import Labels
from likethis.text.arrays import Bools, Floats, bounds_of

MEASURES = {
    "word_f1": "word F1",
    "word_precision": "word P",
    "word_recall": "word R",
    "rouge_f": "ROUGE-1 F",
    "rouge_precision": "ROUGE-1 P",
    "rouge_recall": "ROUGE-1 R",
    "average_precision": "AP",
    "free_f1": "free F1",
    "presence": "presence",
}
_MIXED = 0.15  # Presence says little unless this share of documents has it, and as many do not.
_QUANTILE = 0.975

# A measure's tally has the shape (n_ratios, 2, n_documents): numerators, then denominators.
Tallies = dict[str, Floats]


class Estimate(NamedTuple):
    """A mean with its 95% confidence interval."""

    mean: float
    low: float
    high: float


def at_budget(labels: Labels, returned: Bools) -> Tallies:
    """Means over the documents that have the aspect. `returned` marks tokens."""
    layout, truth = labels.layout, labels.tokens
    counts = {
        ("word", "f1"): (layout.words(returned & truth), layout.words(returned), labels.words),
        ("rouge", "f"): (
            layout.shared_unigrams(returned, truth),
            layout.unigrams(returned),
            layout.unigrams(truth),
        ),
    }
    tallies = {}
    for (name, f), (shared, got, wanted) in counts.items():
        tallies[f"{name}_{f}"] = _mean(labels, 2 * shared, got + wanted)
        tallies[f"{name}_precision"] = _mean(labels, shared, got)
        tallies[f"{name}_recall"] = _mean(labels, shared, wanted)
    return tallies


def without_budget(labels: Labels, returned: Bools) -> Tallies:
    """Over all documents, with or without the aspect."""
    got, has = labels.layout.words(returned), labels.words > 0
    shared = labels.layout.words(returned & labels.tokens)
    tallies: Tallies = {"free_f1": np.array([[2 * shared, got + labels.words]], float)}
    if _MIXED <= has[labels.layout.shard.document_words > 0].mean() <= 1 - _MIXED:
        tallies["presence"] = np.array([[has & (got > 0), has], [~has & (got == 0), ~has]], float)
    return tallies


def of_ranking(labels: Labels, scores: Floats) -> Tallies:
    """Average precision of each document's words, which rank as their sentences do."""
    layout, shard = labels.layout, labels.layout.shard
    order = np.lexsort((-scores, shard.document))
    hits = bounds_of(layout.words_by_sentence(labels.tokens)[order])
    seen = bounds_of(layout.words_by_sentence(np.ones_like(labels.tokens))[order])
    # Sentences that tie are returned together.
    is_last = (np.diff(scores[order]) != 0) | (np.diff(shard.document) != 0)
    ends = 1 + np.flatnonzero(np.r_[is_last, True])
    document = shard.document[ends - 1]
    first = shard.document_bounds[document]
    precision = (hits[ends] - hits[first]) / (seen[ends] - seen[first])
    area = np.bincount(document, precision * np.diff(hits[ends], prepend=0), len(labels.words))
    return {"average_precision": _mean(labels, area, labels.words)}


def _mean(labels: Labels, part: Any, whole: Any) -> Floats:
    """The tally of a ratio's mean over the documents that have the aspect."""
    return np.array([[part / np.maximum(whole, 1), labels.words > 0]], float)


@dataclass(frozen=True, eq=False)
class Figure:
    """A mean with its two sources of error: which documents were scored, and which examples."""

    mean: float
    influence: Floats  # (n_documents,) How far each moves the mean (the delta method).
    draw_variance: float  # Of the mean.
    draw_freedom: int

    def estimate(self) -> Estimate:
        scored = int(np.count_nonzero(self.influence))
        document_variance = float(self.influence @ self.influence) * scored / max(scored - 1, 1)
        parts = (document_variance, scored - 1), (self.draw_variance, self.draw_freedom)
        half = sum(stdtrit(max(n, 1), _QUANTILE) ** 2 * variance for variance, n in parts) ** 0.5
        return Estimate(self.mean, float(max(self.mean - half, 0)), float(min(self.mean + half, 1)))


def over_draws(tallies: Sequence[Floats]) -> Figure | None:
    """None if no draw scored a document of each kind that the measure needs."""
    defined = [tally for tally in tallies if tally[:, 1].sum(axis=-1).all()]
    if not defined:
        return None
    parts, wholes = np.moveaxis(np.array(defined), 2, 0)
    totals = wholes.sum(axis=-1, keepdims=True)
    ratios = parts.sum(axis=-1, keepdims=True) / totals
    means, draws = ratios.mean(axis=(1, 2)), len(defined)
    return Figure(
        float(means.mean()),
        ((parts - ratios * wholes) / totals).mean(axis=(0, 1)),
        float(means.var(ddof=1)) / draws if draws > 1 else 0.0,
        draws - 1,
    )


def over_aspects(figures: Sequence[Figure]) -> Figure:
    """Aspects share their documents, and draw their examples independently."""
    return Figure(
        float(np.mean([figure.mean for figure in figures])),
        np.mean([figure.influence for figure in figures], axis=0),
        sum(figure.draw_variance for figure in figures) / len(figures) ** 2,
        sum(figure.draw_freedom for figure in figures),
    )
