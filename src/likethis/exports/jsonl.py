"""JSON Lines: a finding a line."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, BinaryIO

import orjson

from likethis.core.findings import Finding

if TYPE_CHECKING:
    from likethis.exports.rows import WriteBatch


def json_line(record: dict[str, Any]) -> bytes:
    try:
        line = orjson.dumps(record, default=str, option=orjson.OPT_SERIALIZE_NUMPY)
    except TypeError:  # A lone surrogate, a huge number, or a key that is no string.
        line = json.dumps(record, default=str, separators=(",", ":")).encode()
    if not line.isascii():
        # Programs that split at every kind of line break would cut a record at these.
        for character in "\x85\u2028\u2029":
            line = line.replace(character.encode(), b"\\u%04x" % ord(character))
    return line + b"\n"


def write_jsonl(findings: Iterable[Finding], file: BinaryIO) -> None:
    file.writelines(json_line(finding.to_record()) for finding in findings)


@contextmanager
def batches(file: BinaryIO, columns: Sequence[str]) -> Iterator["WriteBatch"]:
    yield lambda findings, _: write_jsonl(findings, file)
