"""Names and small operations for flat arrays with bounds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def bounds_of(sizes: Any) -> Ints:
    """Group i of the given sizes is `bounds[i]:bounds[i + 1]`."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=bounds[1:])
    return bounds


def owners(bounds: Ints) -> Ints:
    """The group of each item."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def ranges(starts: Ints, ends: Ints) -> Ints:
    """Every `arange(start, end)`, end to end."""
    sizes = ends - starts
    bounds = bounds_of(sizes)
    return np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])


def reduce_groups(
    operation: np.ufunc, values: NDArray[Any], bounds: Ints, empty: float = 0
) -> NDArray[Any]:
    """`operation.reduce` over each group, and `empty` for a group without items."""
    filled = bounds[1:] > bounds[:-1]
    reduced = np.full((len(filled), *values.shape[1:]), empty, values.dtype)
    reduced[filled] = operation.reduceat(values, bounds[:-1][filled])
    return reduced


def logistic(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def factorize(keys: NDArray[Any]) -> tuple[Ints, Ints]:
    """One place of each distinct key, in the keys' order of size, and each key's number."""
    order = np.argsort(keys)  # Several times faster than the stable sort in np.unique.
    ordered = keys[order]
    is_new = np.ones(len(keys), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    numbers = np.empty(len(keys), np.int32)
    numbers[order] = np.cumsum(is_new, dtype=np.int32) - 1
    return order[is_new], numbers
