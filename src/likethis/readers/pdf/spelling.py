"""Join lines into text, mending hyphens and ligatures, and remember where each character was."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from likethis.readers.pdf.pages import GONE, SOFT_HYPHEN
from likethis.readers.pdf.paragraphs import Paragraph
from likethis.text.arrays import Ints

_HYPHENS = (SOFT_HYPHEN, "-", "\u2010", "\xad")
_PUNCTUATION = ".,;:!?()[]\"'“”‘’"
_ENDINGS = re.compile(
    r"[a-z]?(?:tions?|sions?|ments?|ings?|ed|ers?|ly|ity|ities|ance|ence|able|ive|ous|al|ally"
    r"|ures?|ated?|ized?|ness|less)"
)
_FIRST_HALVES = frozenset("self non well cross so third high low long short real half".split())
_NO_FIRST_HALVES = frozenset(
    "a an in on at to be as or for per pro con com de re pre dis sub out over under with there "
    "where here any some how inter further".split()
)
_ODD = re.compile("[\x01-\x09\x0b-\x1f\xa0\xad\ufb00-\ufb06\ufffe\uffff\u200b\ufeff]")
_LOOSE_SPACE = re.compile(r" (?:(?=[,.;:)\]?!])|(?<=[(\[] )|(?=[-/] \w)|(?<=\w [-/] ))")
_STRAY = re.compile(r"[!\"#$%&*\x01-\x08\x0b\x0c\x0e-\x1f\ufffd\ue000-\uf8ff](?=[a-z]{2})")
# Words in which a font with a broken map most often hides each ligature.
_LIGATURE_WORDS = {
    ligature: re.compile(words)
    for ligature, words in {
        "ffi": "di_cul|e_cien|su_c|o_c[ei]|tra_c|a_ni|e_cac",
        "ff": "di_er|e_ect|e_ort|a_ect|o_er|bu_er|su_er|o_set",
        "fi": r"speci_|scienti_|de_n|signi_|identi_|classi_|modi_|con_[gdr]|bene_"
        r"|\b_(?:rst|gur|eld|nal|nd)",
        "fl": r"in_uen|re_ect|con_ict|work_ow|\b_(?:ow|exib|uid|oat)",
    }.items()
}


@dataclass(frozen=True, slots=True)
class Spelled:
    """Character i of `text` is character `index[i]` of page `page[i]`, or -1 if it was added."""

    text: str
    page: Ints
    index: Ints
    starts: list[int]  # Of the paragraphs.


def spell(paragraphs: Sequence[Paragraph], recognised: bool) -> Spelled:
    joiner = _Joiner(paragraphs, recognised)
    texts, starts, size = [], [], 0
    pieces: list[tuple[int, int, int]] = []  # Page, first character and length.
    for paragraph in paragraphs:
        starts.append(size)
        for line, below in zip(paragraph.lines, [*paragraph.lines[1:], None], strict=True):
            text, between = joiner.join(line.text, below.text) if below else (line.text, "\n\n")
            texts += [text, between]
            size += len(text) + len(between)
            for start, end in line.parts:
                pieces += [(line.page, start, end - start), (line.page, -1, 1)]
            pieces[-1] = (line.page, -1, len(between))
    text = "".join(texts)[:-2]
    page, first, length = np.array(pieces, np.int32).reshape(-1, 3).T
    within = np.arange(size, dtype=np.int32) - np.repeat(np.cumsum(length) - length, length)
    index = np.where(np.repeat(first, length) < 0, -1, np.repeat(first, length) + within)

    edits = _edits(text, recognised)
    widths = np.ones(len(text), np.int32)
    parts, done = [], 0
    for place in sorted(edits):
        parts += [text[done:place], edits[place]]
        widths[place], done = len(edits[place]), place + 1
    kept = np.repeat(np.arange(len(text)), widths)
    moved = np.r_[0, np.cumsum(widths)][starts].tolist()
    return Spelled(
        "".join([*parts, text[done:]]), np.repeat(page, length)[kept], index[kept], moved
    )


def _edits(text: str, recognised: bool) -> dict[int, str]:
    """What to write in place of single characters."""
    edits = {match.start(): _plain(match[0]) for match in _ODD.finditer(text)}
    edits |= {match.start(): "" for match in re.finditer(GONE, text)}
    # pdfium may break inside one of our lines. That, with any space before it, is one space.
    edits |= {match.start(): " " for match in re.finditer("\r\n", text)}
    edits |= {m.end() - 1: "" for m in re.finditer("\r\n| (?:\r\n| )", text)}
    edits |= {match.start() + 1: "" for match in re.finditer(" \r\n", text)}
    if recognised and 2 * text.count(" ,") > text.count(","):
        edits |= {match.start(): "" for match in _LOOSE_SPACE.finditer(text)}
    return edits | _hidden_ligatures(text)


def _plain(character: str) -> str:
    if character in "\t\xa0":
        return " "
    if character == SOFT_HYPHEN:
        return "-"
    return unicodedata.normalize("NFKC", character) if "\ufb00" <= character <= "\ufb06" else ""


def _hidden_ligatures(text: str) -> dict[int, str]:
    """Some fonts map a ligature to a stray sign, as in "di!culties"."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    places = [match.start() for match in _STRAY.finditer(text)]
    inside = {text[place] for place in places if text[place - 1 : place].isalpha()}
    known: dict[int, str] = {}
    for place in places:
        if text[place] in inside or not text[place].isprintable():
            around = f"{text[max(place - 7, 0) : place]}_{text[place + 1 : place + 6]}".lower()
            for ligature, words in _LIGATURE_WORDS.items():
                if words.search(around):
                    known[place] = ligature
                    votes[text[place]][ligature] += 1
    usual = {sign: counts.most_common(1)[0][0] for sign, counts in votes.items()}
    return {place: usual[text[place]] for place in places if text[place] in usual} | known


