"""PLSA's expectation and maximisation steps (Eqs. 9, 11 and 12), on sparse counts.

    paper       here       shape
    n(d, w)     counts     (n_documents, n_terms)
    P(w|z)      topics     (n_terms, n_topics)
    P(z|d)      shares     (n_documents, n_topics)

P(z|d, w) is used as it is computed, and never stored.
"""

import numpy as np
from scipy.sparse import csr_array

from likethis.methods.kernels import kernel
from likethis.methods.terms import distribution
from likethis.text.arrays import Floats, Ints

_FLOOR = 1e-100  # Keeps a word that no topic has from dividing by zero, and numbers from underflow.


def first_guess(counts: csr_array, n_topics: int, seed: int) -> tuple[Floats, Floats]:
    """Topics scattered about the terms' frequencies, and even shares."""
    noise = 0.5 + np.random.default_rng(seed).random((counts.shape[1], n_topics))
    frequency = np.bincount(counts.indices, counts.data, counts.shape[1])
    return distribution(noise * frequency[:, None]), _even_shares(counts, n_topics)


def step(counts: csr_array, topics: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """One iteration of plain PLSA."""
    weights, shares = np.zeros(topics.shape), shares.copy()
    _update(counts.data, counts.indices, counts.indptr, topics, shares, weights, 1)
    return distribution(weights * topics), shares


def fold_in(counts: csr_array, topics: Floats, steps: int) -> Floats:
    """P(z|d) for new documents, with the topics held fixed. Each depends on its own row alone."""
    shares, unused = _even_shares(counts, topics.shape[1]), np.empty((0, 0))
    _update(counts.data, counts.indices, counts.indptr, topics, shares, unused, steps)
    return shares


def chances(counts: csr_array, topics: Floats, shares: Floats) -> Floats:
    """P(w|d) for each stored entry of `counts`."""
    return _chances(counts.indices, counts.indptr, topics, shares)


def log_likelihood(counts: csr_array, topics: Floats, shares: Floats) -> float:
    return float(np.sum(counts.data * np.log(chances(counts, topics, shares))))


def _even_shares(counts: csr_array, n_topics: int) -> Floats:
    return np.full((counts.shape[0], n_topics), 1 / n_topics)


@kernel(fastmath=True)
def _update(
    counts: Floats,
    terms: Ints,
    bounds: Ints,
    topics: Floats,
    shares: Floats,
    weights: Floats,
    steps: int,
) -> None:
    """Update `shares` in place. Unless `weights` is empty, it gains Eq. 12's sums over P(w|z)."""
    n_topics = topics.shape[1]
    support = np.empty(n_topics)
    for document in range(len(bounds) - 1):
        share = shares[document]
        for _ in range(steps):
            support[:] = 0
            for cell in range(bounds[document], bounds[document + 1]):
                term = terms[cell]
                chance = _FLOOR
                for k in range(n_topics):
                    chance += topics[term, k] * share[k]
                ratio = counts[cell] / chance
                for k in range(n_topics):
                    support[k] += ratio * topics[term, k]
                if len(weights):
                    for k in range(n_topics):
                        weights[term, k] += ratio * share[k]
            total = 0.0
            for k in range(n_topics):
                total += support[k] * share[k]
            if total > 0:
                for k in range(n_topics):
                    share[k] = max(share[k] * support[k] / total, _FLOOR)


@kernel(fastmath=True)
def _chances(terms: Ints, bounds: Ints, topics: Floats, shares: Floats) -> Floats:
    chances = np.empty(len(terms))
    for document in range(len(bounds) - 1):
        for cell in range(bounds[document], bounds[document + 1]):
            chance = _FLOOR
            for k in range(topics.shape[1]):
                chance += topics[terms[cell], k] * shares[document, k]
            chances[cell] = chance
    return chances
