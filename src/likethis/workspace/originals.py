"""The files that a workspace's documents came from."""

import os
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from likethis.core.errors import Error
from likethis.workspace.database import Database
from likethis.workspace.files import File, digest_of, files_of


class Originals:
    def __init__(self, database: Database) -> None:
        self._database = database

    def path_of(self, file: File) -> str:
        """Where it can be read. A file that the workspace itself holds is unpacked first."""
        if file.place:
            path = Path(os.path.normpath(self._database.folder / file.place))
            return file.name if Path(os.path.realpath(file.name)) == path else str(path)
        if not file.name:
            return ""
        # A workspace may come from anyone, so its names must not lead out of the folder.
        path = Path(
            self._unpacked.name, str(file.number), Path(file.name).name.lstrip(".") or "file"
        )
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            content = "SELECT content FROM files WHERE number = ?"
            path.write_bytes(self._database.value(content, file.number) or b"")
        return str(path)

    def content_of(self, document: str) -> bytes:
        """Only a file with the very bytes that were read is ever given out."""
        number = self._database.value(
            "SELECT file FROM documents WHERE id = ? AND position IS NOT NULL", document
        )
        for file in files_of(self._database):
            path = Path(self.path_of(file)) if file.number == number else None
            if path and path.is_file() and digest_of(path) == file.digest != "":
                return path.read_bytes()
        raise Error(
            f"The original of {document} has moved or changed since it was read.",
            hint="Name it, or its folder, when you next run `likethis review`.",
        )

    def close(self) -> None:
        if "_unpacked" in vars(self):
            self._unpacked.cleanup()

    @cached_property
    def _unpacked(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="likethis-")
