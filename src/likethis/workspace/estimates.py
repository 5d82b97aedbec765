"""Precision and the share missed, with intervals, from documents drawn at random.

Passages of one document tend to be right or wrong together, so the document is the unit. The
documents that were not read are drawn from a Pólya urn of those that were (the Bayesian bootstrap
for a finite population), in each group apart. Half a good and half a bad document in the urn,
as in Jeffreys' prior, keep a spotless sample from claiming certainty.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from likethis.text.arrays import Floats

_DRAWS = 4000
_TAIL = 0.025


class Tally(NamedTuple):
    """Of one document: suggestions that are right or wrong; true passages caught or missed."""

    right: int = 0
    wrong: int = 0
    caught: int = 0
    missed: int = 0


class Estimate(NamedTuple):
    """A share, with its 95% interval."""

    value: float
    low: float
    high: float


class Group(NamedTuple):
    size: int
    tallies: Sequence[Tally]


def estimate(suggested: Group, absent: Group) -> tuple[Estimate | None, Estimate | None]:
    """Precision and the share missed. Each is None until the sample says something of it."""
    random = np.random.default_rng(0)
    # The imagined documents are as large as the usual one, or they would count for too little.
    tallies = np.array([*suggested.tallies, *absent.tallies], float).reshape(-1, 4)
    given, true = (_usual(tallies[:, at : at + 2].sum(axis=1)) for at in (0, 2))
    good, bad = (given, 0, true, 0), (0, given, 0, true)
    groups = [(suggested, np.array([good, bad])), (absent, np.array([(0,) * 4, (0, 0, 0, true)]))]
    totals, draws = np.zeros(4), np.zeros((_DRAWS, 4))
    for group, imagined in groups:
        if group.tallies:
            totals += group.size * np.mean(group.tallies, axis=0)
            draws += _possible_totals(group, imagined, random)
    covered = all(group.tallies or not group.size for group, _ in groups)
    return _share(totals, draws, 0, 1), _share(totals, draws, 3, 2) if covered else None


def _usual(counts: Floats) -> float:
    return float(counts[counts > 0].mean()) if counts.any() else 1.0


def _possible_totals(group: Group, imagined: Floats, random: np.random.Generator) -> Floats:
    kinds, seen = np.unique(np.array(group.tallies), axis=0, return_counts=True)
    chances = random.dirichlet(np.r_[seen, 0.5, 0.5], _DRAWS)
    unread = random.multinomial(group.size - len(group.tallies), chances)
    return np.asarray(seen @ kinds + unread @ np.vstack([kinds, imagined]))


def _share(totals: Floats, draws: Floats, part: int, rest: int) -> Estimate | None:
    if not totals[part] + totals[rest]:
        return None
    value = float(totals[part] / (totals[part] + totals[rest]))
    low, high = np.quantile(draws[:, part] / (draws[:, part] + draws[:, rest]), [_TAIL, 1 - _TAIL])
    return Estimate(value, min(float(low), value), max(float(high), value))
