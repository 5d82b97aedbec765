"""Cut a collection that is larger than the sample into shards."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import overload

from likethis.core import cache
from likethis.core.documents import Document
from likethis.index.building import shard_of
from likethis.index.shard import Shard
from likethis.index.stored import stored_shard_of

SHARD_CHARACTERS = 4_000_000  # On average; none has over twice as many, but for its last document.
_PER_DOCUMENT = 200  # A document and its findings take as much memory as this many characters.
_CACHE_BYTES_A_CHARACTER = 16  # Four times the need, so that one collection never fills the cache.
_MOST_IN_MEMORY = 25


def cut(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Ids decide where shards end, so a new document leaves most of them as they were."""
    batch: list[Document] = []
    size, half = 0, SHARD_CHARACTERS // 2
    for document in documents:
        batch.append(document)
        own = len(document.text) + _PER_DOCUMENT
        size += own
        chance = zlib.crc32(document.id.encode("utf-8", "surrogatepass")) % half
        if size >= 4 * half or (size >= half and chance < own):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def shard_number(number: int, documents: Sequence[Document], cached: bool) -> Shard:
    """Only a collection's first shards are stored: later ones would push them out unused."""
    has_room = number * SHARD_CHARACTERS * _CACHE_BYTES_A_CHARACTER < cache.limit()
    return stored_shard_of(documents) if cached and has_room else shard_of(documents)


class Shards(Sequence[Shard]):
    """Each is made when it is asked for, and only the first few stay in memory."""

    def __init__(self, batches: Iterable[Sequence[Document]], cached: bool) -> None:
        self._batches = list(batches)
        self._cached = cached
        self._kept: dict[int, Shard] = {}

    @overload
    def __getitem__(self, place: int) -> Shard: ...
    @overload
    def __getitem__(self, place: slice) -> list[Shard]: ...
    def __getitem__(self, place: int | slice) -> Shard | list[Shard]:
        if isinstance(place, slice):
            return [self[number] for number in range(len(self))[place]]
        number = range(len(self))[place]
        shard = self._kept.get(number) or shard_number(number, self._batches[number], self._cached)
        return self._kept.setdefault(number, shard) if number < _MOST_IN_MEMORY else shard

    def __len__(self) -> int:
        return len(self._batches)
