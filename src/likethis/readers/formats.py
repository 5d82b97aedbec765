"""The table of formats, how they are told apart, and the one way in to every reader."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from likethis.core.documents import Document
from likethis.core.errors import UnreadableDocument
from likethis.readers.file import File, damaged, open_zip


class Format(NamedTuple):
    """An `isolated` format has a parser that may hang or crash, so a worker process runs it."""

    reader: str  # Imported only when it is needed.
    suffixes: str
    isolated: bool = False
    has_rows: bool = False


FORMATS = {
    "text": Format("plain.read_text", ".txt .text"),
    "markdown": Format("plain.read_markdown", ".md .markdown"),
    "json": Format("jsonl.read_json", ".jsonl .ndjson .json", has_rows=True),
    "csv": Format("tables.delimited.read_delimited", ".csv .tsv .tab", has_rows=True),
    "parquet": Format("tables.frames.read_columnar", ".parquet .arrow .feather", True, True),
    "workbook": Format("tables.workbook.read_workbook", ".xlsx .xlsm .xlsb .xls .ods", True, True),
    "pdf": Format("pdf.document.read_pdf", ".pdf", True),
    "word": Format("word.document.read_word", ".docx .docm .dotx", True),
    "html": Format("markup.html.read_html", ".html .htm .xhtml", True),
    "xml": Format("markup.xml.read_xml", ".xml .nxml .sgm .sgml", True),
    "aps": Format("markup.aps.read_aps", ".aps .greenbook", True),
    "zip": Format("archives.read_archive", ".zip", True, True),
}
BY_SUFFIX = {suffix: kind for kind, own in FORMATS.items() for suffix in own.suffixes.split()}
# These are documents, so they are reported and not passed over.
UNSUPPORTED = (".doc", ".rtf", ".odt", ".wpd", ".pages", ".mht", ".mhtml", ".epub")
_OLE = b"\xd0\xcf\x11\xe0"
_APS = re.compile(r"(?:HHHHHT.*\s+)?PATN\s+WKU ")
_MARKUP_ROOT = re.compile(r"<([A-Za-z][\w:.-]*)")
_KNOWN_ROOT = re.compile(r"us-patent-|patent-application-|PATDOC|ep-patent-|pmc-articleset")
_MOST_UNDECODED = 0.25  # Of a text's characters. A few stray bytes lose no meaning.
_HTML_ROOTS = ("html", "head", "body", "meta")


def documents_in(file: File) -> Iterator[Document]:
    """Never raises for a bad file: what was lost comes as a document that says why."""
    count = 0
    try:
        own = FORMATS[format_of(file)]
        module, _, function = own.reader.rpartition(".")
        for document in getattr(import_module(f"likethis.readers.{module}"), function)(file):
            count += 1
            if not own.has_rows and not document.lost and not document.text.strip():
                document = file.unreadable(_no_text(document.id), document.id)
            elif "\ufffd" in document.text and not document.lost and _is_garbled(document.text):
                lost = f"{document.id} is garbled: {file.name} may mix encodings. Save it as UTF-8."
                document = replace(document, lost=lost)
            yield document
        if not count and own is not FORMATS["zip"]:
            yield file.unreadable(_no_text(file.name))
    except Exception as error:  # Parsers of arbitrary bytes fail in more ways than can be listed.
        rest = f" Only the first {count:,} of its documents were read." if count else ""
        yield file.unreadable(f"{explained(error, file.name)}{rest}")


def explained(error: Exception, name: str) -> UnreadableDocument:
    if isinstance(error, UnreadableDocument):
        return error
    if isinstance(error, EOFError | zlib.error) or type(error).__name__.startswith("Bad"):
        return damaged(name, "its compressed data is broken or cut short")
    if isinstance(error, NotImplementedError):  # Such as the Deflate64 that Windows may use.
        return UnreadableDocument(f"{name} is packed in an unknown way.", "Unpack it first.")
    if isinstance(error, OSError):
        cause = error.strerror or type(error).__name__
        return UnreadableDocument(
            f"{name} cannot be opened: {cause}.", "Check it and its permissions."
        )
    if isinstance(error, MemoryError):
        return UnreadableDocument(f"{name} needs more memory than a reader may use.", "Split it.")
    return UnreadableDocument(
        f"{name} could not be read ({type(error).__name__}: {error}).",
        "Save it again; if it opens in other programs, please report this.",
    )


def format_of(file: File) -> str:
    """By content where that is certain, or else by the name."""
    stated = BY_SUFFIX.get(file.suffix)
    if not file.head:
        raise UnreadableDocument(f"{file.name} is empty.", "Remove it, or save it again.")
    if kind := evident_format(file):
        return kind
    text = file.opening
    is_markup = text.startswith("<") and stated not in ("text", "markdown", "csv", "json")
    if is_markup and stated in ("pdf", "word", "zip", "parquet"):
        raise damaged(file.name, "it holds a web page, perhaps of a failed download")
    if is_markup and (root := _MARKUP_ROOT.search(text)):
        if root[1] == "Workbook":
            raise _unsupported(file.name, "an XML spreadsheet", ".xlsx")
        is_html = root[1].lower() in (*_HTML_ROOTS, "table" if stated == "workbook" else "")
        is_xml = stated == "xml" or text.startswith("<?xml")
        return "html" if is_html or stated == "html" or not is_xml else "xml"
    if file.suffix in UNSUPPORTED or text.startswith("{\\rtf"):
        raise _unsupported(file.name, "in a format that likethis does not read", ".docx or PDF")
    if stated == "workbook" and "\t" in text:  # Web sites export these.
        return "csv"
    if stated in ("word", "workbook", "zip"):
        raise damaged(file.name, f"it is not a {file.suffix} file inside")
    is_json = re.match(r'(?:\[\s*)?\{\s*"', text) and stated in (None, "text")
    return "json" if is_json else stated or "text"


def evident_format(file: File) -> str | None:
    """The format that the content itself states."""
    head = file.head
    if head.lstrip().startswith(b"%PDF-") or (file.suffix == ".pdf" and b"%PDF-" in head):
        return "pdf"
    if head.startswith((b"PAR1\x15", b"ARROW1")):
        return "parquet"
    if head.startswith(b"PK\x03\x04"):
        return _zip_format(file)
    if head.startswith(_OLE):
        if (
            file.suffix in (".xlsx", ".xlsm", ".docx")
            and "EncryptedPackage".encode("utf-16-le") in file.read()
        ):
            raise UnreadableDocument(f"{file.name} is locked.", "Save a copy without a password.")
        if BY_SUFFIX.get(file.suffix) == "workbook":
            return "workbook"
        raise _unsupported(file.name, "in an old Office format", ".docx or PDF")
    text = file.opening
    if _APS.match(text):
        return "aps"
    root = _MARKUP_ROOT.search(text) if text.startswith("<") else None
    if root and (_KNOWN_ROOT.match(root[1]) or (root[1] == "article" and "<front" in text)):
        return "xml"
    return None


def _zip_format(file: File) -> str:
    with file.open() as stream:
        names = open_zip(stream, file.name).namelist()
    if "[Content_Types].xml" in names or "mimetype" in names:
        if any(name.startswith("word/") for name in names):
            return "word"
        if (
            any(name.startswith("xl/") for name in names)
            or b"opendocument.spreadsheet" in file.head
        ):
            return "workbook"
    elif file.suffix not in UNSUPPORTED:
        return "zip"
    raise _unsupported(file.name, "in a format that likethis does not read", ".docx or PDF")


def _unsupported(name: str, what: str, better: str) -> UnreadableDocument:
    return UnreadableDocument(f"{name} is {what}.", f"Save it as {better}.")


def _is_garbled(text: str) -> bool:
    return text.count("\ufffd") > _MOST_UNDECODED * len(text)


def _no_text(name: str) -> str:
    return f"{name} holds no text. Remove it, or save it again."
