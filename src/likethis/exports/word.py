"""Word: the outline, in named styles that a reader can change.

The package is written as XML text, which is many times faster than building it element by element.
"""

import zipfile
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import BinaryIO

from likethis.exports.colours import DARK, GREY, RULE, Colour
from likethis.exports.outline import Heading, Paragraph, Part, Quote, Table, outline
from likethis.exports.phrases import AUTHOR, reflowed, shortened
from likethis.exports.results import Results

_SCHEMAS = "http://schemas.openxmlformats.org"
_W = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main"'
_RELATED = f"{_SCHEMAS}/officeDocument/2006/relationships"
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_PACKAGE_TYPE = "application/vnd.openxmlformats-package"
_TEXT_WIDTH = 9306  # Twentieths of a point: A4 less its margins.
_PAGE = (
    f'<w:sectPr><w:footerReference xmlns:r="{_RELATED}" w:type="default" r:id="footer"/>'
    '<w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1300" w:right="1300" w:bottom="1300" '
    'w:left="1300" w:header="600" w:footer="600" w:gutter="0"/></w:sectPr>'
)
_CONTENT_TYPES = (
    f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    f'<Default Extension="rels" ContentType="{_PACKAGE_TYPE}.relationships+xml"/>'
    f'<Override PartName="/docProps/core.xml" ContentType="{_PACKAGE_TYPE}.core-properties+xml"/>'
    f'<Override PartName="/word/document.xml" ContentType="{_WORD_TYPE}.document.main+xml"/>'
    + "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{_WORD_TYPE}.{name}+xml"/>'
        for name in ("styles", "footer", "settings")
    )
    + "</Types>"
)
# Without it, Word opens the file in compatibility mode.
_SETTINGS = (
    f'<w:settings {_W}><w:compat><w:compatSetting w:name="compatibilityMode" '
    'w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat></w:settings>'
)


