"""The index: the bounded part of a collection that methods fit on."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from likethis.core.documents import Document
from likethis.index.encoder import Encoder
from likethis.index.shard import Shard
from likethis.text.language import guess_language

SAMPLE_CHARACTERS = 20_000_000
SAMPLE_DOCUMENTS = 60_000


@dataclass(frozen=True, eq=False)
class Index:
    """`shard` is the whole collection or, above the sample's limits, a random part of it."""

    shard: Shard
    encoder: Encoder | None

    @cached_property
    def language(self) -> str:
        counts = np.bincount(self.shard.tokens, minlength=len(self.shard.vocabulary))
        return guess_language(dict(zip(self.shard.vocabulary, counts.tolist(), strict=True)))


class Sample:
    """Of the documents added, those whose ids rank lowest. It holds twice the limits at most."""

    def __init__(self, ceiling: int = 1 << 32) -> None:
        self.ceiling = ceiling  # No document that ranks higher can be in the sample.
        self._kept: list[tuple[int, int, Document]] = []
        self._size = 0
        self._added = 0

    def add(self, document: Document) -> None:
        # The multiplication scatters the checksums of ids that count upwards.
        rank = zlib.crc32(document.id.encode("utf-8", "surrogatepass")) * 0x9E3779B1 % (1 << 32)
        if rank <= self.ceiling:
            self._kept.append((rank, self._added, document))
            self._added += 1
            self._size += len(document.text)
            if self._size > 2 * SAMPLE_CHARACTERS or len(self._kept) > 2 * SAMPLE_DOCUMENTS:
                self._keep_lowest()
                self.ceiling = self._kept[-1][0]

    def documents(self) -> list[Document]:
        """In the order that they were added."""
        self._keep_lowest()
        return [document for _, _, document in sorted(self._kept, key=lambda entry: entry[1])]

    def _keep_lowest(self) -> None:
        ranked, self._kept, self._size = sorted(self._kept), [], 0
        for entry in ranked[:SAMPLE_DOCUMENTS]:
            if self._size < SAMPLE_CHARACTERS:
                self._kept.append(entry)
                self._size += len(entry[2].text)


def sample_of(documents: Iterable[Document]) -> list[Document]:
    sample = Sample()
    for document in documents:
        sample.add(document)
    return sample.documents()


def fits_in_sample(documents: int, characters: int) -> bool:
    """The sample always holds one whole document, however long."""
    return documents == 1 or (documents <= SAMPLE_DOCUMENTS and characters < SAMPLE_CHARACTERS)
