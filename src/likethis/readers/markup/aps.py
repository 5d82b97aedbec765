"""APS, the "Green Book" text format of US patents from 1976 to 2001."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from likethis.core.documents import Document
from likethis.readers.decoding import lines_of
from likethis.readers.file import File
from likethis.readers.markup.patents import patent_facts
from likethis.readers.markup.xml import named_by_number
from likethis.readers.structure import Outline

Field = tuple[str, str, list[str]]  # Its group, its key and its lines.
_SECTIONS = {"ABST": "Abstract", "CLMS": "Claims", "DCLM": "Claims"} | dict.fromkeys(
    ("GOVT", "PARN", "BSUM", "DRWD", "DETD"), "Description"
)
_GROUPS = {*_SECTIONS, *"PATN INVT ASSG PRIR REIS RLAP CLAS UREF FREF OREF LREP PCTA".split()}


def read_aps(file: File) -> Iterator[Document]:
    patents = _patents(lines_of(file))
    yield from named_by_number((line, _document(fields, file)) for line, fields in patents)


def _patents(lines: Iterable[str]) -> Iterator[tuple[int, list[Field]]]:
    fields: list[Field] = []
    group, first = "", 1
    for number, line in enumerate(lines, 1):
        key, value = line[:4].strip(), line[5:].rstrip()
        if key == "PATN":
            if fields:
                yield first, fields
            fields, first = [], number
        if key in _GROUPS:
            group = key
        elif key and group:
            fields.append((group, key, [value]))
        elif fields:
            fields[-1][2].append(value)
    if fields:
        yield first, fields


def _document(fields: list[Field], file: File) -> Document:
    facts: defaultdict[str, list[str]] = defaultdict(list)
    claims: list[list[str]] = []
    outline, section = Outline(), ""
    for group, key, lines in fields:
        text = (
            ("\n" if key == "TBL" else " ").join(" ".join(line.split()) for line in lines).strip()
        )
        if group not in _SECTIONS:
            facts[f"{group} {key}"].append(lines[0].strip() if key == "ICL" else text)
        elif _SECTIONS[group] == "Claims":
            if key == "NUM" or (key != "STM" and not claims):
                claims.append([])
            if key not in ("NUM", "STM"):
                claims[-1].append(text)
        else:
            if section != _SECTIONS[group]:
                outline.section(section := _SECTIONS[group])
            if key == "PAC":
                outline.heading(text, 2)
            else:
                outline.paragraph(text)
    outline.section("Claims")
    for number, parts in enumerate(claims, 1):
        outline.claim("\n".join(parts), str(number))
    metadata = patent_facts(
        "US" + "".join(facts["PATN WKU"])[:-1].lstrip("0"),  # The last digit is a check.
        "".join(facts["PATN ISD"]),
        facts["ASSG NAM"],
        facts["CLAS ICL"],
    )
    title = " ".join(facts["PATN TTL"])
    return file.document(outline.text(), title=title, blocks=outline.blocks(), metadata=metadata)
