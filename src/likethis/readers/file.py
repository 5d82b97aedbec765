"""One file as a reader sees it: a name, and bytes that may be gzipped or inside an archive."""

import gzip
import io
from codecs import BOM_UTF8, BOM_UTF16
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING, Any, Self

from likethis.core.documents import Document
from likethis.core.errors import UnreadableDocument
from likethis.readers import limits
from likethis.readers.options import ReadOptions

if TYPE_CHECKING:
    from zipfile import ZipFile

HEAD_BYTES = 8192
_GZIP = b"\x1f\x8b"
_MARKS_AND_SPACE = BOM_UTF8 + BOM_UTF16 + b" \t\r\n"


@dataclass(frozen=True)
class File:
    """`name` goes into ids and messages. `depth` counts the archives around it.

    Of an archive with the `share` (2, 8), only the third eighth of the members is read.
    """

    name: str
    suffix: str
    size: int
    open_stored: Callable[[], IO[bytes]]
    options: ReadOptions
    source: str
    depth: int = 0
    share: tuple[int, int] = (0, 1)

    @classmethod
    def named(
        cls, name: str, size: int, opener: Callable[[], IO[bytes]], options: ReadOptions
    ) -> Self:
        return cls(name, suffix_of(name), size, opener, options, name)

    @classmethod
    def at(cls, path: Path, name: str, options: ReadOptions) -> Self:
        return cls.named(name, path.stat().st_size, lambda: path.open("rb"), options)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self.open_stored() as stored:
            is_gzipped = stored.read(2) == _GZIP
            stored.seek(0)
            yield io.BufferedReader(_Gunzipped(stored, self), 1 << 18) if is_gzipped else stored

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @property
    def opening(self) -> str:
        """The head, well enough to tell the format by: signatures are ASCII in any encoding."""
        return self.head.replace(b"\0", b"").lstrip(_MARKS_AND_SPACE).decode("latin-1")

    def read(self, most: int = limits.LARGEST_FILE) -> bytes:
        limits.check_size(self.name, self.size, most)
        content = io.BytesIO()
        with self.open() as stream:
            while chunk := stream.read(1 << 24):
                content.write(chunk)
                limits.check_size(self.name, content.tell(), most)
        return content.getvalue()

    def document(self, text: str, id_: str = "", **fields: Any) -> Document:
        given = {name: value for name, value in fields.items() if value}
        return Document(id_ or self.name, text, source=self.source, **given)

    def unreadable(self, reason: object, id_: str = "") -> Document:
        return self.document("", id_, lost=str(reason))


class _Gunzipped(io.RawIOBase):
    def __init__(self, stored: IO[bytes], file: File) -> None:
        self._stream = gzip.GzipFile(fileobj=stored)
        self._file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # read1 hands over all that is sound before it meets a cut or damaged end.
        chunk = self._stream.read1(len(buffer))
        buffer[: len(chunk)] = chunk
        limits.check_unpacked(self._file.name, self._file.size, self._stream.tell())
        return len(chunk)


def suffix_of(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def open_zip(stream: IO[bytes], name: str) -> "ZipFile":
    """Members never unpack past the sizes that they declare, so those can be checked at once."""
    from zipfile import BadZipFile, ZipFile

    try:
        archive = ZipFile(stream)
    except BadZipFile as error:
        raise damaged(name, "its zip container is broken or cut short") from error
    unpacked = sum(member.file_size for member in archive.infolist())
    limits.check_unpacked(name, stream.seek(0, io.SEEK_END), unpacked)
    return archive


def damaged(name: str, cause: object) -> UnreadableDocument:
    return UnreadableDocument(
        f"{name} is damaged: {str(cause).rstrip('.')}.", "Save or download it again."
    )
