"""Plain text and Markdown."""

import re
from collections.abc import Iterator

from likethis.core.documents import Block, Document
from likethis.readers.decoding import decode
from likethis.readers.options import ReadOptions

_HEADING = re.compile(r"^#{1,6}[ \t]+(\S[^\r\n]*)", re.MULTILINE)


def read_text(content: bytes, name: str, options: ReadOptions) -> Iterator[Document]:
    yield Document(name, decode(content, name))


def read_markdown(content: bytes, name: str, options: ReadOptions) -> Iterator[Document]:
    text = decode(content, name)
    headings = list(_HEADING.finditer(text))
    ends = [heading.start() for heading in headings[1:]] + [len(text)]
    blocks = []
    for heading, end in zip(headings, ends, strict=False):
        label = heading[1].rstrip("# \t")
        blocks += [
            Block("heading", *heading.span(), label),
            Block("section", heading.start(), end, label),
        ]
    yield Document(name, text, title=blocks[0].label if blocks else "", blocks=blocks)
