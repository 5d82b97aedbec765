"""Walk a tree of elements into headings, paragraphs and claims, by a format's own vocabulary."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from lxml.etree import _Element

from likethis.readers.markup.parsing import tag_of
from likethis.readers.structure import Outline, heading_level

# A `line` starts a new line inside a paragraph, and a `cell` is set apart by a space. A `group`
# holds paragraphs, and a `section` also puts its headings one level down.
Role = Literal[
    "inline", "cell", "line", "paragraph", "heading", "claim", "group", "section", "skip"
]
Roles = Callable[[_Element], Role]
_LINE_END = "\0"
_DIGITS = re.compile(r"\d+[a-z]?")


def by_tag(**tags: str) -> Roles:
    """Each role's tags, with spaces between. Any other element is inline."""
    roles: dict[str, Role] = {tag: role for role, names in tags.items() for tag in names.split()}  # type: ignore[misc]
    return lambda element: roles.get(tag_of(element), "inline")


def text_in(element: _Element | None, roles: Roles = lambda _: "inline") -> str:
    if element is None:
        return ""
    lines = "".join(_strings(element, roles)).split(_LINE_END)
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))


def _strings(element: _Element, roles: Roles) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        role = roles(child)
        edge = "" if role in ("inline", "skip") else " " if role == "cell" else _LINE_END
        if role != "skip" and isinstance(child.tag, str):
            yield from (edge, *_strings(child, roles), edge)
        yield child.tail or ""


def write(outline: Outline, parent: _Element, roles: Roles, level: int = 1) -> None:
    outline.paragraph(" ".join((parent.text or "").split()))
    claims = 0
    for child in parent:
        role = roles(child) if isinstance(child.tag, str) else "skip"
        if role == "heading":
            outline.heading(text_in(child, roles), level)
        elif role == "claim":
            claims += 1
            number = _number(child).lstrip("0") or str(claims)
            text = text_in(child, roles)
            outline.claim(text if text[:1].isdigit() else f"{number}. {text}", number)
        elif role in ("group", "section") or (role == "inline" and _holds_blocks(child, roles)):
            write(outline, child, roles, level + (role == "section"))
        elif role != "skip":
            text, number = text_in(child, roles), _number(child)
            # Older patents set subheadings, such as "1. Field of the Invention", as paragraphs.
            if (
                len(text) < 60
                and text[:1].isdigit()
                and ". " in text[:4]
                and text[-1].isalpha()
                and heading_level(text, True)
            ):
                outline.heading(text, level + 1)
            else:
                outline.paragraph(text, number if number.strip("0") else "")
        outline.paragraph(" ".join((child.tail or "").split()))


def _holds_blocks(element: _Element, roles: Roles) -> bool:
    return any(roles(inner) in ("paragraph", "heading", "claim") for inner in element.iter("*"))


def _number(element: _Element) -> str:
    """As it is printed. Numbers such as "p-0002" only count the file's elements."""
    stated = (element.get("num") or element.findtext("number") or "").strip("[]. \n")
    return stated if _DIGITS.fullmatch(stated) else ""
