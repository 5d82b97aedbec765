"""Take documents into a workspace, and follow their files when those change."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from likethis.core.documents import Document
from likethis.readers.sources import distinct_id
from likethis.workspace.database import Database, text_of
from likethis.workspace.documents import details_of
from likethis.workspace.files import File, digest_of, files_of
from likethis.workspace.orphans import move_decisions


@dataclass
class Changes:
    """Numbers of documents, and what could not be read of those that are new or changed."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    kept: int = 0  # Their files could not be read this time, so the earlier text stays.
    losses: list[str] = field(default_factory=list)


class _Row(NamedTuple):
    number: int
    position: int | None
    id: str
    digest: str
    details: str


class Intake:
    """Adds documents, inside one of the database's writes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._files = files_of(database)
        self._by_place = {file.place: file for file in self._files}
        ids = database.rows("SELECT id FROM documents WHERE position IS NOT NULL")
        self._ids = {text_of(id_) for (id_,) in ids}
        self._vanished = [
            file
            for file in self._files
            if file.name and not (file.place and os.path.exists(database.folder / file.place))  # noqa: PTH110
        ]
        self.changes = Changes()

    def add(self, documents: Iterable[Document], whole_files: Container[str]) -> None:
        """A document is gone from one of `whole_files` if it is not among these."""
        by_file: defaultdict[str, list[Document]] = defaultdict(list)
        for document in documents:
            by_file[document.source].append(document)
        for name, own in by_file.items():
            if name == "-" or not os.path.isfile(name):  # noqa: PTH113
                self._merge(self._no_file(), own)
            elif name in whole_files:
                self._replace(self._file_on_disk(name), own)
            else:
                self._merge(self._file_on_disk(name).number, own)

    def add_upload(self, name: str, content: bytes, documents: Sequence[Document]) -> None:
        """The file's name says nothing of where it is from, so it never replaces another."""
        digest = hashlib.sha256(content).hexdigest()
        same = (f for f in self._files if f.digest == digest and Path(f.name).name == name)
        if (file := next(same, None)) is None:
            number = self._database.run(
                "INSERT INTO files (name, digest, content) VALUES (?, ?, ?)", name, digest, content
            )
            file = File(number, name, None, digest)
        if file.place is None:
            self._replace(file, documents)

    def _file_on_disk(self, name: str) -> File:
        """Its row, with the name that it had until now."""
        path = Path(name).resolve()
        on_same_drive = path.drive == self._database.folder.drive
        place = os.path.relpath(path, self._database.folder) if on_same_drive else path
        now = File(0, name, Path(place).as_posix(), digest_of(path))
        known = self._by_place.get(now.place) or self._moved(now)
        if known is None:
            insert = "INSERT INTO files (name, place, digest) VALUES (?, ?, ?)"
            return now._replace(number=self._database.run(insert, *now[1:]))
        if known[1:] != now[1:]:
            update = "UPDATE files SET name = ?, place = ?, digest = ? WHERE number = ?"
            self._database.run(update, *now[1:], known.number)
            self._count_revision()
        return known

    def _moved(self, now: File) -> File | None:
        same = [file for file in self._vanished if file.digest == now.digest]
        same += [file for file in self._vanished if file.place and file.name == now.name]
        if same:
            self._vanished.remove(same[0])
        return same[0] if same else None

    def _no_file(self) -> int:
        file = self._database.value("SELECT number FROM files WHERE name = ''")
        return file or self._database.run("INSERT INTO files (name, digest) VALUES ('', '')")

    def _merge(self, file: int, documents: Sequence[Document]) -> None:
        """They replace the file's documents that have their ids, and leave its others."""
        rows = {row.id: row for row in self._rows(file)}
        positions = count(len(rows))
        for document in {document.id: document for document in documents}.values():
            row = rows.get(document.id)
            self._ids.discard(row.id if row else None)
            self._write(file, (row.position or 0) if row else next(positions), document, row)

    def _replace(self, file: File, documents: Sequence[Document]) -> None:
        rows = self._rows(file.number)
        if rows and all(document.lost and not document.text for document in documents):
            had_text = "SELECT count(*) FROM documents WHERE file = ? AND text != ''"
            if kept := self._database.value(had_text, file.number):
                self.changes.kept += kept
                return
        self._ids -= {row.id for row in rows if row.position is not None}
        pairs = _paired(rows, file.name, documents)
        for position, document in enumerate(documents):
            self._write(file.number, position, document, pairs.get(position))
        for row in set(rows) - set(pairs.values()):
            if row.position is not None:
                self._remove(row)

    def _rows(self, file: int) -> list[_Row]:
        rows = self._database.rows(
            "SELECT number, position, id, digest, details FROM documents WHERE file = ? "
            "ORDER BY position IS NULL, position",
            file,
        )
        return [_Row(n, at, text_of(id_), digest, more) for n, at, id_, digest, more in rows]

    def _write(self, file: int, position: int, document: Document, row: _Row | None) -> None:
        id_ = distinct_id(document.id, self._ids)
        digest = document.digest()
        values = position, id_, digest, details_of(document)
        if row is None:
            self._database.run(
                "INSERT INTO documents (position, id, digest, details, text, file) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                *(*values, document.text, file),
            )
            self.changes.added += 1
        elif values != row[1:]:
            if row.digest != digest or row.position is None:
                move_decisions(self._database, row.number, document.text)
                self.changes.changed += 1
            self._database.run(
                "UPDATE documents SET position = ?, id = ?, digest = ?, details = ?, text = ? "
                "WHERE number = ?",
                *(*values, document.text, row.number),
            )
        else:
            return
        self.changes.losses += filter(None, [document.lost])
        self._count_revision()

    def _remove(self, row: _Row) -> None:
        move_decisions(self._database, row.number, None)
        self._database.run("UPDATE documents SET position = NULL WHERE number = ?", row.number)
        self._database.run(
            "DELETE FROM documents WHERE number = ?1 "
            "AND NOT EXISTS (SELECT 1 FROM decisions WHERE document = ?1)",
            row.number,
        )
        self.changes.removed += 1
        self._count_revision()

    def _count_revision(self) -> None:
        self._database.run("UPDATE revisions SET documents = documents + 1")


def _paired(rows: Sequence[_Row], name: str, documents: Sequence[Document]) -> dict[int, _Row]:
    """Each position's earlier row. Text counts before ids, which shift when a table gains a row."""
    if len(rows) == len(documents) == 1:
        return {0: rows[0]}
    old = {row: (row.id.removeprefix(name), row.digest) for row in rows}
    new = {n: (d.id.removeprefix(d.source), d.digest()) for n, d in enumerate(documents)}
    pairs = {}
    id_and_text, only_text, only_id = slice(0, 2), slice(1, 2), slice(0, 1)
    for compared in (id_and_text, only_text, only_id):
        waiting: defaultdict[Hashable, list[_Row]] = defaultdict(list)
        for row, key in reversed(old.items()):
            waiting[key[compared]].append(row)
        for position, key in list(new.items()):
            if same := waiting.get(key[compared]):
                pairs[position] = same.pop()
                del old[pairs[position]], new[position]
    return pairs
