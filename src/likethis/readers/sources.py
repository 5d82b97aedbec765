"""Read files, folders, globs and standard input, accounting for every file."""

import glob
import gzip
import sys
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from likethis.core.documents import Document
from likethis.core.errors import Error, UnreadableDocument
from likethis.core.progress import track
from likethis.readers.jsonl import read_jsonl
from likethis.readers.options import ReadOptions
from likethis.readers.plain import read_markdown, read_text

READERS = {".txt": read_text, ".md": read_markdown, ".jsonl": read_jsonl}


class Reading:
    """The documents of some sources, in a fixed order and with distinct ids.

    Sources are checked at once, and read as the documents are asked for. `files` are those that
    will be read; `passed_over`, those in a folder or glob that are no documents.
    """

    def __init__(self, sources: Sequence[Any], options: ReadOptions) -> None:
        self.options = options
        self.files: list[str] = []
        self.passed_over: list[str] = []
        for source in map(str, sources):
            if source == "-" or Path(source).is_file():
                self.files.append(source)
                continue
            found = (
                Path(source).rglob("*")
                if Path(source).is_dir()
                else glob.glob(source, recursive=True)
            )
            if not found:
                raise Error(f"There is no file or folder {source}.", hint="Check the path.")
            for path in sorted(map(Path, found)):
                if path.is_file():
                    known = _suffix(str(path)) in READERS and not path.name.startswith(".")
                    (self.files if known else self.passed_over).append(str(path))
        self.files = list(dict.fromkeys(self.files))

    def __iter__(self) -> Iterator[Document]:
        seen: set[str] = set()
        for name in track(self.files, "Reading"):
            for document in read_file(name, self.options):
                id_, copy = document.id, 1
                while id_ in seen:
                    copy += 1
                    id_ = f"{document.id} ({copy})"
                seen.add(id_)
                yield replace(document, id=id_, source=name)


def read_file(name: str, options: ReadOptions) -> Iterator[Document]:
    try:
        content = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        if content.startswith(b"\x1f\x8b"):
            content = gzip.decompress(content)
        by_content = read_jsonl if content.lstrip().startswith(b"{") else read_text
        yield from READERS.get(_suffix(name), by_content)(content, name, options)
    except (UnreadableDocument, OSError, EOFError, zlib.error) as error:
        yield Document(name, "", lost=str(error))


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix
