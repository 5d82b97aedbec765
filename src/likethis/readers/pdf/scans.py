"""Pages whose text is only a picture: telling them, and reading them if OCR is installed."""

import marshal
import re
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from likethis.core import cache as store
from likethis.readers.pdf.pages import ScanLayer

LITTLE_TEXT = 400  # Characters. Stamps on a scan come to fewer.
_WHOLE_PAGE, _INSET = 0.8, 0.08  # Shares of the page that pictures cover.
_OUTLINED_TEXT = 300  # Drawn shapes on a page without text.
_OCR_PIXELS = 2000  # Along the longer side.
_NO_LETTER = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def has_ocr() -> bool:
    return find_spec("rapidocr") is not None


def is_garbled(text: str) -> bool:
    """Its fonts do not say which letters they draw."""
    sample = text[:1000]
    return len(sample) > 40 and len(_NO_LETTER.findall(sample)) > 0.25 * len(sample)


def is_scan(page: pdfium.PdfPage, has_text: bool) -> bool:
    """For a page with little text: does it show more? A drawing among the text does not."""
    width, height = page.get_size()
    covered, shapes = 0.0, 0
    for number in range(raw.FPDFPage_CountObjects(page)):
        shown = raw.FPDFPage_GetObject(page, number)
        kind = raw.FPDFPageObj_GetType(shown)
        shapes += kind == raw.FPDF_PAGEOBJ_PATH
        if kind == raw.FPDF_PAGEOBJ_IMAGE or (kind == raw.FPDF_PAGEOBJ_FORM and _has_image(shown)):
            left, bottom, right, top = pdfium.PdfObject(shown, page=page).get_bounds()
            covered += (right - left) * (top - bottom) / max(width * height, 1)
    if covered > _WHOLE_PAGE or (covered > _INSET and not has_text):
        return True
    return (covered > _INSET or (shapes > _OUTLINED_TEXT and not has_text)) and _shows_lines(page)


def _has_image(form: Any) -> bool:
    inner = (raw.FPDFFormObj_GetObject(form, n) for n in range(raw.FPDFFormObj_CountObjects(form)))
    return any(
        (kind := raw.FPDFPageObj_GetType(shown)) == raw.FPDF_PAGEOBJ_IMAGE
        or (kind == raw.FPDF_PAGEOBJ_FORM and _has_image(shown))
        for shown in inner
    )


def _shows_lines(page: pdfium.PdfPage) -> bool:
    """Print shows as thin bands in which ink and paper alternate many times."""
    ink = _picture(page, 800, grayscale=True, no_smoothimage=True).to_numpy().squeeze() < 160
    busy = np.count_nonzero(ink[:, 1:] != ink[:, :-1], axis=1) > 70
    edges = np.flatnonzero(np.diff(np.r_[False, busy, False]))
    heights = edges[1::2] - edges[::2]
    return bool(((heights >= 3) & (heights <= 16)).sum() >= 4)


def _picture(page: pdfium.PdfPage, pixels: int, **settings: bool) -> pdfium.PdfBitmap:
    scale = pixels / max(*page.get_size(), 1)
    return page.render(scale=scale, draw_annots=False, may_draw_forms=False, **settings)


def recognise(page: pdfium.PdfPage, may_keep: bool) -> ScanLayer:
    """Kept by the page's picture, so that a highlighted copy is not recognised again."""
    bitmap = _picture(page, _OCR_PIXELS)
    pixels = bitmap.to_numpy()
    key = store.key_of(pixels.tobytes())
    if (kept := store.load("ocr", key)) is not None:
        lines = marshal.loads(kept)
    else:
        found = _engine()(pixels, use_cls=False)
        lines = list(zip(found.txts, found.boxes.tolist(), strict=True)) if found.txts else []
        if may_keep:
            store.store("ocr", key, marshal.dumps(lines))

    to_page = bitmap.get_posconv(page).to_page
    text, boxes = "", [np.zeros((0, 4))]
    for words, corners in lines:
        top_left, top_right, bottom_right, bottom_left = np.array(
            [to_page(round(x), round(y)) for x, y in corners]
        )
        # OCR gives a box a line; its characters share it evenly.
        shares = np.linspace(0, 1, len(words) + 1)[:, None]
        above = (top_left + shares * (top_right - top_left))[:-1]
        below = (bottom_left + shares * (bottom_right - bottom_left))[1:]
        boxes += [np.c_[np.minimum(above, below), np.maximum(above, below)], np.zeros((2, 4))]
        text += words + "\r\n"
    return ScanLayer(text, np.concatenate(boxes).astype(np.float32), page.get_rotation() // 90)


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
