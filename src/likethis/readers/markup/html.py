"""Web pages: the main content, without menus, footers and scripts."""

import re
from collections.abc import Iterator
from typing import Any

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

from likethis.core.documents import Document
from likethis.readers import limits
from likethis.readers.decoding import text_of_file
from likethis.readers.file import File
from likethis.readers.structure import Heading, inferred_blocks, typed_headings, with_title

_NESTING = re.compile(r"<(/?)(?:div|span|table|ul|ol|section|blockquote|b|i|em)\b", re.IGNORECASE)
_LEAST_MAIN = 0.2  # Of a page's text. With less, the guess at its main content has failed.
_CONTENT = "main p, article p, [role=main] p"
_MARKS = frozenset(["id", "class", "hidden", "aria-hidden", "aria-expanded", "style"])
_SHORTEST_PROSE = 60  # Characters.
_STOPS = (".", ";", ":", "。")
_LINE = re.compile(r"\S[^\n]*")
# Drafts and RFCs keep the foot and head of each printed page.
_PAGE_BREAK = re.compile(r"(?<!\n)\n++[^\n]{0,80}\[Page \d+\]\s++[^\n]{0,80}(?:19|20)\d\d[ \t]*\n+")


def read_html(file: File) -> Iterator[Document]:
    page = text_of_file(file)
    _check_nesting(page, file.name)
    if "citation_patent_" in page or "<patent-text" in page or 'itemprop="claims"' in page:
        from likethis.readers.markup.google_patents import patent_on_page

        if patent := patent_on_page(page, file):
            yield patent
            return
    tree: Any = HTMLTree.parse(page)
    _unmark_prose(tree)
    text, whole = _text(tree, main_content=True), _text(tree, main_content=False)
    if len(text) < _LEAST_MAIN * len(whole):
        text = whole
    levels = {
        _label(heading.text): int(heading.tag[1])
        for heading in _selected(tree, "h1, h2, h3, h4, h5, h6")
    }
    headings = [
        Heading(*line.span(), levels[label], label)
        for line in _LINE.finditer(text)
        if len(line[0]) < 400 and (label := _label(line[0])) in levels and label
    ]
    yield file.document(
        text,
        title=" ".join((tree.title or "").split()) or next((h.label for h in headings), ""),
        blocks=inferred_blocks(text, with_title(headings) or typed_headings(text)),
    )


def _selected(tree: Any, selector: str) -> Any:
    # Without the slice, each step through the list would run the search again.
    return tree.document.query_selector_all(selector)[:]


def _unmark_prose(tree: Any) -> None:
    """Within the content that a page marks, sentences count, even in a tab or "related" work."""
    for paragraph in _selected(tree, _CONTENT):
        text = paragraph.text.strip()
        node = paragraph if len(text) > _SHORTEST_PROSE and text.endswith(_STOPS) else None
        while node is not None and node.tag != "body":
            for name in _MARKS.intersection(node.attrs):
                node.delattr(name)
            node = node.parent


def _text(tree: Any, main_content: bool) -> str:
    text: str = extract_plain_text(tree, main_content=main_content, alt_texts=False)
    if "[Page " in text:
        text = _PAGE_BREAK.sub("\n\n", text)
    return text.replace("\xad", "").strip()


def _label(heading: str) -> str:
    """Without the links, such as "#" or "[edit]", that sites add to headings."""
    return re.sub(r" ?(?:[#¶§]|\[ ?edit ?\])$", "", " ".join(heading.split()))


def _check_nesting(page: str, name: str) -> None:
    depth = 0
    for closes in _NESTING.findall(page):
        depth = max(depth - 1, 0) if closes else depth + 1
        if depth > limits.DEEPEST_HTML:
            limit = f"nesting ({limits.DEEPEST_HTML:,} levels)"
            raise limits.past_limit(name, limit, "Save it as text or PDF.")
