"""Manifold ranking (Zhou et al., 2004) of each document's nodes, in linear time.

The paper iterates f = ηMf + (1 - η)y, where M = L^-1/2 W L^-1/2 and L holds W's row sums.
"""

import numpy as np

from likethis.text.arrays import Floats, Ints, owners, reduce_groups


def rank_on_summed_links(strength: Floats, prior: Floats, bounds: Ints, eta: float) -> Floats:
    """The iteration's limit where W[i, j] = strength[i] + strength[j], and W[i, i] = 0.

    With g = L^-1/2 f, the limit satisfies, for each node,

        (l + 2ηs) g = η (s Σg + Σsg) + (1 - η) √l y

    so the two sums of a document follow from two linear equations.
    """
    document = owners(bounds)

    def total(values: Floats) -> Floats:
        return reduce_groups(np.add, values, bounds)[document]

    degree = (np.diff(bounds)[document] - 2) * strength + total(strength)
    linked = degree > 0
    inverse = np.divide(1, degree + 2 * eta * strength, out=np.zeros(len(degree)), where=linked)
    root = np.sqrt(np.where(linked, degree, 0))
    # g = own + pull (s Σg + Σsg). Its sum, and its sum weighted by s, are the two equations.
    own, pull = (1 - eta) * root * prior * inverse, eta * inverse
    diagonal, upper, lower = 1 - total(pull * strength), total(pull), total(pull * strength**2)
    plain, weighted = total(own), total(own * strength)
    determinant = diagonal**2 - upper * lower
    sum_g = (diagonal * plain + upper * weighted) / determinant
    sum_sg = (lower * plain + diagonal * weighted) / determinant
    return np.where(linked, root * (own + pull * (strength * sum_g + sum_sg)), (1 - eta) * prior)
