"""A PDF's text, with every character traceable to its page and box."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from likethis.core.documents import Block, Document, Span
from likethis.core.errors import UnreadableDocument
from likethis.core.progress import track
from likethis.readers import limits
from likethis.readers.file import File, damaged
from likethis.readers.pdf import scans
from likethis.readers.pdf.furniture import remove_furniture
from likethis.readers.pdf.highlights import highlights_of
from likethis.readers.pdf.lines import Page, page_of
from likethis.readers.pdf.pages import PDFIUM, Boxes, ScanLayer, TextLayer, upright
from likethis.readers.pdf.paragraphs import paragraphs_of
from likethis.readers.pdf.spelling import spell
from likethis.readers.structure import Heading, inferred_blocks

if TYPE_CHECKING:
    from PIL.Image import Image

_GRID = 100_000  # pdfium maps a page onto whole pixels only.
_PAGES_KEPT = 16
_STAMPS = 200  # Characters a page.


class Box(NamedTuple):
    """In the unrotated coordinates of a page, which counts from 1.

    `turn` is the direction of the writing, in quarter turns anticlockwise.
    """

    page: int
    left: float
    bottom: float
    right: float
    top: float
    turn: int = 0


class PdfText:
    """An open PDF. `unread` are the pages that show text which could not be had."""

    def __init__(self, content: bytes, name: str, passwords: Sequence[str] = ()) -> None:
        self.unread: list[int] = []
        self.annotated: list[int] = []
        self._scans: dict[int, ScanLayer] = {}
        self._boxes: dict[int, Boxes] = {}
        self._shown: tuple[int, pdfium.PdfPage] | None = None
        with PDFIUM:
            self.file, self.password = _open(content, name, passwords)
            try:
                if len(self.file) > limits.MOST_PAGES:
                    raise limits.past_limit(name, f"pages ({limits.MOST_PAGES:,})")
                pages = [self._page(n) for n in track(range(1, len(self.file) + 1), "Pages")]
            except BaseException:
                self.file.close()
                raise
        self._turns = [page.turn for page in pages]
        remove_furniture(pages)
        recognised = 2 * sum(len(page.lines) for page in pages if page.recognised)
        self._paragraphs = paragraphs_of(pages)
        self._spelled = spell(self._paragraphs, recognised > sum(len(p.lines) for p in pages))
        self.text = self._spelled.text

    def _page(self, number: int) -> Page:
        try:
            shown = self.file[number - 1]
            layer = TextLayer(shown)
        except pdfium.PdfiumError:
            self.unread.append(number)
            return Page(number)
        garbled = scans.is_garbled(layer.text)
        page = Page(number) if garbled else page_of(layer, number, shown.get_bbox())
        is_bare = len(layer.text) < scans.LITTLE_TEXT and not page.recognised
        if garbled or (is_bare and scans.is_scan(shown, bool(page.lines))):
            if scans.has_ocr():
                self._scans[number] = scans.recognise(shown, may_keep=self.password is None)
                page = page_of(self._scans[number], number, shown.get_bbox())
            else:
                self.unread.append(number)
        if raw.FPDFPage_GetAnnotCount(shown):
            self.annotated.append(number)
        shown.close()
        return page

    def headings(self) -> list[Heading]:
        starts = self._spelled.starts
        ends = [start - 2 for start in starts[1:]] + [len(self.text)]
        found = [
            Heading(start, end, paragraph.level, self.text[start:end])
            for paragraph, start, end in zip(self._paragraphs, starts, ends, strict=False)
            if paragraph.level
        ]
        if len(found) > 1 and found[0].label.removeprefix("(54) ") == self.title():
            found[0] = found[0]._replace(level=0)
        return found

    def blocks(self) -> list[Block]:
        pages = self._spelled.page
        starts = np.flatnonzero(np.diff(pages, prepend=0)).tolist()
        ranges = zip(starts, [*starts[1:], len(pages)], strict=False)
        own = [Block("page", start, end, str(pages[start])) for start, end in ranges]
        return own + inferred_blocks(self.text, self.headings())

    def title(self) -> str:
        """The largest type on the first page, or else the title that the file states."""
        starts = [*self._spelled.starts, len(self.text) + 2]
        first = [
            (paragraph.size, -start, self.text[start : end - 2])
            for paragraph, start, end in zip(self._paragraphs, starts, starts[1:], strict=False)
            if paragraph.lines[0].page == 1 and 8 < end - start < 250
        ]
        # A patent's front page numbers its fields, and the title is the 54th.
        numbered = (text[4:].strip() for _, _, text in first if text.startswith("(54)"))
        if title := next(numbered, ""):
            return title
        if first and max(first)[0] > 1.15:
            return max(first)[2]
        with PDFIUM:
            stated: str = self.file.get_metadata_value("Title").strip()
        return stated if " " in stated and not stated.startswith("Microsoft Word") else ""

    def characters(self, page: int) -> tuple[np.ndarray, Boxes]:
        """The places in `text` of a page's characters, and their boxes."""
        places = np.flatnonzero((self._spelled.page == page) & (self._spelled.index >= 0))
        return places, self._page_boxes(page)[self._spelled.index[places]]

    def boxes(self, start: int, end: int) -> list[Box]:
        """One for each line that the range touches."""
        inked = [start + n for n, mark in enumerate(self.text[start:end]) if not mark.isspace()]
        pages, indices = self._spelled.page[inked], self._spelled.index[inked]
        found = []
        for page in dict.fromkeys(pages.tolist()):
            own, turn = self._page_boxes(page)[indices[pages == page]], self._turns[page - 1]
            left, top, right, bottom = upright(own, turn).T
            height = np.maximum(bottom - top, 1)
            drops = np.abs(np.diff(top + bottom)) > np.maximum(height[1:], height[:-1])
            jumps = np.abs(left[1:] - right[:-1]) > 4 * height[1:]
            for line in np.split(own, np.flatnonzero(drops | jumps) + 1):
                (x0, y0), (x1, y1) = line[:, :2].min(0).tolist(), line[:, 2:].max(0).tolist()
                found.append(Box(page, x0, y0, x1, y1, turn))
        return found

    def _page_boxes(self, page: int) -> Boxes:
        with PDFIUM:
            if page not in self._boxes:
                if len(self._boxes) >= _PAGES_KEPT:
                    self._boxes.clear()
                shown = self.file[page - 1]
                layer = self._scans.get(page) or TextLayer(shown)
                self._boxes[page] = layer.boxes(np.arange(len(layer.text)))
                shown.close()
            return self._boxes[page]

    def sizes(self) -> list[tuple[float, float]]:
        """The width and height of each page as it is displayed."""
        with PDFIUM:
            return [self.file.get_page_size(index) for index in range(len(self.file))]

    def displayed(self, box: Box) -> tuple[float, float, float, float]:
        """Left, top, width and height, as shares of the displayed page."""
        with PDFIUM:
            if self._shown is None or self._shown[0] != box.page:
                self._shown = box.page, self.file[box.page - 1]
            to_grid = pdfium.PdfPosConv(self._shown[1], (0, 0, _GRID, _GRID, 0)).to_bitmap
            corners = np.array([to_grid(box.left, box.top), to_grid(box.right, box.bottom)]) / _GRID
        (left, top), (width, height) = corners.min(0).tolist(), np.ptp(corners, axis=0).tolist()
        return left, top, width, height

    def render(self, page: int, width: int) -> "Image":
        with PDFIUM:
            shown = self.file[page - 1]
            scale = width / max(shown.get_width(), shown.get_height() / 8)
            bitmap = shown.render(scale=scale, draw_annots=False)
            image: Image = bitmap.to_pil().copy()
            bitmap.close()
            shown.close()
            return image

    def close(self) -> None:
        with PDFIUM:
            self.file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


