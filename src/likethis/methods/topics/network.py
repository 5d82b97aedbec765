"""Fit topics under the biased topic network (Section 3.3), by generalised EM.

    paper          here          shape
    θ_r, θ_U       relevant, background    (n_terms,)
    z_r            column 0 of `topics`
    R_Z, Q_Z       separation, objective

As printed, Eq. 14 is a Newton step on a convex R_Z, so it heads for R_Z's minimum: it draws z_r to
θ_U and the topics together, the reverse of Section 3.3.1. R_Z is also tiny beside the likelihood,
so the step is refused and the model is plain PLSA. `printed_step` does this to the letter.

`working_step` does what the words say. It takes Eq. 14's step in the other direction, and mixes
θ_r into z_r: the estimate under a prior that weighs λ times as much as the topic's own words.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from likethis.methods.terms import distribution
from likethis.methods.topics import em
from likethis.text.arrays import Floats

_MOST_NEWTON_STEPS = 100


@dataclass(frozen=True, eq=False)
class Network:
    relevant: Floats
    background: Floats
    lambda_: float
    gamma: float

    def printed_step(
        self, counts: csr_array, topics: Floats, shares: Floats
    ) -> tuple[Floats, Floats]:
        better, better_shares = em.step(counts, topics, shares)
        best = self.objective(counts, better, better_shares)
        for _ in range(_MOST_NEWTON_STEPS):
            moved = better + self.gamma * (self._minimum(better) - better)
            if (value := self.objective(counts, moved, better_shares)) <= best:
                break
            better, best = moved, value
        if best >= self.objective(counts, topics, shares):
            return better, better_shares
        return topics, shares

    def working_step(
        self, counts: csr_array, topics: Floats, shares: Floats
    ) -> tuple[Floats, Floats]:
        topics, shares = em.step(counts, topics, shares)
        # No probability loses more than γ of itself, so none turns negative.
        away = np.maximum(topics - self._minimum(topics), -topics)
        return self.biased(distribution(topics + self.gamma * away)), shares

    def biased(self, topics: Floats) -> Floats:
        biased = topics.copy()
        biased[:, 0] = (topics[:, 0] + self.lambda_ * self.relevant) / (1 + self.lambda_)
        return biased

    def objective(self, counts: csr_array, topics: Floats, shares: Floats) -> float:
        """Eq. 6."""
        return em.log_likelihood(counts, topics, shares) + self.lambda_ * self.separation(topics)

    def separation(self, topics: Floats) -> float:
        """Eq. 5. The distances of all ordered pairs sum to K times the topics' scatter."""
        scatter = np.sum((topics - topics.mean(axis=1, keepdims=True)) ** 2)
        return float(
            np.sum((topics - self._opposites(topics)) ** 2) / 2 + topics.shape[1] * scatter
        )

    def _opposites(self, topics: Floats) -> Floats:
        """What each topic is to differ from."""
        return np.column_stack([self.background, *[self.relevant] * (topics.shape[1] - 1)])

    def _minimum(self, topics: Floats) -> Floats:
        """The fraction in Eq. 14."""
        summed = self._opposites(topics) + topics.sum(axis=1, keepdims=True)
        return np.asarray(summed / (topics.shape[1] + 1))
