"""The default method's ranker: a weighted sum of signals."""

from dataclasses import dataclass

import numpy as np

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods.default.blend import shipped_blend
from likethis.methods.default.queries import Query, sentences_of
from likethis.methods.default.signals import CHANNELS
from likethis.methods.default.study import ROUNDS, Evidence, study
from likethis.methods.default.terms import pair_of_each_token
from likethis.methods.default.tone import Tone, tone_of
from likethis.methods.settings import setting
from likethis.text.arrays import Floats, owners

_UNLIKE_WEIGHT = -0.3


@dataclass(frozen=True)
class Settings:
    rounds: int = setting(ROUNDS, "Rounds of learning from the surest finds.", 0, 10)


@dataclass(frozen=True, eq=False)
class Ranker:
    """Scores are log odds but for a constant, which `share` settles."""

    evidence: Evidence
    weights: dict[str, float]
    tone: Tone
    share: float  # Of the collection's words, how many the aspect is expected to cover.

    def score(self, shard: Shard) -> Floats:
        signals = self.evidence.signals(shard)
        scores = np.zeros(shard.n_sentences, np.float32)
        for name, weight in self.weights.items():
            scores += weight * signals[name]
        return scores + self.tone.score(shard)

    def token_weights(self, shard: Shard) -> Floats:
        """What each token adds to its sentence's likeness. A pair's weight is split evenly."""
        evidence, channel = self.evidence, CHANNELS.index("content")
        every = evidence.queries
        query = Query(every.terms[:, channel], every.pieces[:, channel], every.bias[channel])
        sentences = sentences_of(shard, evidence.lexicon, evidence.tokenizer)
        words, pairs = np.split(sentences.column_weights(query), [len(shard.vocabulary)])
        halves = np.r_[0, pairs / 2][pair_of_each_token(shard, evidence.lexicon)]
        following = np.roll(halves, -1)
        following[shard.sentence_bounds[1:] - 1] = 0
        scale = sentences.terms.scale[owners(shard.sentence_bounds)]
        return np.asarray((words[shard.tokens] + halves + following) * scale)


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    evidence, traits = study(index, examples, settings.rounds)
    blend = shipped_blend()
    # A user's "not this" always counts against, so its weight is not left to the blend.
    weights = blend.weigh(traits) | {"unlike": _UNLIKE_WEIGHT}
    return Ranker(evidence, weights, tone_of(examples, index.shard), blend.share(traits))
