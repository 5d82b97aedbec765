"""LDA (Blei et al., 2003) from scikit-learn, ranked as in the 2018 paper with β = 1.

Documents are folded in as for PLSA, so that a saved model needs only the topics.
"""

from dataclasses import dataclass

import numpy as np

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.methods.settings import setting
from likethis.methods.terms import distribution
from likethis.methods.topics.evidence import TopicSettings, evidence_of
from likethis.methods.topics.ranking import Ranker as Ranker
from likethis.text.arrays import Floats

_TOLERANCE = 0.05  # In words a topic. The default of 0.001 spends most of the time on decimals.


@dataclass(frozen=True)
class Settings(TopicSettings):
    topics: int = setting(16, "K, the number of topics.", 1, 200, printed=8)
    iterations: int = setting(30, "Rounds of variational EM.", 1, 1000, printed=15)


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    evidence = evidence_of(index, examples, settings)

    def learn() -> Floats:
        from sklearn.decomposition import LatentDirichletAllocation

        model = LatentDirichletAllocation(
            settings.topics,
            max_iter=settings.iterations,
            mean_change_tol=_TOLERANCE,
            random_state=settings.seed,
        )
        with np.errstate(invalid="ignore"):  # Its perplexity, which is unused, of no words.
            model.fit(evidence.counts().copy())
        return distribution(np.ascontiguousarray(model.components_.T))

    return evidence.ranker(evidence.model(evidence.once("lda", learn)))
