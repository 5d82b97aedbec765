"""Spherical k-means on texts that have a sparse and a dense part."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from likethis.explain.bags import unit_rows
from likethis.text.arrays import Floats, Ints

_FITTED_ON = 4000
_STARTS = 5
_ROUNDS = 15
_SAME = 0.3  # Clusters are one if they differ from the whole in directions with a higher cosine.


@dataclass(frozen=True, eq=False)
class Points:
    """Point i is row i of both parts, side by side. It is at most of unit length."""

    sparse: csr_array
    dense: Floats

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: Ints) -> "Points":
        return Points(self.sparse[rows], self.dense[rows])

    def centres(self, labels: Ints, count: int) -> Floats:
        """(count, n_columns), of unit length."""
        member = (labels[:, None] == np.arange(count)).astype(np.float32)
        sums = np.hstack([(self.sparse.T @ member).T, member.T @ self.dense])
        return unit_rows(sums)

    def cosines(self, centres: Floats) -> Floats:
        """(n_points, n_centres)"""
        split = self.sparse.shape[1]
        return np.asarray(self.sparse @ centres[:, :split].T + self.dense @ centres[:, split:].T)


def cluster(points: Points, count: int) -> tuple[Ints, Floats]:
    """Each point's cluster, of at most `count`, and its cosine to that cluster's centre."""
    random = np.random.default_rng(0)
    sample = points.take(np.sort(random.permutation(len(points))[:_FITTED_ON]))
    tries = (_settled(sample, _seeds(sample, count, random)) for _ in range(_STARTS))
    centres = max(tries, key=lambda centres: float(sample.cosines(centres).max(axis=1).sum()))
    # Long passages have so much in common that all of their centres are close.
    whole = sample.centres(np.zeros(len(sample), np.int64), 1)
    while len(centres) > 1:
        apart = unit_rows(centres - centres @ whole.T * whole)
        closeness = np.triu(apart @ apart.T, 1)
        if closeness.max() < _SAME:
            break
        kept, dropped = np.unravel_index(closeness.argmax(), closeness.shape)
        labels = sample.cosines(centres).argmax(axis=1)
        labels[labels == dropped] = kept
        centres = np.delete(sample.centres(labels, len(centres)), dropped, axis=0)
    cosines = points.cosines(centres)
    return cosines.argmax(axis=1), cosines.max(axis=1)


def _seeds(points: Points, count: int, random: np.random.Generator) -> Floats:
    """Greedy k-means++: of a few far points, the one that brings the others nearest."""
    nearest = np.zeros(len(points), np.float32)
    seeds = []
    for _ in range(count):
        distance = np.maximum(1 - nearest, 1e-6).astype(np.float64) ** 2
        tried = points.take(random.choice(len(points), 8, p=distance / distance.sum()))
        centres = tried.centres(np.arange(len(tried)), len(tried))
        reached = np.maximum(points.cosines(centres), nearest[:, None])
        best = reached.sum(axis=0).argmax()
        seeds.append(centres[best])
        nearest = reached[:, best]
    return np.array(seeds)


def _settled(points: Points, centres: Floats) -> Floats:
    labels = np.full(len(points), -1)
    for _ in range(_ROUNDS):
        before, labels = labels, points.cosines(centres).argmax(axis=1)
        if (labels == before).all():
            break
        centres = points.centres(labels, len(centres))
    return centres
