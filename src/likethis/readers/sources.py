"""Read files, folders, globs, tables and standard input, accounting for every file."""

import io
import os
import shutil
import sys
import tempfile
import threading
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, Any

from likethis.core.documents import Document
from likethis.core.errors import UsageError
from likethis.core.progress import track
from likethis.core.threads import cores
from likethis.readers.fetching import Delivery, deliveries_of, is_isolated, read_here
from likethis.readers.file import File
from likethis.readers.formats import explained
from likethis.readers.listing import files_of, is_url
from likethis.readers.options import ReadOptions
from likethis.readers.structure import with_sections_chosen
from likethis.readers.tables.frames import is_table, read_table

_MOST_WORKERS = 8
_AHEAD = 8  # Files a worker that may be read before their turn.
_AHEAD_BYTES = 200_000_000  # Past this, one file a worker: their documents wait on disk.


class Reading:
    """The documents of some sources, in a fixed order and with distinct ids.

    Sources are checked at once, and read as the documents are asked for, as often as they are.
    `files` are those that will be read, with their `sizes`; `passed_over`, those in a folder or
    glob that are no documents. With a `base`, sources are files, and relative ones lie there.
    """

    def __init__(
        self,
        sources: Sequence[Any],
        options: ReadOptions,
        distinct: bool = True,
        workers: int | None = None,
        base: str = "",
    ) -> None:
        self.options = options
        self.sizes: dict[str, int] = {}
        self._distinct = distinct
        self._base = base
        self._workers = workers or min(cores(), _MOST_WORKERS)
        self._inputs: list[Any] = []  # Names of files, and tables.
        self._copies: dict[str, Path] = {}
        self._named: set[str] = set()  # Outright, and not by a folder or glob.
        seen: set[str] = set()
        others: dict[str, str] = {}
        for source in sources:
            if is_table(source):
                self._inputs.append(source)
                continue
            if not isinstance(source, str | os.PathLike) or source == "":
                raise UsageError(
                    f"{source!r:.60} is not a source.",
                    hint="Give a file, a folder, a glob, or a pandas or Arrow table.",
                )
            for name, size, is_wanted in files_of(os.fspath(source), base):
                identity = name if name == "-" or is_url(name) else os.path.abspath(name)  # noqa: PTH100
                if name == os.fspath(source):
                    self._named.add(name)
                if not is_wanted:
                    others[identity] = name
                elif identity not in seen:
                    seen.add(identity)
                    self._inputs.append(name)
                    self.sizes[name] = size
        self.files = list(self.sizes)
        self.passed_over = [name for identity, name in others.items() if identity not in seen]

    def pass_over(self, files: Iterable[str]) -> None:
        """Take these for no documents, where only a folder or glob brought them in."""
        unwanted = set(map(os.path.abspath, files))
        for name in [name for name in self.files if os.path.abspath(name) in unwanted]:  # noqa: PTH100
            if name not in self._named:
                self._inputs = [one for one in self._inputs if is_table(one) or one != name]
                self.files.remove(name)
                del self.sizes[name]
                self.passed_over.append(name)

    @property
    def is_of_files(self) -> bool:
        """Another process could read the same: there is no table, pipe or standard input."""
        return all(isinstance(given, str) and not self._is_stream(given) for given in self._inputs)

    def _is_stream(self, name: str) -> bool:
        path = Path(self._base, name)
        return name == "-" or (not self.sizes[name] and (path.is_fifo() or path.is_char_device()))

    def __iter__(self) -> Iterator[Document]:
        seen: set[str] = set()
        for documents in track(self._in_order(), "Reading", len(self._inputs)):
            for document in documents:
                if self._distinct and (id_ := distinct_id(document.id, seen)) != document.id:
                    spans = [replace(span, document=id_) for span in document.spans]
                    document = replace(document, id=id_, spans=spans or ())
                yield with_sections_chosen(document, self.options)

    def _in_order(self) -> Iterator[Iterable[Document]]:
        """Workers read ahead; what is read here waits its turn, and so is streamed."""
        cancelled = threading.Event()
        pool = ThreadPoolExecutor(self._workers)
        waiting: deque[tuple[Iterable[Document], int]] = deque()
        ahead = 0
        try:
            for given in self._inputs:
                size = self.sizes[given] if isinstance(given, str) else 0
                waiting.append((self._start(given, pool, cancelled), size))
                ahead += size
                while len(waiting) > (1 if ahead > _AHEAD_BYTES else _AHEAD) * self._workers:
                    documents, size = waiting.popleft()
                    ahead -= size
                    yield documents
            while waiting:
                yield waiting.popleft()[0]
        finally:
            cancelled.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _start(
        self, given: Any, pool: ThreadPoolExecutor, cancelled: threading.Event
    ) -> Iterable[Document]:
        if not isinstance(given, str):
            return read_table(given, self.options)
        if is_url(given):
            return self._remote(given, cancelled)
        try:
            path = self._local(given)
            file = File.at(path, given, self.options)
            if is_isolated(file):
                deliveries = deliveries_of(path, file)
                for delivery in deliveries:
                    pool.submit(delivery.fetch, cancelled)
                return chain.from_iterable(deliveries)
        except Exception as error:
            return _failed(given, error)
        return read_here(path, file)

    def _local(self, name: str) -> Path:
        """Standard input and pipes can be read only once, so they are copied."""
        path = Path(self._base, name)
        if name not in self._copies and self._is_stream(name):
            copy = Path(self._folder.name, str(len(self._copies)))
            with nullcontext(sys.stdin.buffer) if name == "-" else path.open("rb") as stream:
                _copy(stream, copy)
            self._copies[name] = copy
        if path.is_dir() and name != "-":
            next(path.iterdir(), None)  # Raises what kept the folder from being listed.
        return self._copies.get(name, path)

    @cached_property
    def _folder(self) -> tempfile.TemporaryDirectory[str]:
        folder = tempfile.TemporaryDirectory(prefix="likethis-")
        weakref.finalize(self, folder.cleanup)
        return folder

    def _remote(self, url: str, cancelled: threading.Event) -> Iterator[Document]:
        import fsspec

        try:
            with fsspec.open(url, "rb", expand=False) as stream:
                yield from _read_stream(stream, url, self.options, cancelled)
        except OSError as error:
            yield from _failed(url, error)


