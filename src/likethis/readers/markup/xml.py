"""XML files of one document or, as the weekly patent files are, of thousands end to end."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from lxml import etree

from likethis.core.documents import Document
from likethis.core.errors import UnreadableDocument
from likethis.readers import limits
from likethis.readers.decoding import lines_of
from likethis.readers.file import File
from likethis.readers.markup.articles import article_in, is_article, other_xml_in
from likethis.readers.markup.parsing import parse_xml, self_contained, tag_of
from likethis.readers.markup.patents import DIALECTS, patent_in

_PATENT_END = re.compile(rf"</(?:{'|'.join(DIALECTS)})\s*>")
_PATENT_START = re.compile(rf"<(?:{'|'.join(DIALECTS)})[\s>]")
_EDGE = re.compile(rf"<(?:(\?xml\s)|/(?:{'|'.join(DIALECTS)})\s*>)")
_ELEMENT = re.compile(r"<[^\W\d]")
# The PATDOC of 2001 is SGML, which closes no empty element.
_SGML_EMPTY = re.compile(
    r"<((?:CITED-BY-\w+|B597US|B473US|B221US|B222US|EMI|COLSPEC|SPANSPEC|CUSTOM-CHARACTER|CHEMMOL"
    r"|CHEMCDX|MATHEMATICA|DEL-[SE]|INS-[SE])\b[^>]*)(?<!/)>"
)
# Weekly files carry these beside the patents that they belong to.
_ATTACHMENTS = ("sequence-cwu", "table-external", "us-sequence-list-doc")


def read_xml(file: File) -> Iterator[Document]:
    yield from named_by_number(
        (line, document)
        for line, text in _pieces(lines_of(file), file.name)
        for document in _documents(text, line, file)
    )


def named_by_number(found: Iterable[tuple[int, Document]]) -> Iterator[Document]:
    """One document is named by its file; several, by their numbers or else their lines."""
    rest = iter(found)
    first = list(islice(rest, 2))
    for line, document in chain(first, rest):
        own = document.metadata.get("number") or document.metadata.get("doi")
        yield replace(document, id=own or f"{document.id}:{line}") if len(first) > 1 else document


def _pieces(lines: Iterable[str], name: str) -> Iterator[tuple[int, str]]:
    """Each document's text, with the number of its first line."""
    parts: list[str] = []
    first, size, after_patent = 1, 0, False
    for number, line in enumerate(lines, 1):
        done = 0
        for edge in _EDGE.finditer(line):
            cut = edge.start() if edge[1] else edge.end()
            text = "".join([*parts, line[done:cut]])
            if _ELEMENT.search(text):
                yield first, text
            parts, done, first, size, after_patent = [], cut, number, 0, not edge[1]
        parts.append(line[done:])
        if (size := size + len(line)) > limits.LARGEST_TEXT:
            raise limits.too_large(f"{name}, line {first}", limits.LARGEST_TEXT)
    text = "".join(parts)
    if _ELEMENT.search(text) or (not after_patent and text.strip()):
        yield first, text


def _documents(text: str, line: int, file: File) -> Iterator[Document]:
    if (start := _PATENT_START.search(text)) and _PATENT_END.search(text[-50:]):
        prolog = text[: start.start()]
        if _ELEMENT.search(prolog):  # It is wrapped, as in a list of search results.
            text = "\n" * prolog.count("\n") + text[start.start() :]
    if start and start[0].startswith("<PATDOC") and "</EMI>" not in text:
        text = _SGML_EMPTY.sub(r"<\1/>", text)
    try:
        root, lost = _tree(self_contained(text), line, file.name)
    except UnreadableDocument as error:
        yield file.unreadable(error)
        return
    if dialect := DIALECTS.get(tag_of(root)):
        documents = [patent_in(root, dialect, file)]
    elif tag_of(root) in _ATTACHMENTS and line > 1:
        documents = []
    else:
        articles = filter(is_article, root.iter("{*}article"))
        documents = [article_in(one, file) for one in articles] or [other_xml_in(root, file)]
    for document in documents:
        yield replace(document, lost=lost) if lost else document


def _tree(content: bytes, line: int, name: str) -> tuple[etree._Element, str]:
    """As much as can be parsed, and what is wrong with the rest."""
    try:
        return parse_xml(content, name), ""
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+.*", "", error.msg)
        lost = (
            f"{name}, line {line + (error.lineno or 1) - 1} is not sound XML ({cause}), "
            "so text may be missing. Save or download it again."
        )
    try:
        root: etree._Element | None = parse_xml(content, name, recover=True)
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        raise UnreadableDocument(lost)
    return root, lost
