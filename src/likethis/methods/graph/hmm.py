"""A hidden Markov model of four states whose emissions are given.

    emission     (n_symbols, 4)    p(w|Q), all positive
    symbols      (n_words,)        the sequences, end to end
    bounds       (n_sequences + 1,)

The kernels hold vectors as tuples of four, which the compiler keeps in registers.
"""

from dataclasses import dataclass

import numpy as np

from likethis.methods.kernels import kernel
from likethis.text.arrays import Floats, Ints

STATES = 4
_TINY = 1e-60  # Rescaling waits until values near underflow: a division a word is the main cost.
# The chance of a forbidden move. At zero, two strong passages underflow every path between them.
_LEAK = 1e-80

Four = tuple[float, float, float, float]
Square = tuple[Four, Four, Four, Four]


@dataclass(frozen=True, eq=False)
class Chain:
    start: Floats  # (4,)
    transition: Floats  # (4, 4) from, to


def viterbi(chain: Chain, emission: Floats, symbols: Ints, bounds: Ints) -> Ints:
    """(n_words,) The states of each sequence's likeliest path."""
    with np.errstate(divide="ignore"):
        logs = np.log(chain.start), np.log(chain.transition), np.log(emission)
    states = np.empty(len(symbols), np.uint8)
    _viterbi(*logs, symbols, bounds, states)
    return states


def posteriors(chain: Chain, emission: Floats, symbols: Ints, bounds: Ints, mask: Floats) -> Floats:
    """(n_words,) The chance that a word is in one of the states where `mask` is 1."""
    chances = np.empty(len(symbols))
    _forward_backward(
        chain.start, chain.transition + _LEAK, emission, symbols, bounds, mask, chances
    )
    return chances


def baum_welch(
    chain: Chain, emission: Floats, symbols: Ints, bounds: Ints, iterations: int, prior: float = 0
) -> Chain:
    """Learn start and transition probabilities. `prior` words' worth of `chain` smooths them."""
    first, nothing = chain, np.empty(0)
    for _ in range(iterations):
        starts, moves = _forward_backward(
            chain.start, chain.transition + _LEAK, emission, symbols, bounds, nothing, nothing
        )
        chain = Chain(
            _normalised(starts + prior * first.start, chain.start),
            _normalised(moves * chain.transition + prior * first.transition, chain.transition),
        )
    return chain


def _normalised(counts: Floats, otherwise: Floats) -> Floats:
    totals = counts.sum(axis=-1, keepdims=True)
    return np.asarray(np.divide(counts, totals, out=otherwise.copy(), where=totals > 0))


@kernel()
def _row(table: Floats, row: int) -> Four:
    at = np.uint64(row)  # A signed index would be checked for wrapping around.
    return table[at, 0], table[at, 1], table[at, 2], table[at, 3]


@kernel()
def _rows(table: Floats) -> Square:
    return _row(table, 0), _row(table, 1), _row(table, 2), _row(table, 3)


@kernel()
def _plus(a: Four, b: Four) -> Four:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]


@kernel()
def _times(a: Four, b: Four) -> Four:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]


@kernel()
def _scaled(a: Four, factor: float) -> Four:
    return _times(a, (factor, factor, factor, factor))


@kernel()
def _sum(a: Four) -> float:
    return (a[0] + a[1]) + (a[2] + a[3])


@kernel()
def _mixed(weights: Four, rows: Square) -> Four:
    """The vector times the matrix."""
    first = _plus(_scaled(rows[0], weights[0]), _scaled(rows[1], weights[1]))
    return _plus(first, _plus(_scaled(rows[2], weights[2]), _scaled(rows[3], weights[3])))


@kernel()
def _top(a: Four) -> float:
    """`max`, without its slow care for NaN."""
    left = a[1] if a[1] > a[0] else a[0]
    right = a[3] if a[3] > a[2] else a[2]
    return right if right > left else left


@kernel()
def _place_of_top(a: Four) -> int:
    top = _top(a)
    return 0 if a[0] == top else 1 if a[1] == top else 2 if a[2] == top else 3


