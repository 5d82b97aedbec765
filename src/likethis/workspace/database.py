"""Open a workspace's SQLite file, and read and write it in transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from likethis.core.errors import Error
from likethis.core.files import atomic_file
from likethis.workspace.schema import APPLICATION_ID, MIGRATIONS

_PATIENCE = 20  # Seconds to wait for another process's write.
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


class Database:
    """One connection that threads take turns on.

    The journal is SQLite's rollback one, not a write-ahead log: all that was committed is in the
    one file, which can therefore be copied or moved even after a crash.
    """

    def __init__(self, path: Path, create: bool) -> None:
        self.path = path
        self.folder = path.resolve().parent
        self._turn = threading.RLock()
        if create and not (path.is_file() and path.stat().st_size):
            _create(path)
        if not path.is_file():
            raise Error(
                f"There is no workspace {path}.",
                hint="Check the path, or make one with `likethis review SOURCE --workspace FILE`.",
            )
        with self._explained():
            self._connection = sqlite3.connect(
                path, _PATIENCE, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def _prepare(self) -> None:
        for pragma in ("trusted_schema = OFF", "foreign_keys = ON", "synchronous = EXTRA"):
            self.run(f"PRAGMA {pragma}")
        version = self.value("PRAGMA user_version")
        if self.value("PRAGMA application_id") != APPLICATION_ID or version < 1:
            raise self.damaged()
        if version > len(MIGRATIONS):
            raise Error(
                f"{self.path} was written by a newer likethis (format {version}; "
                f"this one reads up to {len(MIGRATIONS)}). It was left untouched.",
                hint="Upgrade likethis to open it.",
            )
        if self.value("PRAGMA quick_check(1)") != "ok":
            raise self.damaged()
        _migrate(self._connection, version)

    def damaged(self) -> Error:
        return Error(
            f"{self.path} is damaged, or is not a likethis workspace. It was left untouched.",
            hint="Restore it from a backup, or name another file with --workspace.",
        )

    @contextmanager
    def reading(self) -> Iterator[None]:
        """All that is read inside is of one moment."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """When the outermost one ends, its changes are on disk; if it fails, none is."""
        with self._transaction("BEGIN IMMEDIATE"):
            before = self._connection.total_changes
            yield
            if self._connection.total_changes > before:
                self.run("UPDATE revisions SET everything = everything + 1")

    def rows(self, statement: str, *values: Any) -> list[Any]:
        with self._turn, self._explained():
            return self._connection.execute(statement, list(map(_stored, values))).fetchall()

    def value(self, statement: str, *values: Any) -> Any:
        """The first column of the first row, if there is one."""
        return next((row[0] for row in self.rows(statement, *values)), None)

    def run(self, statement: str, *values: Any) -> int:
        """Returns the number of the row that an INSERT made."""
        with self._turn, self._explained():
            return self._connection.execute(statement, list(map(_stored, values))).lastrowid or 0

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._turn:
            if self._connection.in_transaction:
                yield
                return
            self.run(begin)
            try:
                yield
                self.run("COMMIT")
            finally:
                self._connection.rollback()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "SQLITE_ERROR").startswith(_DAMAGE):
                raise self.damaged() from error
            raise Error(
                f"{self.path} could not be used: {error}.",
                hint="Check that it is still there, is writable, and has room to grow.",
            ) from error


def text_of(stored: str | bytes) -> str:
    return stored if isinstance(stored, str) else stored.decode("utf-8", "surrogatepass")


def _stored(value: Any) -> Any:
    """SQLite's text has no place for half a surrogate pair, so such a string is kept as bytes."""
    if isinstance(value, str) and not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            return value.encode("utf-8", "surrogatepass")
    return value


def _create(path: Path) -> None:
    """Only its owner may read it: it holds the documents' text, even that of locked files."""
    with closing(sqlite3.connect(":memory:")) as new, atomic_file(path, 0o600) as file:
        new.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        _migrate(new, 0)
        file.write(new.serialize())


def _migrate(connection: sqlite3.Connection, version: int) -> None:
    """All steps in one transaction, so that a failure leaves the file as it was."""
    if steps := "".join(MIGRATIONS[version:]):
        connection.executescript(
            f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {len(MIGRATIONS)}; COMMIT;"
        )
