"""Where a passage stands, in the terms that a reader would cite."""

from bisect import bisect_right
from collections import defaultdict

from likethis.core.documents import Block, Document
from likethis.core.findings import Passage


class Citer:
    """Makes the passages of one document."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._blocks: dict[str, list[Block]] = defaultdict(list)
        for block in sorted(document.blocks):
            self._blocks[block.kind].append(block)

    def passage(self, start: int, end: int, score: float, highlighted: bool = False) -> Passage:
        text, score = self._text[start:end], round(score, 3)
        if not self._blocks:
            return Passage(start, end, text, score, highlighted=highlighted)
        page = self._label("page", start)
        return Passage(
            start,
            end,
            text,
            score,
            page=int(page) if page and page.isdecimal() else None,
            section=self._label("section", start),
            paragraph=self._label("paragraph", start),
            claim=self._label("claim", start),
            highlighted=highlighted,
        )

    def _label(self, kind: str, offset: int) -> str | None:
        blocks = self._blocks.get(kind, [])
        after = bisect_right(blocks, offset, key=lambda block: block.start)
        if after and offset < blocks[after - 1].end:
            return blocks[after - 1].label or None
        return None
