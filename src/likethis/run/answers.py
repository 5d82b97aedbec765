"""Correct a learned aspect by the answers to its suggestions. The method is not fitted again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import vstack

from likethis.index.shard import Shard
from likethis.methods.default.answers import fit_correction
from likethis.methods.default.correction import features_of, shares_of
from likethis.methods.default.terms import lexicon_of
from likethis.run.learning import Aspect, scores_of
from likethis.selection.scale import moved_scale
from likethis.text.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Answers:
    """Those about one shard. A passage is its sentences."""

    shard: Shard
    passages: list[Ints]
    is_yes: list[bool]


def corrected(aspect: Aspect, answers: Sequence[Answers], sample: Shard, unknown: Bools) -> Aspect:
    """`aspect` has no correction yet. It was learned on the `unknown` sentences of `sample`."""
    lexicon, features, log_odds = lexicon_of(sample), [], []
    for own in answers:
        shares = shares_of(own.shard, own.passages)
        features.append(features_of(own.shard, shares, lexicon))
        log_odds.append(shares @ aspect.log_odds(own.shard))
    is_yes = np.concatenate([own.is_yes for own in answers])
    correction, level = fit_correction(vstack(features), np.concatenate(log_odds), is_yes, lexicon)

    # Someone who only accepts, or only rejects, says little about how common the aspect is.
    rise = level * (0.15 + 1.6 * is_yes.mean() * (1 - is_yes.mean()))
    # Answered sentences count as if they had been left alone, so the bar for the rest stays put.
    counted = unknown.copy()
    for own in answers:
        if own.shard is sample:
            counted[np.concatenate(own.passages)] = False
    before, change = aspect.log_odds(sample), scores_of(correction, sample)
    scale = moved_scale(aspect.scale, before, change, rise, sample, unknown, counted)
    return replace(aspect, correction=correction, scale=scale)
