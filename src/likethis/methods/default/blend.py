"""From an aspect's traits to the weight of each signal, and to how much of the aspect there is.

Both maps are linear. benchmarks/fit_blend.py fits them, across many aspects, and writes blend.json.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from likethis.text.arrays import Floats

_FARTHEST = 3.0  # Deviations. Beyond what it was fitted on, the blend does not extrapolate.
_RANK_WEIGHT = 0.5
_OVERSHOOT = 0.85  # Wrong sentences outrank an example too.
_LEAST_PRESENCE = 0.35  # Examples' worth of the aspect in a long document, on average.


@dataclass(frozen=True, eq=False)
class Blend:
    signals: list[str]
    traits: list[str]
    trait_mean: Floats
    trait_deviation: Floats
    weights: Floats  # (1 + n_traits, n_signals)
    log_share: Floats  # (1 + n_traits,)

    def terms(self, traits: dict[str, float]) -> Floats:
        """1, then each trait in deviations from the usual. Few examples move a trait less."""
        standard = ([traits[name] for name in self.traits] - self.trait_mean) / self.trait_deviation
        trust = [_trust(traits) if name.startswith("own ") else 1 for name in self.traits]
        return np.asarray(np.r_[1, np.nan_to_num(standard).clip(-_FARTHEST, _FARTHEST) * trust])

    def weigh(self, traits: dict[str, float]) -> dict[str, float]:
        return dict(zip(self.signals, (self.terms(traits) @ self.weights).tolist(), strict=True))

    def share(self, traits: dict[str, float]) -> float:
        """The share of the collection's words that the aspect is expected to cover.

        It lies between what such traits meant for other aspects and the share that outranks a
        held-out example, which needs no other aspect and gains weight with the examples' number.
        Examples that share one subject outrank everything, so signs of rarity are half believed.
        """
        log_share = self.terms(traits) @ self.log_share
        if not traits["one example"]:
            by_rank = (traits["own median rank"] + traits["own mean rank"]) / 2 - _OVERSHOOT
            gap = by_rank - log_share
            log_share += _RANK_WEIGHT * _trust(traits) * max(gap, gap / 2)
        least = np.clip(_LEAST_PRESENCE * np.exp(traits["example share"]), 1e-4, 0.007)
        return float(np.clip(np.exp(log_share), least, 0.4))


def _trust(traits: dict[str, float]) -> float:
    return 1 / (1 + 2 * traits["few examples"])


@cache
def shipped_blend() -> Blend:
    return read_blend(files(__package__).joinpath("blend.json").read_text("utf-8"))


def read_blend(text: str) -> Blend:
    stored = json.loads(text)
    signals, traits = stored.pop("signals"), stored.pop("traits")
    return Blend(signals, traits, **{key: np.array(value) for key, value in stored.items()})
