"""JATS articles, and XML of any other kind."""

from lxml.etree import _Element

from likethis.core.documents import Document
from likethis.readers.file import File
from likethis.readers.markup.flow import Role, by_tag, text_in, write
from likethis.readers.markup.parsing import tag_of
from likethis.readers.structure import Outline

_JATS = by_tag(
    heading="title",
    section="sec app ack ref-list notes boxed-text",
    group="list list-item disp-quote fig-group app-group fn-group",
    paragraph="p ref fig table-wrap def-item",
    line="tr caption break disp-formula",
    cell="td th label name surname given-names string-name article-title source year volume "
    "fpage lpage pub-id term def",
    skip="object-id tex-math annotation graphic media permissions alt-text",
)
_FLOATS = ("{*}fig", "{*}fig-group", "{*}table-wrap", "{*}supplementary-material")
_OTHER_ROLES: dict[str, Role] = {"head": "heading", "heading": "heading", "title": "heading"}


def is_article(root: _Element) -> bool:
    return tag_of(root) == "article" and root.find("{*}front") is not None


def article_in(root: _Element, file: File) -> Document:
    def fact(path: str) -> str:
        return text_in(root.find("{*}front//{*}" + path), _JATS)

    # A figure that is anchored inside a paragraph would break its sentences.
    for paragraph in list(root.iter("{*}p")):
        for figure in reversed(list(paragraph.iterchildren(*_FLOATS))):
            anchor = paragraph.makeelement("anchor")
            anchor.tail, figure.tail = figure.tail, None
            paragraph.replace(figure, anchor)
            paragraph.addnext(figure)
    outline = Outline()
    title = fact("article-title")
    outline.heading(title, 0)
    for abstract in root.iterfind("{*}front//{*}abstract"):
        outline.section("Abstract")
        write(outline, abstract, _JATS, level=2)
    for part in root.iterchildren("{*}body", "{*}back", "{*}floats-group"):
        for references in part.iter("{*}ref-list"):
            if references.find("{*}title") is None:
                references.insert(0, heading := references.makeelement("title"))
                heading.text = "References"
        if len(part) and _JATS(part[0]) != "section":
            outline.section("Body" if tag_of(part) == "body" else "Back matter")
        write(outline, part, _JATS, level=0)
    facts = {
        "doi": fact("article-id[@pub-id-type='doi']"),
        "journal": fact("journal-title"),
        "year": fact("pub-date/{*}year"),
    }
    metadata = {key: value for key, value in facts.items() if value}
    return file.document(outline.text(), title=title, blocks=outline.blocks(), metadata=metadata)


def other_xml_in(root: _Element, file: File) -> Document:
    """An element with words of its own is a paragraph, and whatever it holds is part of it."""

    def has_words(element: _Element) -> bool:
        own = [element.text, *(child.tail for child in element)]
        return any(text and not text.isspace() for text in own)

    wordy = {element for element in root.iter("*") if has_words(element)}

    def roles(element: _Element) -> Role:
        if any(above in wordy for above in element.iterancestors()):
            return "line" if tag_of(element) in ("p", "br", "li") else "inline"
        return (
            _OTHER_ROLES.get(tag_of(element).lower(), "paragraph") if element in wordy else "group"
        )

    outline = Outline()
    if root in wordy:
        outline.paragraph(text_in(root, roles))
    else:
        write(outline, root, roles)
    title = text_in(root.find(".//{*}title"))
    return file.document(outline.text(), title=title, blocks=outline.blocks())
