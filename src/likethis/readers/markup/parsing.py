"""Parse XML without resolving an entity, loading a DTD or touching the network."""

import re
from html import escape
from html.entities import html5

from lxml import etree

from likethis.readers import limits

_DECLARATION = re.compile(r"<\?xml\s[^>]*>")
_DOCTYPE = re.compile(r"<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>", re.DOTALL)
_OWN_ENTITY = re.compile(r"<!ENTITY\s+([\w.-]+)\s+([\"'])((?:[^\"'<&]|&#\w+;){0,200})\2")
_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#|(?:amp|lt|gt|quot|apos);)([\w.-]+;)?", re.S)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
# The names that the USPTO's older DTDs give to Greek letters, such as "mgr".
_GREEK = dict(
    zip("a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh".split(), range(25), strict=True)
)


def parse_xml(content: bytes, name: str, recover: bool = False) -> etree._Element:
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        recover=recover,
    )
    try:
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from error
        if "depth" in error.msg:
            limit = f"nesting ({limits.DEEPEST_XML} levels)"
            raise limits.past_limit(name, limit, "Save it with a simpler structure.") from error
        if "too long" in error.msg or "huge text" in error.msg:
            raise limits.too_large(f"A text or picture in {name}", limits.LARGEST_NODE) from error
        raise


def tag_of(element: etree._Element) -> str:
    """Without its namespace."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def self_contained(text: str) -> bytes:
    """The document without its prolog, and with the entities that a DTD would define written out.

    Its lines keep their numbers.
    """
    own: dict[str, str] = {}
    if doctype := _DOCTYPE.match(text, max(text.find("<!DOCTYPE"), 0)):
        own = {f"{name};": value for name, _, value in _OWN_ENTITY.findall(doctype[0])}
        text = text[: doctype.start()] + "\n" * doctype[0].count("\n") + text[doctype.end() :]

    def written_out(match: re.Match[str]) -> str:
        if match[0].startswith("<"):
            return match[0]
        name = match[1] or ""
        return own.get(name) or escape(html5.get(name) or _greek(name) or match[0])

    text = _DECLARATION.sub("", text, count=1)
    return _CONTROL.sub(" ", _ENTITY.sub(written_out, text) if "&" in text else text).encode()


def _greek(entity: str) -> str:
    name = entity.removesuffix("gr;")
    if name.lower() not in _GREEK:
        return ""
    letter = chr(ord("α") + _GREEK[name.lower()])
    return letter if name.islower() else letter.upper()
