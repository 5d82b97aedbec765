"""JSON Lines, streamed, and JSON arrays."""

import json
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import orjson

from likethis.core.documents import Document
from likethis.core.errors import UnreadableDocument
from likethis.readers import limits
from likethis.readers.decoding import Decoder
from likethis.readers.file import File
from likethis.readers.tables.records import BadRecord, documents_in_records, to_record

__all__ = ["read_json", "to_record"]

_TOO_DEEP = f"is past the limit on nesting ({limits.DEEPEST_JSON} levels)"


def read_json(file: File) -> Iterator[Document]:
    decoder = Decoder(file)
    first = list(islice(filter(None, map(bytes.strip, decoder.stored_lines())), 2))
    opens_more = bool(first) and (first[0] == b"{" or first[0].startswith((b"[{", b"[ ", b'["')))
    if file.suffix == ".json":
        is_lines = len(first) == 2 and first[0].endswith(b"}") and first[1].startswith(b"{")
    else:
        is_lines = not opens_more and first[:1] != [b"["]
    if is_lines and not opens_more:
        yield from documents_in_records(_lines(decoder), file, "line")
    else:
        yield from documents_in_records(enumerate(_array(decoder, file), 1), file, "record")


def _lines(decoder: Decoder) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(decoder.stored_lines(), 1):
        if not line.isspace() and line != b"\x1a":
            try:
                yield number, _parsed(line, decoder.decoded)
            except json.JSONDecodeError as error:
                yield number, BadRecord(f"is not JSON: {_fault(error)}")
            except RecursionError:
                yield number, BadRecord(_TOO_DEEP)


def _array(decoder: Decoder, file: File) -> list[Any]:
    try:
        value = _parsed(decoder.text().encode("utf-8", "replace"), bytes.decode)
    except json.JSONDecodeError as error:
        raise UnreadableDocument(
            f"{file.name}, line {error.lineno} is not JSON: {_fault(error)}.", "Mend the line."
        ) from error
    except RecursionError as error:
        raise UnreadableDocument(f"{file.name} {_TOO_DEEP}.", "Flatten it.") from error
    if isinstance(value, dict) and "text" not in value:
        tables = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        value = tables[0] if len(tables) == 1 else value
    listed = value if isinstance(value, list) else [value]
    return [{"text": record} if isinstance(record, str) else record for record in listed]


def _parsed(content: bytes, decode: Callable[[bytes], str]) -> Any:
    try:
        value = orjson.loads(content)
    except orjson.JSONDecodeError:
        # Python writes NaN and lone surrogates, and people type tabs; orjson takes none of them.
        value = json.loads(decode(content), strict=False, parse_constant=lambda _: None)
    if len(content) > 2 * limits.DEEPEST_JSON and _depth(value) > limits.DEEPEST_JSON:
        raise RecursionError
    return value


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [one for one in level if type(one) in (dict, list)]:
        depth += 1
        level = [inner for one in level for inner in (one.values() if type(one) is dict else one)]
    return depth


def _fault(error: json.JSONDecodeError) -> str:
    return f"{error.msg[0].lower()}{error.msg[1:].removesuffix(' at')} at character {error.colno}"
