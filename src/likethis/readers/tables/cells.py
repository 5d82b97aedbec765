"""A cell's value, as JSON can hold it and as its text should read."""

import datetime
import html
import math
import re
from collections.abc import Mapping
from typing import Any

LINE_BREAK = re.compile(r"<br ?/?>|</?p>", re.IGNORECASE)
_EMPHASIS = re.compile(r"</?(?:b|i|u|em|strong|span)>|<a href=[^<>]*>|</a>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp|quot|apos|lt|gt|nbsp|#\d{2,6}|#x[0-9a-fA-F]{2,5});")


def plain(value: Any) -> Any:
    if isinstance(value, float):
        if value.is_integer() and -1e15 < value < 1e15:
            return int(value)
        return float(value) if math.isfinite(value) else None
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, Mapping):
        return {str(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(inner) for inner in value]
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def text_of(value: Any) -> str:
    """Exports from the web keep line breaks and quotation marks as HTML."""
    text = value if type(value) is str else "" if value is None else str(plain(value))
    if "<" in text:
        text = _EMPHASIS.sub("", LINE_BREAK.sub("\n", text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text.strip()
