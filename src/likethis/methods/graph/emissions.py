"""Output probabilities of the four states (Section 4.3.2).

    paper          here
    a, b, c        liked, others, n_liked - liked: sentences with (or, for c, without) the term
    p(w|Q)         a column of `table`, in the order S, T1, T2, U

Departures from the paper, which has zeros wherever a word is missing from a set of sentences:
- Every b gains half a sentence, and c one. `smoothing` moves that share of a to b's proportions.
- `blur` mixes U into T1 and T2. With few examples their ratios are mostly noise.
- With `normalise=vocabulary`, as printed, the ratios of T1 to T4 sum to 1 over the vocabulary. Rare
  words are then far likelier in T1 and T2 than in S or U, whatever the aspect. With `text`, a
  ratio reweighs the word's frequency, and O2's and T4's factors average 1 over a document.
"""

from typing import Literal

import numpy as np
from scipy.special import ndtr

from likethis.methods.terms import Cells, distribution
from likethis.text.arrays import Floats, owners, reduce_groups

Outputs = Literal["O1", "O2"]
Transitional = Literal["T1", "T2", "T3", "T4"]
Normalise = Literal["text", "vocabulary"]
_LEAST_FACTOR = 1e-9


def emission_table(
    liked: Floats,
    others: Floats,
    n_liked: int,
    transitional: Transitional,
    normalise: Normalise,
    smoothing: float,
    blur: float,
) -> Floats:
    """(n_rows, 4) O1 with T1, T2 or T3. O2 and T4 start from O1 and T1."""
    b = others + 0.5
    unrelated = distribution(b)
    a = (1 - smoothing) * liked + smoothing * max(liked.sum(), 1) * unrelated
    c = n_liked - liked + 1
    basic = a / (a + b), b / (a + b)
    ratios = {"T1": basic, "T2": (a / b, b / a), "T3": (a / c, b / a), "T4": basic}[transitional]
    weight = unrelated if normalise == "text" else 1
    first, second = ((1 - blur) * distribution(r * weight) + blur * unrelated for r in ratios)
    return np.column_stack([distribution(a), first, second, unrelated])


def document_factors(
    cells: Cells, outputs: Outputs, transitional: Transitional, normalise: Normalise
) -> Floats:
    """(n_cells, 4) What O2 and T4 multiply by: functions of a term's count in its document."""
    document, count = owners(cells.bounds), cells.count.astype(np.float64)

    def total(values: Floats) -> Floats:
        return reduce_groups(np.add, values, cells.bounds)[document]

    size = np.diff(cells.bounds)[document]
    offset = count - total(count) / size
    sigma = np.sqrt(total(offset**2) / size)
    sigma[sigma == 0] = 1
    density = np.exp(-((offset / sigma) ** 2) / 2) / (sigma * np.sqrt(2 * np.pi))
    below, one = ndtr(offset / sigma), np.ones(len(count))
    sensitive, unrelated = (density, below) if outputs == "O2" else (one, one)
    between = below if transitional == "T4" else one
    factors = np.column_stack([sensitive, between, between, unrelated])
    if normalise == "text":
        factors /= total(factors * count[:, None]) / total(count)[:, None]
    return np.asarray(np.maximum(factors, _LEAST_FACTOR))
