"""Learn from yes and no: a correction to the log odds that the examples gave.

Answers are about what was suggested, so they are no sample of the aspect, and averaging them into
the examples teaches little. They teach by how far they surprise. This is Gaussian process
classification (Rasmussen and Williams, 2006, Section 3.4) with the examples' log odds as its mean.
The kernel is linear in three groups of features, so the correction is one weight for each:

    subject   a sentence's terms, rare ones foremost, and those of its neighbours
    phrasing  its own terms, common ones too
    place     where it stands in its document
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from likethis.index.shard import Shard
from likethis.methods.default.context import context_of
from likethis.methods.default.place import BINS, MEASURES, bins_of, place_scores
from likethis.methods.default.terms import Lexicon, terms_of
from likethis.text.arrays import Bools, Floats, Ints, bounds_of, logistic

_RARITY_POWERS = (1.15, 0.35)  # For subject and phrasing.
_NEIGHBOURS = 1.9  # Beside the sentence's own 1.
# Prior variances, in log odds.
_SUBJECT, _PHRASING, _PLACE, _LEVEL, _NOISE = 9.0, 7.5, 1.0, 7.0, 0.3
# Terms that no other passage has explain an answer away, so the posterior is too timid elsewhere.
_BOLDNESS = 2.0
_YES_BONUS = 0.65  # The aspect's passages resemble each other; all the others do not.
_BLUR = np.exp(-((np.subtract.outer(np.arange(BINS), np.arange(BINS)) / 5) ** 2))
_BLUR = (_BLUR / np.linalg.norm(_BLUR, axis=1, keepdims=True)).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Correction:
    lexicon: Lexicon
    terms: Floats  # (n_terms, 2) For subject and phrasing.
    place: Floats  # (n_measures, n_bins)

    def score(self, shard: Shard) -> Floats:
        terms = terms_of(shard, self.lexicon)
        subject, phrasing = terms.sums(terms.by_column(self.terms)) * _unit(shard, self.lexicon)
        subject += _NEIGHBOURS * context_of(shard).near.around(subject)
        return np.asarray(subject + phrasing + place_scores(shard, self.place).sum(axis=0))


def shares_of(shard: Shard, passages: list[Ints]) -> Any:
    """(n_passages, n_sentences), sparse: each sentence's share of a passage's words."""
    sentences = np.concatenate([np.zeros(0, np.int64), *passages])
    parts = shard.words[sentences], sentences, bounds_of(list(map(len, passages)))
    words = csr_array(parts, (len(passages), shard.n_sentences), np.float32)
    return diags_array(1 / words.sum(axis=1)) @ words


def features_of(shard: Shard, shares: Any, lexicon: Lexicon) -> Any:
    """(n_passages, n_features), sparse. The product of two rows is their prior covariance."""
    terms, unit = terms_of(shard, lexicon), _unit(shard, lexicon)
    own = np.unique(shares.indices)
    widened = shares + _NEIGHBOURS * shares[:, own] @ context_of(shard).near.weights_around(own)
    term = terms.by_column(np.arange(len(lexicon.rarity)))
    groups = []
    for rows, scale, worth in zip((widened, shares), unit, _worth(lexicon), strict=True):
        used = np.unique(rows.indices)
        sums = rows[:, used] @ diags_array(scale[used]) @ terms.has[used]
        columns = term[sums.indices]
        parts = sums.data * worth[columns], columns, sums.indptr
        groups.append(csr_array(parts, (rows.shape[0], len(worth))))
    place = np.hstack(list(_BLUR[bins_of(shard)[:, own]])) * (_PLACE / len(MEASURES)) ** 0.5
    return hstack([*groups, csr_array(shares[:, own] @ place)], "csr", np.float32)


def covariance_of(features: Any) -> Floats:
    """Between the passages' log odds. Common features are multiplied faster as a dense array."""
    count = features.shape[0]
    uses = np.bincount(features.indices, minlength=features.shape[1])
    is_common = uses > count / 20 + 1
    common, rare = features[:, np.flatnonzero(is_common)].toarray(), features[:, ~is_common]
    return np.asarray(
        common @ common.T + (rare @ rare.T).toarray() + _LEVEL + _NOISE * np.eye(count)
    )


def fit_correction(
    features: Any, log_odds: Floats, is_yes: Bools, lexicon: Lexicon
) -> tuple[Correction, float]:
    """The correction ranks. The number says how much likelier the aspect is all round."""
    pull = is_yes - logistic(_likeliest(covariance_of(features), log_odds, is_yes))
    n_terms = len(lexicon.rarity)
    weights = _BOLDNESS * pull @ features
    weights[:n_terms] += (_BOLDNESS * _YES_BONUS * np.maximum(pull, 0) @ features)[:n_terms]
    terms = weights[: 2 * n_terms].reshape(2, -1) * _worth(lexicon)
    place = weights[2 * n_terms :].reshape(-1, BINS) @ _BLUR.T * (_PLACE / len(MEASURES)) ** 0.5
    correction = Correction(lexicon, terms.T.astype(np.float32, "C"), place.astype(np.float32))
    return correction, float(_LEVEL * pull.sum())


def _likeliest(covariance: Floats, prior: Floats, is_yes: Bools) -> Floats:
    """The mode of the answered passages' log odds."""
    from scipy.optimize import minimize  # Slow to import, and `extract` never gets here.

    root = np.linalg.cholesky(covariance + 1e-3 * np.eye(len(prior)))

    def loss(whitened: Floats) -> tuple[float, Floats]:
        log_odds = prior + root @ whitened
        surprise = np.sum(np.logaddexp(0, log_odds) - is_yes * log_odds)
        return surprise + whitened @ whitened / 2, (logistic(log_odds) - is_yes) @ root + whitened

    return np.asarray(prior + root @ minimize(loss, 0 * prior, jac=True, method="L-BFGS-B").x)


def _rarities(lexicon: Lexicon) -> Floats:
    """(2, n_terms)"""
    return np.stack([lexicon.rarity**power for power in _RARITY_POWERS])


def _worth(lexicon: Lexicon) -> Floats:
    """(2, n_terms) A term's value as a feature."""
    worth = _rarities(lexicon) * np.sqrt([[_SUBJECT], [_PHRASING]], dtype=np.float32)
    worth[:, len(lexicon.stems)] = 0  # Words that the collection lacks are not one word.
    return np.asarray(worth)


def _unit(shard: Shard, lexicon: Lexicon) -> Floats:
    """(2, n_sentences) What gives each sentence's terms the length 1."""

    def build() -> Floats:
        terms = terms_of(shard, lexicon)
        return np.asarray(terms.sums(terms.by_column(_rarities(lexicon).T ** 2)) ** -0.5)

    return shard.derived(("unit", lexicon.fingerprint), build)
