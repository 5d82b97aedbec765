"""A file's bytes as text. chardet names the encoding."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from likethis.core.errors import UnreadableDocument
from likethis.readers import limits
from likethis.readers.file import File

_ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 "
    "cp1256 cp874 koi8-r mac-roman gb18030 big5 cp932 euc-jp cp949"
).split()
# Pages and XML name these, but as a guess they would often displace the right one.
_IF_DECLARED = (
    "iso8859-2 iso8859-5 iso8859-7 iso8859-8 iso8859-13 iso8859-15 cp1257 cp1258 iso2022_jp_2"
).split()
_BLOCK, _SAMPLE = 512, 20_000  # Bytes.
_HEAD_BLOCKS = 8
_DECLARES = re.compile(b"charset=|encoding=|\0")  # The zeros are those of UTF-16.
_DECLARES_OTHER = re.compile(rb"(?:charset|encoding)=\W?(?!utf|iso-8859-1\b|windows-1252)\w", re.I)


def text_of_file(file: File) -> str:
    content = file.read(limits.LARGEST_TEXT)
    encoding = _encoding(io.BytesIO(content), file.name)
    return content.decode(encoding, "replace").removeprefix("\ufeff")


def lines_of(file: File, encoding: str = "", errors: str = "replace") -> Iterator[str]:
    """Streamed, each with its own ending. A format that prescribes its encoding gives it."""
    if not encoding:
        with file.open() as stream:
            encoding = _encoding(stream, file.name)
    with file.open() as stream:
        text = io.TextIOWrapper(stream, encoding, errors, newline="")
        text._CHUNK_SIZE = 1 << 18  # type: ignore[attr-defined]  # Long lines come faster.
        while line := text.readline(limits.LARGEST_TEXT + 1):
            if len(line) > limits.LARGEST_TEXT:
                raise limits.too_large(f"A line of {file.name}", limits.LARGEST_TEXT)
            yield line.removeprefix("\ufeff")  # Files that were joined have one each.


def _encoding(stream: IO[bytes], name: str) -> str:
    import chardet

    sample = _sample(stream)
    among = _ENCODINGS + _IF_DECLARED * bool(_DECLARES_OTHER.search(sample))
    found = chardet.detect(sample, include_encodings=among, compat_names=False)
    if not found["encoding"]:
        raise UnreadableDocument(
            f"{name} is not text, nor in another format that likethis reads.",
            "`likethis read --help` lists the formats.",
        )
    if not found["encoding"].startswith("utf") and _is_mostly_utf8(sample):
        raise UnreadableDocument(
            f"{name} mixes UTF-8 with another encoding.", "Open it as UTF-8, and save it."
        )
    return found["encoding"]


def _is_mostly_utf8(sample: bytearray) -> bool:
    """For one stray byte, chardet would have every other accent garbled."""
    beyond_ascii = [mark for mark in sample.decode("utf-8", "replace") if not mark.isascii()]
    return 3 * beyond_ascii.count("\ufffd") < len(beyond_ascii)


def _sample(stream: IO[bytes]) -> bytearray:
    """The blocks that tell: a table's first accent may come after a million plain rows."""
    sample = bytearray()
    with suppress(EOFError):  # A cut file is reported where it ends.
        for number, block in enumerate(iter(partial(stream.read, _BLOCK), b"")):
            if not block.isascii() or (number < _HEAD_BLOCKS and _DECLARES.search(block)):
                sample += block
                if len(sample) > _SAMPLE:
                    break
    return sample
