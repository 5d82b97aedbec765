"""A collection's labels, laid over its words and sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from likethis.core.documents import Document, Span
from likethis.core.errors import Error
from likethis.core.examples import UNNAMED_ASPECT
from likethis.index.shard import Shard
from likethis.text.arrays import Bools, Ints, bounds_of, factorize, owners, ranges, reduce_groups


def spans_by_aspect(documents: Iterable[Document]) -> dict[str, list[Span]]:
    spans: dict[str, list[Span]] = {}
    for document in documents:
        for span in document.spans:
            if not 0 <= span.start <= span.end <= len(document.text):
                raise Error(
                    f"The label {span.start} to {span.end} does not fit document "
                    f"{document.id!r}, which has {len(document.text):,} characters.",
                    hint="Offsets count characters from 0, and a span ends after it starts.",
                )
            own = Span(document.id, span.start, span.end)
            spans.setdefault(span.aspect or UNNAMED_ASPECT, []).append(own)
    return spans


class Layout:
    """Counts what lies in given ranges of a shard: words by position, or unigrams by spelling."""

    def __init__(self, shard: Shard) -> None:
        self.shard = shard
        self.number = {document.id: n for n, document in enumerate(shard.documents)}
        self._offsets = bounds_of([len(document.text) for document in shard.documents])
        self._document = owners(shard.sentence_bounds[shard.document_bounds])
        self._starts = self._offsets[self._document] + shard.token_start
        self.is_unigram = shard.is_word[shard.tokens]
        # Letters that touch are apart only in a script without spaces, where each is a word.
        self._opens_word = np.zeros(len(shard.tokens), bool)
        self._opens_word[1:] = shard.token_start[1:] > shard.token_end[:-1]
        self._opens_word[1:] |= self.is_unigram[1:] & self.is_unigram[:-1]
        self._opens_word[shard.sentence_bounds[:-1]] = True

    def covered(self, spans: Iterable[Span]) -> Bools:
        """(n_tokens,) It starts in one of the spans."""
        rows = [(self.number[s.document], s.start, s.end) for s in spans]
        table = np.array(rows, np.int64).reshape(-1, 3)
        places = np.searchsorted(self._starts, table[:, 1:] + self._offsets[table[:, :1]])
        covered = np.zeros(len(self._starts), bool)
        covered[ranges(places[:, 0], places[:, 1])] = True
        return covered

    def by_sentence(self, tokens: Bools) -> Ints:
        return reduce_groups(np.add, tokens.astype(np.int32), self.shard.sentence_bounds)

    def words_by_sentence(self, tokens: Bools) -> Ints:
        return self.by_sentence(tokens & self._opens_word)

    def words(self, tokens: Bools) -> Ints:
        """(n_documents,)"""
        return self._by_document(tokens & self._opens_word)

    def unigrams(self, tokens: Bools) -> Ints:
        return self._by_document(tokens & self.is_unigram)

    def shared_unigrams(self, tokens: Bools, others: Bools) -> Ints:
        """ROUGE-1's overlap: each spelling counts as often as the side with fewer has it."""
        document, cell = self._cells
        counts = (
            np.bincount(cell[own & self.is_unigram], minlength=len(document))
            for own in (tokens, others)
        )
        return np.bincount(document, np.minimum(*counts), len(self.number))

    def _by_document(self, tokens: Bools) -> Ints:
        return np.bincount(self._document[tokens], minlength=len(self.number))

    @cached_property
    def _cells(self) -> tuple[Ints, Ints]:
        """A cell is a spelling in a document. Gives each cell's document, and each token's cell."""
        keys = self._document.astype(np.int64) * len(self.shard.vocabulary) + self.shard.tokens
        places, cell = factorize(keys)
        return self._document[places], cell


@dataclass(frozen=True, eq=False)
class Labels:
    """One aspect's truth. A document without a span of it does not have it."""

    aspect: str
    layout: Layout
    spans: dict[int, list[Span]]  # By document, for those that have the aspect.
    tokens: Bools
    words: Ints  # (n_documents,)

    @property
    def mean_length(self) -> int:
        return max(round(float(self.words[self.words > 0].mean())), 1)


def labels_of(aspect: str, spans: Sequence[Span], layout: Layout) -> Labels:
    """Spans that hold no searched word are left out."""
    shard = layout.shard
    by_document: dict[int, list[Span]] = {}
    tokens = layout.covered(spans)
    words, unigrams = layout.words(tokens), layout.unigrams(tokens)
    for span in spans:
        number = layout.number[span.document]
        text = shard.documents[number].text[span.start : span.end]
        searched = len(shard.sentences_in(number, span.start, span.end))
        if words[number] and unigrams[number] and searched and any(map(str.isalnum, text)):
            by_document.setdefault(number, []).append(span)
    kept = layout.covered(span for own in by_document.values() for span in own)
    return Labels(aspect, layout, by_document, kept, layout.words(kept))
