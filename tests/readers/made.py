"""Make the files that the readers' tests read."""

import io
import zipfile

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from likethis import Collection

PROSE = [
    "The pump draws water from the lower tank",
    "and forces it through a narrow steel pipe",
    "towards the filter which stands on a frame",
    "beside the wall of the old engine house so",
    "that a worker can reach it without a ladder.",
]
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def read(*sources, **options):
    return list(Collection.read(*sources, encoder="none", **options))


def read_one(source, **options):
    (document,) = read(source, **options)
    return document


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def labelled(document, kind):
    return {b.label: document.text[b.start : b.end] for b in document.blocks if b.kind == kind}


def marked(document):
    return [(span.aspect, document.text[span.start : span.end]) for span in document.spans]


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def pdf(*pages, **settings):
    """Each page is a list of functions that draw on it."""
    content = io.BytesIO()
    canvas = Canvas(content, pagesize=(600, 800), invariant=True, **settings)
    for page in pages:
        for draw in page:
            draw(canvas)
        canvas.showPage()
    canvas.save()
    return content.getvalue()


def lines(texts, x=70, y=700, size=10, font="Helvetica", step=12):
    def draw(canvas):
        canvas.setFont(font, size)
        for number, text in enumerate(texts):
            canvas.drawString(x, y - step * number, text)

    return draw


def highlight(left, bottom, right, top, colour=(1, 1, 0)):
    return lambda canvas: canvas.highlightAnnotation("", (left, bottom, right, top), Color=colour)


def scan(texts):
    image = Image.new("L", (1200, 1600), 255)
    for number, text in enumerate(texts):
        font = ImageFont.load_default(26)
        ImageDraw.Draw(image).text((120, 300 + 44 * number), text, font=font)
    return lambda canvas: canvas.drawImage(ImageReader(image), 0, 0, 600, 800)


def docx(body, **parts):
    def part(root, inner):
        return f'<w:{root} xmlns:w="{_WORD}">{inner}</w:{root}>'

    def links(targets):
        listed = "".join(
            f'<Relationship Id="{kind}" Type="{_LINKS}/{kind}" Target="{target}"/>'
            for kind, target in targets.items()
        )
        return f"<Relationships>{listed}</Relationships>"

    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": links({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": links({kind: f"{kind}.xml" for kind in parts}),
            "word/document.xml": part("document", f"<w:body>{body}</w:body>"),
            **{f"word/{kind}.xml": part(kind, inner) for kind, inner in parts.items()},
        }
    )


def run(text, colour=None):
    settings = f'<w:rPr><w:highlight w:val="{colour}"/></w:rPr>' if colour else ""
    return f'<w:r>{settings}<w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(runs)}</w:p>"
