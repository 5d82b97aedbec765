"""A query says how much a sentence is like some chosen sentences, in wording and in meaning."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import call
from typing import Any, Self

import numpy as np

from likethis.core.threads import in_order
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.methods.default.meaning import meaning_of, pieces_of
from likethis.methods.default.terms import Lexicon, Terms, lexicon_of, terms_of
from likethis.text.arrays import Floats, Ints

_SAMPLE_SENTENCES = 4000


@dataclass(frozen=True, eq=False)
class Query:
    """Linear in a sentence's terms and word pieces. A last axis, if any, holds several queries."""

    terms: Floats  # (n_terms,)
    pieces: Floats  # (n_pieces,)
    bias: Floats  # ()

    def __add__(self, other: Self) -> "Query":
        bias = np.asarray(self.bias + other.bias)
        return Query(self.terms + other.terms, self.pieces + other.pieces, bias)

    def __mul__(self, factor: float) -> "Query":
        factor = float(factor)
        return Query(self.terms * factor, self.pieces * factor, np.asarray(self.bias * factor))


@dataclass(frozen=True, eq=False)
class Sentences:
    """Sentences of a shard, as queries see them."""

    terms: Terms
    pieces: Any | None  # (n_words, n_pieces)

    def rows(self, sentences: Ints) -> "Sentences":
        return Sentences(self.terms.rows(sentences), self.pieces)

    def column_weights(self, query: Query) -> Floats:
        weights = self.terms.by_column(query.terms)
        if self.pieces is not None:
            weights[: len(self.terms.stem)] += self.pieces @ query.pieces
        return weights

    def score(self, query: Query) -> Floats:
        """(n_sentences,), or (n_queries, n_sentences) for several."""
        weights = self.column_weights(query)
        sums = self.terms.sums(weights) if weights.ndim > 1 else self.terms.has @ weights
        return np.asarray(sums * self.terms.scale + query.bias[..., None], np.float32)


def sentences_of(shard: Shard, lexicon: Lexicon, tokenizer: str) -> Sentences:
    return Sentences(terms_of(shard, lexicon), pieces_of(shard, tokenizer) if tokenizer else None)


@dataclass(frozen=True, eq=False)
class Centre:
    """A weighted mean of sentences, less the collection's mean."""

    terms: Floats  # (n_terms,)
    vector: Floats  # (n_dimensions,)

    def less(self, other: Self, share: float) -> "Centre":
        return Centre(self.terms - share * other.terms, self.vector - share * other.vector)


class Background:
    """The collection that queries are measured against: there, each has mean 0 and deviation 1."""

    def __init__(self, index: Index) -> None:
        shard, self._encoder = index.shard, index.encoder
        self.tokenizer = self._encoder.tokenizer_json if self._encoder else ""
        steps: list[Callable[[], object]] = [lambda: terms_of(shard, lexicon_of(shard))]
        if self.tokenizer:
            steps.append(lambda: pieces_of(shard, self.tokenizer))
        list(in_order(call, steps))  # The shard keeps both, and neither needs the other.
        self.lexicon = lexicon_of(shard)
        self.all = self.sentences(shard)
        step = -(-shard.n_sentences // _SAMPLE_SENTENCES)
        self._sampled = np.arange(0, shard.n_sentences, step)
        self._sample = self.all.rows(self._sampled)
        self.meaning = self._encoder and meaning_of(shard, self._sample.terms, self._encoder)
        self._no_pieces = np.zeros(len(self.meaning.emphasis) if self.meaning else 0, np.float32)
        whole = self.all.terms
        self._mean_terms = shard.derived(
            "mean terms", lambda: self._by_term(whole, whole.scale @ whole.has / shard.n_sentences)
        )

    def sentences(self, shard: Shard) -> Sentences:
        return sentences_of(shard, self.lexicon, self.tokenizer)

    def measure_on(self, is_unknown: Any) -> None:
        """Leave the examples out of the measure: their likeness to themselves would swamp it."""
        if (kept := np.flatnonzero(is_unknown[self._sampled])).size > 1:
            self._sample = self.all.rows(self._sampled[kept])

    def centre(self, sentences: Sentences, weights: Floats, shared_only: bool = False) -> Centre:
        """With `shared_only`, a term's largest part is left out, so none is one sentence's own."""
        chosen = np.flatnonzero(weights)
        if not len(chosen):
            return Centre(
                0 * self._mean_terms, 0 * self.meaning.mean if self.meaning else self._no_pieces
            )
        own = sentences.terms.rows(chosen)
        shares = (own.scale * weights[chosen] / weights.sum()).astype(np.float32)
        columns = shares @ own.has
        vector = self._no_pieces
        if self.meaning and self._encoder and sentences.pieces is not None:
            by_piece = columns[: len(own.stem)] @ sentences.pieces * self.meaning.emphasis
            used = np.flatnonzero(by_piece)
            vector = by_piece[used] @ self._encoder.piece_vectors[used] - self.meaning.mean
        if shared_only:
            largest = np.zeros_like(columns)
            np.maximum.at(largest, own.has.indices, np.repeat(shares, np.diff(own.has.indptr)))
            columns -= largest
        return Centre(self._by_term(own, columns) - self._mean_terms, vector)

    def by_wording(self, centre: Centre) -> Query:
        weights = centre.terms * self.lexicon.rarity**2
        return self.standard(Query(weights, self._no_pieces, np.zeros((), np.float32)))

    def by_meaning(self, centre: Centre) -> Query:
        """Without an encoder, wording stands in."""
        if not (self.meaning and self._encoder and centre.vector.any()):
            return self.by_wording(centre)
        direction = self.meaning.metric @ centre.vector
        pieces = self._encoder.piece_vectors @ direction * self.meaning.emphasis
        return self.standard(Query(np.zeros_like(centre.terms), pieces, np.zeros((), np.float32)))

    def by_both(self, centre: Centre) -> Query:
        return self.joined(self.by_wording(centre), self.by_meaning(centre))

    def joined(self, first: Query, second: Query, share: float = 0.85) -> Query:
        return self.standard(first + second * share)

    def standard(self, query: Query) -> Query:
        scores = self._sample.score(query)
        centred = Query(query.terms, query.pieces, np.asarray(query.bias - scores.mean()))
        return centred * (1 / spread if (spread := float(scores.std())) > 1e-6 else 0)

    def _by_term(self, terms: Terms, columns: Floats) -> Floats:
        n_words = len(terms.stem)
        stems = np.bincount(terms.stem, columns[:n_words], self.lexicon.first_pair)
        stems[-1] = 0  # Words that the collection lacks are not one word.
        return np.concatenate([stems, columns[n_words:]], dtype=np.float32)
