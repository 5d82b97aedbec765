"""Zip archives are read as folders are, member by member, without unpacking them."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

from likethis.core.documents import Document
from likethis.core.errors import UnreadableDocument
from likethis.readers import limits
from likethis.readers.file import File, open_zip, suffix_of
from likethis.readers.formats import documents_in
from likethis.readers.listing import is_document, is_hidden

_ENCRYPTED = 1


def read_archive(file: File) -> Iterator[Document]:
    if file.depth >= limits.DEEPEST_ARCHIVE:
        limit = f"nesting ({limits.DEEPEST_ARCHIVE} archives)"
        raise limits.past_limit(file.name, limit, "Unpack it.")
    count = 0
    with file.open() as stream, open_zip(stream, file.name) as archive:
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
            if entry.filename.endswith("/") or any(
                map(is_hidden, PurePosixPath(entry.filename).parts)
            ):
                continue
            member = File(
                f"{file.name}/{entry.filename}",
                suffix_of(entry.filename),
                entry.file_size,
                partial(archive.open, entry),
                file.options,
                file.source,
                file.depth + 1,
            )
            if entry.flag_bits & _ENCRYPTED:
                count += 1
                yield member.unreadable(f"{member.name} is locked. Unpack the archive first.")
            elif is_document(member):
                count += 1
                yield from documents_in(member)
    if not count:
        raise UnreadableDocument(
            f"{file.name} holds no documents.", "`likethis read --help` lists the formats."
        )
