"""Documents as bytes, for the way back from a worker and for the cache.

A file is read under a stand-in for its name, so that what is cached holds under any name.
"""

import marshal
import struct
from collections.abc import Iterable, Iterator
from typing import IO

from likethis.core.documents import Block, Document, Span

NAME = "\ue000file\ue000"
_LENGTH = struct.Struct("<Q")
_FRAME_CHARACTERS = 1_000_000


def frame(content: bytes) -> bytes:
    return _LENGTH.pack(len(content)) + content


def read_frame(stream: IO[bytes]) -> bytes | None:
    """None at the end of the stream, or where it was cut short."""
    header = stream.read(_LENGTH.size)
    if len(header) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(header)
    content = stream.read(length)
    return content if len(content) == length else None


def packed(documents: Iterable[Document]) -> Iterator[tuple[bytes, bool]]:
    """Batches of documents, each with whether one of them could not be read at all."""
    rows, size, has_failure = [], 0, False
    for one in documents:
        spans = [(span.start, span.end, span.aspect) for span in one.spans] if one.spans else ()
        blocks = [tuple(block) for block in one.blocks] if one.blocks else ()
        rows.append(
            (one.id, one.text, one.title, spans, one.complete, blocks, one.metadata, one.lost)
        )
        has_failure |= bool(one.lost and not one.text)
        if (size := size + len(one.text) + 200) > _FRAME_CHARACTERS:
            yield marshal.dumps(rows), has_failure
            rows, size, has_failure = [], 0, False
    if rows:
        yield marshal.dumps(rows), has_failure


def unpacked(batch: bytes, name: str) -> Iterator[Document]:
    for id_, text, title, spans, complete, blocks, metadata, lost in marshal.loads(batch):
        id_ = id_.replace(NAME, name)
        yield Document(
            id_,
            text,
            title,
            [Span(id_, *span) for span in spans] if spans else (),
            complete,
            list(map(Block._make, blocks)) if blocks else (),
            metadata,
            lost and lost.replace(NAME, name),
            name,
        )
