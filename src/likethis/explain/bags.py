"""Short texts as vectors, for comparing them by their words and their meaning."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array

from likethis.core.documents import Document
from likethis.explain.words import GENERAL, GLUE
from likethis.index.building import shard_of
from likethis.index.encoder import compiled_tokenizer
from likethis.index.sample import Index
from likethis.index.shard import Shard
from likethis.text.arrays import Bools, Floats, Ints, bounds_of, owners

_LONGEST_WORD = 40


class Terms:
    """The stems of a shard. All arrays but `tokens` have one entry a stem."""

    def __init__(self, shard: Shard, index: Index) -> None:
        self.number: dict[str, int] = {}
        stems = shard.stems(index.language)
        of_word = np.array([self.number.setdefault(s, len(self.number)) for s in stems], np.int32)
        self.tokens: Ints = of_word[shard.tokens]

        by_frequency = np.argsort(np.bincount(shard.tokens, minlength=len(stems)), kind="stable")
        commonest = np.zeros(len(self.number), np.int64)
        commonest[of_word[by_frequency]] = by_frequency
        self.spelling = [shard.vocabulary[word] for word in commonest.tolist()]

        counts = _stem_counts(index)
        self.count: Ints = np.array([counts[stem] for stem in self.number], np.int64)
        # About the log of how many sentences go by between two uses.
        self.rarity: Floats = np.log1p((index.shard.n_sentences + 1) / (self.count + 1))
        self.is_word: Bools = np.array([_is_word(word) for word in self.spelling], bool)
        self.is_subject: Bools = self.is_word & np.array(
            [word not in GENERAL for word in self.spelling], bool
        )


class Bags:
    """Row i of each matrix is `texts[i]`."""

    def __init__(self, texts: Sequence[str], index: Index) -> None:
        self._index = index
        self.shard = shard_of([Document("", text) for text in texts])
        self.terms = Terms(self.shard, index)
        self.bounds: Ints = self.shard.sentence_bounds[self.shard.document_bounds]

    @cached_property
    def presence(self) -> csr_array:
        """(n_texts, n_stems): 1 where the text has the stem."""
        places = owners(self.bounds), self.terms.tokens
        shape = len(self.bounds) - 1, len(self.terms.number)
        matrix = csr_array((np.ones(len(places[1]), np.float32), places), shape=shape)
        matrix.data[:] = 1
        return matrix

    def wording(self, weights: Floats) -> csr_array:
        """(n_texts, n_stems), in rows of unit length."""
        weighted = self.presence @ diags_array(weights.astype(np.float32))
        lengths = np.sqrt(weighted.power(2).sum(axis=1))
        return csr_array(diags_array(1 / np.maximum(lengths, 1e-9)) @ weighted)

    def meaning(self, weights: Floats) -> Floats:
        """(n_texts, n_dimensions), in rows of unit length. Without an encoder it has no columns."""
        used = np.flatnonzero(weights)
        if self._index.encoder is None or not len(used):
            return np.zeros((len(self.bounds) - 1, 0), np.float32)
        words = [self.terms.spelling[stem] for stem in used.tolist()]
        tokenizer = compiled_tokenizer(self._index.encoder.tokenizer_json)
        pieces = [one.ids for one in tokenizer.encode_batch(words, add_special_tokens=False)]
        flat, table = [piece for own in pieces for piece in own], self._index.encoder.piece_vectors
        has_piece = csr_array(
            (np.ones(len(flat), table.dtype), flat, bounds_of(list(map(len, pieces)))),
            shape=(len(words), len(table)),
        )
        weighted = unit_rows(has_piece @ table) * weights[used, None].astype(np.float32)
        return unit_rows(self.presence[:, used] @ weighted)


def unit_rows(matrix: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    return np.asarray(matrix / np.maximum(lengths, 1e-9)[:, None])


def _is_word(spelling: str) -> bool:
    return (
        spelling[:1].isalpha()
        and len(spelling) <= _LONGEST_WORD
        and spelling not in GLUE
        and not (len(spelling) == 1 and spelling.isascii())
    )


def _stem_counts(index: Index) -> Counter[str]:
    shard = index.shard

    def count() -> Counter[str]:
        counts: Counter[str] = Counter()
        uses = np.bincount(shard.tokens, minlength=len(shard.vocabulary)).tolist()
        for stem, number in zip(shard.stems(index.language), uses, strict=True):
            counts[stem] += number
        return counts

    return shard.derived(("stem counts", index.language), count)
