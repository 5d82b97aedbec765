"""The numbers that Word shows before paragraphs. The file holds only the rules for them."""

import re
from collections import defaultdict
from typing import NamedTuple

from lxml.etree import _Element

from likethis.readers.word.names import attribute, is_on, setting

_ROMAN = tuple(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        "m cm d cd c xc l xl x ix v iv i".split(),
        strict=True,
    )
)
_WORDS = (
    "Zero One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen "
    "Fifteen Sixteen Seventeen Eighteen Nineteen Twenty"
).split()
_LARGEST_SPELLED = 4000


class _Level(NamedTuple):
    start: int = 1
    form: str = "decimal"
    pattern: str = ""
    is_legal: bool = False  # Shows the levels above it as plain numbers too.
    restarts: bool = True
    style: str = ""


class Numbering:
    """Counts the paragraphs of each list as they come."""

    def __init__(self, root: _Element | None) -> None:
        self._lists: dict[str, tuple[str, dict[int, _Level]]] = {}
        self._fresh_starts: dict[str, dict[int, int]] = {}
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        if root is None:
            return
        kinds = {attribute(k, "abstractNumId"): k for k in root.iterfind("{*}abstractNum")}
        by_style = {setting(kind, "styleLink"): name for name, kind in kinds.items()}
        for entry in root.iterfind("{*}num"):
            name = setting(entry, "abstractNumId") or ""
            if link := setting(kinds.get(name), "numStyleLink"):
                name = by_style.get(link, name)
            stated = [*kinds.get(name, entry).iterfind("{*}lvl"), *entry.iterfind(".//{*}lvl")]
            levels = {whole(attribute(level, "ilvl")): _level(level) for level in stated}
            self._lists[attribute(entry, "numId")] = name, levels
            self._fresh_starts[attribute(entry, "numId")] = {
                whole(attribute(override, "ilvl")): whole(start)
                for override in entry.iterfind("{*}lvlOverride")
                if (start := setting(override, "startOverride"))
            }

    def next(self, list_id: str, depth: int | None, style: str) -> tuple[str, str]:
        """What Word shows, and how it is cited: "(b)" may be "12.1(b)"."""
        if list_id not in self._lists:
            return "", ""
        name, levels = self._lists[list_id]
        if depth is None:
            depth = next((n for n, level in levels.items() if style and level.style == style), 0)
        if (level := levels.get(depth)) is None:
            return "", ""
        counts = self._counts[name]
        for above in range(min(depth, 9)):
            counts.setdefault(above, levels.get(above, _Level()).start)
        following = counts[depth] + 1 if depth in counts else level.start
        counts[depth] = self._fresh_starts[list_id].pop(depth, following)
        for below in [n for n in counts if n > depth and levels.get(n, _Level()).restarts]:
            del counts[below]
        if level.form == "bullet":
            return "•", ""
        shown = cited = _shown(depth, levels, counts)
        while cited.startswith("(") and depth - 1 in levels and levels[depth - 1].form != "bullet":
            depth -= 1
            cited = _shown(depth, levels, counts).rstrip(".") + cited
        return shown, cited.strip("[].")


def whole(text: str | None, default: int = 0) -> int:
    return int(text) if text and text.isdecimal() else default


def _level(stated: _Element) -> _Level:
    # Word 2010 keeps forms such as 0001 in an alternative, which comes first.
    form = stated.find(".//{*}numFmt")
    return _Level(
        whole(setting(stated, "start")),
        "decimal" if form is None else attribute(form, "format") or attribute(form, "val"),
        setting(stated, "lvlText") or "",
        is_on(setting(stated, "isLgl")),
        setting(stated, "lvlRestart") != "0",
        setting(stated, "pStyle") or "",
    )


def _shown(depth: int, levels: dict[int, _Level], counts: dict[int, int]) -> str:
    def counter(match: re.Match[str]) -> str:
        own = levels.get(int(match[1]) - 1, _Level())
        is_plain = levels[depth].is_legal and own.form != "decimalZero"
        return _spelled(counts.get(int(match[1]) - 1, own.start), "" if is_plain else own.form)

    return re.sub(r"%(\d)", counter, levels[depth].pattern).strip()


def _spelled(count: int, form: str) -> str:
    if form == "none":
        return ""
    if form == "decimalZero" or form.startswith("0"):
        return str(count).zfill(2 if form == "decimalZero" else len(form.partition(",")[0]))
    if form == "cardinalText" and count < len(_WORDS):
        return _WORDS[count]
    if form == "ordinal":
        ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < count % 100 < 14 else count % 10, "th")
        return f"{count}{ending}"
    if not 0 < count < _LARGEST_SPELLED or not form.endswith(("Letter", "Roman")):
        return str(count)
    letters = ""
    if form.endswith("Letter"):
        letters = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    else:
        for value, numeral in _ROMAN:
            times, count = divmod(count, value)
            letters += numeral * times
    return letters.upper() if form.startswith("upper") else letters
