"""Patent XML: the USPTO's grants and applications since 2001, and the EPO's publications."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from lxml.etree import _Element

from likethis.core.documents import Document
from likethis.readers.file import File
from likethis.readers.markup.flow import by_tag, text_in, write
from likethis.readers.structure import Outline

_ROLES = by_tag(
    heading="heading H",
    paragraph="p paragraph PARA claim-statement us-claim-statement",
    claim="claim CLM",
    line="claim-text CLMSTEP li dt dd row ROW br title tables table-cwu list-item",
    cell="entry ENTRY",
    skip="number img image EMI maths math-cwu MATH-US chemistry chemistry-cwu CHEM-US",
)
_CLASS = re.compile(r"([A-HY]\d\d[A-Z]) ?(?:\s*0*(\d+)\s*/\s*(\d+)|([ \d]{2}\d)(\d{2,}))")
_SYMBOL_PARTS = ("section", "class", "subclass", "main-group")


@dataclass(frozen=True)
class Dialect:
    """Where a format keeps each fact, as XPath from its root."""

    country: str
    number: str
    kind: str
    date: str
    title: str
    assignee: str
    classes: str
    abstract: str
    description: str
    claims: str


_PUBLISHED = "*/publication-reference/document-id"
_USPTO = Dialect(
    country=f"{_PUBLISHED}/country",
    number=f"{_PUBLISHED}/doc-number",
    kind=f"{_PUBLISHED}/kind",
    date=f"{_PUBLISHED}/date",
    title="*/invention-title",
    assignee="*/assignees/assignee//orgname | */assignees/assignee//last-name",
    classes="*/classifications-ipcr/classification-ipcr | */classifications-cpc//classification-cpc"
    " | */classification-ipc/main-classification | */classification-ipc/further-classification"
    " | */classification-locarno/main-classification",
    abstract="abstract",
    description="description",
    claims="claims",
)
_PAP = "subdoc-bibliographic-information"
DIALECTS = {
    "us-patent-grant": _USPTO,
    "us-patent-application": _USPTO,
    "patent-application-publication": Dialect(
        country=f"{_PAP}/document-id/country-code",
        number=f"{_PAP}/document-id/doc-number",
        kind=f"{_PAP}/document-id/kind-code",
        date=f"{_PAP}/document-id/document-date",
        title=f"{_PAP}//title-of-invention",
        assignee=f"{_PAP}/assignee/organization-name",
        classes=f"{_PAP}//classification-ipc//ipc",
        abstract="subdoc-abstract",
        description="subdoc-description",
        claims="subdoc-claims",
    ),
    "PATDOC": Dialect(
        country="SDOBI//B190",
        number="SDOBI//B110",
        kind="SDOBI//B130",
        date="SDOBI//B140",
        title="SDOBI//B540",
        assignee="SDOBI//B731//ONM",
        classes="SDOBI//B511 | SDOBI//B512",
        abstract=".//SDOAB",
        description=".//SDODE",
        claims=".//SDOCL//CL",
    ),
    "ep-patent-document": Dialect(
        country="@country",
        number="@doc-number",
        kind="@kind",
        date="@date-publ",
        title="SDOBI//B541[. = ancestor::ep-patent-document/@lang]/following-sibling::B542[1]",
        assignee="SDOBI//B711/snm | SDOBI//B731/snm",
        classes="SDOBI//classification-ipcr/text | SDOBI//classification-cpc/text"
        " | SDOBI//B511 | SDOBI//B512",
        abstract="abstract",
        description="description",
        claims="claims | amended-claims",
    ),
}


def patent_in(root: _Element, dialect: Dialect, file: File) -> Document:
    def found(path: str) -> Any:
        return root.xpath(path)

    def fact(path: str) -> str:
        return next((one if isinstance(one, str) else text_in(one) for one in found(path)), "")

    outline = Outline()
    language = root.get("lang", "").lower()
    for name, path in [
        ("Abstract", dialect.abstract),
        ("Description", dialect.description),
        ("Claims", dialect.claims),
    ]:
        for part in found(path):
            own = part.get("lang", language).lower()
            outline.section(name if own == language or not language else f"{name} ({own})")
            write(outline, part, _ROLES, level=2)
    metadata = patent_facts(
        (fact(dialect.country) or "US") + fact(dialect.number).lstrip("0") + fact(dialect.kind),
        fact(dialect.date),
        map(text_in, found(dialect.assignee)),
        map(_symbol, found(dialect.classes)),
    )
    title = fact(dialect.title)
    return file.document(outline.text(), title=title, blocks=outline.blocks(), metadata=metadata)


def patent_facts(
    number: str, date: str, assignees: Iterable[str], classes: Iterable[str]
) -> dict[str, str]:
    """The same keys and spellings from every format: "US8930553B2", "2015-01-06", "G06F 15/16"."""
    return {
        "number": re.sub(r"^(US[A-Z]+)0+", r"\1", number),
        "date": re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", date),
        "assignee": "; ".join(dict.fromkeys(filter(None, assignees))),
        "classes": "; ".join(dict.fromkeys(map(_class, filter(None, classes)))),
    }


def _symbol(element: _Element) -> str:
    if element.find("subclass") is None:
        return "".join(map(str, element.itertext())).strip()
    group = "".join(element.findtext(part, "") for part in _SYMBOL_PARTS)
    return f"{group}/{element.findtext('subgroup', '')}"


def _class(stated: str) -> str:
    match = _CLASS.search(stated) if "/" in stated else _CLASS.search(stated[:4] + " " + stated[4:])
    if not match:
        return stated
    return f"{match[1]} {int((match[2] or match[4]).replace(' ', ''))}/{match[3] or match[5]}"
