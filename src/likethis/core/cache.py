"""A store for what can be made again: private to the user, bounded in size, and never trusted.

An entry that is missing, damaged or cannot be written is a miss, and nothing worse.
"""

import mmap
import os
import shutil
import sys
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

from xxhash import xxh3_128

from likethis.core.errors import Error, UsageError
from likethis.core.files import cache_folder

_LIMIT_VARIABLE = "LIKETHIS_CACHE_MB"
_DEFAULT_MEGABYTES = 2000
_CHECKSUM_BYTES = 16
_WORTH_A_THREAD = 8_000_000  # Bytes.
_WORTH_HUGE_PAGES = 4_000_000
_SLACK = 16  # The store is trimmed each time that this share of its limit has been written.
_LAYERS = ("core", "text", "readers", "index", "methods", "selection", "run")
_trimming = threading.Lock()
_room: Counter[Path] = Counter()  # Bytes that this process may write before it trims again.


def key_of(*parts: str | bytes | memoryview) -> str:
    """Names an entry by all that it depends on. The program's own code is always counted."""
    digest = xxh3_128(code_fingerprint())
    for part in parts:
        content = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        digest.update(len(content).to_bytes(8))
        digest.update(content)
    return digest.hexdigest()


@cache
def code_fingerprint() -> bytes:
    """Differs between any two versions of the code that makes findings."""
    digest = xxh3_128(repr(sys.version_info[:2]).encode())
    package = Path(__file__).parent.parent
    for file in sorted(file for layer in _LAYERS for file in (package / layer).rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.digest()


def load(kind: str, key: str) -> memoryview | None:
    """The content stored under the key, exactly, or None."""
    try:
        path = _private_folder() / kind / key
        with path.open("rb") as file:
            content = _buffer(os.fstat(file.fileno()).st_size)
            file.readinto(content)
    except OSError:
        return None
    body = content[_CHECKSUM_BYTES:]
    if content[:_CHECKSUM_BYTES] != _checksum(kind + key, body):
        return None
    with suppress(OSError):
        path.touch()  # The entries used longest ago go first.
    return body


def _buffer(size: int) -> memoryview:
    """Writable, so that arrays in it behave as they did before they were stored."""
    if sys.platform != "linux" or size < _WORTH_HUGE_PAGES:
        return memoryview(bytearray(size))
    memory = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    with suppress(OSError):
        memory.madvise(mmap.MADV_HUGEPAGE)  # Faulting small pages in takes longer than reading.
    return memoryview(memory)


def store(kind: str, key: str, *chunks: bytes | memoryview, wait: bool = True) -> None:
    """Keep the chunks, end to end, if there is room. A large entry need not be waited for."""
    needed = _CHECKSUM_BYTES + sum(memoryview(chunk).nbytes for chunk in chunks)
    if needed > limit() // 2:
        return
    # Summed at once, so that an array that changes before it is written gives a miss.
    content = [_checksum(kind + key, *chunks), *chunks]
    with suppress(OSError):
        path = _private_folder(create=True) / kind / key
        if wait or needed < _WORTH_A_THREAD:
            _write(path, content, needed)
        else:
            threading.Thread(target=_write, args=(path, content, needed)).start()


def _write(path: Path, content: list[bytes | memoryview], needed: int) -> None:
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        _make_room(path.parent.parent, needed)
        # A draft that a killed run leaves behind is trimmed like any entry.
        descriptor, draft = tempfile.mkstemp(prefix=".", dir=path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.writelines(content)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)


def discard(kind: str, key: str) -> None:
    with suppress(OSError):
        (_private_folder() / kind / key).unlink()


def recent_keys(kind: str) -> list[str]:
    """The keys of one kind, the last used first."""
    try:
        names = [Path(path).name for _, _, path in _entries(_private_folder() / kind)]
    except OSError:
        return []
    return [name for name in reversed(names) if not name.startswith(".")]


def limit() -> int:
    """In bytes. With 0, nothing is stored."""
    given = os.environ.get(_LIMIT_VARIABLE, "").strip() or str(_DEFAULT_MEGABYTES)
    if not given.isdecimal():
        raise UsageError(
            f"{_LIMIT_VARIABLE} cannot be {given!r}.",
            hint="Give a whole number of megabytes, or 0 to store nothing.",
        )
    return int(given) * 1_000_000


def size() -> int:
    """In bytes."""
    return sum(taken for folder in store_folder().glob("*") for _, taken, _ in _entries(folder))


def clear() -> None:
    try:
        with suppress(FileNotFoundError):
            shutil.rmtree(store_folder())
    except OSError as error:
        raise Error(
            f"{store_folder()} could not be emptied: {error.strerror or error}.",
            hint="Wait for other runs to end, and check the folder's permissions.",
        ) from error


def store_folder() -> Path:
    """Users who share a cache folder each have their own store in it."""
    return cache_folder() / (f"store-{os.getuid()}" if sys.platform != "win32" else "store")


def _private_folder(create: bool = False) -> Path:
    folder = store_folder()
    if create:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    status = folder.lstat()
    if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o077):
        raise PermissionError(f"{folder} is open to other users")
    return folder


def _checksum(name: str, *chunks: bytes | memoryview) -> bytes:
    digest = xxh3_128(name.encode())
    for chunk in chunks:
        digest.update(chunk)
    return digest.digest()


def _make_room(root: Path, needed: int) -> None:
    with _trimming:
        _room[root] -= needed
        if _room[root] >= 0:
            return
        _room[root] = limit() // _SLACK
        entries = sorted(entry for folder in root.iterdir() for entry in _entries(folder))
        excess = sum(taken for _, taken, _ in entries) + needed + _room[root] - limit()
        for _, taken, path in entries:
            if excess <= 0:
                break
            Path(path).unlink(missing_ok=True)
            excess -= taken


def _entries(folder: Path) -> list[tuple[int, int, str]]:
    """When each file was last used, its size and its path, the oldest first."""
    entries = []
    with suppress(OSError), os.scandir(folder) as listing:
        for entry in listing:
            with suppress(OSError):  # Another run may remove it meanwhile.
                status = entry.stat()
                entries.append((status.st_mtime_ns, status.st_size, entry.path))
    return sorted(entries)
