"""Get one file's documents: from the cache, from a worker, or by reading it here."""

import io
import tempfile
import threading
import weakref
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from queue import SimpleQueue

from xxhash import xxh3_128

from likethis.core import cache
from likethis.core.documents import Document
from likethis.core.errors import UsageError
from likethis.readers.file import File
from likethis.readers.formats import FORMATS, documents_in, explained, format_of
from likethis.readers.packing import NAME, frame, packed, read_frame, unpacked

_LARGEST_ENTRY = 200_000_000  # Bytes of documents. An entry is loaded whole.
_LARGEST_CACHED_FILE = 500_000_000
_LARGEST_CACHED_GZIP = 20_000_000
_IN_MEMORY = 4_000_000  # Past this, a worker's documents wait their turn on disk.


def is_isolated(file: File) -> bool:
    return FORMATS[format_of(file)].isolated


def deliveries_of(path: Path, file: File) -> "list[Delivery]":
    """One for an isolated file, or several for an archive."""
    if format_of(file) != "zip":
        return [Delivery(path, file)]
    from likethis.readers.archives import shares_of

    return [Delivery(path, share) for share in shares_of(file)]


def read_here(path: Path, file: File) -> Iterator[Document]:
    """Streams. Only gzipped files are cached: the others are read as fast as the cache is."""
    if file.size > _LARGEST_CACHED_GZIP or not file.name.lower().endswith(".gz"):
        yield from documents_in(file)
        return
    try:
        key = _key(path, file)
    except OSError as error:
        yield file.unreadable(explained(error, file.name))
        return
    if (entry := cache.load("read", key)) is not None:
        for batch in _batches(entry):
            yield from unpacked(batch, file.name)
        return
    frames, size, is_sound = [], 0, True
    for batch, has_failure in packed(documents_in(replace(file, name=NAME))):
        is_sound &= not has_failure
        if (size := size + len(batch)) <= _LARGEST_ENTRY:
            frames.append(frame(batch))
        yield from unpacked(batch, file.name)
    if is_sound and size <= _LARGEST_ENTRY:
        cache.store("read", key, *frames)


class Delivery:
    """The documents of an isolated file: one thread fetches them while another takes them."""

    def __init__(self, path: Path, file: File) -> None:
        self._path, self._file = path, file
        self._lengths: SimpleQueue[int | None] = SimpleQueue()
        self._waiting = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._lock = threading.Lock()
        self._failure: Exception | None = None
        weakref.finalize(self, self._waiting.close)

    def fetch(self, cancelled: threading.Event) -> None:
        try:
            self._fetch(cancelled)
        except Exception as error:
            self._failure = error
        finally:
            self._lengths.put(None)

    def _fetch(self, cancelled: threading.Event) -> None:
        path, file = self._path, self._file
        stamp = path.stat().st_mtime_ns
        key = _key(path, file) if file.size <= _LARGEST_CACHED_FILE and not _is_secret(file) else ""
        if key and (entry := cache.load("read", key)) is not None:
            for batch in _batches(entry):
                self._put(batch)
            return
        from likethis.readers.workers import read_apart

        is_sound = read_apart(path, file, self._put, cancelled)
        if is_sound and key and path.stat().st_mtime_ns == stamp:
            with self._lock:
                if self._waiting.seek(0, io.SEEK_END) > _LARGEST_ENTRY:
                    return
                self._waiting.seek(0)
                frames = self._waiting.read()
            cache.store("read", key, frames)

    def _put(self, batch: bytes) -> None:
        with self._lock:
            self._waiting.seek(0, io.SEEK_END)
            self._lengths.put(self._waiting.write(frame(batch)))

    def __iter__(self) -> Iterator[Document]:
        done = 0
        for length in iter(self._lengths.get, None):
            with self._lock:
                self._waiting.seek(done)
                batch = read_frame(self._waiting)
            done += length
            yield from unpacked(batch or b"", self._file.name)
        if isinstance(self._failure, UsageError):  # A wrong setting is no fault of the file.
            raise self._failure
        if self._failure:
            yield self._file.unreadable(explained(self._failure, self._file.name))


def _batches(entry: memoryview) -> Iterator[bytes]:
    return iter(partial(read_frame, io.BytesIO(entry)), None)


def _is_secret(file: File) -> bool:
    """Text that took a password to read is never written to the cache."""
    if not file.options.passwords:
        return False
    kind = format_of(file)
    return kind == "zip" or (kind == "pdf" and b"/Encrypt" in file.read())


def _key(path: Path, file: File) -> str:
    digest = xxh3_128()
    with path.open("rb") as stream:
        while chunk := stream.read(1 << 20):
            digest.update(chunk)
    column = file.options.column if FORMATS[format_of(file)].has_rows else None
    has_ocr = bool(find_spec("rapidocr"))
    return cache.key_of(digest.digest(), repr((file.suffix, file.share, column, has_ocr)))
