"""From an aspect's traits to the weight of each signal, and to how much of the aspect there is.

Both maps are linear. benchmarks/fit_blend.py fits them, across many aspects, and writes blend.json.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from likethis.text.arrays import Floats

FARTHEST_TRAIT = 3.0  # Deviations. Beyond what it was fitted on, the blend does not extrapolate.


@dataclass(frozen=True, eq=False)
class Blend:
    signals: list[str]
    traits: list[str]
    trait_mean: Floats
    trait_deviation: Floats
    weights: Floats  # (1 + n_traits, n_signals)
    log_share: Floats  # (1 + n_traits,)

    def terms(self, traits: dict[str, float]) -> Floats:
        standard = ([traits[name] for name in self.traits] - self.trait_mean) / self.trait_deviation
        return np.asarray(np.r_[1, np.clip(standard, -FARTHEST_TRAIT, FARTHEST_TRAIT)])

    def weigh(self, traits: dict[str, float]) -> dict[str, float]:
        return dict(zip(self.signals, (self.terms(traits) @ self.weights).tolist(), strict=True))

    def share(self, traits: dict[str, float]) -> float:
        """The share of the collection's words that the aspect is expected to cover."""
        return float(np.clip(np.exp(self.terms(traits) @ self.log_share), 1e-4, 0.4))


@cache
def shipped_blend() -> Blend:
    stored = json.loads(files(__package__).joinpath("blend.json").read_text("utf-8"))
    names = stored.pop("signals"), stored.pop("traits")
    return Blend(*names, **{key: np.array(value) for key, value in stored.items()})
