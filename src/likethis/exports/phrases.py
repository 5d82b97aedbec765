"""Text as the formats for people show it."""

import json
import re
from collections.abc import Sequence
from typing import Any

from likethis.core.findings import Passage

AUTHOR = "likethis"
SIGNATURE = "<!-- Written by likethis -->"  # Readers pass over files that open with it.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff\ufffe\uffff]")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")


def storable(text: str) -> str:
    """The same text, with U+FFFD for each character that UTF-8 or XML has no form for."""
    return text if text.isprintable() else _UNSTORABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isprintable() else _CONTROLS.sub("\ufffd", line)


def reflowed(text: str) -> str:
    """A line a paragraph, without the line breaks and indents of the original's layout."""
    if "\n" not in text:
        return one_line(text)
    return "\n".join(filter(None, map(one_line, _PARAGRAPH_BREAK.split(text))))


def shortened(text: str, size: int) -> str:
    line = one_line(text)
    return line if len(line) <= size else line[:size].rsplit(" ", 1)[0] + " …"


def citation(passage: Passage) -> str:
    parts = (
        passage.page and f"p. {passage.page}",
        passage.section and shortened(passage.section, 80),
        passage.paragraph and f"¶ {passage.paragraph}",
        passage.claim and f"claim {passage.claim}",
    )
    return ", ".join(part for part in parts if part)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def as_text(value: Any) -> str:
    """A value of one of the source's own columns."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, list | tuple):
        return "; ".join(map(as_text, value))
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return str(value)