def read_content(content: bytes, name: str, options: ReadOptions) -> Iterator[Document]:
    """The documents in bytes that are in no file, such as an upload."""
    for document in _read_stream(io.BytesIO(content), name, options, threading.Event()):
        yield with_sections_chosen(document, options)


def distinct_id(id_: str, seen: set[str]) -> str:
    """The id, or else the first free one of "id (2)", "id (3)" and so on. It is added to `seen`."""
    if id_ in seen:
        # Doubling and halving keep this quick when a million rows share an id.
        taken, free = 1, 2
        while f"{id_} ({free})" in seen:
            taken, free = free, 2 * free
        while free - taken > 1:
            middle = (taken + free) // 2
            taken, free = (middle, free) if f"{id_} ({middle})" in seen else (taken, middle)
        id_ = f"{id_} ({free})"
    seen.add(id_)
    return id_


def _read_stream(
    stream: IO[bytes], name: str, options: ReadOptions, cancelled: threading.Event
) -> Iterator[Document]:
    with tempfile.TemporaryDirectory(prefix="likethis-") as folder:
        path = Path(folder, "copy")
        try:
            _copy(stream, path)
            file = File.at(path, name, options)
            documents: Iterable[Document] = read_here(path, file)
            if is_isolated(file):
                documents = delivery = Delivery(path, file)
                delivery.fetch(cancelled)
        except Exception as error:
            documents = _failed(name, error)
        yield from documents


def _failed(name: str, error: Exception) -> list[Document]:
    return [Document(name, "", lost=str(explained(error, name)), source=name)]


def _copy(stream: IO[bytes], path: Path) -> None:
    with path.open("wb") as copy:
        shutil.copyfileobj(stream, copy, 1 << 20)
