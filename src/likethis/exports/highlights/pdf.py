"""Highlight annotations on a PDF: one for each passage and page, named after its aspect."""

import ctypes
import io
import re
import zlib
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import pypdfium2.raw as pdfium
from xxhash import xxh3_128_hexdigest

from likethis.core.documents import Document
from likethis.exports.highlights.marks import Highlight, check_unchanged
from likethis.exports.phrases import AUTHOR
from likethis.readers.pdf.document import Box, PdfText
from likethis.readers.pdf.pages import PDFIUM

_VERSION_ID = re.compile(rb"/ID\[.*<([0-9A-F]{32})>\]", re.DOTALL)


def copy_of(
    content: bytes, document: Document, highlights: Sequence[Highlight], passwords: Sequence[str]
) -> bytes:
    with PDFIUM, PdfText(content, document.source, passwords) as pdf:
        check_unchanged(pdf.text, document)
        for highlight in highlights:
            # Not counted from 1, since the file may hold an earlier run's highlights.
            number = zlib.crc32(f"{highlight.aspect} {highlight.start} {highlight.end}".encode())
            boxes = pdf.boxes(highlight.start, highlight.end)
            for page, lines in groupby(boxes, key=lambda box: box.page):
                name = f"{AUTHOR}-{number}-{page}"
                _annotate(pdf.file[page - 1], list(lines), highlight, name)
        pdf.file.save(copy := io.BytesIO())
    return _with_steady_id(copy.getvalue())


def _with_steady_id(content: bytes) -> bytes:
    """PDFium gives each save a random identifier; a hash of the content takes its place."""
    body, keyword, trailer = content.rpartition(b"trailer")
    if not (random := _VERSION_ID.search(trailer)):
        return content
    steady = xxh3_128_hexdigest(body).upper().encode()
    # A file that had no identifier gets it twice, but a locked file's key depends on the first.
    ending = b">]" if b"/Encrypt" in trailer else b">"
    return body + keyword + trailer.replace(random[1] + ending, steady + ending)


def _annotate(page: Any, lines: list[Box], highlight: Highlight, name: str) -> None:
    annotation = pdfium.FPDFPage_CreateAnnot(page, pdfium.FPDF_ANNOT_HIGHLIGHT)
    red, green, blue = bytes.fromhex(highlight.colour.fill[1:])
    pdfium.FPDFAnnot_SetColor(annotation, pdfium.FPDFANNOT_COLORTYPE_Color, red, green, blue, 255)
    pdfium.FPDFAnnot_SetFlags(annotation, pdfium.FPDF_ANNOT_FLAG_PRINT)
    for line in lines:
        pdfium.FPDFAnnot_AppendAttachmentPoints(annotation, _corners(line))
    around = pdfium.FS_RECTF(
        min(line.left for line in lines),
        max(line.top for line in lines),
        max(line.right for line in lines),
        min(line.bottom for line in lines),
    )
    pdfium.FPDFAnnot_SetRect(annotation, around)
    entries = {"T": AUTHOR, "Subj": highlight.aspect, "Contents": highlight.aspect, "NM": name}
    for key, value in entries.items():
        wide = ctypes.create_string_buffer(f"{value}\0".encode("utf-16-le"))
        pdfium.FPDFAnnot_SetStringValue(
            annotation, key.encode(), ctypes.cast(wide, pdfium.FPDF_WIDESTRING)
        )
    pdfium.FPDFPage_CloseAnnot(annotation)
    page.close()


def _corners(box: Box) -> Any:
    """Top left, top right, bottom left and bottom right, as the line is read."""
    ring = [
        (box.left, box.bottom),
        (box.right, box.bottom),
        (box.right, box.top),
        (box.left, box.top),
    ]
    corners = [ring[(corner + box.turn) % 4] for corner in (3, 2, 0, 1)]
    return pdfium.FS_QUADPOINTSF(*(value for corner in corners for value in corner))
