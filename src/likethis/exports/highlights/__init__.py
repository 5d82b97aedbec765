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
from likethis.core.files import atomic_path
from likethis.core.findings import Finding
from likethis.core.progress import track
from likethis.exports.checks import FOLDER_MARK, check_highlight_folder
from likethis.exports.colours import colour_of
from likethis.exports.highlights.marks import Highlight
from likethis.exports.phrases import counted, one_line
from likethis.exports.results import Results

# Each module has copy_of(content, document, highlights, passwords) -> bytes.
_MODULES = {".pdf": "pdf", ".docx": "word"}
_NOTE = "likethis wrote the files in this folder, and may write over them.\n"

log = logging.getLogger(__name__)


def write_folder(results: Results, folder: Path) -> list[Path]:
    check_highlight_folder(folder, results.inputs)
    written = []
    for name, content in _copies(results):
        path = folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            (folder / FOLDER_MARK).write_text(_NOTE, "utf-8")
        except OSError as error:
            raise Error(
                f"{path.parent} cannot be written: {error.strerror}.", hint="Name another folder."
            ) from error
        with atomic_path(path) as draft:
            draft.write_bytes(content)
        written.append(path)
    return written


def write(results: Results, file: BinaryIO) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(FOLDER_MARK), _NOTE)
        for name, content in _copies(results):
            archive.writestr(zipfile.ZipInfo(name.as_posix()), content)


def _copies(results: Results) -> Iterator[tuple[Path, bytes]]:
    """Each under its path from the originals' common folder, so that namesakes stay apart."""
    originals = [
        (document, findings, Path(os.path.abspath(document.source)))  # noqa: PTH100 Links keep their names.
        for document, findings in results.by_document
        if Path(document.source).suffix.lower() in _MODULES
    ]
    if not originals:
        raise Error(
            "There are no PDF or Word files to highlight.",
            hint="An .html report shows the passages of any document in their context.",
        )
    root = os.path.commonpath([path.parent for _, _, path in originals])
    wanted = [entry for entry in originals if any(finding.passages for finding in entry[1])]
    for document, findings, path in track(wanted, "Highlighting"):
        try:
            content = _copy(document, findings, path, results.collection.options.passwords)
        except (Error, OSError) as error:
            log.warning("%s was not highlighted: %s", document.source, error)
        else:
            yield path.relative_to(root), content
    if bare := len(originals) - len(wanted):
        log.info("No copy is made of %s without passages.", counted(bare, "file"))
    if others := len(results.by_document) - len(originals):
        log.info("No copy is made of %s from other kinds of file.", counted(others, "document"))


def _copy(
    document: Document, findings: Sequence[Finding], path: Path, passwords: Sequence[str]
) -> bytes:
    highlights = [
        Highlight(passage.start, passage.end, one_line(finding.aspect), colour_of(number))
        for number, finding in enumerate(findings)
        for passage in finding.passages
    ]
    module = import_module(f"{__name__}.{_MODULES[path.suffix.lower()]}")
    copy: bytes = module.copy_of(path.read_bytes(), document, highlights, passwords)
    return copy