def read_pdf(file: File) -> Iterator[Document]:
    with PdfText(file.read(), file.name, file.options.passwords) as pdf:
        spans = [Span(file.name, *found) for found in highlights_of(pdf)]
        lost = _loss(file.name, pdf.unread, len(pdf.file)) if pdf.unread else ""
        # What a scan's stamps say is not its text.
        if len(pdf.unread) == len(pdf.file) and len(pdf.text) < _STAMPS * len(pdf.file):
            yield file.unreadable(lost)
        else:
            yield file.document(
                pdf.text, title=pdf.title(), spans=spans, blocks=pdf.blocks(), lost=lost
            )


def _open(
    content: bytes, name: str, passwords: Sequence[str]
) -> tuple[pdfium.PdfDocument, str | None]:
    for password in (None, *passwords):
        try:
            return pdfium.PdfDocument(content, password=password), password
        except pdfium.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise UnreadableDocument(
                    f"{name} is locked by a certificate or rights management.",
                    "Save an unprotected copy.",
                ) from error
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise damaged(name, "it cannot be opened as a PDF") from error
    tried = ", and no password given opens it" if passwords else ""
    raise UnreadableDocument(f"{name} is locked{tried}.", "Give its password with --password.")


def _loss(name: str, unread: list[int], pages: int) -> str:
    runs = [
        [page for _, page in run] for _, run in groupby(enumerate(unread), lambda p: p[1] - p[0])
    ]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    where = "" if len(unread) == pages else f" on page{'s' * (len(unread) > 1)} {listed} of {pages}"
    if scans.has_ocr():
        return f"{name} is damaged{where}. Save or download it again."
    return (
        f"{name} has no readable text{where}; it may be a scan. "
        "Install OCR with: pip install 'likethis[ocr]'"
    )
