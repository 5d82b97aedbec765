"""What the sentences around a sentence say about it. Nothing crosses a document's ends."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from likethis.index.shard import Shard
from likethis.text.arrays import Floats, Ints, owners, reduce_groups

_DOUBT = 2.0  # The weight of a neutral sentence added to each mean, so that few count for less.
_NEGLIGIBLE = 0.02


class Fading:
    """Means of the sentences before and after, fading by `link[i]` from sentence i - 1 to i."""

    def __init__(self, link: Floats, strongest: float, weight: Floats) -> None:
        self._weight = weight
        self._links: list[Floats] = [link.astype(np.float32)]  # Over 1, 2, 4, ... sentences.
        while strongest ** (2 ** len(self._links)) > _NEGLIGIBLE:
            last = self._links[-1]
            self._links.append(last * _shifted(last, 2 ** (len(self._links) - 1)))
        self._totals = [total + _DOUBT for total in self._sums(weight)]

    def sides(self, values: Floats) -> tuple[Floats, Floats]:
        before, after = self._sums(values * self._weight)
        return before / self._totals[0], after / self._totals[1]

    def around(self, values: Floats) -> Floats:
        before, after = self._sums(values * self._weight)
        return (before + after) / (self._totals[0] + self._totals[1] - _DOUBT)

    def weights_around(self, sentences: Ints) -> Any:
        """The rows of `around` as a sparse matrix, (len(sentences), n_sentences)."""
        link, steps = self._links[0], np.arange(1, 2 ** len(self._links))
        before, after = sentences[:, None] - steps, sentences[:, None] + steps
        # A document's first sentence has the link 0, and wrapping round meets one.
        links = link.take(before + 1, mode="wrap"), link.take(after, mode="wrap")
        fading = np.hstack([np.cumprod(own, axis=1) for own in links])
        row, step = np.nonzero(fading > _NEGLIGIBLE)
        neighbour = np.hstack([before, after])[row, step]
        total = self._totals[0][sentences] + self._totals[1][sentences] - _DOUBT
        weights = fading[row, step] * self._weight[neighbour] / total[row]
        return csr_array((weights, (row, neighbour)), (len(sentences), len(link)))

    def _sums(self, values: Floats) -> tuple[Floats, Floats]:
        """Each step doubles the reach, so a few whole-array steps stand for the recurrence."""
        before, after = values.copy(), values.copy()
        for power, link in enumerate(self._links):
            step = 2**power
            before[step:] += link[step:] * before[:-step]
            after[:-step] += link[step:] * after[step:]
        return before - values, after - values


class Groups:
    """Runs of sentences: paragraphs, sections or documents. Results have one value a sentence."""

    def __init__(self, bounds: Ints, weight: Floats) -> None:
        self.bounds, self._weight = bounds, weight
        self._owner = owners(bounds).astype(np.intp)
        self._total = reduce_groups(np.add, weight, bounds) + _DOUBT

    def mean(self, values: Floats) -> Floats:
        sums = reduce_groups(np.add, values * self._weight, self.bounds)
        return np.asarray((sums / self._total)[self._owner])

    def sum(self, values: Floats) -> Floats:
        return reduce_groups(np.add, values, self.bounds)[self._owner]

    def max(self, values: Floats) -> Floats:
        return reduce_groups(np.maximum, values, self.bounds)[self._owner]

    def first(self, values: Floats) -> Floats:
        return values[self.bounds[self._owner]]


@dataclass(frozen=True, eq=False)
class Context:
    near: Fading  # A few sentences, and fewer across a paragraph break.
    far: Fading
    paragraphs: Groups
    sections: Groups  # From a heading to the next.
    documents: Groups
    shortness: Floats  # 0 from twenty words on, and negative below.


def context_of(shard: Shard) -> Context:
    def build() -> Context:
        words = shard.words.astype(np.float32)
        weight = np.sqrt(words)
        follows = shard.words_before > 0
        return Context(
            Fading(np.where(follows, np.where(shard.opens_paragraph, 0.4, 0.7), 0.0), 0.7, weight),
            Fading(np.where(follows, 0.87, 0.0), 0.87, weight),
            Groups(shard.paragraph_bounds, weight),
            Groups(np.flatnonzero(np.r_[shard.heading | ~follows, True]), weight),
            Groups(shard.document_bounds, weight),
            np.minimum(np.log(words / 20), 0),
        )

    return shard.derived("context", build)


def _shifted(values: Floats, step: int) -> Floats:
    shifted = np.zeros_like(values)
    shifted[step:] = values[:-step]
    return shifted
