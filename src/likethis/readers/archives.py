"""Zip archives are read as folders are, member by member, without unpacking them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from zipfile import ZipFile, ZipInfo

from likethis.core.documents import Document
from likethis.core.errors import UnreadableDocument
from likethis.readers import limits
from likethis.readers.file import File, open_zip, suffix_of
from likethis.readers.formats import documents_in
from likethis.readers.listing import is_document, is_hidden

_ENCRYPTED = 1
_MOST_SHARES = 8


def shares_of(file: File) -> list[File]:
    """Parts of the archive that can be read side by side, and that give its documents in order."""
    with file.open() as stream, open_zip(stream, file.name) as archive:
        count = max(min(len(_entries(archive)), _MOST_SHARES), 1)
    return [replace(file, share=(number, count)) for number in range(count)]


def read_archive(file: File) -> Iterator[Document]:
    if file.depth >= limits.DEEPEST_ARCHIVE:
        limit = f"nesting ({limits.DEEPEST_ARCHIVE} archives)"
        raise limits.past_limit(file.name, limit, "Unpack it.")
    number, count = file.share
    with file.open() as stream, open_zip(stream, file.name) as archive:
        found = ((_member(file, archive, e), e.flag_bits & _ENCRYPTED) for e in _entries(archive))
        wanted = [(member, locked) for member, locked in found if locked or is_document(member)]
        if not wanted and not number:
            raise UnreadableDocument(
                f"{file.name} holds no documents.", "`likethis read --help` lists the formats."
            )
        first, after = len(wanted) * number // count, len(wanted) * (number + 1) // count
        for member, locked in wanted[first:after]:
            if locked:
                yield member.unreadable(f"{member.name} is locked. Unpack the archive first.")
            else:
                yield from documents_in(member)


def _entries(archive: ZipFile) -> list[ZipInfo]:
    return [
        entry
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename)
        if not entry.filename.endswith("/")
        and not any(map(is_hidden, PurePosixPath(entry.filename).parts))
    ]


def _member(file: File, archive: ZipFile, entry: ZipInfo) -> File:
    return File(
        f"{file.name}/{entry.filename}",
        suffix_of(entry.filename),
        entry.file_size,
        partial(archive.open, entry),
        file.options,
        file.source,
        file.depth + 1,
    )