@kernel()
def _longest(bounds: Ints) -> int:
    longest = 0
    for sequence in range(len(bounds) - 1):
        longest = max(longest, bounds[sequence + 1] - bounds[sequence])
    return longest


@kernel()
def _viterbi(
    start: Floats, transition: Floats, emission: Floats, symbols: Ints, bounds: Ints, states: Ints
) -> None:
    """All in logarithms. Only the path's own back pointers are ever worked out."""
    into = _rows(transition.T)
    bests = np.empty((_longest(bounds), STATES))
    reaches = np.empty_like(bests)
    for sequence in range(len(bounds) - 1):
        own = symbols[bounds[sequence] : bounds[sequence + 1]]
        reach = start[0], start[1], start[2], start[3]
        for t in range(len(own)):
            best = _plus(reach, _row(emission, own[t]))
            bests[t, 0], bests[t, 1], bests[t, 2], bests[t, 3] = best
            reach = (
                _top(_plus(best, into[0])),
                _top(_plus(best, into[1])),
                _top(_plus(best, into[2])),
                _top(_plus(best, into[3])),
            )
            reaches[t, 0], reaches[t, 1], reaches[t, 2], reaches[t, 3] = reach
        # Walk back one run of a state at a time. `onward` holds the moves into the run after it.
        last, onward = len(own) - 1, (0.0, 0.0, 0.0, 0.0)
        while last >= 0:
            state = _place_of_top(_plus(_row(bests, last), onward))
            t, stay, onward = last - 1, transition[state, state], _row(transition.T, state)
            while t >= 0 and bests[t, state] + stay == reaches[t, state]:
                t -= 1
            states[bounds[sequence] + t + 1 : bounds[sequence] + last + 1] = state
            last = t


@kernel()
def _forward_backward(
    start: Floats,
    transition: Floats,
    emission: Floats,
    symbols: Ints,
    bounds: Ints,
    mask: Floats,
    chances: Floats,
) -> tuple[Floats, Floats]:
    """The expected counts of starts, and of transitions divided by their probabilities.

    It also fills `chances`, unless that is empty.
    """
    out_of, into = _rows(transition), _rows(transition.T)
    alphas = np.empty((_longest(bounds), STATES))
    starts = from_0 = from_1 = from_2 = from_3 = 0.0, 0.0, 0.0, 0.0
    for sequence in range(len(bounds) - 1):
        first, size = bounds[sequence], bounds[sequence + 1] - bounds[sequence]
        reach = start[0], start[1], start[2], start[3]
        for t in range(size):
            alpha = _times(reach, _row(emission, symbols[first + t]))
            if _sum(alpha) < _TINY:
                alpha = _scaled(alpha, 1 / _sum(alpha))
            alphas[t, 0], alphas[t, 1], alphas[t, 2], alphas[t, 3] = alpha
            reach = _mixed(alpha, out_of)
        # `ahead` is the next word's beta times its emission; the last word has no next.
        beta, ahead = (1.0, 1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 0.0)
        for t in range(size - 1, -1, -1):
            alpha = _row(alphas, t)
            alpha = _scaled(alpha, 1 / _sum(_times(alpha, beta)))
            from_0 = _plus(from_0, _scaled(ahead, alpha[0]))
            from_1 = _plus(from_1, _scaled(ahead, alpha[1]))
            from_2 = _plus(from_2, _scaled(ahead, alpha[2]))
            from_3 = _plus(from_3, _scaled(ahead, alpha[3]))
            gamma = _times(alpha, beta)
            if len(chances):
                chances[first + t] = _sum(_times(gamma, (mask[0], mask[1], mask[2], mask[3])))
            if t == 0:
                starts = _plus(starts, gamma)
            ahead = _times(beta, _row(emission, symbols[first + t]))
            if _sum(ahead) < _TINY:
                ahead = _scaled(ahead, 1 / _sum(ahead))
            beta = _mixed(ahead, into)
    return np.array(starts), np.array((from_0, from_1, from_2, from_3))
