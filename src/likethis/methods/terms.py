"""Text as the papers see it: a sequence of stems, without punctuation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from likethis.index.shard import Shard
from likethis.text.arrays import Bools, Floats, Ints, bounds_of, factorize, owners, reduce_groups

StopWords = Literal["keep", "drop"]
STOP_WORDS_MEANING = "Whether English stop words, numbers and single letters count."


@dataclass(frozen=True, eq=False)
class Terms:
    """One shard's terms. `stems` is sorted, so sums over terms run in one order in any shard."""

    stems: list[str]
    sequence: Ints  # (n_words,) into `stems`
    sentence_bounds: Ints  # (n_sentences + 1,) into `sequence`; a sentence may have none
    document_bounds: Ints  # (n_documents + 1,) into `sequence`

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.sentence_bounds)

    @cached_property
    def by_sentence(self) -> csr_array:
        """(n_sentences, n_stems) counts. It is shared, so leave it as it is."""
        return self.counts(self.sentence_bounds)

    @cached_property
    def cells(self) -> "Cells":
        return self.cells_in(self.document_bounds)

    def cells_in(self, bounds: Ints) -> "Cells":
        group = owners(bounds)
        places, cell = factorize(group.astype(np.int64) * len(self.stems) + self.sequence)
        own_bounds = np.searchsorted(group[places], np.arange(len(bounds)))
        return Cells(cell, self.sequence[places], np.bincount(cell), own_bounds)

    def counts(self, bounds: Ints) -> csr_array:
        """(n_groups, n_stems) for groups of words with the given bounds."""
        cells = self.cells_in(bounds)
        return cells.matrix(cells.count.astype(np.float64), len(self.stems))

    def sum_by_sentence(self, values: Floats) -> Floats:
        return reduce_groups(np.add, values, self.sentence_bounds)

    def total(self, sentences: Bools) -> Floats:
        """(n_stems,) How often each occurs in the chosen sentences."""
        return np.asarray(sentences.astype(np.float64) @ self.by_sentence)


@dataclass(frozen=True, eq=False)
class Cells:
    """The distinct pairs of a group of words (such as a document) and a stem in it."""

    of_word: Ints  # (n_words,)
    stem: Ints  # (n_cells,)
    count: Ints  # (n_cells,)
    bounds: Ints  # (n_groups + 1,) into the cells

    def matrix(self, values: Floats, n_stems: int) -> csr_array:
        return csr_array((values, self.stem, self.bounds), (len(self.bounds) - 1, n_stems))


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The stems that a ranker knows. Its tables have a row for each, and a last for all others."""

    language: str
    stop_words: StopWords
    stems: list[str]

    def terms(self, shard: Shard) -> Terms:
        return terms_of(shard, self.language, self.stop_words)

    def rows(self, terms: Terms) -> Ints:
        """(n_stems,) The row of each of a shard's stems."""
        number, unknown = self._number, len(self.stems)
        return np.array([number.get(stem, unknown) for stem in terms.stems], np.int32)

    def table(self, terms: Terms, values: Floats) -> Floats:
        """A value for each of a shard's stems, added up by row."""
        return np.bincount(self.rows(terms), values, len(self.stems) + 1).astype(np.float64)

    def total(self, shard: Shard, sentences: Bools | None = None) -> Floats:
        """(n_rows,) Occurrences in the chosen sentences, or in all."""
        terms = self.terms(shard)
        chosen = np.ones(shard.n_sentences, bool) if sentences is None else sentences
        return self.table(terms, terms.total(chosen))

    def sentence_frequency(self, shard: Shard, sentences: Bools | None = None) -> Floats:
        """(n_rows,) How many of the chosen sentences, or of all, have it."""
        terms = self.terms(shard)
        counts = terms.by_sentence if sentences is None else terms.by_sentence[sentences]
        return self.table(terms, np.bincount(counts.indices, minlength=len(terms.stems)) * 1.0)

    @cached_property
    def _number(self) -> dict[str, int]:
        return {stem: number for number, stem in enumerate(self.stems)}


def lexicon_of(shards: Sequence[Shard], language: str, stop_words: StopWords) -> Lexicon:
    stems = {stem for shard in shards for stem in terms_of(shard, language, stop_words).stems}
    return Lexicon(language, stop_words, sorted(stems))


def terms_of(shard: Shard, language: str, stop_words: StopWords) -> Terms:
    key = "terms", language, stop_words
    return shard.derived(key, lambda: _terms(shard, language, stop_words))


def distribution(counts: Floats) -> Floats:
    """Each column divided by its sum; one without any becomes uniform."""
    totals = counts.sum(axis=0)
    return np.where(totals > 0, counts / np.where(totals > 0, totals, 1), 1 / len(counts))


def _terms(shard: Shard, language: str, stop_words: StopWords) -> Terms:
    dropped: frozenset[str] = frozenset()
    if stop_words == "drop" and language == "english":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        # The paper's top terms show no numbers or letters, which would swamp a patent's.
        dropped = (
            ENGLISH_STOP_WORDS | set(ascii_lowercase) | set(filter(str.isdigit, shard.vocabulary))
        )
    spellings = [
        stem if is_word and word not in dropped else ""
        for word, stem, is_word in zip(
            shard.vocabulary, shard.stems(language), shard.is_word.tolist(), strict=True
        )
    ]
    stems = sorted(set(spellings) - {""})
    number = {stem: n for n, stem in enumerate(stems)}
    sequence = np.array([number.get(stem, -1) for stem in spellings], np.int32)[shard.tokens]
    kept = sequence >= 0
    bounds = bounds_of(kept)[shard.sentence_bounds]
    return Terms(stems, sequence[kept], bounds, bounds[shard.document_bounds])
