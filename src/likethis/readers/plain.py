"""Plain text and Markdown. The text is the file's own, so that offsets into it hold."""

import re
from collections.abc import Iterator

from likethis.core.documents import Document
from likethis.readers.decoding import text_of_file
from likethis.readers.file import File
from likethis.readers.structure import Heading, inferred_blocks, typed_headings, with_title

_LONE_RETURN = re.compile(r"\r(?!\n)")
_MARKDOWN = re.compile(
    r"\A---\r?\n(?P<front>(?s:.{0,5000}?))\n---[ \t]*\r?$"
    r"|^(?P<fence>```|~~~)(?s:.*?)(?:^(?P=fence)|\Z)"
    r"|^ {0,3}(?P<marks>#{1,6})[ \t]+(?P<marked>\S[^\r\n]*)"
    r"|^(?P<underlined>\w[^\r\n]{0,200})\r?\n(?P<rule>={3,}|-{3,})[ \t]*(?=\r?$)",
    re.MULTILINE,
)
_STATED_TITLE = re.compile(r"^title:[ \t]*(.+)", re.MULTILINE)


def read_text(file: File) -> Iterator[Document]:
    text = _text(file)
    yield file.document(text, blocks=inferred_blocks(text, typed_headings(text)))


def read_markdown(file: File) -> Iterator[Document]:
    text = _text(file)
    headings, title = [], ""
    for match in _MARKDOWN.finditer(text):
        if label := match["marked"] or match["underlined"]:
            level = len(match["marks"]) if match["marks"] else 1 + match["rule"].startswith("-")
            headings.append(Heading(*match.span(), level, label.rstrip("# \t")))
        elif stated := _STATED_TITLE.search(match["front"] or ""):
            title = stated[1].strip(" \r\"'")
    title = title or (headings[0].label if headings else "")
    yield file.document(text, title=title, blocks=inferred_blocks(text, with_title(headings)))


def _text(file: File) -> str:
    text = text_of_file(file)
    return _LONE_RETURN.sub("\n", text) if "\r" in text else text
