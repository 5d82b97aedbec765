"""The structure that a citation needs: sections, numbered paragraphs and claims."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from likethis.core.documents import Block, Document
from likethis.readers.options import ReadOptions

_LONGEST_HEADING = 120
_WITHIN = " > "
_COUNTER = r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]{1,5}\.|[A-Z]\.)"
_NUMBERED = re.compile(rf"({_COUNTER})\s+(?=\w)")
_USUAL_HEADING = re.compile(
    rf"(?:{_COUNTER}\s+)?(?:abstract|introduction|background(?: art)?|summary|description|claims"
    r"|technical field|(?:materials and )?methods|results|discussion|conclusions?|references"
    r"|bibliography|acknowledge?ments?|related work|patentansprüche|revendications"
    r"|(?:field|background|summary) of the (?:invention|disclosure)|detailed description)",
    re.IGNORECASE,
)
_LINE_APART = re.compile(r"(?:\A|\n[^\S\n]*\n)[^\S\n]*(\S[^\n]{2,120})(?=\n)")
_CLAIMS_LEAD = re.compile(
    r"\n[^\S\n]*((?:what (?:is|we|i) claim(?:ed)?|(?:we|i) claim|the invention claimed|claims"
    r"|it is claimed|patentansprüche|ansprüche|revendications)\b[^\n:.]{0,100}:?)\s+(?=1 ?\.\s)",
    re.IGNORECASE,
)
_CLAIM = re.compile(r"(?:(?<=\n)|(?<=[.:] ))[^\S\n]*(\d{1,3}) ?\.\s")
_PARAGRAPH_NUMBER = re.compile(
    r"\n[^\S\n]*(?:[\[(【] ?(0\d{3,4}) ?[\])】 ]|(\d{1,3}(?:\.\d{1,2}){1,3})\.?[ \t]+(?=[A-Z(“\"]))"
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


class Heading(NamedTuple):
    """Level 0 is the document's title. A heading with no width opens a section silently."""

    start: int
    end: int
    level: int
    label: str


class Outline:
    """Builds a text paragraph by paragraph, for formats that state their structure."""

    def __init__(self) -> None:
        self.headings: list[Heading] = []
        self.numbered: list[Block] = []
        self._parts: list[str] = []
        self._size = 0

    @property
    def next_start(self) -> int:
        return self._size + 2 * bool(self._parts)

    def paragraph(self, text: str, number: str = "") -> None:
        if text:
            start = self.next_start
            self._parts.append(text)
            self._size = start + len(text)
            if number:
                self.numbered.append(Block("paragraph", start, self._size, number))

    def heading(self, text: str, level: int) -> None:
        if label := " ".join(text.split()):
            start = self.next_start
            self.headings.append(Heading(start, start + len(label), level, label))
            self.paragraph(label)

    def section(self, label: str) -> None:
        self.headings.append(Heading(self.next_start, self.next_start, 1, label))

    def claim(self, text: str, number: str) -> None:
        if text:
            start = self.next_start
            self.paragraph(text)
            self.numbered.append(Block("claim", start, self._size, number))

    def text(self) -> str:
        return "\n\n".join(self._parts)

    def blocks(self) -> list[Block]:
        return [*sections_of(self.headings, self._size), *self.numbered]


def sections_of(headings: Iterable[Heading], size: int) -> Iterator[Block]:
    """A section is cited by its own heading. The heading's label also names those above it."""
    ordered = sorted(heading for heading in headings if heading.start < size)
    ends = [heading.start for heading in ordered[1:]] + [size]
    above: list[Heading] = []
    for heading, end in zip(ordered, ends, strict=False):
        above = [other for other in above if 0 < other.level < heading.level] + [heading]
        path = _WITHIN.join(other.label for other in above)
        yield Block("heading", heading.start, heading.end, path if heading.level else "")
        if heading.level and end > heading.start:
            yield Block("section", heading.start, end, heading.label)


def with_title(headings: list[Heading]) -> list[Heading]:
    """A first heading that outranks all the others is the title, and no section."""
    if len(headings) > 1 and headings[0].level < min(other.level for other in headings[1:]):
        return [headings[0]._replace(level=0), *headings[1:]]
    return headings


