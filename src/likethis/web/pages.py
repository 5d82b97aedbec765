"""Routes that show a PDF as its original pages."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Query, Request, Response

from likethis.api.workspace import Workspace
from likethis.core.documents import Document
from likethis.core.errors import Error
from likethis.exports.sources import open_source
from likethis.text.tokens import tokenise
from likethis.web.replies import reply

if TYPE_CHECKING:
    from likethis.readers.pdf.document import PdfText

router = APIRouter()
Page = Annotated[int, Query(ge=1)]
_TALLEST = 6000  # Pixels.


class OpenPdfs:
    """Keeps the latest PDF open, since its pages are asked for one by one."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._passwords = workspace.options.passwords
        self._turn = threading.Lock()
        self._open: tuple[Document, PdfText] | None = None

    @contextmanager
    def opened(self, id_: str, page: int = 1) -> Iterator[tuple[Document, "PdfText"]]:
        from likethis.readers.pdf.document import PdfText

        document = self._workspace.outlook().places.document(id_)
        with self._turn:
            if self._open is None or self._open[0] is not document:
                with open_source(self._workspace.collection, document.source) as file:
                    pdf = PdfText(file.read(), id_, self._passwords)
                self.close()
                self._open = document, pdf
            if page > len(self._open[1].sizes()):
                raise Error(f"{id_} has no page {page}.")
            yield self._open

    def close(self) -> None:
        if self._open:
            self._open[1].close()
        self._open = None


@router.get("/pages")
def pages(request: Request, document: str) -> Response:
    """Each page's size, and the ranges of the text that are on it."""
    with request.app.state.pdfs.opened(document) as (own, pdf):
        blocks = [(int(b.label), b.start, b.end) for b in own.blocks if b.kind == "page"]
        return reply({"sizes": pdf.sizes(), "ranges": blocks, "placed": pdf.text == own.text})


@router.get("/page-words")
def words(request: Request, document: str, page: Page) -> Response:
    """Start, end, left, top, width and height; the last four as fractions of the page."""
    with request.app.state.pdfs.opened(document, page) as (own, pdf):
        placed = []
        for block in own.blocks if pdf.text == own.text else ():
            if block.kind == "page" and block.label == str(page):
                tokens = tokenise(own.text[block.start : block.end])
                starts, ends = tokens.start + block.start, tokens.end + block.start
                placed += [
                    (start, end, *(round(side, 4) for side in pdf.displayed(box)))
                    for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
                    for box in pdf.boxes(start, end)
                    if box.page == page
                ]
        return reply(placed)


@router.get("/page-image")
def image(
    request: Request, document: str, page: Page, width: Annotated[int, Query(ge=50, le=2400)]
) -> Response:
    with request.app.state.pdfs.opened(document, page) as (_, pdf):
        across, down = pdf.sizes()[page - 1]
        picture = pdf.render(page, max(1, min(width, int(_TALLEST * across / down))))
    file = io.BytesIO()
    picture.convert("RGB").save(file, "JPEG", quality=88)
    return Response(file.getvalue(), media_type="image/jpeg")
