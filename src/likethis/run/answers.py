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

# In what answers say of how common the aspect is: if all are alike, and if half are a yes.
# Someone who only rejects has not said that the other suggestions are wrong.
_TRUST = (0.15, 0.55)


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

    balance = 4 * is_yes.mean() * (1 - is_yes.mean())
    rise = level * float(np.interp(balance, [0, 1], _TRUST))
    before, change = aspect.log_odds(sample), scores_of(correction, sample)
    changing = _unanswered(answers, sample, unknown)
    scale = moved_scale(aspect.scale, before, change, rise, sample, unknown, changing)
    return replace(aspect, correction=correction, scale=scale)


def _unanswered(answers: Sequence[Answers], sample: Shard, unknown: Bools) -> Bools:
    """An answer moves its own document most, which must not move the bar for all others."""
    ids, undecided = set[str](), unknown.copy()
    for own in answers:
        sentences = np.concatenate(own.passages)
        ids.update(own.shard.documents[number].id for number in own.shard.document[sentences])
        if own.shard is sample:
            undecided[sentences] = False
    elsewhere = unknown & sample.outside(ids)
    return elsewhere if elsewhere.sum() > 0.1 * unknown.sum() else undecided
