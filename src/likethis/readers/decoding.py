"""Bytes into text, line by line, so that one badly encoded line harms no other."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import IO, AnyStr

from likethis.core.errors import UnreadableDocument
from likethis.readers import limits
from likethis.readers.file import File

_LEGACY = (
    "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp874 koi8-r mac-roman "
    "gb18030 big5 cp932 euc-jp cp949"
).split()
_WESTERN_ODDS = 0.7  # A few accents fit several code pages; then the commonest is the best guess.
_SAMPLE_BYTES = 50_000
_STRAY = re.compile("[\udc80-\udcff]")
_WELL_FORMED = re.compile("[\x80-\udc7f\udd00-\U0010ffff]")
_BINARY = re.compile(b"[\x00-\x08\x0e-\x19]")
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, whose lines cannot be found before they are decoded."""
    for mark, encoding in _MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 5 and min(even, odd) < len(head) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def opening(file: File) -> str:
    """The first characters, well enough to tell the format by."""
    return file.head.decode(wide_encoding(file.head) or "utf-8", "replace").lstrip("\ufeff \t\r\n")


class Decoder:
    """`declared` is the encoding that the file claims, which counts only if it is not UTF-8."""

    def __init__(self, file: File, declared: str | None = None) -> None:
        self._file = file
        self._declared = declared
        self._wide = wide_encoding(file.head)
        if not self._wide and len(_BINARY.findall(file.head)) > max(len(file.head) / 50, 2):
            raise UnreadableDocument(
                f"{file.name} is not text, nor in another format that likethis reads.",
                "`likethis read --help` lists the formats.",
            )

    def text(self) -> str:
        content = self._file.read(limits.LARGEST_TEXT)
        try:
            return content.decode(self._wide or "utf-8").removeprefix("\ufeff")
        except UnicodeDecodeError:
            return "".join(self.lines())

    def lines(self) -> Iterator[str]:
        """Each with its own ending."""
        for line in self.stored_lines():
            yield self.decoded(line)

    def stored_lines(self) -> Iterator[bytes]:
        with self._file.open() as stream:
            if self._wide or self._file.head.count(b"\r") > 2 * self._file.head.count(b"\n"):
                # Latin-1 hands bytes through as they are.
                text = io.TextIOWrapper(stream, self._wide or "latin-1", "replace", newline="")
                target = "utf-8" if self._wide else "latin-1"
                lines = (line.encode(target) for line in self._bounded(text))
            else:
                lines = (line for line in self._bounded(stream))
            for line in lines:
                yield line.removeprefix(codecs.BOM_UTF8)

    def _bounded(self, stream: IO[AnyStr]) -> Iterator[AnyStr]:
        for line in iter(partial(stream.readline, limits.LARGEST_TEXT + 1), stream.read(0)):
            if len(line) > limits.LARGEST_TEXT:
                limits.check_size(f"A line of {self._file.name}", len(line), limits.LARGEST_TEXT)
            yield line

    def decoded(self, line: bytes) -> str:
        if line.isascii():
            return line.decode()
        encoding, is_throughout = self._legacy
        if is_throughout or _is_legacy(line):
            return line.decode(encoding, "replace")
        return _STRAY.sub(_as_western, line.decode("utf-8", "surrogateescape"))

    @cached_property
    def _legacy(self) -> tuple[str, bool]:
        """The encoding of the lines that are not UTF-8, and whether it is that of them all."""
        sample, size, sound = [], 0, 0
        for line in () if self._wide else self.stored_lines():
            if not line.isascii() and _is_legacy(line):
                sample.append(line[max(_first_high(line) - 200, 0) :][:_SAMPLE_BYTES])
                if (size := size + len(sample[-1])) > _SAMPLE_BYTES:
                    break
            else:
                sound += not line.isascii()
        if not sample:
            return "utf-8", False
        encoding = self._declared or _detected(b"".join(sample), self._file.name)
        # A short line in another script may be sound UTF-8 by chance.
        return encoding, len(sample) > 3 * sound and encoding != "cp1252"


def declared_encoding(label: str) -> str | None:
    try:
        name = codecs.lookup(label).name
        b" ".decode(name, "replace")
    except (LookupError, ValueError):
        return None
    wider = {"iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932"}
    return None if name.startswith(("utf", "ascii")) else wider.get(name, name)


def _is_legacy(line: bytes) -> bool:
    try:
        line.decode()
    except UnicodeDecodeError:
        text = line[_first_high(line) :][:_SAMPLE_BYTES].decode("utf-8", "surrogateescape")
        return len(_STRAY.findall(text)) > len(_WELL_FORMED.findall(text))
    return False


def _first_high(line: bytes) -> int:
    return len(line) - len(line.lstrip(bytes(range(128))))


def _as_western(stray: re.Match[str]) -> str:
    return stray[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")


def _detected(sample: bytes, name: str) -> str:
    import chardet

    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_LEGACY)
    odds = {codecs.lookup(g["encoding"]).name: g["confidence"] for g in guesses if g["encoding"]}
    if not odds:
        raise UnreadableDocument(f"{name} is not text in a known encoding.", "Save it as UTF-8.")
    best = max(odds, key=odds.__getitem__)
    return "cp1252" if odds.get("cp1252", -1) >= _WESTERN_ODDS * odds[best] else best