class _Joiner:
    """Decides what stands between two lines, by how the document spells its words elsewhere."""

    def __init__(self, paragraphs: Sequence[Paragraph], recognised: bool) -> None:
        lines = [line.text for paragraph in paragraphs for line in paragraph.lines]
        hyphenated = sum(line.endswith(_HYPHENS) for line in lines)
        # Some OCR layers leave out the hyphens that end lines.
        self._drops_hyphens = recognised and hyphenated < 0.01 * len(lines)
        whole = [
            line.partition(" ")[2] if self._drops_hyphens or above.endswith(_HYPHENS) else line
            for above, line in pairwise(["", *lines])
        ]
        if self._drops_hyphens:
            whole = [line.rpartition(" ")[0] for line in whole]
        words = set(" ".join(whole).lower().split())
        self._words = {word.strip(_PUNCTUATION) for word in words}
        self._halves = {
            half for word in self._words if "-" in word for half in word.split("-")[:-1]
        }

        # Most word processors break lines only at the hyphens that a word has anyway.
        broken = (
            above.rpartition(" ")[2][:-1] + line.partition(" ")[0]
            for above, line in pairwise(lines)
            if above.endswith(_HYPHENS)
        )
        mended = sum(word.lower().strip(_PUNCTUATION) in self._words for word in broken)
        self._hyphenates = len(lines) < 200 or mended > 0.15 * hyphenated
        if self._drops_hyphens:
            halves = (a.rpartition(" ")[2] + b.partition(" ")[0] for a, b in pairwise(lines))
            cut = sum(len(word) > 5 and word.lower() in self._words for word in halves)
            self._drops_hyphens = cut >= max(3, 0.01 * len(lines))

    def join(self, line: str, below: str) -> tuple[str, str]:
        """The line, perhaps without its hyphen, and what follows it."""
        if line[-1] > "\u2e7f" and _is_unspaced(line[-1]) and _is_unspaced(below[0]):
            return line, ""
        has_hyphen = line.endswith(_HYPHENS)
        if not has_hyphen and not self._drops_hyphens:
            return line, "" if line[-1] in "—–/" and line[-2:-1] != " " else " "
        head = (line[:-1] if has_hyphen else line).rpartition(" ")[2].lstrip(_PUNCTUATION)
        tail = below.partition(" ")[0].rstrip(_PUNCTUATION + SOFT_HYPHEN)
        if not has_hyphen:
            return line, "" if self._is_one_word(head.lower(), tail) else " "
        if (
            not head.strip("-")
            or below[0] in "(["
            or (tail in ("and", "or", "und", "oder") and head + tail not in self._words)
        ):
            return line, " "
        is_meant = line[-1] != "\xad" and self._is_compound(head, tail)
        return line if is_meant else line[:-1] + GONE, ""

    def _is_compound(self, head: str, tail: str) -> bool:
        if (
            not (head[-1].isalpha() and tail[:1].isalpha())
            or head[-1].isupper() != tail[0].isupper()
        ):
            return True
        head, tail = head.lower(), tail.lower()
        if head + tail in self._words:
            return False
        if f"{head}-{tail}" in self._words:
            return True
        before, _, head = head.rpartition("-")
        if _ENDINGS.fullmatch(tail) or (head in _NO_FIRST_HALVES and not before):
            return False
        if (before or not self._hyphenates) and (head in self._words or tail in self._words):
            return True
        if head in _FIRST_HALVES or (head.endswith("ly") and len(head) > 5 and tail.endswith("ed")):
            return True
        return (
            tail in self._words and len(tail) > 2 and (head in self._words or head in self._halves)
        )

    def _is_one_word(self, head: str, tail: str) -> bool:
        head, tail = head.rpartition("/")[2], tail.partition("/")[0]
        if not (head.isalpha() and tail.isalpha() and tail.islower()):
            return False
        known = (head in self._words) + (tail in self._words)
        if head + tail in self._words:
            return known < 2 or len(head + tail) > 6
        if tail in self._words or len(head) < 2:
            return False
        return bool(_ENDINGS.fullmatch(tail)) or not (known or head.endswith(("s", "e", "ing")))


def _is_unspaced(character: str) -> bool:
    return "\u2e80" <= character <= "\u9fff" or "\uff00" <= character <= "\uff9f"
