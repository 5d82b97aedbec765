"""JSON Lines, streamed, and JSON arrays."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import orjson

from likethis.core.documents import Document
from likethis.core.errors import UnreadableDocument
from likethis.readers import limits
from likethis.readers.decoding import lines_of, text_of_file
from likethis.readers.file import File
from likethis.readers.tables.records import BadRecord, documents_in_records

_BLANK = re.compile(r"[\s\x1a]*")  # DOS ends a file with Ctrl-Z.
_TOO_DEEP = f"is past the limit on nesting ({limits.DEEPEST_JSON} levels)"


def read_json(file: File) -> Iterator[Document]:
    every = lines_of(file, json.detect_encoding(file.head), "surrogateescape")
    lines = (pair for pair in enumerate(every, 1) if not _BLANK.fullmatch(pair[1]))
    first = list(islice(lines, 2))
    if _is_lines([line.strip() for _, line in first], file.suffix):
        yield from documents_in_records(_records(chain(first, lines)), file, "line")
    else:
        yield from documents_in_records(enumerate(_array(file), 1), file, "record")


def _is_lines(first: list[str], suffix: str) -> bool:
    """People give either kind of file either extension."""
    if not first:
        return True
    if first[0] in ("{", "[") or first[0].startswith(("[{", "[ ", '["')):
        return False
    has_two_objects = len(first) > 1 and first[0].endswith("}") and first[1].startswith("{")
    return suffix != ".json" or has_two_objects


def _records(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Any]]:
    for number, line in lines:
        try:
            yield number, _parsed(line)
        except json.JSONDecodeError as error:
            yield number, BadRecord(f"is not JSON: {_fault(error)}")
        except UnicodeError:
            yield number, BadRecord("is not in UTF-8, as JSON must be")
        except RecursionError:
            yield number, BadRecord(_TOO_DEEP)


def _array(file: File) -> list[Any]:
    try:
        value = _parsed(text_of_file(file))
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


def _parsed(content: str) -> Any:
    try:
        value = orjson.loads(content)
    except orjson.JSONDecodeError:
        # Python writes NaN and lone surrogates, and people type tabs; orjson takes none of them.
        # Encoding the line fails where its bytes were not UTF-8.
        value = json.loads(content.encode(), strict=False, parse_constant=lambda _: None)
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
