"""A Word file's text with all changes accepted, every character traceable to its run."""

from bisect import bisect_right
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass

from lxml.etree import _Element

from likethis.core.documents import Block, Document, Span
from likethis.readers.colours import word_colour_name
from likethis.readers.file import File, damaged
from likethis.readers.markup.parsing import tag_of
from likethis.readers.structure import Heading, heading_level, inferred_blocks
from likethis.readers.word.highlights import highlights_of
from likethis.readers.word.names import attribute, is_on, setting
from likethis.readers.word.numbering import Numbering, whole
from likethis.readers.word.package import Package

_NOT_SHOWN = {"del", "moveFrom", "pPr", "sdtPr", "sectPr", "tblPr", "tcPr", "trPr", "Fallback"}
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_DRAWN = {"drawing", "pict", "AlternateContent", "object"}
_KEEP_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_BODY_LEVEL = 9


@dataclass(slots=True)
class Piece:
    """A child of a run that shows text."""

    start: int
    end: int
    element: _Element
    colour: str
    is_bold: bool


class WordText(Package):
    def __init__(self, content: bytes, name: str) -> None:
        super().__init__(content, name)
        body = self.part(self.main)
        if body is None or tag_of(body) != "document":
            raise damaged(name, "it holds no Word document")
        self.headings: list[Heading] = []
        self.numbered: list[Block] = []
        self.has_embedded_text = False
        self._texts: list[str] = []
        self._size = 0
        self._between = ""  # Is written only if more text follows.
        self.pieces: list[Piece] = []
        self.comments: dict[str, list[int]] = {}  # Where each starts and ends, by its id.
        self.numbers: dict[int, int] = {}  # Where each automatic number starts, by its end.
        self._boxes: list[_Element] = []
        self._cited: set[tuple[str, str]] = set()
        self._numbering = Numbering(self._own_part("numbering"))
        self._styles = {attribute(s, "styleId"): s for s in self.children("styles", "style")}
        self._inherited: dict[tuple[str, ...], str | None] = {}
        self._walk(body)
        for kind in ("footnote", "endnote"):
            start = self._size + 2 * bool(self._size)
            for note in self.children(f"{kind}s", kind):
                if (kind, attribute(note, "id")) in self._cited:
                    self._walk(note)
            if self._size > start:
                self.headings.append(Heading(start, start, 1, f"{kind.title()}s"))
        self.text = "".join(self._texts)

    def _own_part(self, kind: str) -> _Element | None:
        return self.part(self.related(kind, self.main))

    def children(self, kind: str, name: str) -> list[_Element]:
        root = self._own_part(kind)
        return [] if root is None else root.findall("{*}" + name)

    def _write(self, text: str) -> int:
        """Returns where the text starts."""
        between = self._between if self._size else ""
        self._texts += [between, text]
        self._size += len(between) + len(text)
        self._between = ""
        return self._size - len(text)

    def _walk(self, parent: _Element) -> None:
        for child in parent:
            name = tag_of(child)
            if name == "r":
                self._run(child)
            elif name == "p":
                self._paragraph(child)
            elif name in ("commentRangeStart", "commentRangeEnd"):
                self.comments.setdefault(attribute(child, "id"), []).append(self._size)
            elif name == "altChunk":
                self.has_embedded_text = True
            elif name not in _NOT_SHOWN and not (name == "tr" and _is_deleted(child, "trPr")):
                self._walk(child)

    def _paragraph(self, paragraph: _Element) -> None:
        style = setting(paragraph, "pPr", "pStyle") or ""
        # With its mark deleted, a paragraph runs on into the next.
        runs_on = _is_deleted(paragraph, "pPr", "rPr")
        start = self._size + len(self._between) * bool(self._size)
        first_text, first_piece, cited = len(self._texts), len(self.pieces), ""
        if not runs_on and (list_id := self._format(paragraph, style, "pPr", "numPr", "numId")):
            depth = self._format(paragraph, style, "pPr", "numPr", "ilvl")
            shown, cited = self._numbering.next(list_id, whole(depth) if depth else None, style)
            if shown and paragraph.find(".//{*}t") is not None:
                number_start = self._write(shown + " ")
                self.numbers[self._size] = number_start
        self._walk(paragraph)
        if pieces := self.pieces[first_piece:]:
            text = " ".join("".join(self._texts[first_text:]).split())
            level = self._level(paragraph, style, text, all(piece.is_bold for piece in pieces))
            if level is not None:
                self.headings.append(Heading(start, self._size, level, text))
            if cited:
                self.numbered.append(Block("paragraph", start, self._size, cited))
        if not runs_on:
            self._between = "\n\n"
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            self._walk(box)

    def _level(self, paragraph: _Element, style: str, text: str, is_bold: bool) -> int | None:
        name = (setting(self._styles.get(style), "name") or style).lower().replace(" ", "")
        if not text or len(text) > 200 or name.startswith(("toc", "caption")):
            return None
        if name == "title":
            return 0
        level = whole(self._format(paragraph, style, "pPr", "outlineLvl"), _BODY_LEVEL) + 1
        if name.startswith("heading"):
            level = whole(name.removeprefix("heading"), level)
        # Contracts often number their clauses with heading styles.
        if level <= _BODY_LEVEL and not (text.endswith((".", ";", ":")) and len(text) > 60):
            return level
        in_table = next(paragraph.iterancestors("{*}tc"), None) is not None
        return None if in_table else heading_level(text, is_bold)

    def _format(self, element: _Element, style: str, *path: str) -> str | None:
        """A setting of the element's own, or else of its style."""
        if (own := setting(element, *path)) is not None or not style:
            return own
        key = (style, *path)
        if key not in self._inherited:
            value, seen = None, set()
            while value is None and style in self._styles and style not in seen:
                seen.add(style)
                value = setting(self._styles[style], *path)
                style = setting(self._styles[style], "basedOn") or ""
            self._inherited[key] = value
        return self._inherited[key]

    def _run(self, run: _Element) -> None:
        colour, is_bold = "", False
        for child in run:
            name = tag_of(child)
            if name == "rPr":
                stated = {tag_of(one): attribute(one, "val") for one in child}
                if is_on(stated.get("vanish")):
                    return
                fill = "".join(
                    attribute(shading, "fill") for shading in child.iterchildren("{*}shd")
                )
                colour = word_colour_name(stated.get("highlight", ""), fill)
                is_bold = is_on(stated.get("b"))
            elif text := (child.text if name == "t" else _SIGNS.get(name)):
                if self._between and text.isspace():
                    continue
                start = self._write(text)
                self.pieces.append(
                    Piece(start, self._size, child, colour, is_bold or not text.strip())
                )
            elif name in ("footnoteReference", "endnoteReference"):
                self._cited.add((name.removesuffix("Reference"), attribute(child, "id")))
            elif name == "ruby":
                self._walk(next(child.iterchildren("{*}rubyBase"), child))
            elif name in _DRAWN:
                self._boxes += _text_boxes(child)

    def runs(self, start: int, end: int) -> list[_Element]:
        """The runs that show the range, split where it starts or ends inside one."""
        self._split(start)
        self._split(end)
        parents = dict.fromkeys(piece.element.getparent() for piece in self.pieces_in(start, end))
        return [run for run in parents if run is not None]

    def pieces_in(self, start: int, end: int) -> list[Piece]:
        return self.pieces[self._after(start) : self._after(end)]

    def _after(self, place: int) -> int:
        """The first piece that ends after the place."""
        return bisect_right(self.pieces, place, key=lambda piece: piece.end)

    def _split(self, place: int) -> None:
        number = self._after(place)
        if number == len(self.pieces):
            return
        piece = self.pieces[number]
        element = piece.element
        if piece.start < place:
            rest = deepcopy(element)
            element.text, rest.text = self.text[piece.start : place], self.text[place : piece.end]
            element.set(_KEEP_SPACE, "preserve")
            rest.set(_KEEP_SPACE, "preserve")
            element.addnext(rest)
            self.pieces.insert(
                number + 1, Piece(place, piece.end, rest, piece.colour, piece.is_bold)
            )
            piece.end, element = place, rest
        run, before = element.getparent(), element.getprevious()
        if run is not None and before is not None and tag_of(before) != "rPr":
            second = run.makeelement(run.tag, run.attrib)
            second.extend(deepcopy(settings) for settings in run.iterchildren("{*}rPr"))
            second.extend([element, *element.itersiblings()])
            run.addnext(second)


def _is_deleted(element: _Element, *path: str) -> bool:
    return any(setting(element, *path, change) is not None for change in ("del", "moveFrom"))


def _text_boxes(drawing: _Element) -> Iterator[_Element]:
    for child in drawing:
        if tag_of(child) == "txbxContent":
            yield child
        elif tag_of(child) != "Fallback":  # It repeats the box for older programs.
            yield from _text_boxes(child)


def read_word(file: File) -> Iterator[Document]:
    word = WordText(file.read(), file.name)
    titles = [heading.label for heading in word.headings if heading.level == 0]
    titles += [heading.label for heading in word.headings[:1] if heading.start == 0]
    lost = (
        f"{file.name} embeds text in another format, which was not read. Save it again in Word."
        if word.has_embedded_text
        else ""
    )
    yield file.document(
        word.text,
        title=titles[0] if titles else "",
        spans=[Span(file.name, *found) for found in highlights_of(word)],
        blocks=inferred_blocks(word.text, word.headings, word.numbered),
        lost=lost,
    )
