"""A correction to log odds: a weight for each feature of a sentence. There are three groups.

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
from likethis.text.arrays import Floats, Ints, bounds_of

_RARITY_POWERS = (1.15, 0.35)  # For subject and phrasing.
_NEIGHBOURS = 1.9  # Beside the sentence's own 1.
_SUBJECT, _PHRASING, _PLACE = 9.0, 7.5, 1.0  # What each adds to the variance of log odds.
_BLUR = np.exp(-((np.subtract.outer(np.arange(BINS), np.arange(BINS)) / 5) ** 2), dtype=np.float32)
# Row i holds the features of standing in bin i.
_PLACES = _BLUR / np.linalg.norm(_BLUR, axis=1, keepdims=True) * (_PLACE / len(MEASURES)) ** 0.5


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
    place = np.hstack(list(_PLACES[bins_of(shard)[:, own]]))
    return hstack([*groups, csr_array(shares[:, own] @ place)], "csr", np.float32)


def correction_of(weights: Floats, lexicon: Lexicon) -> Correction:
    """It scores a sentence as the product of its features and `weights`."""
    terms, place = np.split(weights, [2 * len(lexicon.rarity)])
    terms = terms.reshape(2, -1) * _worth(lexicon)
    place = place.reshape(-1, BINS) @ _PLACES.T
    return Correction(lexicon, terms.T.astype(np.float32, "C"), place.astype(np.float32))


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
