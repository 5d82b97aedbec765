"""Where in their documents some sentences stand, against where all sentences do."""

import numpy as np

from likethis.index.shard import Shard
from likethis.text.arrays import Floats, Ints

MEASURES = ("share", "from start", "from end")
BINS = 64
_BLUR = (4.0, 3.0, 3.0)  # In bins, for each measure.
_KERNELS = [
    np.exp(-0.5 * (np.subtract.outer(np.arange(BINS), np.arange(BINS)) / blur) ** 2)
    for blur in _BLUR
]
_KERNELS = [kernel / kernel.sum(axis=0) for kernel in _KERNELS]


def place_profile(shard: Shard, weights: Floats, collection: Shard, least_doubt: float) -> Floats:
    """(n_measures, n_bins): log of how much likelier the weighted sentences are in each bin.

    Doubt is the chance that a sentence of the aspect stands just anywhere. It falls with the
    number of documents that the sentences come from. Within one document, place says nothing.
    """
    chosen = np.flatnonzero(weights)
    if not len(chosen) or np.count_nonzero(collection.document_words) < 2:
        return np.zeros((len(MEASURES), BINS), np.float32)
    doubt = least_doubt + (1 - least_doubt) * 1.5 / (len(np.unique(shard.document[chosen])) + 1.5)
    anywhere = collection.derived("places", lambda: _density(bins_of(collection), collection.words))
    there = _density(bins_of(shard)[:, chosen], weights[chosen])
    return np.log((1 - doubt) * there / (anywhere + 1e-4) + doubt).astype(np.float32)


def place_scores(shard: Shard, profile: Floats) -> Floats:
    """(n_measures, n_sentences)"""
    return np.stack([row.take(bins) for row, bins in zip(profile, bins_of(shard), strict=True)])


def _density(bins: Ints, weights: Floats | Ints) -> Floats:
    counts = [np.bincount(row, weights, BINS) for row in bins]
    return np.stack([kernel @ c / c.sum() for kernel, c in zip(_KERNELS, counts, strict=True)])


def bins_of(shard: Shard) -> Ints:
    """(n_measures, n_sentences)"""

    def build() -> Ints:
        size = shard.document_words[shard.document]
        distances = np.log1p(np.stack([shard.position, 1 - shard.position]) * size / 50) / 7
        bins = np.minimum(np.vstack([shard.position, distances]) * BINS, BINS - 1)
        return np.asarray(bins, np.uint8)

    return shard.derived("place bins", build)
