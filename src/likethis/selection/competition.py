"""Aspects of one run compete for sentences."""

import numpy as np

from likethis.text.arrays import Floats

# At 1 a sentence could have one aspect only. Users' aspects overlap, so rivals count for less.
_EXCLUSIVENESS = 0.4


def compete(log_odds: list[Floats]) -> list[Floats]:
    """Lower each aspect's log odds where the others' are clearly higher."""
    if len(log_odds) < 2:
        return log_odds
    odds = [np.exp(np.minimum(own, 10)) for own in log_odds]
    total = sum(odds)
    return [
        own - _EXCLUSIVENESS * np.maximum(np.log1p(total - own_odds) - np.log1p(2 * own_odds), 0)
        for own, own_odds in zip(log_odds, odds, strict=True)
    ]
