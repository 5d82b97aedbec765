"""Pages saved from Google Patents, as served or as a browser has drawn them."""

from typing import Any

from lxml import html
from lxml.etree import _Element

from likethis.core.documents import Document
from likethis.readers.file import File
from likethis.readers.markup.flow import Role, by_tag, text_in, write
from likethis.readers.markup.patents import patent_facts
from likethis.readers.structure import Outline

_TAGS = by_tag(
    heading="heading",
    paragraph="p",
    claim="claim",
    line="br li tr claim-text",
    cell="td th",
    skip="h2 h3 script style aside img maths chemistry",
)
_CLASSES: dict[str, Role] = {
    "description-paragraph": "paragraph",
    "description-line": "paragraph",
    "abstract": "paragraph",
    "claim-text": "line",
    "description-row": "line",
    "google-src-text": "skip",  # The original, beside its translation.
}


def patent_on_page(page: str, file: File) -> Document | None:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root: Any = html.document_fromstring(page.encode(), parser)

    def facts(path: str) -> list[str]:
        return [" ".join(fact.split()) for fact in root.xpath(path)]

    def meta(name: str, test: str = "true()") -> list[str]:
        return facts(f"//meta[@name='{name}'][{test}]/@content")

    outline = Outline()
    for name in ("abstract", "description", "claims"):
        for part in root.xpath(f"//section[@itemprop='{name}' or @id='{name}']")[:1]:
            outline.section(name.title())
            texts = part.xpath(".//*[@itemprop='content'] | .//patent-text")
            write(outline, (texts or [part])[0], _role, level=2)
    if not outline.next_start:
        return None
    cited = meta("citation_patent_number") + meta("citation_patent_publication_number")
    numbers = facts("//dd[@itemprop='publicationNumber']/text()") + cited
    metadata = patent_facts(
        next(iter(numbers), "").replace(":", ""),
        next(
            iter(facts("//time[@itemprop='publicationDate']/@datetime") + meta("DC.date")[::-1]), ""
        ),
        meta("DC.contributor", "@scheme='assignee'")
        or facts("//dd[@itemprop='assigneeOriginal']/text()"),
        facts("//*[meta[@itemprop='Leaf']]/*[@itemprop='Code']/text()"),
    )
    title = next(iter(meta("DC.title")), text_in(root.find(".//title")))
    return file.document(outline.text(), title=title, blocks=outline.blocks(), metadata=metadata)


def _role(element: _Element) -> Role:
    classes = element.get("class", "").split()
    if "claim" in classes and element.get("num"):
        return "claim"
    return next((_CLASSES[name] for name in classes if name in _CLASSES), _TAGS(element))
