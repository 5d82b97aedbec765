"""Markdown: the outline, with all of the users' text escaped."""

import re
from collections.abc import Sequence
from typing import BinaryIO

from likethis.exports.outline import Heading, Paragraph, Part, Quote, Table, outline
from likethis.exports.phrases import SIGNATURE, one_line, reflowed
from likethis.exports.results import Results

_MARKUP = re.compile(r"[\\`*_\[\]|~#$]")
_OPENS_BLOCK = re.compile(r"^(\d+(?=[.)])|(?=[-+=]))")
_ENTITIES = (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"))


def write(results: Results, file: BinaryIO) -> None:
    file.write(f"{SIGNATURE}\n".encode())
    file.writelines(f"\n{_rendered(part)}\n".encode() for part in outline(results))


def _rendered(part: Part) -> str:
    match part:
        case Heading(level, text):
            return f"{'#' * (level + 1)} {_escaped(text)}"
        case Paragraph(lead, text):
            return f"**{lead}** {_escaped(text)}" if lead else _escaped(text)
        case Quote(text, caption, _):
            lines = [*map(_escaped, reflowed(text).split("\n")), f"— {_escaped(caption)}"]
            return "> " + "\n>\n> ".join(lines)
        case Table(headers, _, rows):
            rule = "|".join("--:" if isinstance(cell, int) else "---" for cell in rows[0])
            return "\n".join([_row(headers), f"|{rule}|", *map(_row, rows)])


def _row(cells: Sequence[str | int]) -> str:
    texts = (f"{cell:,}" if isinstance(cell, int) else _escaped(cell) for cell in cells)
    return f"| {' | '.join(texts)} |"


def _escaped(text: str) -> str:
    line = _MARKUP.sub(lambda mark: "\\" + mark[0], one_line(text))
    for character, entity in _ENTITIES:
        line = line.replace(character, entity)
    opening = _OPENS_BLOCK.match(line)
    return f"{opening[0]}\\{line[opening.end() :]}" if opening else line
