"""What `hybrid-topic`, `lda` and `plsa` all start from, and how their topics become a ranker."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods.settings import Variant, seed_setting, setting, variant_setting
from likethis.methods.terms import STOP_WORDS_MEANING, Lexicon, StopWords, distribution, lexicon_of
from likethis.methods.topics.gradients import Gradient
from likethis.methods.topics.ranking import Model, Ranker, Ranking, Scoring, log_ratio
from likethis.methods.topics.units import Unit, units_of
from likethis.text.arrays import Floats


@dataclass(frozen=True)
class TopicSettings:
    variant: Variant = variant_setting()
    topics: int = setting(8, "K, the number of topics.", 1, 200)
    unit: Unit = setting("paragraph", "What has its own mix of topics.", printed="document")
    ranking: Ranking = setting("train", "The examples' topic (F_train) or the document's (F_main).")
    scoring: Scoring = setting("posterior", "How a topic scores a sentence.", printed="sum")
    iterations: int = setting(20, "Rounds of EM.", 1, 1000, printed=50)
    stop_words: StopWords = setting("keep", STOP_WORDS_MEANING, printed="drop")
    seed: int = seed_setting()


@dataclass(frozen=True, eq=False)
class Evidence:
    """The collection's terms, with θ_r (`relevant`) and θ_U (`background`) of Eq. 3."""

    shard: Shard
    settings: TopicSettings
    lexicon: Lexicon
    relevant: Floats
    background: Floats

    def counts(self, gradient: Gradient | None = None) -> csr_array:
        return units_of(self.shard, self.lexicon, self.settings.unit, gradient).counts

    def once(self, method: str, learn: Callable[[], Floats]) -> Floats:
        """Topics that owe nothing to the examples serve every aspect of the collection."""
        own = self.settings
        key = method, own.topics, own.unit, own.iterations, own.seed, own.stop_words
        return self.shard.derived((*key, *self.lexicon.stems), learn)

    def model(self, topics: Floats, weight: float = 1, gradient: Gradient | None = None) -> Model:
        by_sum = self.settings.scoring == "sum"
        merit = topics if by_sum else log_ratio(topics, self.background[:, None])
        return Model(topics, int(np.argmax(self.relevant @ merit)), weight, gradient)

    def ranker(self, *models: Model) -> Ranker:
        own = self.settings
        return Ranker(self.lexicon, self.background, own.unit, own.ranking, own.scoring, [*models])


def evidence_of(index: Index, examples: Examples, settings: TopicSettings) -> Evidence:
    lexicon = lexicon_of([index.shard, examples.shard], index.language, settings.stop_words)
    relevant = distribution(lexicon.total(examples.shard, examples.liked))
    return Evidence(
        index.shard, settings, lexicon, relevant, distribution(lexicon.total(index.shard))
    )
