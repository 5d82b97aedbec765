"""Gradient documents (Section 3.2): how much a term's count differs from its neighbours'.

Departure from the paper: it does not say what happens at a document's ends. There the word itself
stands in for the missing neighbour, so that side adds no difference.
"""

from typing import Literal

import numpy as np

from likethis.methods.terms import Cells
from likethis.text.arrays import Floats, Ints

Gradient = Literal["difference", "deviation"]


def gradients(cells: Cells, bounds: Ints, kind: Gradient) -> Floats:
    """(n_cells,) n'(d, w) by Eq. 1 (difference) or Eq. 2 (deviation). `bounds` are into words."""
    own = cells.count[cells.of_word].astype(np.float64)
    before, after = np.roll(own, 1), np.roll(own, -1)
    filled = bounds[1:] > bounds[:-1]
    first, last = bounds[:-1][filled], bounds[1:][filled] - 1
    before[first], after[last] = own[first], own[last]
    if kind == "difference":
        change = np.abs(before - own) + np.abs(own - after)
    else:
        # (before - mean)² - (after - mean)², factored so that rounding cannot spoil a zero.
        change = np.sqrt(np.abs((before - after) * (before + after - 2 * own)) / 3)
    return np.asarray(np.bincount(cells.of_word, change, len(cells.count)) / (2 * cells.count))
