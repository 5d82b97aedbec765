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


def sample_of(documents: Iterable[Document]) -> list[Document]:
    """The documents whose ids hash lowest, in input order. It holds twice the limit at most."""
    kept: list[tuple[int, int, Document]] = []
    size = 0
    ceiling = 1 << 32
    for place, document in enumerate(documents):
        # The multiplication scatters the checksums of ids that count upwards.
        rank = zlib.crc32(document.id.encode("utf-8", "surrogatepass")) * 0x9E3779B1 % (1 << 32)
        if rank <= ceiling:
            kept.append((rank, place, document))
            size += len(document.text)
        if len(kept) > 1 and (size > 2 * SAMPLE_CHARACTERS or len(kept) > 2 * SAMPLE_DOCUMENTS):
            kept, size = _lowest(kept)
            ceiling = kept[-1][0]
    return [document for _, _, document in sorted(_lowest(kept)[0], key=lambda entry: entry[1])]


def _lowest(
    entries: list[tuple[int, int, Document]],
) -> tuple[list[tuple[int, int, Document]], int]:
    entries = sorted(entries)[:SAMPLE_DOCUMENTS]
    size = 0
    for taken, (_, _, document) in enumerate(entries, 1):
        size += len(document.text)
        if size >= SAMPLE_CHARACTERS:
            return entries[:taken], size
    return entries, size
