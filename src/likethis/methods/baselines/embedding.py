"""Run the transformer on every sentence, and take the cosine to the examples' mean."""

from dataclasses import dataclass

import numpy as np

from likethis.core.errors import UsageError
from likethis.index.encoder import NO_ENCODER, Encoder, encoder_named
from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.text.arrays import Floats


@dataclass(frozen=True)
class Settings:
    pass


@dataclass(frozen=True, eq=False)
class Ranker:
    encoder: str
    direction: Floats

    def score(self, shard: Shard) -> Floats:
        if not shard.n_sentences:
            return np.empty(0)
        encoder = _required(encoder_named(self.encoder))
        vectors = shard.derived(
            ("embeddings", encoder.fingerprint),
            lambda: encoder.embed([shard.text(n) for n in range(shard.n_sentences)]),
        )
        # A matrix product would round a row differently in another shard.
        return np.asarray(np.einsum("sd,d->s", vectors, self.direction))


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    encoder = _required(index.encoder)
    texts = [examples.shard.text(sentence) for sentence in np.flatnonzero(examples.liked).tolist()]
    mean = encoder.embed(texts).mean(axis=0)
    return Ranker(encoder.name, mean / np.linalg.norm(mean))


def _required(encoder: Encoder | None) -> Encoder:
    if encoder is None:
        raise UsageError(
            "The embedding method needs an encoder.",
            hint=f"Leave out --encoder {NO_ENCODER}, or choose another method.",
        )
    return encoder
