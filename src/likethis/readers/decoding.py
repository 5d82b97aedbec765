"""Bytes into text."""

from charset_normalizer import from_bytes

from likethis.core.errors import UnreadableDocument

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(content: bytes, name: str) -> str:
    best = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if best is None:
        raise UnreadableDocument(f"{name} is not text in a known encoding.", "Save it as UTF-8.")
    return str(best)
