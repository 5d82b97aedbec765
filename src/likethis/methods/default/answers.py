"""Learn a correction from yes and no.

Answers are about what was suggested, so they are no sample of the aspect, and averaging them into
the examples teaches little. They teach by how far they surprise. This is Gaussian process
classification (Rasmussen and Williams, 2006, Section 3.4), with the examples' log odds as its mean
and the product of features as its covariance.

Departures from the book:
- The correction is doubled. Terms that no other passage has explain much of an answer away.
- A yes counts for more in subject. The aspect's passages are alike, and all the others are not.
"""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from likethis.methods.default.correction import Correction, correction_of
from likethis.methods.default.terms import Lexicon
from likethis.text.arrays import Bools, Floats, logistic

_LEVEL, _NOISE = 7.0, 0.3  # Variances of log odds: of all passages together, and of each alone.
_BOLDNESS, _YES_BONUS = 2.0, 0.65


def covariance_of(features: Any) -> Floats:
    """Between the passages' log odds. Common features are multiplied faster as a dense array."""
    count = features.shape[0]
    is_common = np.bincount(features.indices, minlength=features.shape[1]) > count / 20 + 1
    common, rare = features[:, is_common].toarray(), features[:, ~is_common]
    products = common @ common.T + (rare @ rare.T).toarray()
    return np.asarray(products + _LEVEL + _NOISE * np.eye(count))


def fit_correction(
    features: Any, log_odds: Floats, is_yes: Bools, lexicon: Lexicon
) -> tuple[Correction, float]:
    """The correction reorders. The number says how much likelier the aspect is all round."""
    surprise = is_yes - logistic(_likeliest(covariance_of(features), log_odds, is_yes))
    weights, subject = surprise @ features, slice(len(lexicon.rarity))
    weights[subject] += _YES_BONUS * (np.maximum(surprise, 0) @ features)[subject]
    return correction_of(_BOLDNESS * weights, lexicon), float(_LEVEL * surprise.sum())


def _likeliest(covariance: Floats, prior: Floats, is_yes: Bools) -> Floats:
    """The mode of the answered passages' log odds. Plain Newton steps would swing past it."""
    root = np.linalg.cholesky(covariance + 1e-3 * np.eye(len(prior)))

    def loss(whitened: Floats) -> tuple[float, Floats]:
        log_odds = prior + root @ whitened
        misfit = np.sum(np.logaddexp(0, log_odds) - is_yes * log_odds)
        slope = (logistic(log_odds) - is_yes) @ root + whitened
        return float(misfit + whitened @ whitened / 2), slope

    return np.asarray(prior + root @ minimize(loss, 0 * prior, jac=True, method="L-BFGS-B").x)
