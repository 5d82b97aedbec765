"""JSON Lines: a document a line."""

import json
from collections.abc import Iterator
from typing import Any

from likethis.core.documents import Block, Document, Span
from likethis.readers.decoding import decode
from likethis.readers.options import ReadOptions

_OWN_KEYS = ("id", "title", "text", "spans", "complete", "blocks", "lost")


def read_jsonl(content: bytes, name: str, options: ReadOptions) -> Iterator[Document]:
    for number, line in enumerate(decode(content, name).split("\n"), 1):
        if line.strip():
            try:
                yield _document(json.loads(line), f"{name}:{number}", options)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                lost = f"{name}, line {number} is not a document: {error}. Mend or remove the line."
                yield Document(f"{name}:{number}", "", lost=lost)


def _document(record: dict[str, Any], place: str, options: ReadOptions) -> Document:
    id_ = str(record.get("id", place))
    return Document(
        id_,
        record[options.column or "text"] or "",
        title=str(record.get("title") or ""),
        spans=[Span(id_, s["start"], s["end"], s.get("aspect")) for s in record.get("spans", ())],
        complete=record.get("complete", ()),
        blocks=[Block(**block) for block in record.get("blocks", ())],
        metadata={key: value for key, value in record.items() if key not in _OWN_KEYS},
        lost=record.get("lost", ""),
    )


def to_record(document: Document) -> dict[str, Any]:
    """The line that reads back as this document."""
    spans = [{"aspect": s.aspect, "start": s.start, "end": s.end} for s in document.spans]
    blocks = [block._asdict() for block in document.blocks]
    own = {"spans": spans, "complete": document.complete, "blocks": blocks, "lost": document.lost}
    record = {"id": document.id, "title": document.title, "text": document.text}
    others = {key: value for key, value in document.metadata.items() if key not in _OWN_KEYS}
    return record | {key: value for key, value in own.items() if value} | others
