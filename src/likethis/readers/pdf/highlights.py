"""The passages that a PDF's highlight annotations cover."""

import ctypes
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from likethis.readers.colours import colour_name
from likethis.readers.pdf.pages import PDFIUM, Boxes

if TYPE_CHECKING:
    from likethis.readers.pdf.document import PdfText

_OWN_NAME = re.compile(r"likethis-\d+")
_LONGEST_GAP = 3  # Characters that a highlight may miss and still be one.


class _Highlight(NamedTuple):
    aspect: str
    passage: str  # Our own highlights say which passage they are a piece of.
    areas: Boxes


def highlights_of(pdf: "PdfText") -> list[tuple[int, int, str]]:
    """Start, end and aspect: the colour's name, or the aspect that likethis wrote."""
    covered: defaultdict[tuple[str, object], list[int]] = defaultdict(list)
    for page in pdf.annotated:
        with PDFIUM:
            shown = pdf.file[page - 1]
            highlights = list(_highlights(shown))
            shown.close()
        if not highlights:
            continue
        places, boxes = pdf.characters(page)
        centres = (boxes[:, None, :2] + boxes[:, None, 2:]) / 2
        for number, (aspect, passage, areas) in enumerate(highlights):
            inside = np.all((centres >= areas[:, :2]) & (centres <= areas[:, 2:]), 2).sum(1) > 0
            covered[aspect, passage or (page, number)] += places[inside].tolist()
    found = [
        (start, end, aspect, isinstance(key, str))
        for (aspect, key), places in covered.items()
        for start, end in _ranges(sorted(places), pdf.text)
    ]
    return _joined_over_breaks(found, pdf)


def _ranges(places: list[int], text: str) -> Iterator[tuple[int, int]]:
    inked = np.array([place for place in places if not text[place].isspace()], int)
    for run in np.split(inked, np.flatnonzero(np.diff(inked) > _LONGEST_GAP + 1) + 1):
        if len(run) and any(map(str.isalnum, text[run[0] : run[-1] + 1])):
            yield int(run[0]), int(run[-1]) + 1


def _joined_over_breaks(
    found: list[tuple[int, int, str, bool]], pdf: "PdfText"
) -> list[tuple[int, int, str]]:
    """A reader's program makes one highlight a page, or a line, of a sentence that runs on."""
    joined: list[tuple[int, int, str]] = []
    for start, end, aspect, is_own in sorted(found, key=lambda one: (one[2], one[0])):
        if joined and not is_own and joined[-1][2] == aspect:
            first, last, _ = joined[-1]
            runs_on = pdf.text[last:start] in ("", " ", "-") and pdf.text[last - 1] not in ".!?"
            if start < last or runs_on:
                joined[-1] = (first, max(last, end), aspect)
                continue
        joined.append((start, end, aspect))
    return sorted(joined)


def _highlights(page: Any) -> Iterator[_Highlight]:
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, number)
        if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_HIGHLIGHT:
            is_own = _string(note, b"T") == "likethis"
            passage = _OWN_NAME.match(_string(note, b"NM")) if is_own else None
            aspect = (is_own and _string(note, b"Subj")) or _colour(note)
            yield _Highlight(aspect, passage[0] if passage else "", _areas(note))
        raw.FPDFPage_CloseAnnot(note)


def _areas(note: Any) -> Boxes:
    areas, quad, box = [], raw.FS_QUADPOINTSF(), raw.FS_RECTF()
    for number in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
        raw.FPDFAnnot_GetAttachmentPoints(note, number, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        areas.append((min(xs), min(ys), max(xs), max(ys)))
    if not areas and raw.FPDFAnnot_GetRect(note, box):
        areas.append((box.left, min(box.bottom, box.top), box.right, max(box.bottom, box.top)))
    return np.array(areas, np.float32).reshape(-1, 4)


def _colour(note: Any) -> str:
    parts = [ctypes.c_uint() for _ in range(4)]
    # pdfium tells an annotation's colour only while it has no drawing; this copy is never saved.
    raw.FPDFAnnot_SetAP(note, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, None)
    if raw.FPDFAnnot_GetColor(note, raw.FPDFANNOT_COLORTYPE_Color, *parts):
        return colour_name(*(part.value / 255 for part in parts[:3]))
    return "yellow"


def _string(note: Any, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(note, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    raw.FPDFAnnot_GetStringValue(
        note, key, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size
    )
    return buffer.raw[:-2].decode("utf-16-le", "replace")
