"""A workspace's documents: keep them, and follow their files when those change."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from likethis.core.documents import Block, Document, Span
from likethis.readers.sources import distinct_id
from likethis.workspace.anchors import Version, find_again
from likethis.workspace.database import Database, text_of


@dataclass
class Changes:
    """Numbers of documents, and what could not be read of those that are new or changed."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    kept: int = 0  # Their files could not be read this time, so the earlier text stays.
    losses: list[str] = field(default_factory=list)


class File(NamedTuple):
    number: int
    name: str
    place: str | None
    digest: str


class _Row(NamedTuple):
    number: int
    position: int | None
    id: str
    digest: str
    details: str


def load_documents(database: Database, source_of: Callable[[File], str]) -> list[Document]:
    documents = []
    with database.reading():
        sources = {file.number: source_of(file) for file in files_of(database)}
        rows = database.rows(
            "SELECT file, id, digest, details, text FROM documents "
            "WHERE position IS NOT NULL ORDER BY file, position"
        )
    try:
        for file, id_, digest, details, text in rows:
            document = _restored(text_of(id_), text_of(text), details, sources[file])
            if document.digest() != digest:
                raise database.damaged()
            documents.append(document)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise database.damaged() from error
    return documents


def files_of(database: Database) -> list[File]:
    rows = database.rows("SELECT number, name, place, digest FROM files")
    return [File(n, text_of(name), at and text_of(at), digest) for n, name, at, digest in rows]


def digest_of(path: Path) -> str:
    """Empty if the file cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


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
        values = position, id_, document.digest(), _details(document)
        if row is None:
            self._database.run(
                "INSERT INTO documents (position, id, digest, details, text, file) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                *(*values, document.text, file),
            )
            self.changes.added += 1
        elif values != row[1:]:
            if row.digest != values[2] or row.position is None:
                self._move_decisions(row, document.text)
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
        self._move_decisions(row, None)
        self._database.run("UPDATE documents SET position = NULL WHERE number = ?", row.number)
        self._database.run(
            "DELETE FROM documents WHERE number = ?1 "
            "AND NOT EXISTS (SELECT 1 FROM decisions WHERE document = ?1)",
            row.number,
        )
        self.changes.removed += 1
        self._count_revision()

    def _move_decisions(self, row: _Row, text: str | None) -> None:
        """Undone and retracted decisions move too, for they may come back; orphans try again."""
        database = self._database
        database.run("DELETE FROM audit_documents WHERE document = ?", row.number)
        outgoing = text_of(database.value("SELECT text FROM documents WHERE number = ?", row[0]))
        versions, new = {row.digest: Version(outgoing)}, Version(text or "")
        for number, kind, start, end, orphan_of in database.rows(
            'SELECT number, kind, start, "end", orphan_of FROM decisions WHERE document = ?', row[0]
        ):
            digest = orphan_of or row.digest
            if digest not in versions:
                former = database.value("SELECT text FROM former_texts WHERE digest = ?", digest)
                versions[digest] = Version(text_of(former))
            if kind in ("like", "unlike"):
                place = find_again(start, end, versions[digest], new)
            else:  # Nobody has read what is new in it.
                place = (0, 0) if versions[digest].letters == new.letters else None
            if place and text is not None:
                database.run(
                    'UPDATE decisions SET start = ?, "end" = ?, text = ?, orphan_of = NULL '
                    "WHERE number = ?",
                    *(*place, text[place[0] : place[1]], number),
                )
            elif not orphan_of:
                database.run("INSERT OR IGNORE INTO former_texts VALUES (?, ?)", digest, outgoing)
                database.run("UPDATE decisions SET orphan_of = ? WHERE number = ?", digest, number)

    def _count_revision(self) -> None:
        self._database.run("UPDATE revisions SET documents = documents + 1")


def _paired(rows: Sequence[_Row], name: str, documents: Sequence[Document]) -> dict[int, _Row]:
    """Each position's earlier row. Text counts before ids, which shift when a table gains a row."""
    if len(rows) == len(documents) == 1:
        return {0: rows[0]}
    old = {row: (row.id.removeprefix(name), row.digest) for row in rows}
    new = {n: (d.id.removeprefix(d.source), d.digest()) for n, d in enumerate(documents)}
    pairs = {}
    for compared in (slice(0, 2), slice(1, 2), slice(0, 1)):
        waiting: defaultdict[Hashable, list[_Row]] = defaultdict(list)
        for row, key in reversed(old.items()):
            waiting[key[compared]].append(row)
        for position, key in list(new.items()):
            if same := waiting.get(key[compared]):
                pairs[position] = same.pop()
                del old[pairs[position]], new[position]
    return pairs


def _details(document: Document) -> str:
    details = {
        "title": document.title,
        "lost": document.lost,
        "blocks": document.blocks,
        "spans": [(span.start, span.end, span.aspect) for span in document.spans],
        "complete": list(document.complete),
        "metadata": {str(key): value for key, value in document.metadata.items()},
    }
    return json.dumps({key: value for key, value in details.items() if value}, default=_plain)


def _plain(value: Any) -> object:
    """numpy's numbers stay numbers; dates and the like become text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _restored(id_: str, text: str, details: str, source: str) -> Document:
    known = json.loads(details)
    known["blocks"] = [Block(*block) for block in known.get("blocks", ())]
    known["spans"] = [Span(id_, *span) for span in known.get("spans", ())]
    return Document(id_, text, source=source, **known)
