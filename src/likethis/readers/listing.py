"""Which files a source names, and which of those are no documents."""

import errno
import glob
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath

from likethis.core.errors import Error
from likethis.readers.file import File, open_zip
from likethis.readers.formats import BY_SUFFIX, UNSUPPORTED, evident_format
from likethis.readers.options import ReadOptions

OUTPUT_MARKER = ".likethis-output"
_OWN_OPENING = re.compile(
    r'\{"document": ?".*"aspect":.*"status":|"?document\W+title\W+aspect\W+status\W'
    r"|(?s:.{0,200})<!-- Written by likethis -->"
)
_NEVER_DOCUMENTS = (".likethis", ".model", ".pptx", ".whl", ".jar", ".png", ".jpg", ".tif")
_FINDING_COLUMNS = ["document", "title", "aspect", "status"]


def is_url(name: str) -> bool:
    return re.match(r"[a-zA-Z][\w+.:-]+://", name) is not None


def files_of(source: str, base: str = "") -> Iterator[tuple[str, int, bool]]:
    """Each file's name and size, and whether it is to be read. One named outright always is."""
    if is_url(source):
        yield from _remote_files(source)
    elif source == "-":
        yield source, 0, True
    elif base:
        if not os.path.lexists(path := Path(base, source)):
            raise Error(f"There is no file {path}.", hint="Check the path.")
        yield source, _size(path), True
    elif os.path.isdir(source):  # noqa: PTH112  Path.is_dir raises where it may not look.
        yield from _walk(Path(source), set())
    elif os.path.lexists(source):
        yield source, _size(Path(source)), True
    elif matches := sorted(glob.glob(os.path.expanduser(source), recursive=True)):  # noqa: PTH111
        seen: set[str] = set()
        for match in map(Path, matches):
            yield from _entry(match, seen)
    elif glob.escape(source) != source:
        raise Error(f"No file matches {source}.", hint="Check the pattern.")
    else:
        raise Error(f"There is no file or folder {source}.", hint="Check the path.")


def _walk(folder: Path, seen: set[str]) -> Iterator[tuple[str, int, bool]]:
    if (real := os.path.realpath(folder)) in seen:
        return
    seen.add(real)
    try:
        entries = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError:
        yield str(folder), 0, True  # Reading it reports why not.
        return
    for path in entries:
        yield from _entry(path, seen)


def _entry(path: Path, seen: set[str]) -> Iterator[tuple[str, int, bool]]:
    name = str(path)
    if is_hidden(path.name):
        yield name, 0, False
    elif os.path.isdir(path):  # noqa: PTH112
        # A browser saves a page's pictures and frames in a folder beside it.
        page = name.removesuffix("_files")
        is_saved = page != name and any(map(os.path.isfile, (f"{page}.html", f"{page}.htm")))
        if is_saved or os.path.lexists(path / OUTPUT_MARKER):
            yield name, 0, False
        else:
            yield from _walk(path, seen)
    elif not os.path.isfile(path):  # noqa: PTH113  A broken link is reported; a pipe would block.
        yield name, 0, not os.path.exists(path) and path.suffix.lower() in BY_SUFFIX  # noqa: PTH110
    else:
        file = File.at(path, name, ReadOptions())
        yield name, file.size, is_document(file) and not _is_standard_output(path, file.size)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$", "__MACOSX")) and name not in (".", "..")


def is_document(file: File) -> bool:
    """A file with an unknown name counts if its content is evidently a document's."""
    is_known = file.suffix in BY_SUFFIX or file.suffix in UNSUPPORTED
    try:
        if is_known:
            return not _is_own_output(file)
        return file.suffix not in _NEVER_DOCUMENTS and evident_format(file) not in (None, "zip")
    except Exception:  # Reading it will say what is wrong.
        return is_known


def _is_own_output(file: File) -> bool:
    if file.suffix in (".jsonl", ".csv", ".html", ".md"):
        return _OWN_OPENING.match(file.opening) is not None
    if file.suffix in (".xlsx", ".docx", ".zip"):
        with file.open() as stream, open_zip(stream, file.name) as archive:
            if "docProps/core.xml" not in archive.NameToInfo:
                return OUTPUT_MARKER in archive.NameToInfo
            with archive.open("docProps/core.xml") as properties:
                return b"<dc:creator>likethis</dc:creator>" in properties.read(10_000)
    if file.suffix == ".parquet":
        from pyarrow.parquet import read_schema

        with file.open() as stream:
            return bool(read_schema(stream).names[:4] == _FINDING_COLUMNS)
    return False


def _is_standard_output(path: Path, size: int) -> bool:
    """`likethis read . > all.jsonl` must not read what it is writing."""
    with suppress(OSError, ValueError, AttributeError):
        return not size and os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    return False


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _remote_files(url: str) -> Iterator[tuple[str, int, bool]]:
    from fsspec.core import url_to_fs

    try:
        system, path = url_to_fs(url)
        if system.isfile(path):
            yield url, system.size(path) or 0, True
            return
        is_pattern = glob.escape(path) != path
        found = system.glob(path, detail=True) if is_pattern else system.find(path, detail=True)
        if not found:
            raise FileNotFoundError(errno.ENOENT, "there is no such file or folder")
    except (OSError, ImportError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).rstrip(".")
        raise Error(f"{url} cannot be listed: {cause}.", hint="Check the address.") from error
    outputs = tuple(
        name.removesuffix(OUTPUT_MARKER)
        for name in found
        if name.endswith("/" + OUTPUT_MARKER) and name != f"{path.rstrip('/')}/{OUTPUT_MARKER}"
    )
    for name, facts in sorted(found.items()):
        if facts["type"] != "directory":
            full, size = system.unstrip_protocol(name), facts.get("size") or 0
            file = File.named(full, size, partial(system.open, name, "rb"), ReadOptions())
            inner = PurePath(name).parts[len(PurePath(path).parts) - is_pattern :]
            is_passed = any(map(is_hidden, inner)) or name.startswith(outputs)
            yield full, size, not is_passed and is_document(file)
