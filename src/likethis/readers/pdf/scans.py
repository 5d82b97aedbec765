"""Pages whose text is only a picture: telling them, and reading them if OCR is installed."""

import marshal
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from likethis.core import cache as store
from likethis.core.progress import track
from likethis.readers.pdf.pages import ScanLayer
from likethis.text.arrays import Bools

LITTLE_TEXT = 800  # Characters. Stamps, heads and captions round a scan come to fewer.
_WHOLE_PAGE, _INSET = 0.8, 0.08  # Shares of the page that pictures cover.
_OUTLINED_TEXT = 300  # Drawn shapes, which may be letters.
_OCR_PIXELS = 2000  # Along the longer side.
_GLUED_NUMBER = re.compile(r"^\d?[05](?=[A-Za-z]{2})(?!th\b)")  # From the margin.
_NO_LETTER = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def has_ocr() -> bool:
    return find_spec("rapidocr") is not None


def is_garbled(text: str) -> bool:
    """Its fonts do not say which letters they draw."""
    sample = text[:1000]
    return len(sample) > 40 and len(_NO_LETTER.findall(sample)) > 0.25 * len(sample)


def is_scan(page: pdfium.PdfPage, has_text: bool) -> bool:
    """For a page with little text: does it show more? A drawing or a backdrop does not."""
    width, height = page.get_size()
    covered, shapes, texts = 0.0, 0, []
    for shown, outermost in _objects(page):
        kind = raw.FPDFPageObj_GetType(shown)
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            left, bottom, right, top = pdfium.PdfObject(outermost, page=page).get_bounds()
            covered += (right - left) * (top - bottom) / max(width * height, 1)
        elif kind == raw.FPDF_PAGEOBJ_TEXT and has_text:
            texts.append(shown)
        shapes += kind == raw.FPDF_PAGEOBJ_PATH
    if covered < _INSET and shapes < _OUTLINED_TEXT:
        return False
    if covered >= _INSET and not has_text:
        return True
    for shown in texts:
        raw.FPDFPageObj_SetIsActive(shown, False)
    ink = _picture(page, 800, grayscale=True, no_smoothimage=True).to_numpy().squeeze() < 160
    for shown in texts:
        raw.FPDFPageObj_SetIsActive(shown, True)
    return _printed_lines(ink) >= (2 if covered > _WHOLE_PAGE else 8)


def _objects(page: pdfium.PdfPage) -> Iterator[tuple[Any, Any]]:
    """Each object, with the one on the page itself that holds it."""
    for number in range(raw.FPDFPage_CountObjects(page.raw)):
        waiting = [outermost := raw.FPDFPage_GetObject(page.raw, number)]
        while waiting:
            yield (shown := waiting.pop()), outermost
            inner = range(raw.FPDFFormObj_CountObjects(shown))
            waiting += (raw.FPDFFormObj_GetObject(shown, n) for n in inner)


def _printed_lines(ink: Bools) -> int:
    """Print shows as thin bands where ink and paper alternate often. Strips forgive a skew."""
    counts = []
    for strip in np.array_split(ink[:, 1:] != ink[:, :-1], 6, axis=1):
        busy = np.count_nonzero(strip, axis=1) > 0.2 * strip.shape[1]
        edges = np.flatnonzero(np.diff(np.r_[False, busy, False]))
        heights = edges[1::2] - edges[::2]
        counts.append(int(((heights >= 3) & (heights <= 16)).sum()))
    return sorted(counts)[-3]  # Lines run over half of the page; a flow chart's labels do not.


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
        found = _patiently(lambda: _engine()(pixels, use_cls=False))
        lines = list(zip(found.txts, found.boxes.tolist(), strict=True)) if found.txts else []
        if may_keep:
            store.store("ocr", key, marshal.dumps(lines))

    to_page = bitmap.get_posconv(page).to_page
    text, boxes = "", [np.zeros((0, 4))]
    for words, corners in lines:
        top_left, top_right, bottom_right, bottom_left = np.array(
            [to_page(round(x), round(y)) for x, y in corners]
        )
        words = _GLUED_NUMBER.sub(r"\g<0> ", words)
        # OCR gives a box a line; its characters share it evenly.
        shares = np.linspace(0, 1, len(words) + 1)[:, None]
        above = (top_left + shares * (top_right - top_left))[:-1]
        below = (bottom_left + shares * (bottom_right - bottom_left))[1:]
        boxes += [np.c_[np.minimum(above, below), np.maximum(above, below)], np.zeros((2, 4))]
        text += words + "\r\n"
    return ScanLayer(text, np.concatenate(boxes).astype(np.float32), page.get_rotation() // 90)


def _patiently(work: Callable[[], Any]) -> Any:
    """Report progress meanwhile, so that a slow machine is not taken for a parser that hangs."""
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(work)
        for _ in track(iter(lambda: bool(wait([job], timeout=1).done), True), "OCR"):
            pass
        return job.result()


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})
