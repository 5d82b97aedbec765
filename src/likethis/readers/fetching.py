"""Get one file's documents: from the cache, from a worker, or by reading it here."""

import io
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import IO

from xxhash import xxh3_128

from likethis.core import cache
from likethis.core.documents import Document
from likethis.core.errors import UnreadableDocument
from likethis.readers.file import File
from likethis.readers.formats import FORMATS, documents_in, format_of
from likethis.readers.packing import NAME, frame, packed, read_frame, unpacked

_LARGEST_ENTRY = 200_000_000  # Bytes of documents. An entry is loaded whole.
_LARGEST_CACHED_FILE = 500_000_000
_LARGEST_CACHED_GZIP = 20_000_000
_IN_MEMORY = 4_000_000  # Past this, a worker's documents wait their turn on disk.


def is_isolated(file: File) -> bool:
    return FORMATS[format_of(file)].isolated


def read_here(path: Path, file: File) -> Iterator[Document]:
    """Streams. Only gzipped files are cached: the others are read as fast as the cache is."""
    if file.size > _LARGEST_CACHED_GZIP or not file.name.lower().endswith(".gz"):
        yield from documents_in(file)
        return
    key = _key(path, file)
    if (entry := cache.load("read", key)) is not None:
        yield from _documents(io.BytesIO(entry), file)
        return
    frames, size, is_sound = [], 0, True
    for batch, is_sound in packed(documents_in(replace(file, name=NAME))):  # noqa: B007
        if (size := size + len(batch)) <= _LARGEST_ENTRY:
            frames.append(frame(batch))
        yield from unpacked(batch, file.name)
    if is_sound and size <= _LARGEST_ENTRY:
        cache.store("read", key, *frames)


def read_isolated(path: Path, file: File, cancelled: threading.Event) -> Iterator[Document]:
    """Does the work before it returns, so that threads can share it out."""
    stamp = path.stat().st_mtime_ns
    key = _key(path, file) if file.size <= _LARGEST_CACHED_FILE and not _may_be_locked(file) else ""
    if key and (entry := cache.load("read", key)) is not None:
        return _documents(io.BytesIO(entry), file)
    from likethis.readers.workers import read_apart

    frames = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115  _documents closes it.
    try:
        is_sound = read_apart(path, file, frames, cancelled)
    except UnreadableDocument as error:
        return _documents(frames, file, failure=error)
    if key and is_sound and frames.tell() <= _LARGEST_ENTRY and path.stat().st_mtime_ns == stamp:
        frames.seek(0)
        cache.store("read", key, frames.read())
    return _documents(frames, file)


def _documents(frames: IO[bytes], file: File, failure: object = None) -> Iterator[Document]:
    with frames:
        frames.seek(0)
        while batch := read_frame(frames):
            yield from unpacked(batch, file.name)
    if failure:
        yield file.unreadable(failure)


def _may_be_locked(file: File) -> bool:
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
    return cache.key_of(digest.digest(), repr((file.suffix, column, bool(find_spec("rapidocr")))))
