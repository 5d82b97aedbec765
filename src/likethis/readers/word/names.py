"""Word's XML by local names, which its two dialects (transitional and strict) share."""

from lxml.etree import _Element


def qualified(beside: _Element, name: str) -> str:
    return f"{str(beside.tag).partition('}')[0]}}}{name}"


def attribute(element: _Element, name: str) -> str:
    return element.get(qualified(element, name), "")


def setting(parent: _Element | None, *path: str) -> str | None:
    """The value of the element at the path: "" if it states none, None if it is not there."""
    for name in path:
        if parent is None:
            return None
        parent = next(parent.iterchildren("{*}" + name), None)
    return None if parent is None else attribute(parent, "val")


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")
