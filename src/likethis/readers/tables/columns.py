"""Tell which column of a table holds the text, and which hold an id and a title."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from likethis.core.errors import UnreadableDocument

SAMPLE_ROWS = 300
_TEXT_NAMES = frozenset(
    "text fulltext body content contents abstract review reviews reviewtext reviewbody comment "
    "comments feedback quote quotes quotation passage passages example examples excerpt "
    "sentence message".split()
)
_LABEL_NAMES = frozenset(["id", "title"])
_CLEAR_LEAD = 2.5  # Times the words of the next column.
_SHORT = 8  # Words a cell. Names and headlines have fewer.
_MOST_LISTED = 25
_WORD = re.compile(r"[\u2e80-\u9fff]{1,2}|[\u0e00-\u0eff]{1,5}|(?<!\S)[^\W\d_]\S*")


class NoTextColumn(UnreadableDocument):
    """In a workbook, such a sheet is passed over if another has text."""


def simple(name: object) -> str:
    return re.sub(r"[\s_-]+", "", str(name)).casefold()


def is_text_name(name: object) -> bool:
    return simple(name) in _TEXT_NAMES


def named(wanted: str, names: Iterable[str]) -> str | None:
    """The very name, or else one that differs in case and spacing."""
    listed = list(names)
    alike = (name for name in listed if simple(name) == simple(wanted))
    return wanted if wanted in listed else next(alike, None)


def text_column(columns: Mapping[str, Sequence[Any]], wanted: str | None, place: str) -> str:
    """`columns` holds a sample of each column's values."""
    if chosen := named(wanted or "text", columns):
        return chosen
    if wanted:
        raise NoTextColumn(
            f"{place} has no column {wanted!r}.", f"Give --column one of: {_listed(columns)}."
        )
    words = {name: _words(cells) for name, cells in columns.items()}
    candidates = {n: w for n, w in words.items() if w and simple(n) not in _LABEL_NAMES}
    if not candidates and (title := named("title", columns)) and words[title]:
        return title
    best = max(candidates.values(), default=0)
    likely = [name for name, count in candidates.items() if count * _CLEAR_LEAD > best]
    known = [name for name in candidates if is_text_name(name)]
    if len(known) == 1 and all(candidates[n] < _SHORT for n in likely if n not in known):
        return known[0]
    if not known and best < 2 and len(columns) > 1:
        raise NoTextColumn(
            f"{place} has no column of running text.",
            f"Give --column one of: {_listed(columns)}." if columns else "",
        )
    likely = [name for name in columns if name in likely or (name in known and len(known) == 1)]
    if len(likely) == 1 or len(columns) == 1:
        return (likely or list(columns))[0]
    if not likely:
        raise NoTextColumn(f"{place} has no columns.")
    raise UnreadableDocument(
        f"{place} has several likely text columns: {_listed(likely)}.", "Choose with --column."
    )


def _words(cells: Sequence[Any]) -> float:
    """Words a row. Lists of keywords, and a few values that repeat, count for less."""
    texts = [cell[:3000] for cell in cells if isinstance(cell, str) and cell.strip()]
    if not texts:
        return 0
    distinct = set(texts)
    total = 0.0
    for text in distinct:
        words = len(_WORD.findall(text))
        total += words / 4 if text.count(",") + text.count(";") > max(words / 4, 3) else words
    mean = total / len(distinct)
    is_category = mean < _SHORT and len(distinct) < len(texts) / 4
    filled: float = (len(texts) / len(cells)) ** 0.5
    return mean * filled * (0.5 if is_category else 1)


def _listed(names: Iterable[str]) -> str:
    listed = [repr(name[:60]) for name in names]
    return ", ".join(listed[:_MOST_LISTED]) + (", ..." if len(listed) > _MOST_LISTED else "")
