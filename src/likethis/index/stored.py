"""The persistent index: shards, and what methods derive from them, kept in the cache."""

import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_128

from likethis.core import cache
from likethis.core.documents import Document
from likethis.index.building import concatenate, shard_of, take
from likethis.index.packing import pack, unpack
from likethis.index.shard import Shard

T = TypeVar("T")

_SHARDS, _CONTENTS, _DERIVED = "shards", "contents", "derived"
_STORED_FIELDS = [field.name for field in fields(Shard) if field.init and field.name != "documents"]
_all_but_text = attrgetter(*(f.name for f in fields(Document) if f.name not in ("text", "source")))
_DIGEST = np.dtype("V16")
_DONORS = 12  # How many of the last used shards are searched for documents already split.
_PROBES = 100
_WORTH_LOADING = 1 / 4  # The share of a donor's documents that must be wanted.
_WORTH_STORING = 0.005  # Seconds that a derived value took.


@dataclass(frozen=True, eq=False)
class StoredShard(Shard):
    """A shard whose derived values outlive the process."""

    key: str = ""

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        return super().derived(key, lambda: self._load_or(key, compute))

    def _load_or(self, name: Hashable, compute: Callable[[], T]) -> T:
        if not _is_plain(name):
            return compute()
        key = cache.key_of(self.key, repr(name))
        if content := cache.load(_DERIVED, key):
            return cast(T, unpack(content))
        began = time.perf_counter()
        value = compute()
        if time.perf_counter() - began > _WORTH_STORING:
            with suppress(TypeError):
                cache.store(_DERIVED, key, *pack(value), wait=False)
        return value


def stored_shard_of(documents: Sequence[Document]) -> Shard:
    """Equals `shard_of`, but splits only the documents that recent runs have not."""
    digests = list(map(digest_of, documents))
    contents = b"".join(digests)
    key = cache.key_of(np.__version__, contents)
    if not (arrays := _load(key)):
        shard = _assemble(documents, digests)
        arrays = {name: getattr(shard, name) for name in _STORED_FIELDS}
        cache.store(_SHARDS, key, *pack(arrays), wait=False)
    if not cache.load(_CONTENTS, key):
        cache.store(_CONTENTS, key, contents)
    return StoredShard(documents, **arrays, key=key)


def digest_of(document: Document) -> bytes:
    """Covers all of a document but the file that it came from."""
    digest = xxh3_128(repr(_all_but_text(document)).encode("utf-8", "surrogatepass"))
    digest.update(document.text.encode("utf-8", "surrogatepass"))
    return digest.digest()


def _load(key: str) -> dict[str, Any] | None:
    content = cache.load(_SHARDS, key)
    return unpack(content) if content else None


def _assemble(documents: Sequence[Document], digests: list[bytes]) -> Shard:
    missing = {digest: place for place, digest in enumerate(digests)}
    parts: list[Shard] = []
    places: list[int] = []
    for key, theirs in _recent_contents():
        probes = [digest in missing for digest in theirs[:: len(theirs) // _PROBES + 1].tolist()]
        if sum(probes) > _WORTH_LOADING * len(probes) and (arrays := _load(key)):
            own = {n: missing.pop(d) for n, d in enumerate(theirs.tolist()) if d in missing}
            # `take` drops the donor's other documents, for which any stand-in will do.
            donor = Shard([documents[own.get(n, 0)] for n in range(len(theirs))], **arrays)
            parts.append(take(donor, np.array(list(own))))
            places += own.values()
    if not parts:
        return shard_of(documents)
    rest = sorted(set(range(len(documents))) - set(places))
    whole = concatenate([*parts, shard_of([documents[place] for place in rest])])
    return take(whole, np.argsort(places + rest))


def _recent_contents() -> Iterator[tuple[str, NDArray[np.void]]]:
    for key in cache.recent_keys(_SHARDS)[:_DONORS]:
        contents = bytes(cache.load(_CONTENTS, key) or b"")
        if key == cache.key_of(np.__version__, contents):  # Not so if other code split it.
            yield key, np.frombuffer(contents, _DIGEST)


def _is_plain(key: Hashable) -> bool:
    """It means the same in another process."""
    if isinstance(key, tuple):
        return all(map(_is_plain, key))
    return key is None or isinstance(key, str | bytes | int | float)
