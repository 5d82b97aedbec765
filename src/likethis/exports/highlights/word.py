"""Highlighted runs in a Word file. A comment on each passage names its aspect.

A run has one colour, so where two aspects overlap only the comments show both. A highlight that
the file already had keeps its colour.
"""

import io
import posixpath
from collections.abc import Sequence
from itertools import count
from typing import Any

from lxml import etree

from likethis.core.documents import Document
from likethis.exports.highlights.marks import Highlight, check_unchanged
from likethis.exports.phrases import AUTHOR
from likethis.readers.word.document import WordText
from likethis.readers.word.names import setting

_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_W = f"{{{_NAMESPACE}}}"
_COMMENTS_LINK = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments"
_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_LINKS = "{http://schemas.openxmlformats.org/package/2006/relationships}"
_TYPES = "{http://schemas.openxmlformats.org/package/2006/content-types}"
# The schema fixes the order of a run's properties; these are the ones before the highlight.
_EARLIER = frozenset(
    _W + name
    for name in "rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss "
    "imprint noProof snapToGrid vanish webHidden color spacing w kern position sz szCs".split()
)


def copy_of(
    content: bytes, document: Document, highlights: Sequence[Highlight], passwords: Sequence[str]
) -> bytes:
    word = WordText(content, document.source)
    check_unchanged(word.text, document)
    comments = _comments_of(word)
    taken = {comment.get(_W + "id") for comment in comments}
    ids = (id_ for id_ in map(str, count()) if id_ not in taken)
    # Split at every end first: a later split would leave half a run outside its comment.
    for highlight in highlights:
        word.runs(highlight.start, highlight.end)
    every = (run for own in highlights for run in word.runs(own.start, own.end))
    marked = {run for run in every if setting(run, "rPr", "highlight") not in (None, "none")}
    for highlight in highlights:
        by_part: dict[Any, list[Any]] = {}
        for run in word.runs(highlight.start, highlight.end):
            if run not in marked:
                _colour(run, highlight.colour.word)
            by_part.setdefault(run.getroottree().getroot(), []).append(run)
        for runs in by_part.values():
            _comment(comments, next(ids), runs, highlight.aspect)
    word.save(copy := io.BytesIO())
    return copy.getvalue()


def _colour(run: Any, colour: str) -> None:
    if (properties := run.find(_W + "rPr")) is None:
        run.insert(0, properties := etree.Element(_W + "rPr"))
    for earlier in properties.findall(_W + "highlight"):
        properties.remove(earlier)
    place = max((at + 1 for at, own in enumerate(properties) if own.tag in _EARLIER), default=0)
    properties.insert(place, etree.Element(_W + "highlight", {_W + "val": colour}))


def _comment(comments: Any, id_: str, runs: list[Any], text: str) -> None:
    named = {_W + "id": id_}
    inner = etree.SubElement(comments, _W + "comment", named | {_W + "author": AUTHOR})
    for tag in ("p", "r", "t"):
        inner = etree.SubElement(inner, _W + tag)
    inner.text = text
    reference = etree.Element(_W + "r")
    etree.SubElement(reference, _W + "commentReference", named)
    runs[0].addprevious(etree.Element(_W + "commentRangeStart", named))
    runs[-1].addnext(reference)
    runs[-1].addnext(etree.Element(_W + "commentRangeEnd", named))


def _comments_of(word: WordText) -> Any:
    """The root of the file's comments, which is added if there are none."""
    folder, main = posixpath.split(word.main)
    links_name = posixpath.join(folder, "_rels", f"{main}.rels")
    if (links := word.part(links_name)) is None:
        links = word.parts[links_name] = etree.Element(_LINKS + "Relationships")
    target = next((link.get("Target") for link in links if link.get("Type") == _COMMENTS_LINK), "")
    name = posixpath.normpath(posixpath.join(folder, target or "comments.xml")).lstrip("/")
    if not target:
        link = {"Id": f"{AUTHOR}Comments", "Type": _COMMENTS_LINK, "Target": "comments.xml"}
        etree.SubElement(links, _LINKS + "Relationship", link)
    if (comments := word.part(name)) is None:
        comments = word.parts[name] = etree.Element(_W + "comments", nsmap={"w": _NAMESPACE})
        kind = {"PartName": f"/{name}", "ContentType": _COMMENTS_TYPE}
        if (types := word.part("[Content_Types].xml")) is not None:
            etree.SubElement(types, _TYPES + "Override", kind)
    return comments
