"""Highlighted copies of the PDF and Word files that were read: in a folder, or in a zip."""

import logging
import os
import zipfile
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from likethis.core.documents import Document
from likethis.core.errors import Error
from likethis.core.files import atomic_file
from likethis.core.findings import Finding
from likethis.core.progress import track
from likethis.exports.checks import FOLDER_MARK, check_highlight_folder
from likethis.exports.highlights.marks import Highlight
from likethis.exports.phrases import counted, one_line, storable
from likethis.exports.results import Results
from likethis.exports.sources import open_source

# Each module has copy_of(content, document, highlights, passwords) -> bytes.
_MODULES = {".pdf": "pdf", ".docx": "word"}
_NOTE = "likethis wrote the files in this folder, and may write over them.\n"

log = logging.getLogger(__name__)


def write_folder(results: Results, folder: Path) -> list[Path]:
    """A file that fails does not stop the others; it is reported at the end."""
    check_highlight_folder(folder, results.inputs)
    written: list[Path] = []
    failures: list[str] = []
    for name, content in _copies(results, failures):
        path = folder / name
        try:
            if content is None:
                path.unlink(missing_ok=True)  # An earlier run's copy would pass for this one's.
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            (folder / FOLDER_MARK).write_text(_NOTE, "utf-8")
        except OSError as error:
            raise Error(
                f"{path} cannot be written: {error.strerror}.", hint="Name another folder."
            ) from error
        with atomic_file(path) as file:
            file.write(content)
        written.append(path)
    if failures:
        raise Error(
            f"{counted(len(written), 'file')} highlighted in {folder}, and {len(failures):,} not.",
            hint="\n".join(failures),
        )
    return written


def write(results: Results, file: BinaryIO) -> None:
    failures: list[str] = []
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(FOLDER_MARK), _NOTE)
        for name, content in _copies(results, failures):
            if content is not None:
                archive.writestr(zipfile.ZipInfo(storable(name.as_posix())), content)
        if failures:
            log.warning("Not highlighted: %s", "\n".join(failures))
            archive.writestr(zipfile.ZipInfo("NOT HIGHLIGHTED.txt"), storable("\n".join(failures)))


def _copies(results: Results, failures: list[str]) -> Iterator[tuple[Path, bytes | None]]:
    """Each under its path from the originals' common folder, so that namesakes stay apart.

    An original without passages has None.
    """
    originals = [
        (document, findings, Path(os.path.normpath(Path(document.source).absolute())))
        for document, findings in results.by_document
        if Path(document.source).suffix.lower() in _MODULES
    ]
    if not originals:
        raise Error(
            "There are no PDF or Word files to highlight.",
            hint="An .html report shows the passages of any document in their context.",
        )
    root = os.path.commonpath([path.parent for _, _, path in originals])
    bare = 0
    for document, findings, path in track(originals, "Highlighting"):
        has_passages = any(finding.passages for finding in findings)
        bare += not has_passages
        try:
            content = _copy(results, document, findings) if has_passages else None
        except (Error, OSError) as error:
            failures.append(f"{document.source}: {getattr(error, 'strerror', None) or error}")
        else:
            yield path.relative_to(root), content
    if bare:
        log.info("No copy is made of %s without passages.", counted(bare, "file"))
    if others := len(results.by_document) - len(originals):
        log.info("No copy is made of %s from other kinds of file.", counted(others, "document"))


def _copy(results: Results, document: Document, findings: Sequence[Finding]) -> bytes:
    colours = results.colours
    highlights = [
        Highlight(passage.start, passage.end, one_line(finding.aspect), colours[finding.aspect])
        for finding in findings
        for passage in finding.passages
    ]
    module = import_module(f"{__name__}.{_MODULES[Path(document.source).suffix.lower()]}")
    passwords = results.collection.options.passwords
    with open_source(results.collection, document.source) as file:
        copy: bytes = module.copy_of(file.read(), document, highlights, passwords)
    return copy
