"""A shard: whole documents as flat arrays."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from likethis.core.documents import Document
from likethis.text.arrays import Bools, Floats, Ints, bounds_of, owners, ranges, reduce_groups
from likethis.text.language import stems_of

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Shard:
    """Documents hold sentences, which hold tokens. The arrays are read-only.

    Numbers in `tokens` point into this shard's own `vocabulary`, so a ranker must know its terms
    by their spelling or by a hash of it.
    """

    documents: Sequence[Document]
    vocabulary: Sequence[str]  # Normalised words and punctuation marks.
    tokens: Ints  # (n_tokens,)
    token_start: Ints  # (n_tokens,) offsets in the token's own document
    token_end: Ints
    sentence_bounds: Ints  # (n_sentences + 1,) into the tokens
    document_bounds: Ints  # (n_documents + 1,) into the sentences; a document may have none
    words: Ints  # (n_sentences,) as a word processor counts them
    opens_paragraph: Bools  # (n_sentences,)
    heading: Bools  # (n_sentences,)
    lead_in: Ints  # (n_sentences,) how far back a list item's lead-in is; otherwise 0
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    @property
    def n_sentences(self) -> int:
        return len(self.words)

    @cached_property
    def start(self) -> Ints:
        """Each sentence's offset in its document."""
        return self.token_start[self.sentence_bounds[:-1]]

    @cached_property
    def end(self) -> Ints:
        return self.token_end[self.sentence_bounds[1:] - 1]

    @cached_property
    def document(self) -> Ints:
        """Each sentence's document."""
        return owners(self.document_bounds)

    @cached_property
    def paragraph_bounds(self) -> Ints:
        """(n_paragraphs + 1,) into the sentences."""
        return np.flatnonzero(np.r_[self.opens_paragraph, True])

    @cached_property
    def words_before(self) -> Ints:
        """Words of its document that come before each sentence."""
        running = bounds_of(self.words)
        return running[:-1] - running[self.document_bounds][self.document]

    @cached_property
    def document_words(self) -> Ints:
        return np.diff(bounds_of(self.words)[self.document_bounds])

    @cached_property
    def position(self) -> Floats:
        """Where the middle of each sentence lies in its document, between 0 and 1."""
        return (self.words_before + self.words / 2) / self.document_words[self.document]

    @property
    def is_word(self) -> Bools:
        """(n_vocabulary,) It has a letter or a digit."""

        def find() -> Bools:
            return np.array(
                [w.isalnum() or any(map(str.isalnum, w)) for w in self.vocabulary], bool
            )

        return self.derived("is word", find)

    @property
    def has_letters(self) -> Bools:
        """The sentence is more than punctuation."""

        def find() -> Bools:
            words = self.is_word.take(self.tokens)
            return reduce_groups(np.logical_or, words, self.sentence_bounds)

        return self.derived("has letters", find)

    @property
    def numbers(self) -> Mapping[str, int]:
        """Each document's number, by its id."""
        return self.derived("ids", lambda: {d.id: n for n, d in enumerate(self.documents)})

    def outside(self, ids: Iterable[str]) -> Bools:
        """(n_sentences,) Its document has none of these ids."""
        numbers, is_other = self.numbers, np.ones(len(self.documents), bool)
        is_other[[numbers[id_] for id_ in ids if id_ in numbers]] = False
        return is_other[self.document]

    def text(self, sentence: int) -> str:
        document: Document = self.documents[self.document[sentence]]
        return document.text[self.start[sentence] : self.end[sentence]]

    def sentences_in(self, document: int, start: int, end: int) -> Ints:
        """The sentences that a range of one document touches."""
        first, last = self.document_bounds[document : document + 2]
        return np.arange(
            first + np.searchsorted(self.end[first:last], start, side="right"),
            first + np.searchsorted(self.start[first:last], end),
        )

    def tokens_of(self, sentences: Ints) -> tuple[Ints, Ints]:
        """The places of the sentences' tokens, end to end, and each sentence's bounds in them."""
        first, after = self.sentence_bounds[sentences], self.sentence_bounds[sentences + 1]
        return ranges(first, after), bounds_of(after - first)

    def stems(self, language: str) -> list[str]:
        """The stem of each entry of the vocabulary."""
        return self.derived(("stems", language), lambda: stems_of(self.vocabulary, language))

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute once for this shard. `key` must name all else that the value depends on."""
        if key not in self._derived:
            self._derived[key] = compute()
        return cast(T, self._derived[key])