def heading_level(line: str, stands_out: bool = False) -> int | None:
    """The level of a line on its own, if it reads as a heading. Bold or large type stands out."""
    if len(line) > _LONGEST_HEADING or "\n" in line or line.endswith((",", ";")):
        return None
    numbered = _NUMBERED.match(line)
    words = line[numbered.end() :] if numbered else line
    depth = numbered[1].rstrip(".").count(".") + 1 if numbered else 0
    if _USUAL_HEADING.fullmatch(line.rstrip(":")):
        return depth or 1
    letters = sum(map(str.isalpha, words))
    if letters < max(4, 0.7 * len(words.replace(" ", ""))) or words[0].islower():
        return None
    if words.endswith(".") and not (numbered and len(words.split()) < 6):
        return None
    if words.isupper():
        return depth or 1
    return depth or 2 if stands_out else None


def typed_headings(text: str) -> list[Heading]:
    """The headings of plain text: lines after a blank one, in capitals or with a usual name."""
    found = ((line.start(1), line[1].rstrip()) for line in _LINE_APART.finditer(text))
    return [
        Heading(start, start + len(line), level, line)
        for start, line in found
        if (level := heading_level(line)) and not _runs_on(text, start + len(line), line)
    ]


def _runs_on(text: str, end: int, line: str) -> bool:
    """The first line of a wrapped paragraph in capitals is no heading."""
    return len(line) > 50 and not _BLANK_LINE.match(text[end : end + 20].lstrip(" \t\r"))


def inferred_blocks(
    text: str, headings: Iterable[Heading], numbered: Iterable[Block] = ()
) -> list[Block]:
    """Blocks for formats that only show their structure, as "[0012]" or "We claim: 1." do."""
    by_start = {heading.start: heading for heading in headings}
    claims: list[Block] = []
    leads = list(_CLAIMS_LEAD.finditer(text))
    starts = sorted(by_start)
    for lead, end in zip(leads, [lead.start() for lead in leads[1:]] + [len(text)], strict=False):
        inside = starts[bisect_left(starts, lead.end()) : bisect_left(starts, end)]
        claims += _claims(text, lead.end(), end, inside)
        for start in inside[: bisect_left(inside, claims[-1].end)]:
            del by_start[start]
        by_start[lead.start(1)] = Heading(lead.start(1), lead.end(1), 1, "Claims")
    paragraphs = list(numbered) or _numbered_paragraphs(text, by_start)
    return [*sections_of(by_start.values(), len(text)), *paragraphs, *claims]


def _claims(text: str, start: int, end: int, headings: Iterable[int]) -> list[Block]:
    starts = [start]
    for match in _CLAIM.finditer(text, start, end):
        if int(match[1]) == len(starts) + 1:
            starts.append(match.start(1))
    end = min((place for place in headings if starts[-1] < place < end), default=end)
    if stop := re.compile(r"\.(?=[^\S\n]*\n\s*\n)").search(text, starts[-1] + 4, end):
        end = stop.end()
    return [
        Block("claim", first, first + len(text[first:after].rstrip()), str(number))
        for number, (first, after) in enumerate(zip(starts, [*starts[1:], end], strict=True), 1)
    ]


def _numbered_paragraphs(text: str, headings: Iterable[int]) -> list[Block]:
    """Each runs on to the next number or heading."""
    numbers = {m.start(): m[1] or m[2] for m in _PARAGRAPH_NUMBER.finditer("\n" + text)}
    places = sorted({*numbers, *headings, len(text)})
    return [
        Block("paragraph", start, end, numbers[start])
        for start, end in pairwise(places)
        if start in numbers
    ]


def with_sections_chosen(document: Document, options: ReadOptions) -> Document:
    """Mark what the options leave out as skipped. A section takes its subsections along."""
    if not (options.sections or options.skip_sections) or not document.text:
        return document
    size = len(document.text)
    blocks = list(document.blocks) or inferred_blocks(document.text, typed_headings(document.text))
    names = {0: ""} | {block.start: block.label for block in blocks if block.kind == "section"}
    names |= {b.start: b.label for b in blocks if b.kind == "heading" and b.label}
    starts = sorted(names)

    def named(start: int, wanted: Iterable[str]) -> bool:
        return any(name.strip().casefold() in names[start].casefold() for name in wanted)

    skipped = [
        Block("skipped", start, end)
        for start, end in zip(starts, [*starts[1:], size], strict=True)
        if named(start, options.skip_sections)
        or (options.sections and not named(start, options.sections))
    ]
    lost = document.lost
    if options.sections and not any(named(start, options.sections) for start in starts):
        wanted = " or ".join(map(repr, options.sections))
        lost = (
            f"{lost} {document.id} has no section named {wanted}, so none of it was searched. "
            "`likethis read` shows its sections."
        ).lstrip()
    return replace(document, blocks=list(dict.fromkeys([*blocks, *skipped])) or (), lost=lost)
