"""The files that a workspace's documents came from."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from likethis.core.errors import Error
from likethis.workspace.database import Database, text_of


class File(NamedTuple):
    """`place` is its path from the workspace's folder. Without one, the workspace holds it."""

    number: int
    name: str
    place: str | None
    digest: str


class Originals:
    """`sources` name the files by their numbers, as `Document.source` does."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._files: dict[str, File] = {}
        for file in files_of(database):
            self._files[self._source_of(file)] = file
        self.sources = {file.number: source for source, file in self._files.items()}

    def content_of(self, source: str) -> bytes:
        """Only the very bytes that were read are ever given out."""
        file, content = self._files.get(source, File(0, source, None, "")), b""
        if file.place is None:
            held = self._database.value("SELECT content FROM files WHERE number = ?", file.number)
            content = held or b""
        elif digest_of(path := self._database.folder / file.place) == file.digest != "":
            content = path.read_bytes()
        if hashlib.sha256(content).hexdigest() != file.digest:
            raise Error(
                f"The original {file.name} has moved or changed since it was read.",
                hint="Name it, or its folder, when you next run `likethis review`.",
            )
        return content

    def _source_of(self, file: File) -> str:
        """A file that the workspace holds is named as if that were a folder."""
        if file.place:
            path = os.path.normpath(self._database.folder / file.place)
            return file.name if os.path.realpath(file.name) == path else path
        if not file.name:
            return ""
        # A workspace may come from anyone, so its names must not lead out of an output folder.
        folder, name = self._database.path.name, Path(file.name).name.lstrip(".") or "file"
        is_taken = f"{folder}/{name}" in self._files
        return f"{folder}/{file.number}/{name}" if is_taken else f"{folder}/{name}"


def files_of(database: Database) -> list[File]:
    rows = database.rows("SELECT number, name, place, digest FROM files")
    return [File(n, text_of(name), at and text_of(at), digest) for n, name, at, digest in rows]


def digest_of(path: Path) -> str:
    """Empty if the file cannot be read."""
    with suppress(OSError):
        if path.is_file():  # A pipe would never end.
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