def write(results: Results, file: BinaryIO) -> None:
    body = "".join(map(_rendered, outline(results)))
    styles = "".join(_styles(results.colours.values()))
    title = shortened(results.title, 200)
    footer = _run(f"{title} ·", " ") + f'<w:fldSimple w:instr="PAGE">{_run("1")}</w:fldSimple>'
    parts = {
        "[Content_Types].xml": _CONTENT_TYPES,
        "_rels/.rels": _relationships(
            (f"{_RELATED}/officeDocument", "word/document.xml"),
            (
                f"{_SCHEMAS}/package/2006/relationships/metadata/core-properties",
                "docProps/core.xml",
            ),
        ),
        "docProps/core.xml": (
            f'<cp:coreProperties xmlns:cp="{_SCHEMAS}/package/2006/metadata/core-properties" '
            f'xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{escape(title)}</dc:title>'
            f"<dc:creator>{AUTHOR}</dc:creator></cp:coreProperties>"
        ),
        "word/_rels/document.xml.rels": _relationships(
            *((f"{_RELATED}/{name}", f"{name}.xml") for name in ("styles", "footer", "settings"))
        ),
        "word/document.xml": f"<w:document {_W}><w:body>{body}{_PAGE}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {_W}>{styles}</w:styles>",
        "word/footer.xml": f"<w:ftr {_W}>{_paragraph('Footer', footer)}</w:ftr>",
        "word/settings.xml": _SETTINGS,
    }
    with zipfile.ZipFile(file, "w") as package:
        for name, xml in parts.items():
            content = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            package.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def _relationships(*links: tuple[str, str]) -> str:
    entries = "".join(
        f'<Relationship Id="{kind.rpartition("/")[2]}" Type="{kind}" Target="{target}"/>'
        for kind, target in links
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{entries}</Relationships>'


def _rendered(part: Part) -> str:
    match part:
        case Heading(level, text):
            return _paragraph(f"Heading{level}" if level else "Title", _run(text))
        case Paragraph(lead, text):
            opening = _run(lead, " ", "<w:b/>") if lead else ""
            return _paragraph("Normal", opening + _run(text))
        case Quote(text, caption, aspect):
            quote = _paragraph(f"Quote{aspect}", _run(text))
            return quote + _paragraph("Caption", _run(caption))
        case Table(headers, widths, rows):
            return _table(headers, [share * _TEXT_WIDTH // 100 for share in widths], rows)


def _paragraph(style: str, runs: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{runs}</w:p>'


def _run(text: str, ending: str = "", look: str = "") -> str:
    opening = '<w:t xml:space="preserve">'
    lines = escape(reflowed(text), quote=False).replace("\n", f"</w:t><w:br/>{opening}")
    properties = look and f"<w:rPr>{look}</w:rPr>"
    return f"<w:r>{properties}{opening}{lines}{ending}</w:t></w:r>"


def _table(headers: Sequence[str], widths: list[int], rows: Sequence[Sequence[str | int]]) -> str:
    aligned = ['<w:jc w:val="right"/>' if isinstance(cell, int) else "" for cell in rows[0]]

    def row(cells: Sequence[str | int], is_header: bool = False) -> str:
        style = "TableHeading" if is_header else "TableText"
        shade = f'<w:shd w:val="clear" w:color="auto" w:fill="{DARK[1:]}"/>' * is_header
        written = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{shade}</w:tcPr>'
            f"{_paragraph(style, _run(f'{cell:,}' if isinstance(cell, int) else cell), side)}"
            "</w:tc>"
            for cell, width, side in zip(cells, widths, aligned, strict=True)
        )
        return f"<w:tr><w:trPr>{'<w:tblHeader/>' * is_header}</w:trPr>{written}</w:tr>"

    lines = "".join(
        f'<w:{side} w:val="single" w:sz="4" w:space="0" w:color="{RULE[1:]}"/>'
        for side in ("bottom", "insideH")
    )
    padding = "".join(f'<w:{side} w:w="100" w:type="dxa"/>' for side in ("left", "right"))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblBorders>{lines}'
        f'</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>{padding}</w:tblCellMar>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{row(headers, True)}{''.join(map(row, rows))}"
        "</w:tbl>"
    )


def _styles(colours: Iterable[Colour]) -> Iterator[str]:
    def style(
        name: str,
        points: float,
        spacing: tuple[int, int],
        colour: str = DARK,
        *,
        bold: bool = False,
        before: str = "",
        after: str = "",
    ) -> str:
        """The schema fixes the order of a paragraph's properties: some precede its spacing."""
        default = ' w:default="1"' if name == "Normal" else ""
        return (
            f'<w:style w:type="paragraph"{default} w:styleId="{name.title().replace(" ", "")}">'
            f'<w:name w:val="{name}"/><w:qFormat/><w:pPr>{before}'
            f'<w:spacing w:before="{spacing[0] * 20}" w:after="{spacing[1] * 20}"/>{after}</w:pPr>'
            f'<w:rPr>{"<w:b/>" * bold}<w:color w:val="{colour[1:]}"/>'
            f'<w:sz w:val="{round(points * 2)}"/></w:rPr></w:style>'
        )

    yield (
        '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" '
        'w:cs="Arial"/></w:rPr></w:rPrDefault><w:pPrDefault><w:pPr><w:widowControl/>'
        '<w:spacing w:line="269" w:lineRule="auto"/></w:pPr></w:pPrDefault></w:docDefaults>'
    )
    yield style("Normal", 10, (0, 6))
    yield style("Title", 22, (0, 14), bold=True)
    for level, (points, space) in enumerate([(16, 24), (12, 16), (10, 10)]):
        kept = {"before": "<w:keepNext/>", "after": f'<w:outlineLvl w:val="{level}"/>'}
        yield style(f"heading {level + 1}", points, (space, 5), DARK, bold=True, **kept)
    yield style("caption", 8, (2, 7), GREY, after='<w:ind w:left="200"/>')
    yield style("footer", 8, (0, 0), GREY, after='<w:jc w:val="right"/>')
    yield style("Table Text", 9, (3, 3))
    yield style("Table Heading", 9, (3, 3), "#ffffff", bold=True, before="<w:keepNext/>")
    for number, colour in enumerate(colours):
        bar = f'<w:left w:val="single" w:sz="18" w:space="7" w:color="{colour.ink[1:]}"/>'
        frame = f"<w:keepNext/><w:pBdr>{bar}</w:pBdr>"
        yield style(f"Quote {number}", 10, (2, 0), before=frame, after='<w:ind w:left="200"/>')
